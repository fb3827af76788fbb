#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/cholesky_factor.hpp>
#include <batched_linalg/kernels/substitution.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

struct CholeskyRoutine : RoutineBase<CholeskyRoutine> {
  using Tuning = tuning::Cholesky;
  static constexpr const char *null_pointer = "CholeskyDecomposition: pA must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a) {
    return a.rows == a.cols ? nullptr : "CholeskyDecomposition: A must be square";
  }

  BATCHED_LINALG_INLINE static auto run(auto &mapping, const auto &A) {
    auto a = mapping.open(lower_triangle(A));
    auto result = factor_cholesky(a);
    mapping.store(a, lower_triangle(A));
    return result;
  }
};

struct CholeskySolveRoutine : RoutineBase<CholeskySolveRoutine> {
  using Tuning = tuning::Cholesky;
  static constexpr int right_hand_sides = 1;
  static constexpr const char *null_pointer = "CholeskySolve: pA and pB must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape b) {
    return a.is(b.rows, b.rows) ? nullptr : "CholeskySolve: A must be n x n, and B have n rows";
  }

  BATCHED_LINALG_INLINE static auto run(auto &mapping, const auto &A, const auto &B) {
    auto b = mapping.open_right_hand_sides(B);
    auto l = mapping.open(lower_triangle(A));
    using T = NumberOf<decltype(l)>;
    auto result = factor_cholesky(l);
    auto bad_input = with_headroom(b, [&](auto &x, auto j) {
      forward_substitute(l, x, j, CholeskyDivision{});
      back_substitute_transposed(l, x, j, CholeskyDivision{});
    });
    auto solved = judge_solution(b, bad_input, false);
    mapping.store(b, B);
    mapping.store(l, lower_triangle(A));
    return select(result < CountOf<T>(0) && !bad_input, result, solved);
  }
};

struct CholeskySubstituteRoutine : RoutineBase<CholeskySubstituteRoutine> {
  using Tuning = tuning::Substitution;
  static constexpr int right_hand_sides = 1;
  static constexpr const char *null_pointer = "CholeskySubstitute: pB must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape l, Shape b) {
    return l.is(b.rows, b.rows) ? nullptr
                                : "CholeskySubstitute: L must be n x n, and B have n rows";
  }

  BATCHED_LINALG_INLINE static auto run(auto &mapping, const auto &L, const auto &B) {
    auto b = mapping.open_right_hand_sides(B);
    auto l = open_factor(mapping, lower_triangle(L));
    auto result = solve_checked(b, [&](auto &x, auto j, const auto &divide) {
      forward_substitute(l, x, j, divide);
      back_substitute_transposed(l, x, j, divide);
    });
    mapping.store(b, B);
    return result;
  }
};

}  // namespace detail

/// Factors a symmetric positive definite matrix as A = L Lᵀ. Its lower triangle becomes L; the rest
/// is ignored and keeps its values. Returns 0, status::not_positive_definite or status::non_finite.
struct CholeskyDecomposition {
  template <detail::InHandlePosition Tm, class MatrixA>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA) {
    return call_without_workspace(detail::CholeskyRoutine{}, tm, detail::output(pA));
  }

  template <class MatrixA>
  static int execute(MatrixA *pA) {
    return call_on_host(detail::CholeskyRoutine{}, detail::output(pA));
  }
};

/// Likewise, and overwrites an n × k B with the solution of A X = B.
struct CholeskySolve {
  template <detail::InHandlePosition Tm, class MatrixA, class MatrixB>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, MatrixB *pB) {
    return call_without_workspace(detail::CholeskySolveRoutine{}, tm, detail::output(pA),
                                  detail::output(pB));
  }

  template <class MatrixA, class MatrixB>
  static int execute(MatrixA *pA, MatrixB *pB) {
    return call_on_host(detail::CholeskySolveRoutine{}, detail::output(pA), detail::output(pB));
  }
};

/// Solves L Lᵀ X = B again, with the lower triangle that either of those left.
///
///     execute(tm, L, pB)    execute(L, pB)
///
/// Returns 0, status::singular for a zero on the diagonal, or status::non_finite.
struct CholeskySubstitute : detail::CallOnFactor<detail::CholeskySubstituteRoutine> {};

}  // namespace batched_linalg
