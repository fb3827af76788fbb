// QR with Q kept as reflectors.
#include "interfaces/add_routine.hpp"

namespace bench::timed_householder_qr {
namespace {

struct HouseholderQr {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{updated(s.rows, s.cols), as_vector(output(s.cols, 1))};
  }
  static void batch(AnyBatch auto a, AnyBatch auto taus) {
    bl::batch::householder_qr(Exec(), a.matrices(), taus.vectors());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&taus) {
    call(&a, &taus(0, 0));
  }
};

double error(const Matrices &in, const Matrices &out) {
  return qr_error(in[0], apply_reflectors(out[0], out[1], identity(in[0].rows, in[0].cols)),
                  out[0]);
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, HouseholderQr>(
      {.name = "householder_qr", .accepts = is_tall, .error = error}, Using<bl::HouseholderQR>());
});

}  // namespace
}  // namespace bench::timed_householder_qr
