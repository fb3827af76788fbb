// Maxvol from a cold start. Size n means 8n × n.
#include <cmath>
#include <vector>

#include "interfaces/add_routine.hpp"
#include "interfaces/indices.hpp"

namespace bench::timed_maxvol {
namespace {

struct Maxvol {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), output(s.rows, s.cols)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto b) {
    bl::batch::maxvol(Exec(), a.matrices(), b.matrices(), batch_indices(0, a.count, a.cols));
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&b) {
    call(&a, &b);
  }
};

struct MaxvolCalls : WithIndices {
  KOKKOS_FUNCTION static constexpr std::size_t Real_scratch_size(int n, int r) {
    return bl::Maxvol::Real_scratch_size(n, r);
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(const auto &tm, auto *a, auto *b, auto *scratch,
                                                  std::size_t *iscratch) {
    bl::Maxvol::execute(tm, *a, b, as_indices(iscratch), scratch);
  }
  static void execute(auto *a, auto *b) {
    std::vector<int> rows(bl::GetNcols(*a));
    bl::Maxvol::execute(*a, b, rows.data());
  }
};

double error(const Matrices &in, const Matrices &out) {
  const Matrix &a = in[0];
  const std::vector<int> rows = dominant_rows(out[1]);
  if (rows.empty()) return std::nan("");
  return distance(a,
                  out[1] * tabulate(a.cols, a.cols, [&](int k, int c) { return a(rows[k], c); }));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, Maxvol>(
      {.name = "maxvol",
       .aspect = {8, 1},
       .accepts = [](const Problem &p) { return is_tall(p) && has_full_rank(p); },
       .error = error},
      Using<MaxvolCalls>());
});

}  // namespace
}  // namespace bench::timed_maxvol
