// The LU factors with partial pivoting.
#include <vector>

#include "interfaces/add_routine.hpp"
#include "interfaces/indices.hpp"

namespace bench::timed_lu {
namespace {

struct Lu {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{updated(s.rows, s.cols)};
  }
  static void batch(AnyBatch auto a) {
    bl::batch::lu(Exec(), a.matrices(), batch_indices(0, a.count, a.cols));
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a) {
    call(&a);
  }
};

struct LuCalls : WithIndices {
  KOKKOS_FUNCTION static constexpr std::size_t Real_scratch_size(int n) {
    return bl::LUDecomposition::Real_scratch_size(n);
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(const auto &tm, auto *a, auto *scratch,
                                                  std::size_t *iscratch) {
    bl::LUDecomposition::execute(tm, a, as_indices(iscratch), scratch);
  }
  static void execute(auto *a) {
    std::vector<int> pivots(bl::GetNcols(*a));
    bl::LUDecomposition::execute(a, pivots.data());
  }
};

double error(const Matrices &in, const Matrices &out) {
  Matrix l = lower_triangle(out[0]);
  for (int k = 0; k < l.cols; ++k) l(k, k) = 1;
  return permuted_distance(transpose(in[0]), transpose(l * upper_triangle(out[0])));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, Lu>({.name = "lu", .accepts = is_invertible, .error = error},
                                Using<LuCalls>());
});

}  // namespace
}  // namespace bench::timed_lu
