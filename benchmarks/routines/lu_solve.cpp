// A X = B by LU with partial pivoting. The factors are no result, so A counts as only read.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_lu_solve {
namespace {

struct LuSolve {
  static constexpr std::array<Shape, 3> fixed_shapes{{{3, 3}, {4, 4}, {8, 8}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), updated(s.rows, s.rhs)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto b) {
    bl::batch::lu_solve(Exec(), a.matrices(), b.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&b) {
    call(&a, &b);
  }
};

double error(const Matrices &in, const Matrices &out) { return solve_error(in[0], in[1], out[1]); }

const Registration registration([] {
  add_routine<BENCH_SCALAR, LuSolve>({.name = "lu_solve",
                                      .headline = true,
                                      .has_rhs = true,
                                      .accepts = is_invertible,
                                      .error = error},
                                     Using<bl::LUSolve>());
});

}  // namespace
}  // namespace bench::timed_lu_solve
