// The demo: times the least-squares gradients of stencils.cpp, which are one batch call.

#include <batched_linalg/batch.hpp>

#include "example.hpp"
#include "stencils.hpp"

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int count = example::problem_size(argc, argv, "stencils", 1'000'000);

  fit_gradients(random_stencils(0, 1));  // A GPU loads a kernel at its first launch.
  const Stencils stencils = random_stencils(0, count);
  const double seconds = fit_gradients(stencils);

  const example::Exec exec;
  std::printf("%d stencils of %d neighbours in %d dimensions\n", count, Stencils::neighbours,
              Stencils::dimensions);
  std::printf("%-28s %s, concurrency %d\n", "backend", exec.name(), exec.concurrency());
  std::printf("%-28s %d doubles\n", "SIMD width", batched_linalg::simd_width<double>);
  std::printf("%-28s %.3g million stencils/s (%.3g ms)\n", "throughput", 1e-6 * count / seconds,
              1e3 * seconds);
  example::Checks checks;
  checks.at_most("largest error", gradient_error(stencils), Stencils::tolerance);
  return checks.exit_code();
}
