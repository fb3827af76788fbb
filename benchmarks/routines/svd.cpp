// The SVD with thin U and V.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_svd {
namespace {

struct Svd {
  static constexpr std::array<Shape, 3> fixed_shapes{{{3, 3}, {4, 4}, {8, 8}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), output(s.rows, order(s)), output(s.cols, order(s)),
                         as_vector(output(order(s), 1))};
  }
  static void batch(AnyBatch auto a, AnyBatch auto u, AnyBatch auto v, AnyBatch auto values) {
    bl::batch::svd(Exec(), a.matrices(), u.matrices(), v.matrices(), values.vectors());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&u, AnyMatrix auto &&v,
                                                  AnyMatrix auto &&values) {
    call(&a, &u, &v, &values(0, 0));
  }
};

double error(const Matrices &in, const Matrices &out) {
  return spectral_error(in[0], out[1], out[3], out[2]);
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, Svd>({.name = "svd", .headline = true, .error = error},
                                 Using<bl::SquareSVD>(), Using<bl::JacobiSVD>{"jacobi"});
});

}  // namespace
}  // namespace bench::timed_svd
