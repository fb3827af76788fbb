// Least squares from explicit factors Q and R, on one thread and with no workspace.
#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/kernels/substitution.hpp>

namespace batched_linalg::detail {

/// Reaches a vector that is indexed by [], as a matrix of one column.
template <class T, class Vector>
struct VectorAccess {
  using value_type = T;
  Vector *vector;
  BATCHED_LINALG_INLINE decltype(auto) operator()(int i, int /*j*/) const { return (*vector)[i]; }
};

template <class MatrixR, class MatrixQ, class VectorB, class VectorX>
BATCHED_LINALG_INLINE int solve_with_factors(const MatrixR &R, const MatrixQ &Q, const VectorB &B,
                                             VectorX &X) {
  using T = typename MatrixR::value_type;
  const int m = Q.rows, n = R.cols;
  const InMemory r(R.at, n, n, Solo{});
  const InMemory q(Q.at, m, n, Solo{});
  const InMemory b(VectorAccess<T, const VectorB>{&B}, m, 1, Solo{});
  InMemory x(VectorAccess<T, VectorX>{&X}, n, 1, Solo{});
  const Column only{0};

  const T factor = headroom(column_size(b, only));
  q.each_column(0, [&](Column j) {
    x.set(j.index, only, q.sum(j, [&](int i) { return q(i, j) * (b(i, only) * factor); }));
  });

  // A column of R has the norm of the same column of A, so QRSolve's test applies.
  bool singular = false, bad_input = has_non_finite(x);
  back_substitute(r, x, only, [&](T entry, int k, T pivot) {
    const InMemory column(R.at, k + 1, n, Solo{});
    const Column j{k};
    const T unit = normalizer(column_size(column, j));
    const T norm2 = column.sum(j, [&](int i) { return square(column(i, j) * unit); });
    singular = singular || square(pivot * unit) <= singular_fraction<T>(m) * norm2;
    bad_input = bad_input || !is_finite(norm2);
    return entry / pivot;
  });
  multiply_column(x, only, 1 / factor);

  return judge_solution(x, bad_input, singular);
}

}  // namespace batched_linalg::detail
