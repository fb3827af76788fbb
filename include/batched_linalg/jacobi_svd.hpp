#pragma once

#include <batched_linalg/kernels/jacobi.hpp>
#include <batched_linalg/svd.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

/// A caller that transposes wide matrices itself says so, and the algorithm is compiled once.
template <bool MayBeWide>
struct JacobiSVDRoutine : RoutineBase<JacobiSVDRoutine<MayBeWide>> {
  using Tuning = tuning::Jacobi;
  static constexpr const char *null_pointer = "JacobiSVD: pA, sings and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape u, Shape v, Shape sings) {
    if (are_svd_shapes(a, u, v, sings)) return nullptr;
    return "JacobiSVD: an m x n A has k = min(m, n) values; U must be m x k or m x m, and V n x k "
           "or n x n";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, const auto &.../*rest*/) {
    return 6 * static_cast<std::size_t>(a.cols);
  }

  template <class Mapping, class MatrixA, class MatrixU, class MatrixV, class Sings>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixA &A, const MatrixU &U,
                                        const MatrixV &V, const Sings &sings) {
    constexpr bool static_shape = MatrixA::static_rows >= 0 && MatrixA::static_cols >= 0;
    if constexpr (static_shape && MatrixA::static_rows < MatrixA::static_cols) {
      return run_tall(mapping, A.transposed(), V, U, sings);
    } else {
      if constexpr (MayBeWide && !static_shape) {
        if (A.rows < A.cols) return run_tall(mapping, A.transposed(), V, U, sings);
      }
      return run_tall(mapping, A, U, V, sings);
    }
  }

 private:
  template <class Mapping, class MatrixA, class MatrixU, class MatrixV, class Sings>
  BATCHED_LINALG_INLINE static auto run_tall(Mapping &mapping, const MatrixA &A, const MatrixU &U,
                                             const MatrixV &V, const Sings &sings) {
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    using Values = decltype(mapping.per_column(a));
    Values norms = mapping.per_column(a), order = mapping.per_column(a);
    RotationLog<Values> log{mapping.per_column(a), mapping.per_column(a)};

    auto scaling = scale_matrix(a, norms);
    T unit = normalizer(scaling.norm) * T(jacobi_norm<T>);
    a.each_column(0, [&](auto j) { multiply_column(a, j, unit); });
    T noise = squared_noise(a, order);
    auto v = create_identity(mapping, V);
    auto result = orthogonalize_columns(a, v, log, noise);

    MaskOf<T> deficient = false;
    a.each_column(0, [&](auto j) {
      T norm2 = squared_column_norm(a, j), bounded = max(norm2, noise);
      auto present = norm2 > noise;
      deficient = deficient || (!present && j.active);
      norms.set(j, select(present, positive_sqrt(bounded), T(0)));
      T factor = select(present, inverse_sqrt(bounded), T(0));
      // Adding 0 clears the sign of a zero, which a reflector would take up.
      a.each_row(j, [&](auto i) { a.set(i, j, a(i, j) * factor + T(0)); });
    });
    deficient = a.any(deficient);
    result = store_spectrum<true>(mapping, a, norms, order, scaling, unit, result, sings);
    store_sorted_vectors(mapping, v, V, a.cols(), order, result);

    if constexpr (MaybeGiven<MatrixU>) {
      if (!U.given) return result;
      sort_columns(a, a.cols(), order);
      auto u = mapping.create(U);
      complete_basis(mapping, a, deficient || U.cols > A.cols, u);
      store_vectors(mapping, u, U, result < CountOf<T>(0));
    }
    return result;
  }
};

struct RotateColumnsRoutine : RoutineBase<RotateColumnsRoutine> {
  template <Real T>
  using Result = rotation_t<T>;
  static constexpr bool worth_a_copy = false;
  static constexpr const char *null_pointer = "JacobiSVD::rotate_columns: pA must not be null";
  int p, q;

  BATCHED_LINALG_INLINE constexpr const char *check(Shape a) const {
    if (p != q && min(p, q) >= 0 && max(p, q) < a.cols) return nullptr;
    return "JacobiSVD::rotate_columns: p and q must be two different columns of A";
  }

  template <class Mapping, class MatrixA>
  BATCHED_LINALG_INLINE auto run(Mapping &mapping, const MatrixA &A) const {
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    const Column everyone{p};  // Every set of owners makes the same sums.
    const T size =
        a.sum(everyone, [&](int i) { return abs(a.shared(i, p)) + abs(a.shared(i, q)); });
    const Gram<T> g = gram(a, everyone, p, q, normalizer(size));
    if (g.gamma == 0) return rotation_t<T>{1, 0};
    const T delta = (g.beta - g.alpha) / 2, unit = normalizer(abs(delta) + abs(g.gamma));
    const auto rotation = make_jacobi(delta * unit, g.gamma * unit, false);
    a.sync();
    rotate_pair(a, p, q, rotation.c, rotation.s);
    return rotation_t<T>{rotation.c, rotation.s};
  }
};

}  // namespace detail

/// SquareSVD's calls and contract, by one-sided Jacobi rotations in round-robin order. It is
/// slower, but finds even the smallest singular values of a matrix with badly scaled columns or
/// rows to full relative accuracy. Returns the number of sweeps, or a failure.
struct JacobiSVD : detail::SingularValueDecomposition<detail::JacobiSVDRoutine<true>> {
  /// One step: makes columns p and q orthogonal, by a_p ← c a_p − s a_q and a_q ← s a_p + c a_q
  /// with an angle of at most 45°. Returns {c, s}, which are NaN if the columns are not finite.
  template <detail::InHandlePosition Tm, class MatrixA>
  BATCHED_LINALG_INLINE static auto rotate_columns(const Tm &tm, MatrixA *pA, int p, int q) {
    return call_without_workspace(detail::RotateColumnsRoutine{{}, p, q}, tm, detail::output(pA));
  }

  template <class MatrixA>
  static auto rotate_columns(MatrixA *pA, int p, int q) {
    return call_on_host(detail::RotateColumnsRoutine{{}, p, q}, detail::output(pA));
  }
};

}  // namespace batched_linalg
