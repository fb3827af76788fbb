#pragma once

#include <batched_linalg/execution/nesting.hpp>
#include <batched_linalg/kernels/cholesky_factor.hpp>
#include <batched_linalg/kernels/substitution.hpp>
#include <batched_linalg/symmetric_evd.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

/// With B = L Lᵀ, the values are those of L⁻¹ A L⁻ᵀ, and the vectors L⁻ᵀ times its own.
struct GeneralizedEVDRoutine : RoutineBase<GeneralizedEVDRoutine> {
  using Tuning = tuning::SymmetricEVD;
  static constexpr const char *null_pointer =
      "GeneralizedEVD: pA, pB, eigs and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape b, Shape q, Shape eigs) {
    if (are_evd_shapes(a, q, eigs) && b.is(a.rows, a.cols)) return nullptr;
    return "GeneralizedEVD: A, B and Q must be n x n, with n eigenvalues";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, const auto &.../*rest*/) {
    return SymmetricEVDRoutine::workspace(a);
  }

  BATCHED_LINALG_INLINE static auto run(auto &mapping, const auto &A, const auto &B, const auto &Q,
                                        const auto &eigs) {
    auto l = mapping.open(lower_triangle(B));
    using T = NumberOf<decltype(l)>;
    auto factored = factor_cholesky(l);
    mapping.store(l, lower_triangle(B));

    auto a = mapping.open(lower_triangle(A));
    symmetrize(a);
    const auto divide_by_l = [&] {
      auto non_finite = with_headroom(
          a, [&](auto &x, auto j) { forward_substitute(l, x, j, CholeskyDivision{}); });
      a.sync();
      return non_finite;
    };
    auto bad_input = divide_by_l();
    transpose_square(a);
    divide_by_l();

    auto values = mapping.create(eigs);
    auto vectors = create_optional(mapping, Q);
    auto result = run_nested<SymmetricEVDRoutine>(mapping, hold(a), hold(vectors), hold(values));
    vectors.if_given([&](auto &q) {
      each_column_or_pack(
          q, [&](auto &x, auto j) { back_substitute_transposed(l, x, j, CholeskyDivision{}); });
      auto overflow = has_non_finite(q) && result >= CountOf<T>(0);
      result = status_if<T>(overflow, status::non_finite, result);
      poison(q, overflow);
      poison(values, overflow);
      mapping.store(q, Q);
    });
    mapping.store(values, eigs);
    return select(factored < CountOf<T>(0) && !bad_input, factored, result);
  }
};

}  // namespace detail

/// Solves A x = λ B x, for a symmetric A and a positive definite B, from their lower triangles.
///
/// eigs receives the n eigenvalues, ascending, and the columns of Q, which may be null, their
/// vectors, with QᵀB Q = I. A is destroyed, and B's lower triangle becomes its Cholesky factor.
/// Returns as SymmetricEVD does, or status::not_positive_definite.
struct GeneralizedEVD : detail::SizedByMatrix<detail::GeneralizedEVDRoutine> {
  template <class Tm, class MatrixA, class MatrixB, detail::OptionalPointer PointerQ,
            detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, MatrixB *pB, PointerQ pQ,
                                           T *eigs, detail::Real auto *scratch) {
    const auto a = detail::output(pA);
    return call(detail::GeneralizedEVDRoutine{}, tm, scratch, a, detail::output(pB),
                detail::optional_output(pQ), diagonal_values(eigs, a));
  }

  template <class MatrixA, class MatrixB, detail::OptionalPointer PointerQ, detail::Real T>
  static int execute(MatrixA *pA, MatrixB *pB, PointerQ pQ, T *eigs) {
    const auto a = detail::output(pA);
    return call_on_host(detail::GeneralizedEVDRoutine{}, a, detail::output(pB),
                        detail::optional_output(pQ), diagonal_values(eigs, a));
  }
};

}  // namespace batched_linalg
