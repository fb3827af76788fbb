// Q B, for a Q kept as reflectors.
#include "interfaces/add_routine.hpp"

namespace bench::timed_apply_q {
namespace {

struct ApplyQ {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), as_vector(input(s.cols, 1)),
                         updated(s.rows, s.rhs)};
  }
  static void batch(AnyBatch auto qr, AnyBatch auto taus, AnyBatch auto b) {
    bl::batch::apply_q(Exec(), qr.matrices(), taus.vectors(), b.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&qr,
                                                  AnyMatrix auto &&taus, AnyMatrix auto &&b) {
    call(qr, &taus(0, 0), &b);
  }
};

Matrices make_inputs(const Problem &problem, Random &random) {
  const Matrix reflectors = general_matrix(problem, random);
  return {reflectors, taus_for(reflectors)};
}

double error(const Matrices &in, const Matrices &out) {
  return distance(apply_reflectors(in[0], in[1], in[2]), out[2]);
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, ApplyQ>({.name = "apply_q",
                                     .has_rhs = true,
                                     .accepts = is_tall,
                                     .make_inputs = make_inputs,
                                     .error = error},
                                    Using<bl::ApplyQ>());
});

}  // namespace
}  // namespace bench::timed_apply_q
