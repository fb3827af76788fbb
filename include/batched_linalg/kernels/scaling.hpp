// Exact scaling by powers of two, which keeps squares and products in range at any scale of input.
#pragma once

#include <batched_linalg/execution/column_packs.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/outcome.hpp>

namespace batched_linalg::detail {

/// A squared norm is safe between this and its reciprocal.
template <class T>
inline constexpr ScalarOf<T> largest_safe_square = by_precision<T>(0x1p50F, 0x1p500);

/// A squared norm below this belongs to less than a rounding error in any safe column. Beside one
/// above it, the smallest normal number is a rounding error.
template <class T>
inline constexpr ScalarOf<T> negligible_square = by_precision<T>(0x1p-100F, 0x1p-960);

template <class T>
BATCHED_LINALG_INLINE MaskOf<T> is_safe_square(const T &x) {
  if constexpr (Real<T>) {
    // One integer comparison, which leaves the floating-point units free.
    const auto low = leading_bits(1 / largest_safe_square<T>);
    return leading_bits(x) - low <= leading_bits(T(largest_safe_square<T>)) - low;
  } else {
    return x >= T(1 / largest_safe_square<T>) && x <= T(largest_safe_square<T>);
  }
}

template <Distributed A>
BATCHED_LINALG_INLINE auto squared_column_norm(const A &a, auto j) {
  return a.sum(j, [&](auto i) { return square(a(i, j)); });
}

/// The 1-norm, which unlike a square cannot underflow.
template <Distributed A>
BATCHED_LINALG_INLINE auto column_size(const A &a, auto j) {
  return a.sum(j, [&](auto i) { return abs(a(i, j)); });
}

template <Distributed A>
BATCHED_LINALG_INLINE void multiply_column(A &a, auto j, const NumberOf<A> &factor) {
  a.each_row(j, [&](auto i) { a.set(i, j, a(i, j) * factor); });
}

template <class T, class Values>
struct ColumnScaling {
  Values factors;                ///< What each column was multiplied by.
  bool applied = false;          ///< If not, all factors are 1, in lock-step neighbours too.
  MaskOf<T> non_finite = false;  ///< Whether the matrix holds NaN or Inf.
};

/// Scales each column whose norm is not safe to a norm near 1, and passes the squared norms to
/// keep(j, norm2). Ordinary data costs one multiply-add per entry.
template <class Mapping, Distributed A>
BATCHED_LINALG_INLINE auto scale_columns(Mapping &mapping, A &a, const auto &keep) {
  using T = NumberOf<A>;
  ColumnScaling<T, decltype(mapping.per_column(a))> scaling{mapping.per_column(a)};
  MaskOf<T> unsafe = false;
  a.each_column(0, [&](auto j) {
    const T norm2 = squared_column_norm(a, j);
    unsafe = (!is_safe_square(norm2) && j.active) || unsafe;
    scaling.factors.set(j, T(1));
    keep(j, norm2);
  });
  scaling.applied = a.anywhere(unsafe);
  if (scaling.applied) [[unlikely]] {
    a.each_column(0, [&](auto j) {
      const T wanted = normalizer(column_size(a, j));
      const T factor = select(is_safe_square(squared_column_norm(a, j)), T(1), wanted);
      multiply_column(a, j, factor);
      const T norm2 = squared_column_norm(a, j);
      scaling.non_finite = (!is_finite(norm2) && j.active) || scaling.non_finite;
      scaling.factors.set(j, factor);
      keep(j, norm2);
    });
    scaling.non_finite = a.any(scaling.non_finite);
  }
  a.sync();
  return scaling;
}

template <class Mapping, Distributed A>
BATCHED_LINALG_INLINE auto scale_columns(Mapping &mapping, A &a) {
  return scale_columns(mapping, a, [](auto /*j*/, const auto & /*norm2*/) {});
}

template <class T>
struct MatrixScaling {
  T factor = 1;                  ///< What the matrix was multiplied by.
  T norm;                        ///< Its Frobenius norm after that, but never zero.
  MaskOf<T> non_finite = false;  ///< If so, the matrix was set to zero.
};

/// Scales a matrix whose norm is not safe to a norm near 1. work takes a value for each column.
template <Distributed A, class Values>
BATCHED_LINALG_INLINE auto scale_matrix(A &a, Values &work) {
  using T = NumberOf<A>;
  const auto total = [&](const auto &of_column) {
    if constexpr (InSeveralLanes<A>) {
      return a.sum_along(a.padded_cols(), of_column);
    } else {
      a.each_column(0, [&](auto j) { work.set(j, of_column(j)); });
      a.sync();
      T sum = 0;
      a.each_between(0, a.cols(), [&](int k) { sum += work[k]; });
      a.sync();
      return sum;
    }
  };
  const auto squared_norm = [&] {
    return total([&](auto j) { return squared_column_norm(a, j); });
  };
  MatrixScaling<T> scaling;
  T norm2 = squared_norm();
  if (a.anywhere(!is_safe_square(norm2))) [[unlikely]] {
    T wanted = normalizer(total([&](auto j) { return column_size(a, j); }));
    scaling.factor = select(is_safe_square(norm2), T(1), wanted);
    a.each_column(0, [&](auto j) { multiply_column(a, j, scaling.factor); });
    norm2 = select(is_safe_square(norm2), norm2, squared_norm());
    scaling.non_finite = !is_finite(norm2);
    norm2 = select(scaling.non_finite, T(0), norm2);
    each_entry(a, [&](auto i, auto j) { set_if(a, scaling.non_finite, i, j, 0); });
    a.sync();
  }
  scaling.norm = positive_sqrt(norm2 + smallest_normal<T>);
  return scaling;
}

/// Undoes the scaling on the upper triangle. Returns whether the input or the result is not finite.
template <Distributed A, class Scaling>
BATCHED_LINALG_INLINE auto unscale_triangle(A &a, const Scaling &scaling) {
  using T = NumberOf<A>;
  if (!scaling.applied) return MaskOf<T>(false);
  a.each_column(0, [&](auto j) {
    const T inverse = T(1) / scaling.factors[j];
    a.each_row(j, [&](auto i) { set_if(a, i < j.index + 1, i, j, a(i, j) * inverse); });
  });
  return has_non_finite(a) || scaling.non_finite;
}

/// Two powers of two, joined if they cancel, so that neither overflows or underflows on the way.
template <class T>
struct TwoFactors {
  T first, second;

