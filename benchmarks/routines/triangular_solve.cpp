// Back substitution, R X = B.
#include <cmath>

#include "interfaces/add_routine.hpp"

namespace bench::timed_triangular_solve {
namespace {

struct TriangularSolve {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), updated(s.rows, s.rhs)};
  }
  static void batch(AnyBatch auto r, AnyBatch auto b) {
    bl::batch::triangular_solve(Exec(), r.matrices(), b.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&r,
                                                  AnyMatrix auto &&b) {
    call(r, &b);
  }
};

/// The diagonal is shifted, because the inverse of a random triangle grows exponentially with n.
Matrices make_inputs(const Problem &problem, Random &random) {
  Matrix r = upper_triangle(general_matrix(problem, random));
  for (int k = 0; k < r.cols; ++k) r(k, k) += std::copysign(std::sqrt(r.cols), r(k, k));
  return {r};
}

double error(const Matrices &in, const Matrices &out) { return solve_error(in[0], in[1], out[1]); }

const Registration registration([] {
  add_routine<BENCH_SCALAR, TriangularSolve>({.name = "triangular_solve",
                                              .has_rhs = true,
                                              .accepts = is_invertible,
                                              .make_inputs = make_inputs,
                                              .error = error},
                                             Using<bl::TriangularSolve>());
});

}  // namespace
}  // namespace bench::timed_triangular_solve
