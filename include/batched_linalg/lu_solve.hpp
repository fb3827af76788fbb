#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/elimination.hpp>
#include <batched_linalg/kernels/substitution.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

/// Overwrites b with A⁻¹ b, and returns the status.
template <class Mapping, Distributed A, Distributed B>
BATCHED_LINALG_INLINE auto solve_by_elimination(Mapping &mapping, A &a, B &b) {
  using T = NumberOf<A>;
  T lift = equilibrate_rows(a, b);
  auto a_scaling = scale_for_pivots(mapping, a);
  auto b_scaling = scale_columns(mapping, b);
  // b is safe now, so it can follow. An ordinary solution then needs no unscaling.
  b.each_column(0, [&](auto j) { multiply_column(b, j, T(ordinary_lift<T>)); });
  b.sync();
  eliminate<false>(
      a, [&](auto /*k*/, const auto & /*p*/, const auto &subtract) { subtract(b, 0); }, b);
  auto singular = solve_with_triangle(mapping, a, a_scaling, b);
  unscale_solution(a, a_scaling, b, b_scaling, lift * T(1 / ordinary_lift<T>));
  return judge_solution(b, a_scaling.non_finite || (b_scaling.non_finite && !singular), singular);
}

struct LUSolveRoutine : RoutineBase<LUSolveRoutine> {
  using Tuning = tuning::LU;
  static constexpr int right_hand_sides = 1;
  static constexpr const char *null_pointer = "LUSolve: pA, pB and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape b) {
    if (a.is(b.rows, b.rows)) return nullptr;
    return "LUSolve: A must be n x n, and B have n rows";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape b) {
    return 3 * static_cast<std::size_t>(a.cols) + b.cols;
  }

  BATCHED_LINALG_INLINE static auto run(auto &mapping, const auto &A, const auto &B) {
    auto b = mapping.open_right_hand_sides(B);
    auto a = mapping.open(A);
    auto result = solve_by_elimination(mapping, a, b);
    mapping.store(b, B);
    return result;
  }
};

struct InverseRoutine : RoutineBase<InverseRoutine> {
  using Tuning = tuning::Inverse;
  static constexpr const char *null_pointer = "MatrixInverse: pA, pX and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape x) {
    if (a.is(x.rows, x.rows) && x.rows == x.cols) return nullptr;
    return "MatrixInverse: A and X must be n x n";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape /*x*/ = {}) {
    return LUSolveRoutine::workspace(a, a);
  }

  BATCHED_LINALG_INLINE static auto run(auto &mapping, const auto &A, const auto &X) {
    auto a = mapping.open(A);
    auto x = mapping.create(X);
    set_identity(x, 0, x.cols());
    auto result = solve_by_elimination(mapping, a, x);
    mapping.store(x, X);
    return result;
  }
};

}  // namespace detail

/// Solves A X = B for an n × n A and an n × k B, by LU with partial pivoting. The rows are
/// equilibrated first, so their scales do not matter.
///
/// On exit B holds X, and A is destroyed. Returns 0, status::singular or status::non_finite.
struct LUSolve : detail::SizedBySystem<detail::LUSolveRoutine, true> {
  template <detail::InHandlePosition Tm, class MatrixA, class MatrixB, detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, MatrixB *pB, T *scratch,
                                           std::size_t * /*iscratch*/) {
    return call(detail::LUSolveRoutine{}, tm, scratch, detail::output(pA), detail::output(pB));
  }

  template <class MatrixA, class MatrixB>
  static int execute(MatrixA *pA, MatrixB *pB) {
    return call_on_host(detail::LUSolveRoutine{}, detail::output(pA), detail::output(pB));
  }
};

/// Sets X to the inverse of A, as LUSolve would from B = I.
///
///     execute(tm, pA, pX, scratch)    execute(pA, pX)
struct MatrixInverse : detail::SizedByMatrix<detail::InverseRoutine>,
                       detail::CallOnTwo<detail::InverseRoutine> {};

}  // namespace batched_linalg
