// Gaussian elimination with scaled partial pivoting.
#pragma once

#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/execution/nesting.hpp>
#include <batched_linalg/kernels/pivoting.hpp>
#include <batched_linalg/kernels/scaling.hpp>
#include <type_traits>

namespace batched_linalg::detail {

template <Distributed A>
BATCHED_LINALG_INLINE void multiply_row(A &a, auto row, const auto &factor) {
  a.each_along([&](auto j) { a.put(row, j, factor * a.get(row, j)); });
}

/// The 1-norm to which the rows of an ordinary matrix are raised. Raising underflows nothing.
template <class T>
inline constexpr ScalarOf<T> ordinary_lift = by_precision<T>(0x1p20F, 0x1p200);

/// Multiplies each row of a and b by the power of two that takes the row of a to a 1-norm near 1.
/// A small column could underflow in that, so a alone is also lifted: to the top of the range if
/// one of its rows is extreme. Returns the factor of that.
template <Distributed A, Distributed B>
BATCHED_LINALG_INLINE NumberOf<A> equilibrate_rows(A &a, B &b) {
  using T = NumberOf<A>;
  using Scalar = ScalarOf<T>;
  constexpr Scalar lift = ordinary_lift<T>, boost = by_precision<T>(0x1p112F, 0x1p1000) / lift;
  // Takes rows as far as the limits allow, and tells whether that fell short.
  const auto scale = [&](Scalar unit, Scalar least, Scalar most, const T &rise) {
    MaskOf<T> short_of = false;
    a.each_single_row([&](auto row) {
      T size = a.sum_along(a.padded_cols(), [&](auto j) { return abs(a.get(row, j)) * unit; });
      auto small = size < T(least), large = !(size < T(most));
      short_of = large || (small && size > T(0)) || short_of;
      T factor = inverse_power(select(small, T(least), select(large, T(most), size)));
      multiply_row(b, row, factor);
      multiply_row(a, row, factor * rise);
    });
    a.sync();
    return short_of;
  };
  auto extreme = scale(1, 1 / boost, lift, T(lift));
  if (!a.anywhere(extreme)) [[likely]]
    return lift;
  T rise = select(a.any(extreme), T(boost), T(1));
  scale(1 / lift, smallest_normal<T> * boost, 1 / (smallest_normal<T> * lift), rise);
  return rise * lift;
}

/// A column of ones, to receive the factors of equilibrate_rows and follow the exchanges.
template <class Mapping, Distributed A>
BATCHED_LINALG_INLINE auto row_weights(Mapping &mapping, const A &a) {
  auto w = temporary_column(mapping, a);
  each_entry(w, [&](auto i, auto j) { w.set(i, j, 1); });
  w.sync();  // Its rows have other owners than its column.
  return w;
}

/// Below a pivot that is not normal there is nothing to eliminate.
template <class T>
BATCHED_LINALG_INLINE T inverse_of_pivot(const T &pivot) {
  return select(abs(pivot) < T(smallest_normal<T>), T(0), reciprocal(pivot));
}

/// Reduces a safely scaled square matrix to U, and exchanges the rows of any b with its rows. Each
/// step calls also(k, p, subtract), where p is the pivot's row and subtract(m, 0) makes the step on
/// m. With KeepL, column k below the diagonal is left as that of L times the pivot.
template <bool KeepL, Distributed A, Distributed... B>
BATCHED_LINALG_INLINE void eliminate(A &matrix, const auto &also, B &...b) {
  // GCC keeps what such a matrix carries from step to step in registers only for a local copy.
  std::conditional_t<AlongRows<A>, A, A &> a = matrix;
  a.each_step(a.cols() - 1, [&](auto k) {
    auto p = pivot_row(a, k);
    using T = decltype(a.shared(k, k));
    T pivot = 0;
    if constexpr (OneInCpuMemory<A>)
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
    if constexpr (!OneInCpuMemory<A>) pivot = v.head;
    T scale = -inverse_of_pivot(pivot);
    if constexpr (AlongRows<A>)
      scale = copysign(inverse_of_pivot(a.pivot_size()), -pivot);  // Nor p.
    v.set_head(T(0));
    const auto subtract = [&](auto &m, auto first) {
      if constexpr (AlongRows<A>) {
        m.add_multiples_of_row(v, scale, k, first);
      } else {
        m.add_multiples(v, [&](auto j) { return scale * exchanged_entry(m, k, j); }, first);
      }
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
