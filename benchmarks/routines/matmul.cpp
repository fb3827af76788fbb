// C = A B, with a square B.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_matmul {
namespace {

struct MatMul {
  static constexpr std::array<Shape, 1> fixed_shapes{{{3, 3}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), input(s.cols, s.cols), output(s.rows, s.cols)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto b, AnyBatch auto c) {
    bl::batch::matmul(Exec(), a.matrices(), b.matrices(), c.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&b, AnyMatrix auto &&c) {
    call(a, b, &c);
  }
};

double error(const Matrices &in, const Matrices &out) { return solve_error(in[0], out[2], in[1]); }

const Registration registration([] {
  add_routine<BENCH_SCALAR, MatMul>({.name = "matmul", .error = error}, Using<bl::MatMul>());
});

}  // namespace
}  // namespace bench::timed_matmul
