#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/reflector.hpp>
#include <batched_linalg/kernels/substitution.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

struct HouseholderQRRoutine : RoutineBase<HouseholderQRRoutine> {
  using Tuning = tuning::Reflectors;
  static constexpr const char *null_pointer =
      "HouseholderQR: pA, taus and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape taus) {
    if (a.rows < a.cols) return "HouseholderQR: A must have at least as many rows as columns";
    if (taus.cols != a.cols) return "HouseholderQR: taus must have a value for each column of A";
    return nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape /*taus*/ = {}) {
    return 2 * static_cast<std::size_t>(a.cols);
  }

  template <class Mapping, class MatrixA, class Taus>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixA &A, const Taus &out) {
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    auto scaling = scale_columns(mapping, a);
    auto taus = triangularize_keeping_taus(mapping, a);

    // Divides each reflector by its head, which was -τ beta.
    a.each_column(0, [&](auto j) {
      const T factor = T(1) / as_divisor(taus[j], -taus[j] * a.diagonal(j));
      a.each_row(j, [&](auto i) { set_if(a, i > j.index, i, j, a(i, j) * factor); });
    });
    auto failed = unscale_triangle(a, scaling);
    poison(a, failed);
    mapping.store(a, A);
    store_values(mapping, taus, out, failed);
    return status_if<T>(failed, status::non_finite);
  }
};

template <bool Transpose>
struct ApplyQRoutine : RoutineBase<ApplyQRoutine<Transpose>> {
  using Tuning = tuning::ReflectorProduct;
  static constexpr bool worth_a_copy = false;
  static constexpr int right_hand_sides = 2;
  static constexpr const char *null_pointer = Transpose
                                                  ? "ApplyQTranspose: taus and pB must not be null"
                                                  : "ApplyQ: taus and pB must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape qr, Shape taus, Shape b) {
    if (qr.rows >= qr.cols && taus.cols == qr.cols && b.rows == qr.rows) return nullptr;
    return Transpose ? "ApplyQTranspose: QR must be m x n, m >= n, with n taus, and B have m rows"
                     : "ApplyQ: QR must be m x n, m >= n, with n taus, and B have m rows";
  }

  template <class Mapping, class MatrixQR, class Taus, class MatrixB>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixQR &QR, const Taus &in,
                                        const MatrixB &B) {
    auto qr = mapping.open(lower_triangle(QR));
    auto taus = mapping.open(in);
    auto b = mapping.open_right_hand_sides(B);
    using T = NumberOf<decltype(b)>;

    with_headroom(b, [&](auto &x, auto j) {
      each_short_step<!Transpose>(qr, [&](auto k) {
        auto v = qr.below(k, k);
        v.set_head(T(1));
        x.add_projection(v, -taus.shared(0, k), j);
      });
    });
    auto failed = has_non_finite(b);
    poison(b, failed);
    mapping.store(b, B);
    return status_if<T>(failed, status::non_finite);
  }
};

template <Routine R>
struct ReflectorProduct {
  template <InHandlePosition Tm, class MatrixQR, Real T, class MatrixB>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixQR &&QR, const T *taus,
                                           MatrixB *pB) {
    return call_without_workspace(R{}, tm, input(QR), diagonal_values(taus, input(QR)), output(pB));
  }

  template <class MatrixQR, Real T, class MatrixB>
  static int execute(MatrixQR &&QR, const T *taus, MatrixB *pB) {
    return call_on_host(R{}, input(QR), diagonal_values(taus, input(QR)), output(pB));
  }
};

}  // namespace detail

/// Factors an m × n matrix, m ≥ n, as A = Q R, and keeps Q as reflectors for ApplyQ and
/// ApplyQTranspose: Q = H_0 H_1 ... with H_k = I − taus[k] v_k v_kᵀ.
/// On exit A's upper triangle holds R. v_k is 1 in row k, and stands below the diagonal of column
/// k, as in LAPACK's geqrf. taus has n values. Returns 0 or status::non_finite.
struct HouseholderQR : detail::SizedByMatrix<detail::HouseholderQRRoutine> {
  template <detail::InHandlePosition Tm, class MatrixA, detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, T *taus,
                                           detail::Real auto *scratch) {
    const auto a = detail::output(pA);
    return call(detail::HouseholderQRRoutine{}, tm, scratch, a, diagonal_values(taus, a));
  }

  template <class MatrixA, detail::Real T>
  static int execute(MatrixA *pA, T *taus) {
    const auto a = detail::output(pA);
    return call_on_host(detail::HouseholderQRRoutine{}, a, diagonal_values(taus, a));
  }
};

/// Overwrites an m × k B with Q B, for the full m × m Q that HouseholderQR left in QR and taus.
///
///     execute(tm, QR, taus, pB)    execute(QR, taus, pB)
///
/// Returns 0 or status::non_finite.
struct ApplyQ : detail::ReflectorProduct<detail::ApplyQRoutine<false>> {};

/// Likewise with QᵀB. TriangularSolve then gives the least-squares solution.
struct ApplyQTranspose : detail::ReflectorProduct<detail::ApplyQRoutine<true>> {};

}  // namespace batched_linalg
