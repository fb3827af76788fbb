// QR with the thin Q.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_qr {
namespace {

struct Qr {
  static constexpr std::array<Shape, 5> fixed_shapes{{{3, 3}, {4, 4}, {6, 3}, {8, 8}, {12, 6}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{updated(s.rows, s.cols), output(s.rows, s.cols)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto q) {
    bl::batch::qr(Exec(), a.matrices(), q.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&q) {
    call(&a, &q);
  }
};

double error(const Matrices &in, const Matrices &out) { return qr_error(in[0], out[1], out[0]); }

const Registration registration([] {
  add_routine<BENCH_SCALAR, Qr>(
      {.name = "qr", .headline = true, .accepts = is_tall, .error = error},
      Using<bl::QRDecomposition>());
});

}  // namespace
}  // namespace bench::timed_qr
