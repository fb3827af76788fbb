// A X = B for a positive definite A, whose lower triangle becomes its factor.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_cholesky_solve {
namespace {

struct CholeskySolve {
  static constexpr std::array<Shape, 3> fixed_shapes{{{3, 3}, {4, 4}, {8, 8}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{updated(s.rows, s.cols), updated(s.rows, s.rhs)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto b) {
    bl::batch::cholesky_solve(Exec(), a.matrices(), b.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&b) {
    call(&a, &b);
  }
};

double error(const Matrices &in, const Matrices &out) {
  return worse(solve_error(in[0], in[1], out[1]), cholesky_error(in[0], out[0]));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, CholeskySolve>({.name = "cholesky_solve",
                                            .headline = true,
                                            .has_rhs = true,
                                            .accepts = is_invertible,
                                            .make_inputs = definite_input,
                                            .error = error},
                                           Using<bl::CholeskySolve>());
});

}  // namespace
}  // namespace bench::timed_cholesky_solve
