// Finite strain: splits each deformation gradient as F = R U, into a rotation and a stretch, and
// finds the logarithmic strain E = log U.
//
// An inverted element has det F < 0. The proper polar decomposition keeps R a rotation there, and
// gives U's smallest stretch a negative sign, so the strain takes the logarithm of its size.

#include <batched_linalg/batched_linalg.hpp>

#include "example.hpp"

namespace {

using namespace batched_linalg;
using Tensor = fixed_matrix_t<double, 3, 3>;

struct Deformation {
  Tensor rotation, strain;
};

// A failure would leave NaN in the result.
KOKKOS_FUNCTION Deformation analyse(Tensor gradient) {
  Deformation found;
  double polar_work[PolarDecomposition::Real_scratch_size(3)];
  PolarDecomposition::execute(serial_tm_t(), &gradient, &found.rotation, &found.strain, polar_work,
                              /*proper=*/true);

  const auto log_of_size = [](double stretch) { return Kokkos::log(Kokkos::abs(stretch)); };
  double log_work[SymmetricFunction::Real_scratch_size(3)];
  SymmetricFunction::execute(serial_tm_t(), &found.strain, log_of_size, log_work);
  return found;
}

// The known answer: gradients are built from a rotation, principal axes and principal stretches.

KOKKOS_FUNCTION Tensor product(const Tensor &a, const auto &b) {
  Tensor c;
  MatMul::execute(serial_tm_t(), a, b, &c);
  return c;
}

KOKKOS_FUNCTION Tensor random_rotation(example::Random &random) {
  const double yaw = random.drand(-3.0, 3.0), pitch = random.drand(-3.0, 3.0);
  const double cy = Kokkos::cos(yaw), sy = Kokkos::sin(yaw);
  const double cp = Kokkos::cos(pitch), sp = Kokkos::sin(pitch);
  return product({{{cy, -sy, 0}, {sy, cy, 0}, {0, 0, 1}}},
                 Tensor{{{1, 0, 0}, {0, cp, -sp}, {0, sp, cp}}});
}

KOKKOS_FUNCTION Tensor along_axes(const Tensor &axes, double a, double b, double c) {
  return product(product(axes, Tensor{{{a, 0, 0}, {0, b, 0}, {0, 0, c}}}),
                 matrix_transpose_view_t(axes));
}

// Every fifth element is inverted, and every third has two equal stretches.
KOKKOS_FUNCTION double element_error(int element) {
  auto random = example::random_for(element);
  const Tensor rotation = random_rotation(random), axes = random_rotation(random);
  const double a = random.drand(1.0, 2.0), b = element % 3 == 0 ? a : random.drand(1.0, 2.0);
  const double c = random.drand(0.1, 0.9);
  const Tensor stretch = along_axes(axes, a, b, element % 5 == 0 ? -c : c);
  const Tensor strain = along_axes(axes, Kokkos::log(a), Kokkos::log(b), Kokkos::log(c));

  const Deformation found = analyse(product(rotation, stretch));

  double error = 0;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      error = example::worse(error, found.rotation(i, j) - rotation(i, j));
      error = example::worse(error, found.strain(i, j) - strain(i, j));
    }
  }
  return error;
}

double largest_element_error(int count) {
  return example::largest_error(count, KOKKOS_LAMBDA(int e) { return element_error(e); });
}

}  // namespace

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int count = example::problem_size(argc, argv, "elements", 1'000'000);
  std::printf("%d deformation gradients, a fifth of them inverted\n", count);

  // The stretches differ by a factor of up to 20, which multiplies the bound of 30 eps.
  example::Checks checks;
  checks.at_most("error in rotation or strain", largest_element_error(count), 1.4e-13);
  return checks.exit_code();
}
