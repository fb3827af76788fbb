// For routines that also return lists of int, which the harness does not hold. Their checks read
// the indices off the result instead.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "harness/matrix.hpp"
#include "harness/operand.hpp"

namespace bench {

/// One of two lists of indices for each problem of a batch, kept between launches.
inline Kokkos::View<int **, Exec> batch_indices(int which, int count, int length) {
  static Kokkos::View<int **, Exec> lists[2];
  auto &list = lists[which];
  if (!list.is_allocated()) Kokkos::push_finalize_hook([which] { lists[which] = {}; });
  if (list.extent_int(0) != count || list.extent_int(1) != length) {
    list = Kokkos::View<int **, Exec>("bench::indices", count, length);
  }
  return list;
}

/// Has the in-kernel interfaces provide two lists of indices, in the place of `iscratch`.
struct WithIndices {
  KOKKOS_FUNCTION static constexpr std::size_t sizet_scratch_size(int length) { return length; }
  KOKKOS_FUNCTION static int *as_indices(std::size_t *iscratch) {
    return reinterpret_cast<int *>(iscratch);
  }
};

/// The rows in which b holds the identity matrix, or none if it has no such rows or is not
/// dominant.
inline std::vector<int> dominant_rows(const Matrix &b) {
  std::vector<int> rows(b.cols, -1);
  for (int r = 0; r < b.rows; ++r) {
    double sum = 0;
    for (int c = 0; c < b.cols; ++c) {
      if (!(std::abs(b(r, c)) <= 1.05)) return {};
      sum += std::abs(b(r, c));
    }
    for (int c = 0; c < b.cols; ++c) {
      if (sum == 1 && b(r, c) == 1) rows[c] = r;
    }
  }
  return std::ranges::count(rows, -1) == 0 ? rows : std::vector<int>();
}

}  // namespace bench
