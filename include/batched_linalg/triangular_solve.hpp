#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/substitution.hpp>

namespace batched_linalg {
namespace detail {

struct TriangularSolveRoutine : RoutineBase<TriangularSolveRoutine> {
  static constexpr bool worth_a_copy = false;
  static constexpr const char *null_pointer = "TriangularSolve: pB must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape r, Shape b) {
    if (r.rows < r.cols) return "TriangularSolve: R must have at least as many rows as columns";
    if (b.rows < r.cols) return "TriangularSolve: B must have a row for each column of R";
    return nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape /*r*/, Shape /*b*/) {
    return 0;
  }

  template <class Mapping, class MatrixR, class MatrixB>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixR &R, const MatrixB &B) {
    const auto X = B.leading_rows(R.cols);
    auto r = mapping.open(R.leading_rows(R.cols));
    auto b = mapping.open(X);
    using T = NumberOf<decltype(b)>;

    MaskOf<T> zero_pivot = false, bad_pivot = false;
    auto bad_input = with_headroom(b, [&](auto j) {
      back_substitute(r, b, j, [&](const T &x, auto /*k*/, const T &pivot) {
        zero_pivot = pivot == T(0) || zero_pivot;
        bad_pivot = !is_finite(pivot) || bad_pivot;
        return x / pivot;
      });
    });
    // Any other NaN or Inf in R has reached the solution.
    auto failed = has_non_finite(b) || bad_pivot;
    poison(b, failed);
    mapping.store(b, X);
    return status_if<T>(zero_pivot && !bad_pivot && !bad_input, status::singular,
                        status_if<T>(failed, status::non_finite));
  }
};

}  // namespace detail

/// Solves R X = B by back substitution, where R has n columns.
/// Reads only the upper triangle of R's leading n × n block, and writes X over B's first n rows.
/// Returns 0, status::singular for a zero on the diagonal, or status::non_finite.
struct TriangularSolve {
  template <detail::InHandlePosition Tm, class MatrixR, class MatrixB>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixR &&R, MatrixB *pB) {
    return call_without_workspace(detail::TriangularSolveRoutine{}, tm, detail::input(R),
                                  detail::output(pB));
  }

  template <class MatrixR, class MatrixB>
  static int execute(MatrixR &&R, MatrixB *pB) {
    return call_on_host(detail::TriangularSolveRoutine{}, detail::input(R), detail::output(pB));
  }
};

}  // namespace batched_linalg
