// A function of a symmetric matrix: here the square root of a positive definite one.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_symmetric_function {
namespace {

struct SquareRoot {
  KOKKOS_FUNCTION BENCH_SCALAR operator()(BENCH_SCALAR x) const { return Kokkos::sqrt(x); }
};

struct SymmetricFunction {
  static constexpr std::array<Shape, 1> fixed_shapes{{{3, 3}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{updated(s.rows, s.cols)};
  }
  static void batch(AnyBatch auto a) {
    bl::batch::symmetric_function(Exec(), a.matrices(), SquareRoot());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a) {
    call(&a, SquareRoot());
  }
};

double error(const Matrices &in, const Matrices &out) { return solve_error(out[0], in[0], out[0]); }

const Registration registration([] {
  add_routine<BENCH_SCALAR, SymmetricFunction>({.name = "symmetric_function",
                                                .accepts = is_invertible,
                                                .make_inputs = definite_input,
                                                .error = error},
                                               Using<bl::SymmetricFunction>());
});

}  // namespace
}  // namespace bench::timed_symmetric_function
