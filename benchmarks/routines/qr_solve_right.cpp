// Least squares, X A = B.
#include "interfaces/add_routine.hpp"

namespace bench::timed_qr_solve_right {
namespace {

struct QrSolveRight {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{factored(s.rows, s.cols), updated(s.rhs, s.cols)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto b) {
    bl::batch::qr_solve_right(Exec(), a.matrices(), b.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&b) {
    call(&a, &b);
  }
};

bool accepts(const Problem &problem) { return is_wide(problem) && has_full_rank(problem); }

double error(const Matrices &in, const Matrices &out) {
  return least_squares_error(transpose(in[0]), transpose(in[1]), transpose(out[1]));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, QrSolveRight>({.name = "qr_solve_right",
                                           .has_rhs = true,
                                           .aspect = {1, 2},
                                           .accepts = accepts,
                                           .error = error,
                                           .transpose_of = "qr_solve"},
                                          Using<bl::QRSolveRight>());
});

}  // namespace
}  // namespace bench::timed_qr_solve_right