  BATCHED_LINALG_INLINE TwoFactors(const T &a, const T &b) {
    auto cancel = min(a, b) < T(1) && max(a, b) > T(1);
    first = select(cancel, a * b, a), second = select(cancel, T(1), b);
  }
  BATCHED_LINALG_INLINE auto times(const auto &x) const { return (x * first) * second; }
};

template <class T>
BATCHED_LINALG_INLINE T times_both(const T &x, const T &a, const T &b) {
  return TwoFactors<T>(a, b).times(x);
}

/// Likewise x a b c, where c may be at either end of the range.
template <class T>
BATCHED_LINALG_INLINE T times_three(const T &x, const T &a, const T &b, const T &c) {
  auto up = c > T(1);
  return times_both(x, select(up, min(a, b), max(a, b)) * c, select(up, max(a, b), min(a, b)));
}

/// Likewise for a whole column. Adding 0 clears the sign of a zero, which in a pack would show what
/// the other lanes did.
template <Distributed A, class T>
BATCHED_LINALG_INLINE void multiply_column_by_both(A &a, auto j, const T &x, const T &y) {
  TwoFactors<T> factors(x, y);
  a.each_row(j, [&](auto i) { a.set(i, j, factors.times(a(i, j)) + T(0)); });
}

/// Divides a matrix by two powers of two.
template <Distributed A, class T>
BATCHED_LINALG_INLINE void divide_by_both(A &a, const T &first, const T &second) {
  T x = T(1) / first, y = T(1) / second;
  a.each_column(0, [&](auto j) { multiply_column_by_both(a, j, x, y); });
}

/// A factor that moves a vector of this size away from either end of the range, far enough for a
/// linear map to work on it, but not so far that its small entries are lost.
template <class T>
BATCHED_LINALG_INLINE T headroom(const T &size) {
  constexpr auto room = by_precision<T>(0x1p40F, 0x1p100);
  constexpr auto limit = largest_finite<T> / room;
  return select(size > T(limit), T(1 / room), select(size < T(1 / limit), T(room), T(1)));
}

/// each_column_or_pack for a linear map, with headroom. It needs no workspace. Returns whether the
/// input is not finite.
template <Distributed A>
BATCHED_LINALG_INLINE auto with_headroom(A &a, const auto &f) {
  MaskOf<NumberOf<A>> non_finite = false;
  each_column_or_pack(a, [&]<class B>(B &b, auto j) {
    using T = NumberOf<B>;
    T size = column_size(b, j), factor = 1;
    const bool scales = b.anywhere(!(is_safe_square(size) || size == T(0)));
    if (scales) [[unlikely]] {
      non_finite = in_some_column<NumberOf<A>>(is_non_finite(b, j)) || non_finite;
      factor = headroom(size);
      multiply_column(b, j, factor);
    }
    f(b, j);
    if (scales) [[unlikely]]
      multiply_column(b, j, T(1) / factor);
  });
  return a.any(non_finite);
}

}  // namespace batched_linalg::detail
