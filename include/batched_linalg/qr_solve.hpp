#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/reflector.hpp>
#include <batched_linalg/kernels/substitution.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

struct QRSolveRoutine : RoutineBase<QRSolveRoutine> {
  using Tuning = tuning::Householder;
  static constexpr int right_hand_sides = 1;
  static constexpr const char *null_pointer = "QRSolve: pA, pB and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape b) {
    if (a.rows < a.cols) return "QRSolve: A must have at least as many rows as columns";
    if (b.rows != a.rows) return "QRSolve: B must have as many rows as A";
    return nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape b) {
    return 3 * static_cast<std::size_t>(a.cols) + b.cols;
  }

  template <class Mapping, class MatrixA, class MatrixB>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixA &A, const MatrixB &B) {
    auto b = mapping.open_right_hand_sides(B);
    auto a = mapping.open(A);
    auto a_scaling = scale_for_pivots(mapping, a);
    auto b_scaling = scale_columns(mapping, b);

    triangularize(a, [&](auto /*k*/, const auto &h) { reflect_columns(h, b, 0); });
    auto singular = solve_with_triangle(mapping, a, a_scaling, b);

    unscale_solution(a, a_scaling, b, b_scaling);
    a.sync();
    auto result =
        judge_solution(b, unscale_triangle(a, a_scaling) || b_scaling.non_finite, singular);
    mapping.store(a, A.leading_rows(A.cols));
    mapping.store(b, B);
    return result;
  }
};

struct QRSolveRightRoutine : QRSolveRoutine {
  static constexpr bool transposed = true;
  static constexpr const char *null_pointer = "QRSolveRight: pA, pB and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape b) {
    if (a.rows > a.cols) return "QRSolveRight: A must have at least as many columns as rows";
    if (b.cols != a.cols) return "QRSolveRight: B must have as many columns as A";
    return nullptr;
  }
};

}  // namespace detail

/// Solves min ‖A X − B‖ for an m × n A, m ≥ n, and an m × k B, without forming Q.
///
///     execute(tm, pA, pB, scratch)    execute(pA, pB)
///
/// On exit B's first n rows hold X, and its other rows the tail of QᵀB, whose column norms are the
/// residuals. A's upper triangle holds R. Returns 0, status::singular or status::non_finite.
struct QRSolve : detail::SizedBySystem<detail::QRSolveRoutine>,
                 detail::CallOnTwo<detail::QRSolveRoutine> {};

/// Solves min ‖X A − B‖ for an n × m A, n ≤ m, and a k × m B: QRSolve on the transposes.
/// On exit B's first n columns hold X.
struct QRSolveRight : detail::SizedBySystem<detail::QRSolveRightRoutine>,
                      detail::CallOnTwo<detail::QRSolveRightRoutine> {};

}  // namespace batched_linalg
