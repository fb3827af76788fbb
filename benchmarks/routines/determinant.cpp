// The determinant.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_determinant {
namespace {

struct Determinant {
  static constexpr std::array<Shape, 1> fixed_shapes{{{3, 3}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), as_vector(output(1, 1))};
  }
  static void batch(AnyBatch auto a, AnyBatch auto value) {
    bl::batch::determinant(Exec(), a.matrices(), Kokkos::subview(value.vectors(), Kokkos::ALL, 0));
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&value) {
    call(&a, &value(0, 0));
  }
};

/// Orthogonal, so that the determinant is well conditioned and in range at every size.
Matrices make_inputs(const Problem &problem, Random &random) {
  return {orthonormal_columns(problem.shape.rows, problem.shape.cols, random)};
}

double error(const Matrices &in, const Matrices &out) {
  return distance(Matrix(1, 1, determinant(in[0])), out[1]);
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, Determinant>(
      {.name = "determinant", .accepts = is_invertible, .make_inputs = make_inputs, .error = error},
      Using<bl::Determinant>());
});

}  // namespace
}  // namespace bench::timed_determinant
