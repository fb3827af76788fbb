// Copying the operands of a single call into registers and back.
#pragma once

#include <batched_linalg/execution/in_own_registers.hpp>
#include <batched_linalg/execution/in_tile.hpp>

namespace batched_linalg::detail {

/// The registers of one thread that knows every size at compile time.
struct OwnTile {
  template <class M>
  BATCHED_LINALG_INLINE static auto create(const M & /*m*/) {
    constexpr int rows = M::static_rows, cols = M::static_cols;
    return InOwnRegisters<typename M::value_type, rows, cols>(rows, cols, 0);
  }
};

/// A tile of P × L lanes of a whole warp. A wider warp repeats it.
template <int P, int L, int R, int C>
struct WarpTile {
  int lane;

  BATCHED_LINALG_INLINE static bool holds(const Shape &m) { return m.fits_in({P * R, L * C}); }

  template <class M>
  BATCHED_LINALG_INLINE auto create(const M &m) const {
    return InTile<typename M::value_type, P, L, R, C>(m.rows, m.cols, lane);
  }
};

template <class M>
BATCHED_LINALG_INLINE bool is_moved(const M &m, int i, int j) {
  return i < m.rows && (!is_lower<M> || i >= j);
}

template <class Tile>
struct RegisterMapping : Tile {
  BATCHED_LINALG_INLINE auto open(const auto &m) const {
    auto a = this->create(m);
    each_entry(a, [&](auto i, auto j) {
      if (is_moved(m, i.index, j.index)) a.set(i, j, m.at(i.index, j.index));
    });
    return a;
  }
  BATCHED_LINALG_INLINE auto open_right_hand_sides(const auto &m) const { return open(m); }

  template <Distributed A>
  BATCHED_LINALG_INLINE static void store(A &a, const auto &m) {
    each_entry(a, [&](auto i, auto j) {
      if (is_moved(m, i.index, j.index)) m.at(i.index, j.index) = a(i, j);
    });
  }

  template <int Arrays = 1, Distributed A>
  BATCHED_LINALG_INLINE static auto per_column(const A &a) {
    return a.values();
  }
};

}  // namespace batched_linalg::detail
