// Moving the matrices of a GPU team into its registers and back.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/execution/in_own_registers.hpp>
#include <batched_linalg/execution/in_tile.hpp>
#include <batched_linalg/execution/tile_reader.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <type_traits>

namespace batched_linalg::detail {

/// A tile that holds right-hand sides.
template <class Tile>
struct Sides : Tile {};

/// The mapping of a team that holds several matrices, each in P × L lanes of R × C slots.
///
/// If the batch index runs fastest and a warp holds only a few matrices, its accesses would be
/// scattered. Then each lane moves the entries of another, chosen so that neighbours touch
/// neighbouring matrices, and the two trade them through scratch. A thread with a whole matrix has
/// the opposite trouble, with a batch of dense matrices, which its warp streams through scratch.
template <Real T, int P, int L, int R, int C>
class TileMapping {
  static constexpr int lanes = P * L;

 public:
  static constexpr bool holds_several = true;
  /// Large matrices that are streamed would not fit the scratch of a full team.
  static constexpr int team_size =
      max(lanes, batch_team_lanes / (lanes == 1 && R * C > 16 ? 2 : 1));
  static constexpr int matrices = team_size / lanes;

 private:
  static constexpr int scratch_stride = lanes + max(1, 16 / matrices);  // avoids bank conflicts
  static constexpr int traded_columns = R <= 8 ? 2 : 1;                 // between two barriers
  static constexpr bool may_trade = lanes > 4 && matrices > 1 && R *C > 16;

 public:
  static constexpr int scratch_size =
      lanes == 1 ? matrices * R * C * 17 / 16
                 : (may_trade ? traded_columns * R * matrices * scratch_stride : 0);

  BATCHED_LINALG_INLINE static bool streams(const BatchOperand<T> &m) {
    const int size = m.rows * m.cols;
    return lanes == 1 && size > 1 && m.batch_stride == size &&
           (m.rows - 1) * m.at.row_stride + (m.cols - 1) * m.at.col_stride == size - 1;
  }

  /// Right-hand sides are too few to be worth the barriers.
  BATCHED_LINALG_INLINE static bool trades(const BatchOperand<T> &m, int slots) {
    return may_trade && slots > 1 && m.batch_stride == 1;
  }

  /// The team has present matrices; the lanes of the others compute on a copy and store nothing.
  /// With only_sides, nothing but the right-hand sides is stored.
  BATCHED_LINALG_INLINE TileMapping(int rank, int present, T *scratch, bool only_sides)
      : rank_(rank), present_(present), scratch_(scratch), only_sides_(only_sides) {}

  template <int Slots = C>
  BATCHED_LINALG_INLINE auto create(const Shape &m) const {
    using Tile =
        std::conditional_t<lanes == 1, InOwnRegisters<T, R, Slots>, InTile<T, P, L, R, Slots>>;
    return Tile(m.rows, m.cols, static_cast<int>(lanes > warp_size ? rank_ : rank_ % warp_size));
  }

  template <int Slots = C, class M>
  BATCHED_LINALG_INLINE auto open(const M &m) const {
    auto a = create<Slots>(m);
    if (streams(m)) {
      stream(m, [](T &staged, const T &entry) { staged = entry; });
      each_staged(a.slots, m, [](T &slot, const T &staged) { slot = staged; });
      return a;
    }
    const Seat seat = trades(m, Slots) ? mover() : owner();
    each_slot<M>(a.slots, m[min(seat.matrix, present_ - 1)], seat.lane,
                 [](T &slot, const T &entry) { slot = entry; });
    if (trades(m, Slots)) trade<M>(a.slots, mover(), owner());
    return a;
  }
  template <class M>
  BATCHED_LINALG_INLINE auto open_factor(const M &m) const
    requires(L >= 2 * P)
  {
    return TileReader<T, P, L, R, C>(create(m), own(m).at);
  }

  BATCHED_LINALG_INLINE auto open_right_hand_sides(const BatchOperand<T> &m) const {
    return Sides<decltype(open<1>(m))>{open<1>(m)};
  }

  template <class Tile>
  BATCHED_LINALG_INLINE void store(const Sides<Tile> &b, const BatchOperand<T> &m) const {
    write(b, m);
  }
  template <int Slots, class M>
  BATCHED_LINALG_INLINE void store(const InRegisters<T, P, L, R, Slots> &a, const M &m) const {
    if (!only_sides_) write(a, m);
  }

  /// Sets each entry of one row to value(j), for the columns of a.
  template <Distributed A>
  BATCHED_LINALG_INLINE void store_row(const A &a, const BatchOperand<T> &m,
                                       const auto &value) const {
    const bool writes = TileLane<P, L>{owner().lane}.row() == 0 && owner().matrix < present_;
    a.each_column(0, [&](auto j) {
      const T x = value(j);
      if (writes && j.active) own(m).at(0, j.index) = x;
    });
  }

  /// A temporary column, in every lane of its rows.
  BATCHED_LINALG_INLINE auto create_column(int rows) const { return create<1>({rows, L}); }

  template <int Arrays = 1, Distributed A>
  BATCHED_LINALG_INLINE static auto per_column(const A &a) {
    return a.values();
  }

