// Gaussian elimination with scaled partial pivoting.
#pragma once

#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/execution/nesting.hpp>
#include <batched_linalg/kernels/pivoting.hpp>
#include <batched_linalg/kernels/scaling.hpp>

namespace batched_linalg::detail {

template <Distributed A>
BATCHED_LINALG_INLINE void multiply_row(A &a, auto row, const auto &factor) {
  a.each_along([&](auto j) { a.put(row, j, factor * a.get(row, j)); });
}

/// Multiplies each row of a and b by the power of two that takes the row of a to a 1-norm near 1.
/// A small column could underflow in that. Where one might, a alone is also lifted toward the top
/// of the range. Returns the factor of that.
template <Distributed A, Distributed B>
BATCHED_LINALG_INLINE NumberOf<A> equilibrate_rows(A &a, B &b) {
  using T = NumberOf<A>;
  MaskOf<T> unsafe = false;
  a.each_column(0, [&](auto j) {
    unsafe = (!is_safe_square(squared_column_norm(a, j)) && j.active) || unsafe;
  });
  const bool lifts = a.anywhere(unsafe);
  T lift = 1;
  if (lifts) [[unlikely]]
    lift = select(a.any(unsafe), T(by_precision<T>(0x1p112F, 0x1p1000)), lift);
  a.sync();
  a.each_single_row([&](auto row) {
    auto factor =
        normalizer(a.sum_along(a.padded_cols(), [&](auto j) { return abs(a.get(row, j)); }));
    using Factor = decltype(factor);
    multiply_row(b, row, factor);
    if (lifts) [[unlikely]] {
      multiply_row(a, row, max(factor, Factor(1)));
      factor = lift * min(factor, Factor(1));
    }
    multiply_row(a, row, factor);
  });
  a.sync();
  return lift;
}

/// A column of ones, to receive the factors of equilibrate_rows and follow the exchanges.
template <class Mapping, Distributed A>
BATCHED_LINALG_INLINE auto row_weights(Mapping &mapping, const A &a) {
  auto w = temporary_column(mapping, a);
  each_entry(w, [&](auto i, auto j) { w.set(i, j, 1); });
  return w;
}

/// Reduces a safely scaled square matrix to U, and exchanges the rows of any b with its rows. Each
/// step calls also(k, p, subtract), where p is the pivot's row and subtract(m, 0) makes the step on
/// m. With KeepL, column k below the diagonal is left as that of L times the pivot.
template <bool KeepL, Distributed A, Distributed... B>
BATCHED_LINALG_INLINE void eliminate(A &a, const auto &also, B &...b) {
  using T = NumberOf<A>;
  a.each_step(a.cols() - 1, [&](auto k) {
    auto p = pivot_row(a, k);
    T pivot = 0;
    if constexpr (TakesAnyRow<A>)
      pivot = a.shared(p, k);  // The division need not await the exchange.
    exchange_rows(a, k, p, [&](const auto &exchange) {
      if constexpr (KeepL) {
        exchange(a, 0);
      } else {
        exchange(a, k);
      }
      (exchange(b, 0), ...);
    });
    auto v = a.below(k, k);
    if constexpr (!TakesAnyRow<A>) pivot = v.head;
    // Below a pivot this small there is nothing to eliminate.
    T scale = select(abs(pivot) < T(smallest_normal<T>), T(0), -reciprocal(pivot));
    v.set_head(T(0));
    const auto subtract = [&](auto &m, auto first) {
      m.add_multiples(v, [&](auto j) { return scale * exchanged_entry(m, k, j); }, first);
    };
    subtract(a, k + 1);
    also(k, p, subtract);
    a.sync();
  });
}

/// Likewise only to find the determinant: that of U times the sign that it returns.
template <Distributed A>
BATCHED_LINALG_INLINE NumberOf<A> eliminate_counting_exchanges(A &a) {
  using T = NumberOf<A>;
  T sign = 1;
  eliminate<false>(a, [&](int k, const auto &p, const auto & /*subtract*/) {
    sign = select(p == CountOf<T>(k), sign, -sign);
  });
  return sign;
}

}  // namespace batched_linalg::detail
