// QR, R only.
#include <array>

#include "interfaces/add_routine.hpp"

namespace bench::timed_qr_r {
namespace {

struct QrR {
  static constexpr std::array<Shape, 5> fixed_shapes{{{3, 3}, {4, 4}, {6, 3}, {8, 8}, {12, 6}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{updated(s.rows, s.cols)};
  }
  static void batch(AnyBatch auto a) { bl::batch::qr(Exec(), a.matrices(), nullptr); }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a) {
    call(&a);
  }
};

double error(const Matrices &in, const Matrices &out) {
  const Matrix r = r_factor(out[0]);
  return distance(transpose(in[0]) * in[0], transpose(r) * r);
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, QrR>(
      {.name = "qr_r", .headline = true, .accepts = is_tall, .error = error},
      Using<bl::QRDecomposition>());
});

}  // namespace
}  // namespace bench::timed_qr_r
