// Finding the largest of some values, and bringing its row or column forward.
#pragma once

#include <batched_linalg/core/pack.hpp>
#include <batched_linalg/execution/distributed.hpp>

namespace batched_linalg::detail {

template <class T>
struct Extreme {
  T value;
  CountOf<T> place;
};

/// The first of the largest, or smallest, of value(first) to value(last - 1), found by one worker.
template <bool Largest = true, Distributed A>
BATCHED_LINALG_INLINE auto find_extreme(const A &a, int first, int last, const auto &value) {
  using T = NumberOf<A>;
  T best = value(first);
  CountOf<T> place = first;
  a.each_loaded(first + 1, last, value, [&](int j, const T &x) {
    auto better = Largest ? x > best : x < best;
    best = select(better, x, best);
    place = select(better, CountOf<T>(j), place);
  });
  return Extreme<T>{best, place};
}

/// The row, from k on, of the largest entry in column k of a square matrix.
template <Distributed A>
BATCHED_LINALG_INLINE auto pivot_row(A &a, auto k) {
  if constexpr (ColumnsInLanes<A>) {
    return a.largest_below(k);
  } else {
    return find_extreme(a, k, a.cols(), [&](int i) { return abs(a.shared(i, k)); }).place;
  }
}

template <class T>
BATCHED_LINALG_INLINE void exchange_if(const MaskOf<T> &condition, T &x, T &y) {
  T old = x;
  x = select(condition, y, old);
  y = select(condition, old, y);
}

/// Whether it costs less to serve each lane than each of so many candidates.
template <PacksInMemory A>
BATCHED_LINALG_INLINE constexpr bool repays_by_lane(int candidates) {
  return candidates > NumberOf<A>::register_width;
}

/// Calls f(exchange), where exchange(b, first) exchanges rows k and p of b from column first on.
/// p is at least k, and below a's number of columns.
template <Distributed A>
BATCHED_LINALG_INLINE void exchange_rows(const A &a, auto k, const auto &p, const auto &f) {
  if constexpr (ColumnsInLanes<A>) {
    f([&](auto &b, auto first) { b.exchange_rows(k, p, first); });
  } else {
    if constexpr (PacksInMemory<A>) {
      if (repays_by_lane<A>(a.cols() - k))
        return f([&](auto &b, int first) { exchange_by_lane(b.access(), k, p, first, b.cols()); });
    }
    const auto exchange_with = [&](int i, const auto &match) {
      f([&](auto &b, int first) {
        b.across(first, [&](int j) {
          auto x = b.shared(k, j), y = b.shared(i, j);
          exchange_if(match, x, y);
          b.write(k, j, x);
          b.write(i, j, y);
        });
      });
    };
    a.sync();
    if constexpr (OneInCpuMemory<A>) {
      exchange_with(p, true);  // A CPU could not predict a branch on p.
    } else {
      a.each_match(k + 1, a.cols(), p, exchange_with);
    }
    a.sync();
  }
}

/// Entry k of column j, which exchange_rows has just put there.
template <Distributed A>
BATCHED_LINALG_INLINE NumberOf<A> exchanged_entry(const A &a, [[maybe_unused]] auto k, auto j) {
  if constexpr (InSeveralLanes<A>) {
    return a.exchanged_entry(j);
  } else {
    return a.entry(k, j);
  }
}

/// Exchanges columns k and p, where k ≤ p < count, by the owners of the rows.
template <Distributed A>
BATCHED_LINALG_INLINE void exchange_columns(A &a, int k, const CountOf<NumberOf<A>> &p, int count) {
  if constexpr (PacksInMemory<A>) {
    const auto transposed = [&](int j, int i) -> auto & { return a.access()(i, j); };
    if (repays_by_lane<A>(count - k)) return exchange_by_lane(transposed, k, p, 0, a.rows());
  }
  a.each_match(k + 1, count, p, [&](int j, const auto &match) {
    a.each_row_group(0, [&](auto rows) {
      auto x = a.get(rows, k), y = a.get(rows, j);
      exchange_if(match, x, y);
      a.put(rows, k, x);
      a.put(rows, j, y);
    });
  });
}

/// Exchanges values k and p of some that are kept per column, by one worker.
template <Distributed A, class... Values>
BATCHED_LINALG_INLINE void exchange_values(const A &a, int k, const CountOf<NumberOf<A>> &p,
                                           Values &...values) {
  a.each_match(k + 1, a.cols(), p,
               [&](int j, const auto &match) { (exchange_if(match, values[k], values[j]), ...); });
}

}  // namespace batched_linalg::detail
