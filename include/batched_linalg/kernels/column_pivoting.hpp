// Householder QR with column pivoting (Businger and Golub, 1965), and the rank that it shows.
#pragma once

#include <batched_linalg/core/operand.hpp>
#include <batched_linalg/kernels/pivoting.hpp>
#include <batched_linalg/kernels/reflector.hpp>
#include <cstddef>

namespace batched_linalg::detail {

/// The fraction of the largest pivot up to which a pivot counts as zero.
struct Cutoff {
  double value = 0;
  bool given = false;

  Cutoff() = default;
  BATCHED_LINALG_INLINE constexpr Cutoff(double fraction) : value(fraction), given(true) {}
  BATCHED_LINALG_INLINE constexpr bool is_valid() const { return value >= 0; }
};

/// Columns are compared as they are, so the whole matrix is scaled, to this norm. Small columns
/// then have nearly all of the range.
template <class T>
inline constexpr ScalarOf<T> pivoting_norm = by_precision<T>(0x1p55F, 0x1p500);

template <class T, class Values>
struct PivotedFactors {
  MatrixScaling<T> scaling;
  T unit;        ///< What the matrix was multiplied by after that scaling.
  Values order;  ///< Step k exchanged column k with column order[k].
  CountOf<T> rank = 0;
};

/// The workspace of triangularize_with_pivots.
BATCHED_LINALG_INLINE constexpr std::size_t pivoting_workspace(const Shape &a) {
  return 3 * static_cast<std::size_t>(a.cols);
}

/// Takes row k out of the squared norms of the later columns. One that has lost half its digits
/// since it was last summed is summed again.
template <Distributed A, class Values>
BATCHED_LINALG_INLINE void shorten_norms(const A &a, int k, Values &norms, Values &limits) {
  using T = NumberOf<A>;
  a.across(k + 1, [&](int j) {
    norms[j] = norms[j] - square(a.shared(k, j));
    auto stale = norms[j] < limits[j];
    if (!any_lane(stale)) return;
    T fresh = 0;
    for (int i = k + 1; i < a.rows(); ++i) fresh += square(a.shared(i, j));
    norms[j] = select(stale, fresh, norms[j]);
    limits[j] = select(stale, fresh * T(root_epsilon<T>), limits[j]);
  });
  a.sync();
}

/// Like triangularize, for a matrix of any shape and scale.
template <class Mapping, Distributed A>
BATCHED_LINALG_INLINE auto triangularize_with_pivots(Mapping &mapping, A &a, Cutoff cutoff,
                                                     const auto &also) {
  using T = NumberOf<A>;
  auto norms = mapping.per_column(a), limits = mapping.per_column(a);
  auto scaling = scale_matrix(a, norms);
  PivotedFactors<T, decltype(norms)> factors{
      scaling, normalizer(scaling.norm) * T(pivoting_norm<T>), mapping.per_column(a)};
  a.each_column(0, [&](auto j) {
    T norm2 = a.sum(j, [&](auto i) {
      auto x = a(i, j) * factors.unit;
      a.set(i, j, x);
      return x * x;
    });
    norms.set(j, norm2);
    limits.set(j, norm2 * T(root_epsilon<T>));
  });
  a.sync();

  const int count = min(a.rows(), a.cols());
  a.each_step(count, [&](int k) {
    auto p = find_extreme(a, k, a.cols(), [&](int j) { return norms[j]; }).place;
    a.sync();
    exchange_columns(a, k, p, a.cols());
    if (a.leads()) {
      exchange_values(a, k, p, norms, limits);
      factors.order[k] = as_number<T>(p);
    }
    a.sync();
    if (k + 1 == a.rows()) return;
    householder_step(a, k, also);
    shorten_norms(a, k, norms, limits);
  });

  if (count == 0) return factors;
  using Scalar = ScalarOf<T>;
  const Scalar fraction = cutoff.given ? static_cast<Scalar>(min(cutoff.value, 1.0))
                                       : static_cast<Scalar>(max(a.rows(), a.cols())) * epsilon<T>;
  // No reflector has cleared a negligible column.
  T least = max(T(fraction) * abs(a.shared(0, 0)), positive_sqrt(T(2 * negligible_square<T>)));
  MaskOf<T> large = true;
  a.each_step(count, [&](int k) {
    large = large && abs(a.shared(k, k)) > least;
    factors.rank += select(large, CountOf<T>(1), CountOf<T>(0));
  });
  a.sync();
  return factors;
}

}  // namespace batched_linalg::detail
