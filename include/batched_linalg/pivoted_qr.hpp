#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/column_pivoting.hpp>
#include <batched_linalg/kernels/indices.hpp>
#include <batched_linalg/kernels/reduction.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

struct PivotedQRRoutine : RoutineBase<PivotedQRRoutine> {
  using Tuning = tuning::ColumnPivoting;
  static constexpr bool unrolls = false;
  static constexpr const char *null_pointer = "PivotedQR: pA, columns and scratch must not be null";
  Indices I;
  Cutoff cutoff;

  BATCHED_LINALG_INLINE constexpr const char *check(Shape a, Shape q) const {
    if (q.given && !q.is(a.rows, min(a.rows, a.cols)) && !q.is(a.rows, a.rows)) {
      return "PivotedQR: for an m x n A, Q must be m x min(m, n) or m x m";
    }
    if (!cutoff.is_valid()) return "PivotedQR: the cut-off must not be negative";
    return I.data == nullptr && a.cols > 0 ? null_pointer : nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape /*q*/ = {}) {
    return pivoting_workspace(a) + a.cols;
  }

  BATCHED_LINALG_INLINE auto run(auto &mapping, const auto &A, const auto &Q) const {
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    auto vectors = create_optional(mapping, Q);
    auto factors = triangularize_with_pivots(mapping, a, cutoff, [&](int k, const auto &h) {
      vectors.if_given(
          [&](auto &q) { keep_reflector(h, [&](int i) { return a.shared(i, k); }, q, k); });
    });
    write_columns(mapping, a, factors.order);

    clear_below_diagonal(a);
    divide_by_both(a, factors.unit, factors.scaling.factor);
    auto failed = has_non_finite(a) || factors.scaling.non_finite;
    poison(a, failed);
    mapping.store(a, A);
    vectors.if_given([&](auto &q) {
      form_product(q, 0, reflector_count(a));
      poison(q, failed);
      mapping.store(q, Q);
    });
    return status_if<T>(failed, status::non_finite, factors.rank);
  }

 private:
  template <Distributed A>
  BATCHED_LINALG_INLINE void write_columns(auto &mapping, const A &a, const auto &order) const {
    using T = NumberOf<A>;
    auto columns = mapping.per_column(a);
    if (!a.leads()) return;
    for (int j = 0; j < a.cols(); ++j) columns[j] = as_number<T>(j);
    for (int k = 0; k < min(a.rows(), a.cols()); ++k)
      exchange_values(a, k, as_count(order[k]), columns);
    for (int j = 0; j < a.cols(); ++j) write_index(mapping, a, I, j, as_count(columns[j]));
  }
};

}  // namespace detail

/// Factors a matrix of any shape as A(:, columns) = Q R, where R's diagonal descends in size.
///
/// On exit A holds R, with exact zeros below the diagonal. Q is m × min(m, n) or m × m, and may be
/// null. Returns status::non_finite, or the rank: how many diagonal entries exceed cutoff times the
/// first. The default is max(m, n) eps.
struct PivotedQR : detail::SizedByMatrix<detail::PivotedQRRoutine> {
  template <detail::InHandlePosition Tm, class MatrixA, detail::OptionalPointer PointerQ,
            detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, PointerQ pQ, int *columns,
                                           T *scratch, detail::Cutoff cutoff = {}) {
    return call(detail::PivotedQRRoutine{{}, {columns}, cutoff}, tm, scratch, detail::output(pA),
                detail::optional_output(pQ));
  }

  template <class MatrixA, detail::OptionalPointer PointerQ>
  static int execute(MatrixA *pA, PointerQ pQ, int *columns, detail::Cutoff cutoff = {}) {
    return call_on_host(detail::PivotedQRRoutine{{}, {columns}, cutoff}, detail::output(pA),
                        detail::optional_output(pQ));
  }
};

}  // namespace batched_linalg
