// Least squares, A X = B.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_qr_solve {
namespace {

struct QrSolve {
  static constexpr std::array<Shape, 3> fixed_shapes{{{6, 3}, {8, 4}, {16, 8}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{factored(s.rows, s.cols), updated(s.rows, s.rhs)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto b) {
    bl::batch::qr_solve(Exec(), a.matrices(), b.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&b) {
    call(&a, &b);
  }
};

bool accepts(const Problem &problem) { return is_tall(problem) && has_full_rank(problem); }

double error(const Matrices &in, const Matrices &out) {
  return least_squares_error(in[0], in[1], out[1]);
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, QrSolve>({.name = "qr_solve",
                                      .headline = true,
                                      .has_rhs = true,
                                      .aspect = {2, 1},
                                      .accepts = accepts,
                                      .error = error},
                                     Using<bl::QRSolve>());
});

}  // namespace
}  // namespace bench::timed_qr_solve
