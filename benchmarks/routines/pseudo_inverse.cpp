// The pseudo-inverse, for any shape and rank.
#include "interfaces/add_routine.hpp"

namespace bench::timed_pseudo_inverse {
namespace {

struct PseudoInverse {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), output(s.cols, s.rows)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto x) {
    bl::batch::pseudo_inverse(Exec(), a.matrices(), x.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&x) {
    call(&a, &x);
  }
};

/// Of the two Penrose conditions on A X.
double projector_error(const Matrix &a, const Matrix &x) {
  const Matrix projector = a * x;
  return worse(distance(a, projector * a), norm(projector - transpose(projector))) /
         (norm(a) * norm(x));
}

double error(const Matrices &in, const Matrices &out) {
  return worse(projector_error(in[0], out[1]), projector_error(out[1], in[0]));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, PseudoInverse>(
      {.name = "pseudo_inverse", .aspect = {2, 1}, .error = error}, Using<bl::PseudoInverse>());
});

}  // namespace
}  // namespace bench::timed_pseudo_inverse
