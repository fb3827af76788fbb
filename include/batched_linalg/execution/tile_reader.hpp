// A triangular factor that the lanes of a tile read where it lies, one column at a time.
#pragma once

#include <batched_linalg/core/operand.hpp>
#include <batched_linalg/execution/in_tile.hpp>

namespace batched_linalg::detail {

/// It has what a substitution needs. With many lanes across, a column of a tile would be passed to
/// each of them anyway, and a load does that as well as a shuffle.
template <Real T, int P, int L, int R, int C>
class TileReader : InTile<T, P, L, R, C> {
  using Base = InTile<T, P, L, R, C>;
  using Vector = TileVector<T, R>;

 public:
  using Base::in_tile, Base::rows, Base::cols, Base::column, Base::sync, Base::each_step_in;
  using typename Base::value_type;

  BATCHED_LINALG_INLINE TileReader(const Base &tile, const StridedAccess<T> &at)
      : Base(tile), at_(at) {}

  BATCHED_LINALG_INLINE Vector below(auto i, auto k) const {
    return read(i, k, block_of(i) / P, R, [&](int row) { return row > i && row < rows(); });
  }
  BATCHED_LINALG_INLINE Vector above(auto i, auto k) const {
    return read(i, k, 0, block_of(i) / P + 1,
                [&](TileRow row) { return row.slot < block_of(i) / P || row.index < i; });
  }

 private:
  BATCHED_LINALG_INLINE Vector read(auto i, int k, int first, int last, const auto &wanted) const {
    Vector v{{}, first, last, block_of(i) / P, false, at_(i, k)};
    this->each_single_row([&](TileRow row) {
      if (row.slot >= first && row.slot < last && wanted(row)) v.at[row.slot] = at_(row, k);
    });
    return v;
  }

  StridedAccess<T> at_;
};

}  // namespace batched_linalg::detail
