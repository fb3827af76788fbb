#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/minimum_norm.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

template <class Self>
struct MinNormBase : RoutineBase<Self> {
  using Tuning = tuning::ColumnPivoting;
  static constexpr bool unrolls = false;
  static constexpr int temporaries = 1;
  Cutoff cutoff;

  /// Solves from QᵀB, and undoes the scaling of A and scaling_of_b(j). Returns the rank or a
  /// status.
  template <Distributed B>
  BATCHED_LINALG_INLINE static auto finish(auto &mapping, auto &r, const auto &factors, B &b,
                                           const auto &scaling_of_b) {
    using T = NumberOf<B>;
    solve_minimum_norm(mapping, r, factors, b);
    b.each_column(0, [&](auto j) {
      b.each_row(j, [&](auto i) {
        b.set(i, j, select(i < r.cols(), b(i, j) * factors.unit, b(i, j) * T(0)));
      });
      multiply_column_by_both(b, j, factors.scaling.factor, T(1) / scaling_of_b(j));
    });
    auto result = judge_solution(b, factors.scaling.non_finite, false);
    return select(result < CountOf<T>(0), result, factors.rank);
  }
};

struct MinNormRoutine : MinNormBase<MinNormRoutine> {
  static constexpr const char *null_pointer = "MinNormSolve: pA, pB and scratch must not be null";

  BATCHED_LINALG_INLINE constexpr const char *check(Shape a, Shape b) const {
    if (b.rows != max(a.rows, a.cols))
      return "MinNormSolve: for an m x n A, B must have max(m, n) rows";
    return cutoff.is_valid() ? nullptr : "MinNormSolve: the cut-off must not be negative";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape b) {
    return pivoting_workspace(a) + minimum_norm_workspace(a) + b.cols;
  }

  BATCHED_LINALG_INLINE auto run(auto &mapping, const auto &A, const auto &B) const {
    auto b = mapping.open(B);
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    if (A.rows < A.cols) each_entry(b, [&](auto i, auto j) { set_if(b, i > A.rows - 1, i, j, 0); });
    auto scaling = scale_columns(mapping, b);
    auto factors = triangularize_with_pivots(
        mapping, a, cutoff, [&](int /*k*/, const auto &h) { reflect_columns(h, b, 0); });
    factors.scaling.non_finite = factors.scaling.non_finite || scaling.non_finite;
    auto result = finish(mapping, a, factors, b, [&](auto j) -> T { return scaling.factors[j]; });
    mapping.store(b, B.leading_rows(A.cols));
    return result;
  }
};

struct PseudoInverseRoutine : MinNormBase<PseudoInverseRoutine> {
  static constexpr const char *null_pointer = "PseudoInverse: pA, pX and scratch must not be null";

  BATCHED_LINALG_INLINE constexpr const char *check(Shape a, Shape x) const {
    if (!x.is(a.cols, a.rows)) return "PseudoInverse: for an m x n A, X must be n x m";
    return cutoff.is_valid() ? nullptr : "PseudoInverse: the cut-off must not be negative";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape /*x*/ = {}) {
    return pivoting_workspace(a) + minimum_norm_workspace(a) + 2 * static_cast<std::size_t>(a.cols);
  }

  BATCHED_LINALG_INLINE auto run(auto &mapping, const auto &A, const auto &X) const {
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    auto kept = keep_heads(mapping, a);
    auto factors = triangularize_with_pivots(mapping, a, cutoff,
                                             [&](int k, const auto &h) { kept.keep(a, k, h); });

    // Only the first n rows of Qᵀ are needed, so they are multiplied out from the right.
    auto x = mapping.create(X);
    set_identity(x, 0, x.cols());
    a.each_step_back(reflector_count(a), [&](int k) {
      reflect_rows(kept.restore(Head<T>{}, k), [&](int i) { return a.shared(i, k); }, x, k, k);
      x.sync();
    });
    auto result = finish(mapping, a, factors, x, [](auto /*j*/) { return T(1); });
    mapping.store(x, X);
    return result;
  }
};

}  // namespace detail

/// Finds the shortest X that minimizes ‖A X − B‖, for an A of any shape and rank, from PivotedQR.
///
/// B has max(m, n) rows: the right-hand sides in the first m on entry, and X in the first n on
/// exit. The other rows, and A, are destroyed. Returns PivotedQR's rank or status::non_finite.
struct MinNormSolve : detail::SizedBySystem<detail::MinNormRoutine, true> {
  template <class Tm, class MatrixA, class MatrixB, detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, MatrixB *pB, T *scratch,
                                           std::size_t * /*iscratch*/, detail::Cutoff cutoff = {}) {
    return call(detail::MinNormRoutine{{{}, cutoff}}, tm, scratch, detail::output(pA),
                detail::output(pB));
  }

  template <class MatrixA, class MatrixB>
  static int execute(MatrixA *pA, MatrixB *pB, detail::Cutoff cutoff = {}) {
    return call_on_host(detail::MinNormRoutine{{{}, cutoff}}, detail::output(pA),
                        detail::output(pB));
  }
};

/// Sets an n × m X to the Moore–Penrose inverse of A, as MinNormSolve would from B = I.
struct PseudoInverse : detail::SizedByMatrix<detail::PseudoInverseRoutine> {
  template <class Tm, class MatrixA, class MatrixX, detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, MatrixX *pX, T *scratch,
                                           detail::Cutoff cutoff = {}) {
    return call(detail::PseudoInverseRoutine{{{}, cutoff}}, tm, scratch, detail::output(pA),
                detail::output(pX));
  }

  template <class MatrixA, class MatrixX>
  static int execute(MatrixA *pA, MatrixX *pX, detail::Cutoff cutoff = {}) {
    return call_on_host(detail::PseudoInverseRoutine{{{}, cutoff}}, detail::output(pA),
                        detail::output(pX));
  }
};

}  // namespace batched_linalg
