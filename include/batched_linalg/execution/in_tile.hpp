// The rows of a matrix whose registers are spread over several lanes.
#pragma once

#include <batched_linalg/execution/in_registers.hpp>
#include <cstdint>

namespace batched_linalg::detail {

/// The L lanes that hold a row own it together.
template <Real T, int P, int L, int R, int C>
class InTile : public InRegisters<T, P, L, R, C> {
  using Base = InRegisters<T, P, L, R, C>;
  using Base::block, Base::lane_;

 public:
  static constexpr bool in_tile = true;
  using Base::Base, Base::slots;

  BATCHED_LINALG_INLINE static int padded_cols() { return L * C; }

  BATCHED_LINALG_INLINE void each_row_group(auto first, const auto &f) const {
    this->each_row_slot([&](TileRow i) {
      if (i.slot * P + P > block_of(first)) f(i);
    });
  }
  BATCHED_LINALG_INLINE void each_single_row(const auto &f) const { this->each_row_slot(f); }
  BATCHED_LINALG_INLINE void each_along(const auto &f) const { this->each_column_slot(0, f); }

  BATCHED_LINALG_INLINE T get(TileRow i, TileColumn j) const { return (*this)(i, j); }
  BATCHED_LINALG_INLINE void put(TileRow i, TileColumn j, const T &x) { this->set(i, j, x); }

  BATCHED_LINALG_INLINE T sum_along(auto last, const auto &f) const {
    T total = 0;
    each_slot_before(last, [&](TileColumn j) {
      if (j.slot * L + L <= block_of(last) || j.index < last) total += f(j);
    });
    return lane_.row_total(total);
  }

  struct Row {
    T at[C];
    BATCHED_LINALG_INLINE T operator[](TileColumn j) const { return at[j.slot]; }
  };
  BATCHED_LINALG_INLINE Row row(auto k) const {
    Row values{};
    each_slot_before(k, [&](TileColumn j) { values.at[j.slot] = this->entry(k, j); });
    return values;
  }

  BATCHED_LINALG_INLINE void update_below(TileRow i, auto k, const auto &f) {
    const TileColumn j = this->column(k);
    const T x = f(get(i, j));
    if (j.active && i.index > k) put(i, j, x);
  }

  /// Adds a(i, k) b(k, j) to each entry, for k below depth. Both lie in memory.
  BATCHED_LINALG_INLINE void add_outer_products(int depth, const auto &a, const auto &b) {
    struct Factors {
      T down[R], across[C];
    };
    pipelined<(R * C > 36 ? 1 : 2)>(
        0, depth, 1,
        [&](int k) {
          Factors x;
          each_single_row([&](TileRow i) { x.down[i.slot] = i < this->rows() ? a(i, k) : T(0); });
          each_along([&](TileColumn j) {
            x.across[j.slot] = j.index < this->cols() ? b(k, j.index) : T(0);
          });
          return x;
        },
        [&](int /*k*/, const Factors &x) {
          unrolled<R>(
              [&](int r) { unrolled<C>([&](int c) { slots[r][c] += x.down[r] * x.across[c]; }); });
        });
  }

  /// A vector along a row, which is zero before its head. The caller has the slots from first on.
  struct RowVector {
    T at[C];
    int first, last_with_head;
    int head_place;  ///< The head's column less the caller's first.
    T head, tail_norm2;

    BATCHED_LINALG_INLINE void set_head(const T &x) {
      head = x;
      unrolled<C>([&](int c) {
        if (c >= first && c <= last_with_head && c * L == head_place) at[c] = x;
      });
    }
  };

  /// Row k with its head in column k + 1, which counts once set_head has set it.
  BATCHED_LINALG_INLINE RowVector beyond(auto k) const {
    RowVector v{{}, block_of(k) / L, (block_of(k) + block) / L, k + 1 - lane_.column(), 0, 0};
    T sums[] = {0, empty_sum<T>};
    this->each_column_slot(k, [&](TileColumn j) {
      const T x = this->entry(k, j);
      const bool near = j.slot <= v.last_with_head;
      v.at[j.slot] = !near || j.slot * L > v.head_place ? x : T(0);
      if (near && j.slot * L == v.head_place) sums[0] = x;
      sums[1] += square(v.at[j.slot]);
    });
    lane_.row_totals(sums, [](const auto &f) { f(0), f(1); });
    v.head = sums[0], v.tail_norm2 = sums[1];
    return v;
  }

