// The inverse of a square matrix.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_inverse {
namespace {

struct Inverse {
  static constexpr std::array<Shape, 1> fixed_shapes{{{3, 3}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), output(s.rows, s.cols)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto x) {
    bl::batch::inverse(Exec(), a.matrices(), x.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&x) {
    call(&a, &x);
  }
};

double error(const Matrices &in, const Matrices &out) {
  return solve_error(in[0], identity(in[0].rows, in[0].cols), out[1]);
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, Inverse>({.name = "inverse", .accepts = is_invertible, .error = error},
                                     Using<bl::MatrixInverse>());
});

}  // namespace
}  // namespace bench::timed_inverse
