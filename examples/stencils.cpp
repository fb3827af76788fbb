#include "stencils.hpp"

#include <batched_linalg/batch.hpp>

#include "example.hpp"

namespace {

using Point = Kokkos::Array<double, Stencils::dimensions>;

KOKKOS_FUNCTION double field(const Point &p) {
  return Kokkos::sin(p[0]) + p[1] * Kokkos::exp(p[2]);
}

KOKKOS_FUNCTION Point exact_gradient(const Point &p) {
  return {Kokkos::cos(p[0]), Kokkos::exp(p[2]), p[1] * Kokkos::exp(p[2])};
}

}  // namespace

Stencils random_stencils(int first, int last) {
  const int count = last - first;
  const Stencils stencils{
      Kokkos::View<Point *>("centres", count),
      Kokkos::View<double ***>("offsets", count, Stencils::neighbours, Stencils::dimensions),
      Kokkos::View<double **>("differences", count, Stencils::neighbours)};
  Kokkos::parallel_for(
      "random_stencils", count, KOKKOS_LAMBDA(int s) {
        auto random = example::random_for(first + s);
        const Point centre{random.drand(), random.drand(), random.drand()};
        stencils.centres(s) = centre;
        for (int n = 0; n < Stencils::neighbours; ++n) {
          Point neighbour = centre;
          for (int d = 0; d < Stencils::dimensions; ++d) {
            stencils.offsets(s, n, d) = Stencils::radius * random.drand(-1.0, 1.0);
            neighbour[d] += stencils.offsets(s, n, d);
          }
          stencils.differences(s, n) = field(neighbour) - field(centre);
        }
      });
  return stencils;
}

double fit_gradients(const Stencils &stencils) {
  Kokkos::fence();
  const Kokkos::Timer timer;
  batched_linalg::batch::qr_solve(example::Exec(), stencils.offsets, stencils.differences);
  Kokkos::fence();
  return timer.seconds();
}

double gradient_error(const Stencils &stencils) {
  return example::largest_error(
      stencils.centres.extent_int(0), KOKKOS_LAMBDA(int s) {
        const Point exact = exact_gradient(stencils.centres(s));
        double error = 0;
        for (int d = 0; d < Stencils::dimensions; ++d) {
          error = example::worse(error, stencils.differences(s, d) - exact[d]);
        }
        return error;
      });
}
