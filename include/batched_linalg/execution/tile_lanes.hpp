// How the lanes that hold a matrix in their registers pass values to each other.
#pragma once

#include <batched_linalg/execution/lanes.hpp>

namespace batched_linalg::detail {

/// A lane of a grid of P × L. The grid is part of a warp, or it is whole warps of a team, and then
/// each column still lies in one warp. The other lanes make the same calls on other matrices.
template <int P, int L>
struct TileLane {
  static constexpr int lanes = P * L;
  static constexpr bool spans_warps = lanes > warp_size;
  static constexpr int warp_columns = spans_warps ? warp_size / P : L;

  static constexpr int grids = max(1, batch_team_lanes / lanes);

  int rank;  ///< In the warp, or in the team if the grid spans warps.

  BATCHED_LINALG_INLINE int row() const { return (rank >> shift) & (P - 1); }
  BATCHED_LINALG_INLINE int column() const {
    return (rank & (warp_columns - 1)) + (spans_warps ? warp() * warp_columns : 0);
  }
  BATCHED_LINALG_INLINE bool owns_row(int i) const { return row() == (i & (P - 1)); }
  BATCHED_LINALG_INLINE bool owns_column(int j) const { return column() == (j & (L - 1)); }

  /// The x of the lane that owns row i of the caller's column.
  template <class T>
  BATCHED_LINALG_INLINE T from_row(const T &x, int i) const {
    if constexpr (P == 1) {
      return x;
    } else {
      return in_warp(x, i, rank);
    }
  }

  /// The x of the lane that owns entry (i, j).
  template <class T>
  BATCHED_LINALG_INLINE T from_entry(const T &x, int i, int j) const {
    if constexpr (spans_warps) {
      return *post<T, 1>(owns_row(i) && owns_column(j), [&](T *board) { *board = x; });
    } else if constexpr (lanes > 1) {
      return in_warp(x, i, j);
    } else {
      return x;
    }
  }

  /// Calls use(r, x) for each r that each(f) passes to f, with the x = value(r) of the lane that
  /// owns column j of the caller's row. Returns that of slot head in the lane of row i.
  template <class T, int Slots>
  BATCHED_LINALG_INLINE T from_column(int i, int j, int head, const auto &each, const auto &value,
                                      const auto &use) const {
    if constexpr (spans_warps) {
      const T *board = post<T, P * Slots>(
          owns_column(j), [&](T *to) { each([&](int r) { to[r * P + row()] = value(r); }); });
      each([&](int r) { use(r, board[r * P + row()]); });
      return board[head * P + (i & (P - 1))];
    } else {
      T first{};
      each([&](int r) {
        T x = value(r);
        if constexpr (L > 1) x = in_warp(x, row(), j);
        if (r == head) first = P == 1 ? x : from_entry(value(r), i, j);
        use(r, x);
      });
      return first;
    }
  }

  /// The largest x of the lanes that own column j. Each is fetched, as a tree would take longer.
  template <class T>
  BATCHED_LINALG_INLINE T largest_of_column(const T &x, int j) const {
    T largest = 0;
    if constexpr (spans_warps) {
      const T *board = post<T, P>(owns_column(j), [&](T *to) { to[row()] = x; });
      unrolled<P>([&](int i) { largest = max(largest, board[i]); });
    } else {
      unrolled<P>([&](int i) { largest = max(largest, in_warp(x, i, j)); });
    }
    return largest;
  }

  template <class T>
  BATCHED_LINALG_INLINE static T column_total(const T &own) {
    if constexpr (P == 1) {
      return own;
    } else {
      T x = own;
      BATCHED_LINALG_UNROLL
      for (int bit = warp_columns; bit < P * warp_columns; bit *= 2) x += shuffle_xor(x, bit);
      return x;
    }
  }

  /// Sums x[k] over the lanes of the caller's row, for each k that each(f) passes to f.
  template <class T, int Count>
  BATCHED_LINALG_INLINE void row_totals(T (&x)[Count], const auto &each) const {
    BATCHED_LINALG_UNROLL
    for (int bit = 1; bit < warp_columns; bit *= 2)
      each([&](int k) { x[k] += shuffle_xor(x[k], bit); });
    if constexpr (spans_warps) {
      constexpr int warps = lanes / warp_size;
      const auto place = [&](int k, int w) { return (k * P + row()) * warps + w; };
      const T *board = post<T, Count * P * warps>((rank & (warp_columns - 1)) == 0, [&](T *to) {
        each([&](int k) { to[place(k, warp())] = x[k]; });
      });
      each([&](int k) {
        x[k] = empty_sum<T>;
        unrolled<warps>([&](int w) { x[k] += board[place(k, w)]; });
      });
    }
  }
  template <class T>
  BATCHED_LINALG_INLINE T row_total(T own) const {
    T x[] = {own};
    row_totals(x, [](const auto &f) { f(0); });
    return x[0];
  }

  template <class Mask>
  BATCHED_LINALG_INLINE Mask any(const Mask &condition) const {
    if constexpr (spans_warps) {
      bool found = false;
      unrolled<grids>([&](int other) {
        found = (team_vote(condition && grid() == other) && grid() == other) || found;
      });
      return found;
    } else if constexpr (lanes > 1) {
      return (vote(condition) & lane_mask(rank & (warp_size - lanes), lanes)) != 0;
    } else {
      return condition;
    }
  }
  BATCHED_LINALG_INLINE static bool anywhere(bool condition) {
    return spans_warps ? team_vote(condition) : (lanes > 1 ? vote(condition) != 0 : condition);
  }

 private:
  BATCHED_LINALG_INLINE int grid() const { return grids > 1 ? rank / lanes : 0; }
  BATCHED_LINALG_INLINE int warp() const { return (rank & (lanes - 1)) / warp_size; }
  template <class T>
  BATCHED_LINALG_INLINE static T in_warp(const T &x, int i, int j) {
    return shuffle(x, (i & (P - 1)) * warp_columns + (j & (warp_columns - 1)), P * warp_columns);
  }

  /// Has some lanes write Count values that all may then read.
  template <class T, int Count>
  BATCHED_LINALG_INLINE const T *post(bool writer, const auto &write) const {
    T *const board = team_array<T, grids * Count>() + grid() * Count;
    team_barrier();
    if (writer) write(board);
    team_barrier();
    return board;
  }

  static constexpr int shift = Kokkos::countr_zero(static_cast<unsigned>(warp_columns));
};

}  // namespace batched_linalg::detail
