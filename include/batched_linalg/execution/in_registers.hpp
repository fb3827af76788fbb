// A matrix that lives in the registers of one thread, or of a few lanes of a GPU.
#pragma once

#include <batched_linalg/core/operand.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/execution/tile_lanes.hpp>

namespace batched_linalg::detail {

/// The batches that a tiling takes: all, those whose index runs fastest, or the others.
enum class Serves : char { all, interleaved, separate };

/// Rows and columns are dealt out in turn, so the lanes stay evenly loaded as a factorization
/// shrinks: lane (p, l) keeps entry (r * row_lanes + p, c * column_lanes + l) in slot (r, c).
struct Tiling {
  int row_lanes, column_lanes;
  int row_slots, column_slots;
  /// The teams that should fit a multiprocessor, which caps the registers.
  int resident_teams = 1;
  Serves serves = Serves::all;
};

/// A step of a loop that is unrolled in blocks. The block alone decides which slots it touches.
struct BlockedStep {
  int block, offset;

  BATCHED_LINALG_INLINE constexpr operator int() const { return block + offset; }
  BATCHED_LINALG_INLINE constexpr BlockedStep operator+(int x) const { return {block, offset + x}; }
};

BATCHED_LINALG_INLINE constexpr int block_of(int k) { return k; }
BATCHED_LINALG_INLINE constexpr int block_of(BlockedStep k) { return k.block; }

/// A row or column, with the slot that holds it as a compile-time constant.
struct TileRow {
  int index, slot;
  BATCHED_LINALG_INLINE constexpr operator int() const { return index; }
};

struct TileColumn : Column {
  int slot;
};

/// A column as every lane sees it: the lane's own rows, in slots first to last.
template <class T, int Slots>
struct TileVector {
  T at[Slots];
  int first, last, head_slot;
  bool holds_head;
  T head;

  BATCHED_LINALG_INLINE void set_head(const T &x) {
    head = x;
    unrolled<Slots>([&](int r) { at[r] = r == head_slot && holds_head ? x : at[r]; });
  }
};

/// A Distributed matrix, padded with zeros to P × R rows and L × C columns.
template <class T, int P, int L, int R, int C>
class InRegisters {
 protected:
  using Lane = TileLane<P, L>;
  static constexpr int block = min(P, L), most_steps = min(P * R, L *C);
  using Vector = TileVector<T, R>;
  /// More would not fit the instruction cache.
  static constexpr int most_short_steps = 32;

 public:
  using value_type = T;

  /// The lanes of a column take turns to keep its values, so all of them must read one together.
  struct Values {
    Lane lane;
    T at[(C + P - 1) / P];
    BATCHED_LINALG_INLINE void set(TileColumn j, const T &x) {
      if (j.active && lane.owns_row(j.slot)) at[j.slot / P] = x;
    }
    BATCHED_LINALG_INLINE T operator[](TileColumn j) const {
      return lane.from_row(at[j.slot / P], j.slot);
    }
    BATCHED_LINALG_INLINE T &operator[](int k)
      requires(P *L == 1)
    {
      return at[known_below<C>(k)];
    }
    BATCHED_LINALG_INLINE T shared(auto k) const {
      const int slot = block_of(k) / L;
      return lane.from_entry(at[slot / P], slot, k);
    }
    BATCHED_LINALG_INLINE Values sibling(int /*which*/) const { return {lane, {}}; }
  };

  T slots[R][C];

  BATCHED_LINALG_INLINE InRegisters(int rows, int cols, int lane)
      : slots{}, rows_(rows), cols_(cols), lane_{lane} {}

  BATCHED_LINALG_INLINE Values values() const { return {lane_, {}}; }

  BATCHED_LINALG_INLINE int rows() const { return rows_; }
  BATCHED_LINALG_INLINE int cols() const { return cols_; }

  BATCHED_LINALG_INLINE static void each_step(int count, const auto &f) {
    each_step_in<false, false>(count, f);
  }
  BATCHED_LINALG_INLINE static void each_step_back(int count, const auto &f) {
    each_step_in<true, false>(count, f);
  }

  /// Short steps would spend a third of their time on the loop, so a few of them are all unrolled.
  template <bool Backward, bool Short>
  BATCHED_LINALG_INLINE static void each_step_in(int count, const auto &f) {
    unrolled<most_steps / block>([&](int b) {
      const int first = Backward ? most_steps - block - b * block : b * block;
      if constexpr (block == 1) {
        if (first < count) f(first);
      } else if constexpr (Short && most_steps <= most_short_steps) {
        unrolled<block>([&](int i) {
          const BlockedStep k{first, Backward ? block - 1 - i : i};
          if (k < count) f(k);
        });
      } else {
        const int size = min(block, count - first);
        BATCHED_LINALG_NO_UNROLL
        for (int i = 0; i < size; ++i) f(BlockedStep{first, Backward ? size - 1 - i : i});
      }
    });
  }

  BATCHED_LINALG_INLINE void each_column(auto first, const auto &f) const {
    each_column(first, cols_, f);
  }
  BATCHED_LINALG_INLINE void each_column(auto first, int last, const auto &f) const {
    each_column_slot(first, [&](TileColumn j) {
      j.active = j.active && j.index < last;
      if (L > 1 || j.active) f(j);
    });
  }

  BATCHED_LINALG_INLINE void each_row(TileColumn j, const auto &f) const {
    if (j.active) each_row_slot(f);
  }

  BATCHED_LINALG_INLINE T sum(TileColumn /*j*/, const auto &f) const {
    T total = empty_sum<T>;
    each_row_slot([&](TileRow i) { total += f(i); });
    return Lane::column_total(total);
  }

