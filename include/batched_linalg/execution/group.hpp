// The workers that share a matrix in memory, and how they divide its rows and columns.
#pragma once

#include <Kokkos_BitManipulation.hpp>
#include <batched_linalg/core/scalar.hpp>
#include <batched_linalg/execution/lanes.hpp>

namespace batched_linalg::detail {

/// One worker, who owns everything.
struct Solo {
  static constexpr int rank = 0, row_lane = 0, row_shift = 0, column_lane = 0;

  BATCHED_LINALG_INLINE static Solo grid(int /*rows*/, int /*cols*/, bool /*column_major*/) {
    return {};
  }
  BATCHED_LINALG_INLINE static void sync() {}
  BATCHED_LINALG_INLINE static auto any(const auto &condition) { return condition; }
  BATCHED_LINALG_INLINE static bool anywhere(const auto &condition) { return any_lane(condition); }
  BATCHED_LINALG_INLINE static auto column_total(const auto &x) { return x; }
  BATCHED_LINALG_INLINE static auto from_row_owner(const auto &x, int /*row*/) { return x; }
};

struct LaneGrid;

/// GPU lanes: a power of two of them inside one warp, or a team of whole warps.
struct LaneGroup {
  int rank, size;
  LaneMask mask;  ///< Its lanes in the caller's warp.

  BATCHED_LINALG_INLINE void sync() const {
    if (size > warp_size) {
      team_barrier();
    } else {
      warp_barrier(mask);
    }
  }

  BATCHED_LINALG_INLINE bool any(bool condition) const {
    return size > warp_size ? team_vote(condition) : vote(condition, mask) != 0;
  }
  BATCHED_LINALG_INLINE bool anywhere(bool condition) const { return any(condition); }

  BATCHED_LINALG_INLINE LaneGrid grid(int rows, int cols, bool column_major) const;
};

/// A group arranged as 2^row_shift lanes for each of column_lanes columns. The lanes of one column
/// sit in one warp, and row i belongs to the one whose row_lane is i modulo their number.
struct LaneGrid : LaneGroup {
  int row_lane, row_shift, column_lane, column_lanes;
  int row_spacing;  ///< The distance in rank between neighbouring lanes of one column.

  /// The sum over the lanes of the caller's column, with the same bits in each.
  template <Real T>
  BATCHED_LINALG_INLINE T column_total(T x) const {
    BATCHED_LINALG_NO_UNROLL
    for (int bit = row_spacing; bit < (row_spacing << row_shift); bit *= 2) {
      x += shuffle_xor(x, bit, mask);
    }
    return x;
  }

  template <Real T>
  BATCHED_LINALG_INLINE T from_row_owner(T x, int row) const {
    return shuffle_xor(x, ((row ^ row_lane) & ((1 << row_shift) - 1)) * row_spacing, mask);
  }
};

BATCHED_LINALG_INLINE int floor_log2(int x) {
  return 31 - Kokkos::Experimental::countl_zero_builtin(static_cast<unsigned>(max(x, 1)));
}

BATCHED_LINALG_INLINE int ceil_log2(int x) { return floor_log2(2 * x - 1); }

// Lanes that the columns leave over go to the rows. Neighbouring lanes take neighbouring addresses,
// which avoids bank conflicts in scratch and coalesces in global memory.
BATCHED_LINALG_INLINE LaneGrid LaneGroup::grid(int rows, int cols, bool column_major) const {
  const int warp_shift = floor_log2(min(size, warp_size));
  const int wanted = max(floor_log2(size) - ceil_log2(cols), column_major ? 3 : 0);
  const int shift = min(wanted, min(warp_shift, ceil_log2(rows)));
  const int last = (1 << shift) - 1;
  if (column_major) return {*this, rank & last, shift, rank >> shift, size >> shift, 1};
  const int across = warp_shift - shift;
  const int column = ((rank >> warp_shift) << across) + (rank & ((1 << across) - 1));
  return {*this, (rank >> across) & last, shift, column, size >> shift, 1 << across};
}

/// 2^shift lanes of a warp whose other lanes make the same calls on other matrices. Each owns whole
/// columns.
struct LockStepGroup {
  static constexpr int row_lane = 0, row_shift = 0;
  int rank, size, column_lane = rank, column_lanes = size;
  LaneMask mask;

  BATCHED_LINALG_INLINE LockStepGroup(int lane, int shift)
      : rank(lane & ((1 << shift) - 1)), size(1 << shift), mask(lane_mask(lane - rank, size)) {}

  BATCHED_LINALG_INLINE static void sync() { warp_barrier(); }
  BATCHED_LINALG_INLINE bool any(bool condition) const { return (vote(condition) & mask) != 0; }
  BATCHED_LINALG_INLINE static bool anywhere(bool condition) { return vote(condition) != 0; }
  BATCHED_LINALG_INLINE static auto column_total(const auto &x) { return x; }
  BATCHED_LINALG_INLINE static auto from_row_owner(const auto &x, int /*row*/) { return x; }
};

/// The vector lanes of the calling thread.
BATCHED_LINALG_INLINE LaneGroup vector_lanes() {
  const int first = (team_lane_rank() - vector_rank()) & (warp_size - 1);
  return {vector_rank(), vector_length(), lane_mask(first, vector_length())};
}

/// The lanes of a team that work on a matrix: all, or those of the first warp, which need no team
/// barrier. A lane whose rank is not below the size has no part in it.
BATCHED_LINALG_INLINE LaneGroup team_lanes(bool worth_several_warps) {
  const int count = team_lane_count();
  if (worth_several_warps && count % warp_size == 0) return {team_lane_rank(), count, whole_warp};
  const int size = 1 << floor_log2(min(count, warp_size));
  return {team_lane_rank(), size, lane_mask(0, size)};
}

}  // namespace batched_linalg::detail