  /// The vector v of step k as a row, one place further on.
  BATCHED_LINALG_INLINE RowVector as_row(const TileVector<T, R> &v, auto k) const {
    RowVector row{{}, block_of(k) / L, 0, 0, 0, 0};
    this->each_column_slot(k, [&](TileColumn j) {
      row.at[j.slot] = this->in_row_of(j, 1, [&](TileRow i) { return v.at[i.slot]; });
    });
    return row;
  }

  /// add_projections for the rows from first on.
  BATCHED_LINALG_INLINE void add_row_projections(const RowVector &v, const auto &make_factor,
                                                 auto first) {
    const auto each_slot = [&](const auto &f) {
      unrolled<C>([&](int back) {
        if (C - 1 - back >= v.first) f(C - 1 - back);
      });
    };
    const auto each_row = [&](const auto &f) {
      each_row_group(first, [&](TileRow i) { f(i.slot); });
    };
    T dots[R] = {};
    each_row([&](int r) {
      dots[r] = empty_sum<T>;
      each_slot([&](int c) { dots[r] += v.at[c] * slots[r][c]; });
    });
    const T factor = make_factor();
    lane_.row_totals(dots, each_row);
    each_row_group(first, [&](TileRow i) {
      const bool counts = i.slot * P >= block_of(first) + block || i.index >= first;
      const T w = counts ? factor * dots[i.slot] : T(0);
      each_slot([&](int c) { slots[i.slot][c] += w * v.at[c]; });
    });
  }

  /// The row, from k on, of the largest entry of column k. The row's number takes the place of
  /// the size's last bits, so that one integer maximum finds both.
  BATCHED_LINALG_INLINE int largest_below(auto k) const {
    constexpr std::uint32_t row_bits = P * R < 64 ? 63 : 255, size_bits = 0x7FFFFFFFU & ~row_bits;
    std::uint32_t best = 0;
    each_row_group(k, [&](TileRow i) {
      const std::uint32_t key =
          (leading_bits(get(i, this->column(k))) & size_bits) | (row_bits - i.index);
      best = max(best, i.slot * P >= block_of(k) + block || i.index >= k ? key : 0);
    });
    return static_cast<int>(~lane_.largest_of_column(best, k) & row_bits);
  }

  /// Exchanges row k and a row p below it, at least in the columns from first on. One shuffle
  /// serves both directions, and also gives every lane the new row k. Selects limit the speed, so
  /// a product with 1 and zeros picks the row, which is exact unless the matrix has failed.
  BATCHED_LINALG_INLINE void exchange_rows(auto k, int p, auto first) {
    const bool owns_k = lane_.owns_row(k), owns_p = lane_.owns_row(p);
    this->each_column_slot(first, [&](TileColumn j) {
      T &top = slots[block_of(k) / P][j.slot];
      T offered = 0;
      each_row_group(k, [&](TileRow i) {
        const bool picked = i.index == p || (!owns_p && i.slot == block_of(k) / P);
        offered += (picked ? T(1) : T(0)) * get(i, j);
      });
      const T received = lane_.from_row(offered, owns_p ? k : p), upper = owns_k ? top : received;
      pivot_row_[j.slot] = owns_p ? offered : received;
      each_row_group(k, [&](TileRow i) { put(i, j, i.index == p ? upper : get(i, j)); });
      if (owns_k) top = pivot_row_[j.slot];
    });
  }

  /// The entry of the caller's first column in the row that j numbers.
  BATCHED_LINALG_INLINE T entry_at(Column j) const {
    const int i = j.index;
    T x = 0;
    each_single_row([&](TileRow row) { x = row.index == i ? slots[row.slot][0] : x; });
    return lane_.from_row(x, i);
  }

  /// Entry k of a column, after that exchange.
  BATCHED_LINALG_INLINE T exchanged_entry(TileColumn j) const { return pivot_row_[j.slot]; }

 private:
  BATCHED_LINALG_INLINE void each_slot_before(auto last, const auto &f) const {
    each_along([&](TileColumn j) {
      if (j.slot * L < block_of(last) + block - 1) f(j);
    });
  }

  T pivot_row_[C] = {};
};

}  // namespace batched_linalg::detail
