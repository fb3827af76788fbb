// Checks one result, and that the version macro agrees with its argument.

#include <batched_linalg/batch.hpp>
#include <batched_linalg/parthenon.hpp>
#include <batched_linalg/version.hpp>
#include <cmath>
#include <string>

int main(int argc, char **argv) {
  const std::string version = std::to_string(BATCHED_LINALG_VERSION / 10000) + "." +
                              std::to_string(BATCHED_LINALG_VERSION / 100 % 100) + "." +
                              std::to_string(BATCHED_LINALG_VERSION % 100);
  double column[] = {3, 4};
  batched_linalg::matrix_wrapper_t<double> a(column, 2, 1);
  const int status = batched_linalg::QRDecomposition::execute(&a);
  const bool right = status == 0 && std::abs(std::abs(a(0, 0)) - 5) < 1e-14;
  return right && argc == 2 && version == argv[1] ? 0 : 1;
}
