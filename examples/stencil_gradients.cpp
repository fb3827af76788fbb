// Least-squares gradients on irregular stencils, as a meshfree or unstructured-mesh code finds
// them. Each neighbour of a point p, at offset d, gives one equation d·∇f ≈ f(p + d) − f(p).
//
// Usage: stencil_gradients [number of stencils]
#include <Kokkos_Core.hpp>
#include <Kokkos_Random.hpp>
#include <batched_linalg/batch.hpp>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <sstream>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Point = Kokkos::Array<double, 3>;

constexpr int dimensions = 3;
constexpr int neighbours = 12;
constexpr double radius = 1e-4;

// A linear fit is first-order accurate, and the field's second derivatives are of order one.
constexpr double tolerance = 20 * radius;

KOKKOS_FUNCTION double field(const Point &p) {
  return Kokkos::sin(p[0]) + p[1] * Kokkos::exp(p[2]);
}

KOKKOS_FUNCTION Point exact_gradient(const Point &p) {
  return {Kokkos::cos(p[0]), Kokkos::exp(p[2]), p[1] * Kokkos::exp(p[2])};
}

struct Stencils {
  Kokkos::View<Point *> centres;
  Kokkos::View<double ***> offsets;     // (stencil, neighbour, direction)
  Kokkos::View<double **> differences;  // (stencil, neighbour)
};

Stencils random_stencils(int count) {
  const Stencils stencils{Kokkos::View<Point *>("centres", count),
                          Kokkos::View<double ***>("offsets", count, neighbours, dimensions),
                          Kokkos::View<double **>("differences", count, neighbours)};
  const Kokkos::Random_XorShift64_Pool<> pool(/*seed=*/1);
  Kokkos::parallel_for(
      "random_stencils", count, KOKKOS_LAMBDA(int s) {
        auto random = pool.get_state();
        const Point centre{random.drand(), random.drand(), random.drand()};
        stencils.centres(s) = centre;
        for (int n = 0; n < neighbours; ++n) {
          Point neighbour = centre;
          for (int d = 0; d < dimensions; ++d) {
            stencils.offsets(s, n, d) = radius * random.drand(-1.0, 1.0);
            neighbour[d] += stencils.offsets(s, n, d);
          }
          stencils.differences(s, n) = field(neighbour) - field(centre);
        }
        pool.free_state(random);
      });
  return stencils;
}

// Leaves each stencil's gradient in its first three differences. Returns the seconds taken.
double fit_gradients(const Stencils &stencils) {
  Kokkos::fence();
  const Kokkos::Timer timer;
  batched_linalg::batch::qr_solve(Exec(), stencils.offsets, stencils.differences);
  Kokkos::fence();
  return timer.seconds();
}

double largest_error(const Stencils &stencils) {
  double largest = 0;
  Kokkos::parallel_reduce(
      "largest_error", stencils.centres.size(),
      KOKKOS_LAMBDA(int s, double &worst) {
        const Point exact = exact_gradient(stencils.centres(s));
        for (int d = 0; d < dimensions; ++d) {
          // A stencil that could not be solved holds NaN, which a maximum would pass over.
          const double error = Kokkos::abs(stencils.differences(s, d) - exact[d]);
          worst = Kokkos::max(worst, Kokkos::isnan(error) ? HUGE_VAL : error);
        }
      },
      Kokkos::Max<double>(largest));
  return largest;
}

}  // namespace

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  int count = 1'000'000;
  if (argc > 2 || (argc == 2 && !(std::istringstream(argv[1]) >> count)) || count < 1) {
    std::fputs("Usage: stencil_gradients [number of stencils, at least 1]\n", stderr);
    return EXIT_FAILURE;
  }

  fit_gradients(random_stencils(1));  // A GPU loads a kernel at its first launch.
  const Stencils stencils = random_stencils(count);
  const double seconds = fit_gradients(stencils);
  const double error = largest_error(stencils);

  std::printf("%d stencils of %d neighbours in %d dimensions\n", count, neighbours, dimensions);
  std::printf("backend        %s, concurrency %d\n", Exec::name(), Exec().concurrency());
  std::printf("SIMD width     %d doubles\n", batched_linalg::simd_width<double>);
  std::printf("throughput     %.3g million stencils/s (%.3g ms)\n", 1e-6 * count / seconds,
              1e3 * seconds);
  std::printf("largest error  %.2e (tolerance %.0e)\n", error, tolerance);
  return error <= tolerance ? EXIT_SUCCESS : EXIT_FAILURE;
}
