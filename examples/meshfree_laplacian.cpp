// A meshfree Laplacian: each point fits a quadratic to its scattered neighbours by least squares.
//
// The neighbour counts vary, so the solves are in-kernel calls. Every tenth stencil lies in a
// tilted plane, as on a wall, and says nothing about the normal direction. MinNormSolve finds that
// its rank is 5 rather than 9, and leaves out what is unknown: the result is the Laplacian in the
// plane.

#include <batched_linalg/batched_linalg.hpp>

#include "example.hpp"

namespace {

using namespace batched_linalg;
using Point = Kokkos::Array<double, 3>;

constexpr int min_neighbours = 20, max_neighbours = 40, terms = 9, terms_in_plane = 5;

KOKKOS_FUNCTION double dot(const Point &a, const Point &b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// A quadratic, plus a wave of the given height.
struct Field {
  double height;

  KOKKOS_FUNCTION double operator()(const Point &p) const {
    const double x = p[0], y = p[1], z = p[2];
    return 1 + x - z + x * x + 2 * y * y + 3 * z * z + x * y + height * Kokkos::sin(x + y + z);
  }
  // The second derivative along a unit vector.
  KOKKOS_FUNCTION double curvature(const Point &p, const Point &u) const {
    const double x = u[0], y = u[1], z = u[2];
    return 2 * (x * x + 2 * y * y + 3 * z * z + x * y) -
           height * (x + y + z) * (x + y + z) * Kokkos::sin(p[0] + p[1] + p[2]);
  }
  KOKKOS_FUNCTION double laplacian(const Point &p) const {
    return 12 - 3 * height * Kokkos::sin(p[0] + p[1] + p[2]);
  }
};

struct Stencil {
  Point centre;
  Point normal{};  // Zero unless the stencil is flat.
  int neighbours;
  Point offsets[max_neighbours];  // In units of the spacing.

  KOKKOS_FUNCTION explicit Stencil(int index) {
    auto random = example::random_for(index);
    const auto draw = [&] {
      return Point{random.drand(-1.0, 1.0), random.drand(-1.0, 1.0), random.drand(-1.0, 1.0)};
    };
    centre = draw();
    if (index % 10 == 0) {
      const Point tilt = draw();
      for (int d = 0; d < 3; ++d) normal[d] = tilt[d] / Kokkos::sqrt(dot(tilt, tilt));
    }
    neighbours = min_neighbours + random.rand(max_neighbours - min_neighbours + 1);
    for (int n = 0; n < neighbours; ++n) {
      const Point offset = draw();
      for (int d = 0; d < 3; ++d) offsets[n][d] = offset[d] - dot(offset, normal) * normal[d];
    }
  }
};

struct Fit {
  double laplacian;
  int rank;
};

KOKKOS_FUNCTION Fit fit(const Field &field, const Stencil &stencil, double spacing) {
  double entries[max_neighbours * terms], values[max_neighbours];
  double work[MinNormSolve::Real_scratch_size(max_neighbours, terms, 1)];
  std::size_t iwork[MinNormSolve::sizet_scratch_size(terms)];
  matrix_wrapper_t<double> a(entries, stencil.neighbours, terms), b(values, stencil.neighbours, 1);

  const Point &p = stencil.centre;
  for (int n = 0; n < stencil.neighbours; ++n) {
    const double x = stencil.offsets[n][0], y = stencil.offsets[n][1], z = stencil.offsets[n][2];
    // With √2 on the mixed terms, the norm of the coefficients does not depend on the axes.
    const double s = Kokkos::numbers::sqrt2;
    const double row[terms] = {x * x, y * y, z * z, s * x * y, s * y * z, s * z * x, x, y, z};
    for (int t = 0; t < terms; ++t) a(n, t) = row[t];
    values[n] = field({p[0] + spacing * x, p[1] + spacing * y, p[2] + spacing * z}) - field(p);
  }
  // The cut-off says how nearly flat a stencil must be to count as flat.
  const int rank = MinNormSolve::execute(serial_tm_t(), &a, &b, work, iwork, /*cutoff=*/1e-10);
  return {2 * (values[0] + values[1] + values[2]) / (spacing * spacing), rank};
}

// A wrong rank counts as an infinite error.
double laplacian_error(const Field &field, int count, double spacing) {
  return example::largest_error(
      count, KOKKOS_LAMBDA(int index) {
        const Stencil stencil(index);
        const Fit found = fit(field, stencil, spacing);
        const bool flat = dot(stencil.normal, stencil.normal) > 0;
        const double exact =
            field.laplacian(stencil.centre) - field.curvature(stencil.centre, stencil.normal);
        return found.rank == (flat ? terms_in_plane : terms) ? found.laplacian - exact : HUGE_VAL;
      });
}

}  // namespace

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int count = example::problem_size(argc, argv, "points", 100'000);
  std::printf("%d points with %d to %d neighbours\n", count, min_neighbours, max_neighbours);

  example::Checks checks;
  checks.at_most("error on a quadratic", laplacian_error({.height = 0}, count, 0.1), 1e-10);

  // Without symmetry in the stencil, a quadratic fit gives second derivatives to first order.
  const Field wave{.height = 1};
  double spacing = 0.02, error = laplacian_error(wave, count, spacing), order = 0;
  std::printf("spacing  error     order\n%-8g %.2e\n", spacing, error);
  for (int halving = 0; halving < 4; ++halving) {
    const double coarse_error = error;
    spacing /= 2;
    error = laplacian_error(wave, count, spacing);
    order = std::log2(coarse_error / error);
    std::printf("%-8g %.2e  %.3f\n", spacing, error, order);
  }
  checks.at_most("distance of the order from 1", std::abs(order - 1), 0.05);
  return checks.exit_code();
}
