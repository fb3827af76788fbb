// QR with column pivoting and the thin Q.
#include <vector>

#include "interfaces/add_routine.hpp"
#include "interfaces/indices.hpp"

namespace bench::timed_pivoted_qr {
namespace {

struct PivotedQr {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{updated(s.rows, s.cols), output(s.rows, order(s))};
  }
  static void batch(AnyBatch auto a, AnyBatch auto q) {
    bl::batch::pivoted_qr(Exec(), a.matrices(), q.matrices(), batch_indices(0, a.count, a.cols));
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&q) {
    call(&a, &q);
  }
};

struct PivotedQrCalls : WithIndices {
  KOKKOS_FUNCTION static constexpr std::size_t Real_scratch_size(int m, int n) {
    return bl::PivotedQR::Real_scratch_size(m, n);
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(const auto &tm, auto *a, auto *q, auto *scratch,
                                                  std::size_t *iscratch) {
    bl::PivotedQR::execute(tm, a, q, as_indices(iscratch), scratch);
  }
  static void execute(auto *a, auto *q) {
    std::vector<int> columns(bl::GetNcols(*a));
    bl::PivotedQR::execute(a, q, columns.data());
  }
};

double error(const Matrices &in, const Matrices &out) {
  const Matrix &q = out[1];
  return worse(permuted_distance(in[0], q * upper_triangle(top_rows(out[0], q.cols))),
               orthogonality_error(q));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, PivotedQr>({.name = "pivoted_qr", .error = error},
                                       Using<PivotedQrCalls>());
});

}  // namespace
}  // namespace bench::timed_pivoted_qr
