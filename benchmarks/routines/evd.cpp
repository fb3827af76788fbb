// The symmetric EVD with vectors.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_evd {
namespace {

struct Evd {
  static constexpr std::array<Shape, 3> fixed_shapes{{{3, 3}, {4, 4}, {8, 8}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), output(s.rows, s.cols),
                         as_vector(output(s.cols, 1))};
  }
  static void batch(AnyBatch auto a, AnyBatch auto q, AnyBatch auto values) {
    bl::batch::symmetric_evd(Exec(), a.matrices(), q.matrices(), values.vectors());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&q, AnyMatrix auto &&values) {
    call(&a, &q, &values(0, 0));
  }
};

Matrices make_inputs(const Problem &problem, Random &random) {
  return {symmetric_matrix(problem, random)};
}

double error(const Matrices &in, const Matrices &out) {
  return spectral_error(in[0], out[1], out[2], out[1]);
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, Evd>({.name = "evd",
                                  .headline = true,
                                  .accepts = is_square,
                                  .make_inputs = make_inputs,
                                  .error = error},
                                 Using<bl::SymmetricEVD>(), Using<bl::JacobiEVD>{"jacobi"});
});

}  // namespace
}  // namespace bench::timed_evd
