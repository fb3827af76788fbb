// The SVD without vectors.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_singular_values {
namespace {

struct SingularValues {
  static constexpr std::array<Shape, 3> fixed_shapes{{{3, 3}, {4, 4}, {8, 8}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), as_vector(output(order(s), 1))};
  }
  static void batch(AnyBatch auto a, AnyBatch auto values) {
    bl::batch::svd(Exec(), a.matrices(), nullptr, nullptr, values.vectors());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&values) {
    call(&a, &values(0, 0));
  }
};

/// Compares the sums of the second and of the fourth powers with those that A gives.
double error(const Matrices &in, const Matrices &out) {
  const Matrix sigma = diagonal(out[1]);
  return worse(std::abs(norm(sigma) / norm(in[0]) - 1),
               std::abs(norm(sigma * sigma) / norm(transpose(in[0]) * in[0]) - 1));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, SingularValues>(
      {.name = "singular_values", .headline = true, .error = error}, Using<bl::SquareSVD>());
});

}  // namespace
}  // namespace bench::timed_singular_values
