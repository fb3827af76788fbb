#pragma once

#include <batched_linalg/kernels/jacobi.hpp>
#include <batched_linalg/symmetric_evd.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

struct JacobiEVDRoutine : RoutineBase<JacobiEVDRoutine> {
  using Tuning = tuning::Jacobi;
  static constexpr const char *null_pointer = "JacobiEVD: pA, eigs and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape q, Shape eigs) {
    if (are_evd_shapes(a, q, eigs)) return nullptr;
    return "JacobiEVD: A and Q must be n x n, with n eigenvalues";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, const auto &.../*rest*/) {
    return 2 * static_cast<std::size_t>(a.cols);
  }

  template <class Mapping, class MatrixA, class MatrixQ, class Eigs>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixA &A, const MatrixQ &Q,
                                        const Eigs &eigs) {
    auto a = mapping.open(lower_triangle(A));
    using T = NumberOf<decltype(a)>;
    const int n = a.cols();
    auto values = mapping.per_column(a), order = mapping.per_column(a);

    symmetrize(a);
    auto scaling = scale_matrix(a, order);
    auto vectors = create_identity(mapping, Q);
    T noise = square(T(epsilon<T>) * scaling.norm) / T(max(n, 1));
    auto result = diagonalize_by_rotations(a, vectors, noise);

    a.spread(0, n, [&](int k) { values[k] = a.shared(k, k); });
    result = store_spectrum<false>(mapping, a, values, order, scaling, T(1), result, eigs);
    store_sorted_vectors(mapping, vectors, Q, n, order, result);
    return result;
  }
};

}  // namespace detail

/// SymmetricEVD's calls and contract, by cyclic Jacobi rotations, for tiny matrices and for nearly
/// diagonal ones. Returns the number of sweeps, or a failure.
struct JacobiEVD : detail::EigenvalueDecomposition<detail::JacobiEVDRoutine> {};

}  // namespace batched_linalg
