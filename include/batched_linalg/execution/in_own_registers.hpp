// The loops and rows of a matrix that one thread holds in its registers.
#pragma once

#include <batched_linalg/execution/in_registers.hpp>

namespace batched_linalg::detail {

/// A matrix in the registers of one thread, which therefore owns whole rows too.
template <class T, int R, int C>
class InOwnRegisters : public InRegisters<T, 1, 1, R, C> {
  using Base = InRegisters<T, 1, 1, R, C>;

 public:
  static constexpr bool in_thread_registers = true;
  using Base::Base;

  // The padding comes along: it stays zero, and a test for it would cost more.
  BATCHED_LINALG_INLINE static void each_row_group(int first, const auto &f) {
    spread(first, R, f);
  }
  BATCHED_LINALG_INLINE T get(int i, int j) const {
    return this->slots[known_below<R>(i)][known_below<C>(j)];
  }
  BATCHED_LINALG_INLINE void put(int i, int j, const T &x) {
    this->slots[known_below<R>(i)][known_below<C>(j)] = x;
  }
  BATCHED_LINALG_INLINE void write(int i, int j, const T &x) { put(i, j, x); }
  BATCHED_LINALG_INLINE void update_below(int i, int k, const auto &f) { put(i, k, f(get(i, k))); }
  BATCHED_LINALG_INLINE auto row(int k) const { return RowOf<InOwnRegisters>{*this, k}; }
  BATCHED_LINALG_INLINE static bool leads() { return true; }
  BATCHED_LINALG_INLINE static int padded_cols() { return C; }

  BATCHED_LINALG_INLINE static void spread(int first, int last, const auto &f) {
    each_below<R>(first, last, f);
  }
  BATCHED_LINALG_INLINE static void each_between(int first, int last, const auto &f) {
    each_below<C>(first, last, f);
  }
  BATCHED_LINALG_INLINE static void each_single_row(const auto &f) { spread(0, R, f); }
  BATCHED_LINALG_INLINE void across(int first, const auto &f) const {
    each_between(first, this->cols(), f);
  }
  BATCHED_LINALG_INLINE static void each_along(const auto &f) { unrolled<C>(f); }
  BATCHED_LINALG_INLINE static T sum_along(int last, const auto &f) {
    T total = empty_sum<T>;
    each_between(0, last, [&](int j) { total += f(j); });
    return total;
  }
  BATCHED_LINALG_INLINE static void each_loaded(int first, int last, const auto &load,
                                                const auto &use) {
    each_between(first, last, [&](int k) { use(k, load(k)); });
  }
  BATCHED_LINALG_INLINE void each_row_index(const auto &f) const { spread(0, this->rows(), f); }
  BATCHED_LINALG_INLINE static void each_down_while(int last, const auto &f) {
    bool more = true;
    unrolled<C - 1>([&](int up) {
      if (more && C - 1 - up <= last) more = f(C - 1 - up);
    });
  }
  BATCHED_LINALG_INLINE static void with_index(int index, const auto &f) {
    each_between(index, index + 1, f);
  }
  BATCHED_LINALG_INLINE static void each_match(int first, int last, const CountOf<T> &index,
                                               const auto &f) {
    each_between(first, last, [&](int k) { f(k, index == CountOf<T>(k)); });
  }

 private:
  template <int Bound>
  BATCHED_LINALG_INLINE static void each_below(int first, int last, const auto &f) {
    unrolled<Bound>([&](int k) {
      if (k >= first && k < last) f(k);
    });
  }
};

}  // namespace batched_linalg::detail
