// Each macro turns on one mistake, which must get the library's own message.

#include <batched_linalg/batch.hpp>

using namespace batched_linalg;

#if defined(MISSING_GET_NROWS)

struct Unsized {
  double &operator()(int r, int c) const;
};
int mistake(Unsized a, double *scratch) {
  return QRDecomposition::execute(serial_tm_t(), &a, scratch);
}

#elif defined(NOT_A_HANDLE)

int mistake(matrix_wrapper_t<double> a, double *scratch) {
  return QRDecomposition::execute(Kokkos::DefaultExecutionSpace(), &a, scratch);
}

#elif defined(MIXED_SCALARS)

int mistake(matrix_wrapper_t<float> a, double *scratch) {
  return QRDecomposition::execute(serial_tm_t(), &a, scratch);
}

#elif defined(MIXED_VALUES)

int mistake(matrix_wrapper_t<float> a, double *sings, float *scratch, std::size_t *iscratch) {
  return SquareSVD::execute(serial_tm_t(), &a, sings, scratch, iscratch);
}

#elif defined(UNREACHABLE_VIEW)

// Stands for a GPU's memory, in a build that has none.
struct FarSpace {
  using memory_space = FarSpace;
  using execution_space = Kokkos::DefaultHostExecutionSpace;
  using device_type = Kokkos::Device<execution_space, memory_space>;
  using size_type = std::size_t;
};
void mistake(const Kokkos::View<double ***, FarSpace> &A) {
  batch::qr(Kokkos::DefaultHostExecutionSpace(), A);
}

#endif
