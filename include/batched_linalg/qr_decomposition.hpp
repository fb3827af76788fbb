#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/factored_solve.hpp>
#include <batched_linalg/kernels/reflector.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

struct QRRoutine : RoutineBase<QRRoutine> {
  using Tuning = tuning::Householder;
  static constexpr const char *null_pointer = "QRDecomposition: pA and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape q) {
    if (a.rows < a.cols) return "QRDecomposition: A must have at least as many rows as columns";
    if (q.given && !q.is(a.rows, a.cols) && !q.is(a.rows, a.rows)) {
      return "QRDecomposition: for an m x n A, Q must be m x n or m x m";
    }
    return nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape /*q*/ = {}) {
    return 2 * static_cast<std::size_t>(a.cols);
  }

  template <class Mapping, class MatrixA, class MatrixQ>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixA &A, const MatrixQ &Q) {
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    auto scaling = scale_columns(mapping, a);
    const auto store_r = [&] {
      clear_below_diagonal(a);
      auto failed = unscale_triangle(a, scaling);
      if (scaling.applied) poison(a, failed);
      mapping.store(a, A);
      return failed;
    };

    if constexpr (MaybeGiven<MatrixQ>) {
      auto taus = triangularize_keeping_taus(mapping, a);
      auto q = mapping.create(Q);
      if (Q.given) copy_reflectors(a, taus, q);
      // R leaves first, so that Q can have its registers.
      auto failed = store_r();
      if (Q.given) {
        multiply_reflectors(q, reflector_count(a));
        if (scaling.applied) poison(q, failed);
        mapping.store(q, Q);
      }
      return status_if<T>(failed, status::non_finite);
    } else {
      triangularize(a, [](auto /*k*/, const auto & /*h*/) {});
      return status_if<T>(store_r(), status::non_finite);
    }
  }
};

/// The forms of a call that factors A and may return an orthogonal factor.
template <Routine R>
struct Factorization : SizedByMatrix<R> {
  template <InHandlePosition Tm, class MatrixA, OptionalPointer PointerQ, Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, PointerQ pQ, T *scratch) {
    return call(R{}, tm, scratch, output(pA), optional_output(pQ));
  }

  template <InHandlePosition Tm, class MatrixA, Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, T *scratch) {
    return execute(tm, pA, nullptr, scratch);
  }

  template <class MatrixA, OptionalPointer PointerQ = std::nullptr_t>
  static int execute(MatrixA *pA, PointerQ pQ = nullptr) {
    return call_on_host(R{}, output(pA), optional_output(pQ));
  }
};

}  // namespace detail

/// Factors an m × n matrix, m ≥ n, as A = Q R by Householder reflections.
///
///     execute(tm, pA, pQ, scratch)    execute(tm, pA, scratch)    execute(pA, pQ)    execute(pA)
///
/// On exit A holds R, with exact zeros below the diagonal. Q is thin (m × n) or full (m × m), by
/// its shape, and may be null. Returns 0 or status::non_finite.
struct QRDecomposition : detail::Factorization<detail::QRRoutine> {
  /// Solves min ‖Q R x − b‖ on one thread, for vectors indexed by []. Changes only x.
  /// Returns 0, status::singular or status::non_finite, as QRSolve would.
  template <class MatrixR, class MatrixQ, class VectorB, class VectorX>
  BATCHED_LINALG_INLINE static int solve(MatrixR &&R, MatrixQ &&Q, const VectorB &b, VectorX &&x) {
    auto r = detail::input(R);
    const auto q = detail::input(Q);
    if (r.rows < r.cols || q.cols < r.cols || q.rows < q.cols) {
      const char *const mistake =
          "QRDecomposition::solve: R and Q must be the factors of a matrix with at least as many "
          "rows as columns";
      KOKKOS_IF_ON_HOST((detail::throw_wrong_call(mistake, {r, q});))
      KOKKOS_IF_ON_DEVICE((Kokkos::abort(mistake);))
    }
    return detail::solve_with_factors(r, q, b, x);
  }
};

}  // namespace batched_linalg