  /// Calls f(matrix, value) in one lane of each matrix.
  BATCHED_LINALG_INLINE void each_own(int value, const auto &f) const {
    if (owner().lane == 0 && owner().matrix < present_) f(owner().matrix, value);
  }

  /// The caller's own matrix, where it lies.
  BATCHED_LINALG_INLINE BatchOperand<T> own(const BatchOperand<T> &m) const {
    return from_own([&](int matrix) { return m[matrix]; });
  }
  BATCHED_LINALG_INLINE auto from_own(const auto &f) const {
    return f(min(owner().matrix, present_ - 1));
  }

 private:
  struct Seat {
    int matrix, lane;
  };
  BATCHED_LINALG_INLINE Seat owner() const {
    return {static_cast<int>(rank_ / lanes), static_cast<int>(rank_ % lanes)};
  }

  BATCHED_LINALG_INLINE Seat mover() const {
    return {static_cast<int>(rank_ % matrices), static_cast<int>(rank_ / matrices)};
  }

  template <int Slots, class M>
  BATCHED_LINALG_INLINE void write(InRegisters<T, P, L, R, Slots> a, const M &m) const {
    if (streams(m)) {
      warp_barrier();  // Another lane may still be reading its input.
      each_staged(a.slots, m, [](const T &slot, T &staged) { staged = slot; });
      return stream(m, [](const T &staged, T &entry) { entry = staged; });
    }
    if (trades(m, Slots)) trade<M>(a.slots, owner(), mover());
    const Seat seat = trades(m, Slots) ? mover() : owner();
    if (seat.matrix >= present_) return;
    each_slot<M>(a.slots, m[seat.matrix], seat.lane, [](const T &slot, T &entry) { entry = slot; });
  }

  template <class M>
  BATCHED_LINALG_INLINE static constexpr bool moves(int r, int c) {
    return !is_lower<M> || c * L < r * P + P;
  }

  /// Calls f(slot, entry) on each entry of m that the given lane holds.
  template <class M, int Slots>
  BATCHED_LINALG_INLINE static void each_slot(T (&slots)[R][Slots], const BatchOperand<T> &m,
                                              int lane, const auto &f) {
    const int i = TileLane<P, L>{lane}.row(), j = TileLane<P, L>{lane}.column();
    T *row = &m.at(i, j);
    BATCHED_LINALG_UNROLL
    for (int r = 0; r < R; ++r, row += P * m.at.row_stride) {
      T *entry = row;
      BATCHED_LINALG_UNROLL
      for (int c = 0; c < Slots; ++c, entry += L * m.at.col_stride) {
        if (moves<M>(r, c) && r * P < m.rows - i && c * L < m.cols - j) f(slots[r][c], *entry);
      }
    }
  }

  /// The place in scratch of the entry at this offset. The gaps avoid bank conflicts.
  BATCHED_LINALG_INLINE T &staged(unsigned offset) const {
    return scratch_[rank_ / warp_size * (scratch_size * warp_size / matrices) + offset +
                    offset / 16];
  }

  /// Calls f(staged, entry) on the entries of the warp's matrices, in the order of memory.
  BATCHED_LINALG_INLINE void stream(const BatchOperand<T> &m, const auto &f) const {
    const int lane = rank_ % warp_size, first = rank_ - lane, size = m.rows * m.cols;
    const int count = min(present_ - first, warp_size) * size;
    T *const entries = m.at.data + first * size + lane;
    warp_barrier();
    unrolled<R * C>([&](int k) {
      if (k * warp_size < count - lane)
        f((&staged(lane))[k * warp_size * 17 / 16], entries[k * warp_size]);
    });
    warp_barrier();
  }

  /// Calls f(slot, staged) on the entries of the caller's matrix.
  template <int Slots>
  BATCHED_LINALG_INLINE void each_staged(T (&slots)[R][Slots], const BatchOperand<T> &m,
                                         const auto &f) const {
    if (static_cast<int>(rank_) >= present_) return;
    const int first = rank_ % warp_size * m.rows * m.cols;
    const int down = static_cast<int>(m.at.row_stride), across = static_cast<int>(m.at.col_stride);
    unrolled<R>([&](int r) {
      unrolled<Slots>([&](int c) {
        if (r < m.rows && c < m.cols) f(slots[r][c], staged(first + r * down + c * across));
      });
    });
  }

  template <class M, int Slots>
  BATCHED_LINALG_INLINE void trade(T (&slots)[R][Slots], Seat from, Seat to) const {
    T *const give = scratch_ + from.matrix * scratch_stride + from.lane;
    const T *const take = scratch_ + to.matrix * scratch_stride + to.lane;
    unrolled<divide_up(Slots, traded_columns)>([&](int round) {
      const auto each = [&](const auto &f) {
        unrolled<traded_columns * R>([&](int k) {
          const int r = k % R, c = round * traded_columns + k / R;
          if (c < Slots && moves<M>(r, c)) f(slots[r][c], k * matrices * scratch_stride);
        });
      };
      team_barrier();
      each([&](const T &slot, int place) { give[place] = slot; });
      team_barrier();
      each([&](T &slot, int place) { slot = take[place]; });
    });
  }

  unsigned rank_;
  int present_;
  T *scratch_;
  bool only_sides_;
};

}  // namespace batched_linalg::detail
