// The loops over indices of a Distributed matrix that lies in memory.
#pragma once

#include <batched_linalg/core/scalar.hpp>
#include <concepts>

namespace batched_linalg::detail {

/// A GPU thread that works alone may have its matrix in a local array of constant size. Its loops
/// then run over that size, so that they unroll and the array can live in registers.
template <bool Alone>
class IndexLoops {
  static constexpr bool may_unroll = Alone && on_device;

 public:
  BATCHED_LINALG_INLINE IndexLoops(int rows, int cols) : rows_(rows), cols_(cols) {}

  BATCHED_LINALG_INLINE int rows() const { return rows_; }
  BATCHED_LINALG_INLINE int cols() const { return cols_; }
  BATCHED_LINALG_INLINE int padded_cols() const { return cols_; }

  BATCHED_LINALG_INLINE static void each_step(int count, const auto &f) {
    if constexpr (Alone) {
      unrolled_if_constant(0, count, f);
    } else {
      BATCHED_LINALG_NO_UNROLL
      for (int k = 0; k < count; ++k) f(k);
    }
  }
  BATCHED_LINALG_INLINE static void each_step_back(int count, const auto &f) {
    each_step(count, [&](int step) { f(count - 1 - step); });
  }

  BATCHED_LINALG_INLINE void each_row_index(const auto &f) const { each_step(rows_, f); }

  BATCHED_LINALG_INLINE void each_between(int first, int last, const auto &f) const {
    if constexpr (may_unroll) {
      unrolled_if_constant(first, cols_, [&](int k) {
        if (k < last) f(k);
      });
    } else {
      BATCHED_LINALG_NO_UNROLL
      for (int k = first; k < last; ++k) keep_scalar(), f(k);
    }
  }

  BATCHED_LINALG_INLINE void each_loaded(int first, int last, const auto &load,
                                         const auto &use) const {
    if constexpr (Alone) {
      each_between(first, last, [&](int k) { use(k, load(k)); });
    } else {
      pipelined<4>(first, last - first, 1, load, use);
    }
  }

  BATCHED_LINALG_INLINE void each_along(const auto &f) const { each_between(0, cols_, f); }
  BATCHED_LINALG_INLINE auto sum_along(int last, const auto &f) const {
    using Sum = decltype(f(0));
    Sum total(empty_sum<Sum>);
    each_loaded(0, last, f, [&](int /*j*/, const Sum &x) { total = total + x; });
    return total;
  }

  BATCHED_LINALG_INLINE void each_down_while(int last, const auto &f) const {
    if constexpr (may_unroll) {
      bool more = true;
      unrolled_if_constant(1, cols_, [&](int up) {
        if (more && cols_ - up <= last) more = f(cols_ - up);
      });
    } else {
      while (last > 0 && f(last)) --last;
    }
  }

  BATCHED_LINALG_INLINE void with_index(int index, const auto &f) const {
    if constexpr (may_unroll) {
      each_between(0, index + 1, [&](int k) {
        if (k >= index) f(k);
      });
    } else {
      f(index);
    }
  }

  template <class Index>
  BATCHED_LINALG_INLINE void each_match(int first, int last, const Index &index,
                                        const auto &f) const {
    if constexpr (std::same_as<Index, int> && !may_unroll) {
      if (index >= first) f(index, true);
    } else {
      each_between(first, last, [&](int k) {
        auto match = index == Index(k);
        if (may_unroll || any_lane(match)) f(k, match);
      });
    }
  }

 protected:
  int rows_, cols_;
};

}  // namespace batched_linalg::detail
