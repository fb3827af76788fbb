// Each macro turns on one mistake, which must get the library's own message.

#include <batched_linalg/batched_linalg.hpp>

using batched_linalg::QRDecomposition;

struct Stranger {};

int mistake([[maybe_unused]] double *data, [[maybe_unused]] double *scratch) {
#if defined(NOT_A_MATRIX)
  Stranger a;
  return QRDecomposition::execute(batched_linalg::serial_tm_t(), &a, &a, scratch);
#elif defined(NOT_A_HANDLE)
  batched_linalg::matrix_wrapper_t<double> a(data, 2, 2);
  return QRDecomposition::execute(Stranger(), &a, &a, scratch);
#else
  return 0;
#endif
}
