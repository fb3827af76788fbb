// The Cholesky factorization of a lower triangle, with no workspace.
#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <batched_linalg/kernels/outcome.hpp>

namespace batched_linalg::detail {

/// 1 / √x for a positive x, which may be subnormal.
template <class T>
BATCHED_LINALG_INLINE T inverse_sqrt_at_any_scale(const T &x) {
  auto subnormal = x < T(smallest_normal<T>);
  // A GPU would not overlap the root with what follows a branch.
  if (!on_device && !any_lane(subnormal)) [[likely]]
    return inverse_sqrt(x);
  T boost = select(subnormal, T(0x1p30F), T(1));
  return inverse_sqrt(x * (boost * boost)) * boost;
}

/// Fills the lower triangle of a failed matrix with NaN, and names the cause.
template <Distributed A>
BATCHED_LINALG_INLINE auto reject_indefinite(A &a, const MaskOf<NumberOf<A>> &failed) {
  using T = NumberOf<A>;
  auto non_finite = has_non_finite_lower(a);
  a.sync();
  each_entry(a, [&](auto i, auto j) {
    set_if(a, !(i < j.index) && failed, i, j, ScalarOf<T>{not_a_number<T>});
  });
  a.sync();
  return status_if<T>(non_finite, status::non_finite,
                      status_if<T>(failed, status::not_positive_definite));
}

/// each_row_group, but a CPU that works in place takes long rows four at a time.
template <Distributed A>
BATCHED_LINALG_INLINE void each_row_to_sum(const A &a, auto first, const auto &f) {
  if constexpr (OneInCpuMemory<A> && requires { a.access(); }) {
    if (a.rows() >= tuning::grouped_rows) return each_group_of<4>(first, a.rows(), f);
  }
  a.each_row_group(first, f);
}

/// Overwrites the lower triangle with L, or with NaN, and returns the status. L needs no scaling:
/// no entry exceeds the root of a diagonal entry of A.
template <Distributed A>
BATCHED_LINALG_INLINE CountOf<NumberOf<A>> factor_cholesky(A &a) {
  using T = NumberOf<A>;
  T fraction = 10 * static_cast<ScalarOf<T>>(a.cols()) * epsilon<T>;
  // NaN or Inf fails a pivot too. From then on the matrix stays as it is, to tell which it was.
  MaskOf<T> definite = true;
  a.each_step(a.cols(), [&](auto k) {
    auto row = a.row(k);
    T diagonal = a.shared(k, k);
    T pivot = diagonal - a.sum_along(k, [&](auto j) { return square(row[j]); });
    definite = definite && pivot > fraction * abs(diagonal);
    T scale = inverse_sqrt_at_any_scale(pivot);
    each_row_to_sum(a, k + 1, [&](auto rows) {
      auto known = a.sum_along(k, [&](auto j) { return row[j] * a.get(rows, j); });
      a.update_below(rows, k,
                     [&](const auto &x) { return select(definite, scale * (x - known), x); });
    });
    a.sync();
    a.set_entry(k, a.column(k), select(definite, pivot * scale, diagonal));
  });
  a.sync();
  if (a.anywhere(!definite)) [[unlikely]]
    return reject_indefinite(a, !definite);
  return 0;
}

/// Divides by the diagonal of a factor from factor_cholesky, which is far from both ends of the
/// range. The reciprocal need not wait for x.
struct CholeskyDivision {
  BATCHED_LINALG_INLINE auto operator()(const auto &x, auto /*k*/, const auto &pivot) const {
    return x * reciprocal(pivot);
  }
};

}  // namespace batched_linalg::detail