  BATCHED_LINALG_INLINE T operator()(TileRow i, TileColumn j) const {
    return slots[i.slot][j.slot];
  }
  BATCHED_LINALG_INLINE void set(TileRow i, TileColumn j, const T &x) { slots[i.slot][j.slot] = x; }

  BATCHED_LINALG_INLINE T entry(auto k, TileColumn j) const {
    return lane_.from_row(slots[block_of(k) / P][j.slot], k);
  }
  /// With a lag, the entry so many rows above it.
  BATCHED_LINALG_INLINE T diagonal(TileColumn j, int lag = 0) const {
    return in_row_of(j, lag, [&](TileRow i) { return (*this)(i, j); });
  }
  BATCHED_LINALG_INLINE void set_entry(auto k, TileColumn j, const T &x) {
    if (j.active && lane_.owns_row(k)) slots[known_below<R>(block_of(k) / P)][j.slot] = x;
  }

  BATCHED_LINALG_INLINE void add_multiple(const Vector &v, const T &factor, TileColumn j) {
    const T w = j.active ? factor : T(0);
    each_slot_of(v, [&](int r) { slots[r][j.slot] += w * v.at[r]; });
  }

  BATCHED_LINALG_INLINE void add_multiples(const Vector &v, const auto &factor_of, auto first) {
    each_column_slot(first, [&](TileColumn j) { add_multiple(v, factor_of(j), j); });
  }

  BATCHED_LINALG_INLINE T dot(const Vector &v, TileColumn j) const {
    T total = empty_sum<T>;
    each_slot_of(v, [&](int r) { total += v.at[r] * slots[r][j.slot]; });
    return Lane::column_total(total);
  }

  BATCHED_LINALG_INLINE void add_projection(const Vector &v, const T &factor, TileColumn j) {
    add_multiple(v, factor * dot(v, j), j);
  }

  // A GPU's division ends in a branch. Made here, it overlaps the dot products.
  BATCHED_LINALG_INLINE void add_projections(const Vector &v, const auto &make_factor, auto first) {
    T dots[C] = {};
    each_column_slot(first, [&](TileColumn j) { dots[j.slot] = dot(v, j); });
    const T factor = make_factor();
    each_column_slot(first, [&](TileColumn j) { add_multiple(v, factor * dots[j.slot], j); });
  }

  BATCHED_LINALG_INLINE Vector below(auto i, auto k) const {
    return share(i, k, block_of(i) / P, R, lane_.row() > (i & (P - 1)));
  }
  BATCHED_LINALG_INLINE Vector above(auto i, auto k) const {
    return share(i, k, 0, block_of(i) / P + 1, lane_.row() < (i & (P - 1)));
  }

  BATCHED_LINALG_INLINE T squared_tail_norm(const Vector &v) const {
    T total = empty_sum<T>;
    each_slot_of(v, [&](int r) {
      if (P > 1 || r != v.head_slot) total += square(v.at[r]);
    });
    return Lane::column_total(total);
  }

  BATCHED_LINALG_INLINE T shared(auto i, auto k) const {
    return lane_.from_entry(slots[known_below<R>(block_of(i) / P)][known_below<C>(block_of(k) / L)],
                            i, k);
  }
  BATCHED_LINALG_INLINE TileColumn column(auto k) const {
    return {{k, lane_.owns_column(k)}, block_of(k) / L};
  }

  BATCHED_LINALG_INLINE MaskOf<T> any(const MaskOf<T> &condition) const {
    return lane_.any(condition);
  }
  BATCHED_LINALG_INLINE static bool anywhere(const MaskOf<T> &condition) {
    return Lane::anywhere(any_lane(condition));
  }
  BATCHED_LINALG_INLINE static void sync() {}

 protected:
  // Padding is included.
  BATCHED_LINALG_INLINE void each_column_slot(auto first, const auto &f) const {
    unrolled<C>([&](int c) {
      const int j = c * L + lane_.column();
      const bool surely_active = c * L >= block_of(first) + block;
      if (c * L + L > block_of(first)) f(TileColumn{{j, surely_active || j >= first}, c});
    });
  }

  BATCHED_LINALG_INLINE void each_row_slot(const auto &f) const {
    unrolled<R>([&](int r) { f(TileRow{r * P + lane_.row(), r}); });
  }

  /// value(i) for the row i = j - lag, from its owner.
  BATCHED_LINALG_INLINE T in_row_of(TileColumn j, int lag, const auto &value) const {
    T x = 0;
    each_row_slot([&](TileRow i) {
      const int top = i.slot * P + lag;
      if (top < (j.slot + 1) * L && j.slot * L < top + P && i.index + lag == j.index) x = value(i);
    });
    return lane_.from_row(x, j.index - lag);
  }

  // From the bottom up, so that the head, which is known last, is used last.
  BATCHED_LINALG_INLINE static void each_slot_of(const Vector &v, const auto &f) {
    unrolled<R>([&](int up) {
      const int r = R - 1 - up;
      if (r >= v.first && r < v.last) f(r);
    });
  }

  BATCHED_LINALG_INLINE Vector share(auto i, auto k, int first, int last, bool inside) const {
    Vector v{{}, first, last, block_of(i) / P, lane_.owns_row(i), {}};
    v.head = lane_.template from_column<T, R>(
        i, k, v.head_slot, [&](const auto &f) { each_slot_of(v, f); },
        [&](int r) { return slots[r][known_below<C>(block_of(k) / L)]; },
        [&](int r, const T &x) { v.at[r] = r != v.head_slot || inside ? x : T(0); });
    return v;
  }

  int rows_, cols_;
  Lane lane_;
};

}  // namespace batched_linalg::detail
