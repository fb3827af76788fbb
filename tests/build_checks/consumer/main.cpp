#include <batched_linalg/batch.hpp>
#include <batched_linalg/batched_linalg.hpp>
#include <cmath>

// This compiles only while the headers above leave the name free.
constexpr double parthenon = 5;

int main() {
  double column[] = {3, 4};
  batched_linalg::matrix_wrapper_t<double> a(column, 2, 1);
  const int status = batched_linalg::QRDecomposition::execute(&a);
  return status == 0 && std::abs(std::abs(a(0, 0)) - parthenon) < 1e-14 ? 0 : 1;
}
