// LQ with the thin Q.
#include "interfaces/add_routine.hpp"

namespace bench::timed_lq {
namespace {

struct Lq {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{updated(s.rows, s.cols), output(s.rows, s.cols)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto q) {
    bl::batch::lq(Exec(), a.matrices(), q.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&q) {
    call(&a, &q);
  }
};

double error(const Matrices &in, const Matrices &out) {
  return qr_error(transpose(in[0]), transpose(out[1]), transpose(out[0]));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, Lq>(
      {.name = "lq", .accepts = is_wide, .error = error, .transpose_of = "qr"},
      Using<bl::LQDecomposition>());
});

}  // namespace
}  // namespace bench::timed_lq
