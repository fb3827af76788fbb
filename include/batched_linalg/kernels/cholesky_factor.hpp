// The Cholesky factorization of a lower triangle, with no workspace.
#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/outcome.hpp>

namespace batched_linalg::detail {

/// 1 / √x for any positive x.
template <class T>
BATCHED_LINALG_INLINE T inverse_sqrt_at_any_scale(const T &x) {
  T boost = select(x < T(1), T(0x1p30F), T(0x1p-30F));
  return inverse_sqrt(x * (boost * boost)) * boost;
}

/// Overwrites the lower triangle with L, or with NaN, and returns the status. L needs no scaling:
/// no entry exceeds the root of a diagonal entry of A.
template <Distributed A>
BATCHED_LINALG_INLINE auto factor_cholesky(A &a) {
  using T = NumberOf<A>;
  auto non_finite = has_non_finite_lower(a);
  T fraction = 10 * static_cast<ScalarOf<T>>(a.cols()) * epsilon<T>;
  MaskOf<T> definite = true;
  a.each_step(a.cols(), [&](auto k) {
    auto row = a.row(k);
    T diagonal = a.shared(k, k);
    T pivot = diagonal - a.sum_along(k, [&](auto j) { return square(row[j]); });
    definite = definite && pivot > fraction * abs(diagonal);
    T scale = inverse_sqrt_at_any_scale(pivot);
    a.each_row_group(k + 1, [&](auto rows) {
      auto known = a.sum_along(k, [&](auto j) { return row[j] * a.get(rows, j); });
      a.update_below(rows, k, [&](const auto &x) { return scale * (x - known); });
    });
    a.sync();
    a.set_entry(k, a.column(k), pivot * scale);
  });

  MaskOf<T> failed = !definite || non_finite;
  if (a.anywhere(failed)) [[unlikely]] {
    a.sync();
    each_entry(a, [&](auto i, auto j) {
      set_if(a, !(i < j.index) && failed, i, j, ScalarOf<T>{not_a_number<T>});
    });
  }
  a.sync();
  return status_if<T>(non_finite, status::non_finite,
                      status_if<T>(failed, status::not_positive_definite));
}

/// Divides by the diagonal of a factor from factor_cholesky, which is far from both ends of the
/// range. The reciprocal need not wait for x.
struct CholeskyDivision {
  template <class T>
  BATCHED_LINALG_INLINE T operator()(const T &x, auto /*k*/, const T &pivot) const {
    return x * reciprocal(pivot);
  }
};

}  // namespace batched_linalg::detail
