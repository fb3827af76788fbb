// A x = λ B x, with vectors.
#include "interfaces/add_routine.hpp"

namespace bench::timed_generalized_evd {
namespace {

struct GeneralizedEvd {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), updated(s.rows, s.cols), output(s.rows, s.cols),
                         as_vector(output(s.cols, 1))};
  }
  static void batch(AnyBatch auto a, AnyBatch auto b, AnyBatch auto q, AnyBatch auto values) {
    bl::batch::generalized_evd(Exec(), a.matrices(), b.matrices(), q.matrices(), values.vectors());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&b, AnyMatrix auto &&q,
                                                  AnyMatrix auto &&values) {
    call(&a, &b, &q, &values(0, 0));
  }
};

Matrices make_inputs(const Problem &problem, Random &random) {
  return {symmetric_matrix(problem, random), definite_matrix(problem, random)};
}

double error(const Matrices &in, const Matrices &out) {
  const Matrix &q = out[2];
  const Matrix bq = in[1] * q;
  return worse(solve_error(in[0], bq * diagonal(out[3]), q),
               solve_error(transpose(q), identity(q.rows, q.cols), bq));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, GeneralizedEvd>(
      {.name = "generalized_evd", .accepts = is_square, .make_inputs = make_inputs, .error = error},
      Using<bl::GeneralizedEVD>());
});

}  // namespace
}  // namespace bench::timed_generalized_evd
