#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/execution/nesting.hpp>
#include <batched_linalg/kernels/qr_iteration.hpp>
#include <batched_linalg/kernels/spectrum.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

BATCHED_LINALG_INLINE constexpr bool are_evd_shapes(Shape a, Shape q, Shape eigs) {
  return a.rows == a.cols && (!q.given || q.is(a.rows, a.cols)) && eigs.cols == a.cols;
}

struct SymmetricEVDRoutine : RoutineBase<SymmetricEVDRoutine> {
  using Tuning = tuning::SymmetricEVD;

  static constexpr bool borrows_room(int position) { return position > 0; }
  static constexpr const char *null_pointer = "SymmetricEVD: pA, eigs and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape q, Shape eigs) {
    if (are_evd_shapes(a, q, eigs)) return nullptr;
    return "SymmetricEVD: A and Q must be n x n, with n eigenvalues";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, const auto &.../*rest*/) {
    return 4 * static_cast<std::size_t>(a.cols) + temporary_size({a.cols, 1});
  }

  template <class Mapping, class MatrixA, class MatrixQ, class Eigs>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixA &A, const MatrixQ &Q,
                                        const Eigs &eigs) {
    auto a = mapping.open(lower_triangle(A));
    using T = NumberOf<decltype(a)>;
    auto values = mapping.template per_column<4>(a);
    Band<decltype(values)> band{values, values.sibling(1)};

    symmetrize(a);
    auto scaling = scale_matrix(a, band.d);
    auto vectors = create_over(mapping, Q, a, 1);
    T unit = iteration_unit(scaling.norm);
    auto work = temporary_column(mapping, a);
    tridiagonalize(a, unit, band, vectors, work);
    auto result = diagonalize_tridiagonal(a, band, scaling.norm * unit, vectors);

    result = store_spectrum<false>(mapping, a, band.d, band.e, scaling, unit, result, eigs);
    store_sorted_vectors(mapping, vectors, Q, a.cols(), band.e, result);
    return result;
  }
};

/// The forms of a call that finds the eigenvalues of a symmetric matrix.
template <Routine R>
struct EigenvalueDecomposition : SizedByMatrix<R, true> {
  template <InHandlePosition Tm, class MatrixA, OptionalPointer PointerQ, Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, PointerQ pQ, T *eigs,
                                           Real auto *scratch, std::size_t * /*iscratch*/) {
    const auto a = output(pA);
    return call(R{}, tm, scratch, a, optional_output(pQ), diagonal_values(eigs, a));
  }

  template <InHandlePosition Tm, class MatrixA, Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, T *eigs, Real auto *scratch,
                                           std::size_t *iscratch) {
    return execute(tm, pA, nullptr, eigs, scratch, iscratch);
  }

  template <class MatrixA, OptionalPointer PointerQ, Real T>
  static int execute(MatrixA *pA, PointerQ pQ, T *eigs) {
    const auto a = output(pA);
    return call_on_host(R{}, a, optional_output(pQ), diagonal_values(eigs, a));
  }

  template <class MatrixA, Real T>
  static int execute(MatrixA *pA, T *eigs) {
    return execute(pA, nullptr, eigs);
  }
};

}  // namespace detail

/// Factors a symmetric matrix as A = Q Λ Qᵀ, by Householder tridiagonalization and the QR iteration
/// with Wilkinson's shift.
///
///     execute(tm, pA, pQ, eigs, scratch, iscratch)    execute(pA, pQ, eigs)
///     execute(tm, pA, eigs, scratch, iscratch)        execute(pA, eigs)
///
/// Reads A's lower triangle, and destroys all of A. eigs receives the n eigenvalues, ascending, and
/// the columns of Q, which may be null, their vectors.
/// Returns the number of QR iterations, status::non_finite or status::not_converged.
struct SymmetricEVD : detail::EigenvalueDecomposition<detail::SymmetricEVDRoutine> {};

}  // namespace batched_linalg
