#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/substitution.hpp>

namespace batched_linalg {
namespace detail {

struct TriangularSolveRoutine : RoutineBase<TriangularSolveRoutine> {
  using Tuning = tuning::Substitution;
  static constexpr bool worth_a_copy = false;
  static constexpr int right_hand_sides = 1;
  static constexpr const char *null_pointer = "TriangularSolve: pB must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape r, Shape b) {
    if (r.rows < r.cols) return "TriangularSolve: R must have at least as many rows as columns";
    if (b.rows < r.cols) return "TriangularSolve: B must have a row for each column of R";
    return nullptr;
  }

  template <class Mapping, class MatrixR, class MatrixB>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixR &R, const MatrixB &B) {
    const auto X = B.leading_rows(R.cols);
    auto r = open_factor(mapping, upper_triangle(R.leading_rows(R.cols)));
    auto b = mapping.open_right_hand_sides(X);
    auto result = solve_checked(
        b, [&](auto &x, auto j, const auto &divide) { back_substitute(r, x, j, divide); });
    mapping.store(b, X);
    return result;
  }
};

}  // namespace detail

/// Solves R X = B by back substitution, where R has n columns.
/// Reads only the upper triangle of R's leading n × n block, and writes X over B's first n rows.
///
///     execute(tm, R, pB)    execute(R, pB)
///
/// Returns 0, status::singular for a zero on the diagonal, or status::non_finite.
struct TriangularSolve : detail::CallOnFactor<detail::TriangularSolveRoutine> {};

}  // namespace batched_linalg
