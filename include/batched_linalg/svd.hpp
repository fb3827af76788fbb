#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/qr_iteration.hpp>
#include <batched_linalg/kernels/spectrum.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

BATCHED_LINALG_INLINE constexpr bool are_svd_shapes(Shape a, Shape u, Shape v, Shape sings) {
  const int count = min(a.rows, a.cols);
  return (!u.given || u.is(a.rows, count) || u.is(a.rows, a.rows)) &&
         (!v.given || v.is(a.cols, count) || v.is(a.cols, a.cols)) && sings.cols == count;
}

/// A caller that transposes wide matrices itself says so, and every index stays a constant.
template <bool MayBeWide>
struct GolubKahanRoutine : RoutineBase<GolubKahanRoutine<MayBeWide>> {
  using Tuning = tuning::SVD;
  static constexpr bool borrows_room(int position) { return position == 1 || position == 3; }
  static constexpr const char *null_pointer = "SquareSVD: pA, sings and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape u, Shape v, Shape sings) {
    if (are_svd_shapes(a, u, v, sings)) return nullptr;
    return "SquareSVD: an m x n A has k = min(m, n) values; U must be m x k or m x m, and V n x k "
           "or n x n";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, const auto &.../*rest*/) {
    return 6 * static_cast<std::size_t>(a.cols);
  }

  template <class Mapping, class MatrixA, class MatrixU, class MatrixV, class Sings>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixA &A, const MatrixU &U,
                                        const MatrixV &V, const Sings &sings) {
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    const bool wide = MayBeWide && a.rows() < a.cols();
    const int count = min(a.rows(), a.cols());
    constexpr int arrays = MaybeGiven<MatrixV> ? 6 : (MaybeGiven<MatrixU> ? 4 : 2);
    auto values = mapping.template per_column<arrays>(a);
    Band<decltype(values)> band{values, values.sibling(1)};

    auto scaling = scale_matrix(a, band.d);
    auto u = create_over(mapping, U, a, wide ? 1 : 0);
    auto v = create_optional(mapping, V);
    T unit = iteration_unit(scaling.norm);
    bidiagonalize(a, wide, unit, band, u, v);
    auto result = diagonalize_bidiagonal(a, band, count, wide, scaling.norm * unit, u, v);

    v.if_given([&](auto &q) { flip_columns(q, count, [&](int k) { return band.d[k]; }); });
    result = store_spectrum<true>(mapping, a, band.d, band.e, scaling, unit, result, sings);
    store_sorted_vectors(mapping, u, U, count, band.e, result);
    store_sorted_vectors(mapping, v, V, count, band.e, result);
    return result;
  }
};

/// The forms of a call that finds singular values.
template <Routine R>
struct SingularValueDecomposition : SizedByMatrix<R, true> {
  template <InHandlePosition Tm, class MatrixA, OptionalPointer PointerU, OptionalPointer PointerV,
            Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, PointerU pU, PointerV pV,
                                           T *sings, Real auto *scratch,
                                           std::size_t * /*iscratch*/) {
    const auto a = output(pA);
    return call(R{}, tm, scratch, a, optional_output(pU), optional_output(pV),
                diagonal_values(sings, a));
  }

  template <InHandlePosition Tm, class MatrixA, Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, T *sings, Real auto *scratch,
                                           std::size_t *iscratch) {
    return execute(tm, pA, nullptr, nullptr, sings, scratch, iscratch);
  }

  template <class MatrixA, OptionalPointer PointerU, OptionalPointer PointerV, Real T>
  static int execute(MatrixA *pA, PointerU pU, PointerV pV, T *sings) {
    const auto a = output(pA);
    return call_on_host(R{}, a, optional_output(pU), optional_output(pV),
                        diagonal_values(sings, a));
  }

  template <class MatrixA, Real T>
  static int execute(MatrixA *pA, T *sings) {
    return execute(pA, nullptr, nullptr, sings);
  }
};

}  // namespace detail

/// Factors a matrix of any shape as A = U Σ Vᵀ, by Householder bidiagonalization and the
/// implicit-shift QR iteration of Golub and Kahan.
///
///     execute(tm, pA, pU, pV, sings, scratch, iscratch)    execute(pA, pU, pV, sings)
///     execute(tm, pA, sings, scratch, iscratch)            execute(pA, sings)
///
/// sings receives the k = min(m, n) singular values, descending. U is m × k or m × m, and V is
/// n × k or n × n; either may be null. A is destroyed.
/// Returns the number of QR iterations, status::non_finite or status::not_converged.
struct SquareSVD : detail::SingularValueDecomposition<detail::GolubKahanRoutine<true>> {};

}  // namespace batched_linalg
