// The shortest least-squares solution, from a pivoted R of any rank.
#pragma once

#include <batched_linalg/execution/nesting.hpp>
#include <batched_linalg/kernels/column_pivoting.hpp>
#include <batched_linalg/kernels/substitution.hpp>
#include <cstddef>

namespace batched_linalg::detail {

/// The workspace of solve_minimum_norm.
BATCHED_LINALG_INLINE constexpr std::size_t minimum_norm_workspace(const Shape &a) {
  return 2 * static_cast<std::size_t>(a.cols) + temporary_size({a.cols, min(a.rows, a.cols)});
}

/// Where wanted, overwrites b with the shortest solution of the first rank rows of R x = b. Their
/// transpose is factored as Z T, so that x = Z T⁻ᵀ b. Elsewhere Z and T are the identity.
template <class Mapping, Distributed A, Distributed B>
BATCHED_LINALG_INLINE void solve_underdetermined(Mapping &mapping, const A &r,
                                                 const CountOf<NumberOf<A>> &rank,
                                                 const MaskOf<NumberOf<A>> &wanted, B &b) {
  using T = NumberOf<A>;
  const auto counts = [&](int k) { return wanted && CountOf<T>(k) < rank; };
  // Matrices in lock-step take all rows: how the columns are grouped must not depend on the others.
  int count = min(r.rows(), r.cols());
  if constexpr (Real<T> && !InLockStep<A>) count = rank;

  auto t = create_temporary(mapping, Shape{r.cols(), count, true});
  t.spread(0, t.rows(), [&](int i) {
    for (int k = 0; k < count; ++k)
      t.write(i, k, i < k ? T(0) : select(counts(k), r.shared(k, i), T(0)));
  });
  t.sync();
  auto kept = keep_heads(mapping, t);
  triangularize(t, [&](int k, const auto &h) { kept.keep(t, k, h); });

  b.each_column(0, [&](auto j) {
    for (int k = 0; k < t.rows(); ++k) {
      if (any_lane(wanted && !counts(k)))
        b.set_entry(k, j, select(wanted && !counts(k), T(0), b.entry(k, j)));
    }
    substitute<false, true>(t, b, j, [&](const T &x, int k, const T &pivot) {
      return select(counts(k), x / pivot, b.entry(k, j));
    });
  });
  t.each_step_back(reflector_count(t),
                   [&](int k) { reflect_columns(kept.restore(t.below(k, k), k), b, 0); });
}

/// Overwrites the first rows of b, which hold QᵀB, with the solution for the scaled A.
template <class Mapping, Distributed A, class Factors, Distributed B>
BATCHED_LINALG_INLINE void solve_minimum_norm(Mapping &mapping, A &r, const Factors &factors,
                                              B &b) {
  using T = NumberOf<A>;
  auto deficient = factors.rank < CountOf<T>(r.cols());
  if (r.anywhere(deficient)) solve_underdetermined(mapping, r, factors.rank, deficient, b);
  if (any_lane(!deficient)) {
    if (any_lane(deficient)) {  // In a pack, whose other lanes are done.
      each_entry(r, [&](auto i, auto j) { set_if(r, deficient, i, j, 0); });
    }
    each_column_or_pack(b, [&](auto &y, auto j) {
      back_substitute(r, y, j, [&](const auto &x, int /*k*/, const T &pivot) {
        return x * reciprocal(select(deficient, T(1), pivot));
      });
    });
  }
  r.each_step_back(min(r.rows(), r.cols()), [&](int k) {
    exchange_rows(r, k, as_count(factors.order[k]), [&](const auto &exchange) { exchange(b, 0); });
  });
}

}  // namespace batched_linalg::detail
