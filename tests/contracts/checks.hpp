// Requirements that several routines share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "harness/run.hpp"
#include "oracle/accuracy.hpp"
#include "oracle/samples.hpp"

namespace test {

/// The upper triangle of `r` is the R of a, for some Q.
inline void require_r_factor(const Matrix &a, const Matrix &r, const Bounds &bounds) {
  REQUIRE(gram_error(a, upper(rows_of(r, 0, a.cols)), bounds) <= 1);
}

/// Q, thin or full, is orthonormal and takes the upper triangle of `r` to a.
inline void require_qr_factors(const Matrix &a, const Matrix &q, const Matrix &r,
                               const Bounds &bounds) {
  REQUIRE(orthogonality_error(q, bounds) <= 1);
  REQUIRE(column_error(q * upper(rows_of(r, 0, q.cols)), a, bounds) <= 1);
}

/// The upper triangle of `r` over NaN, which a solver must not read. A deficient rank, which
/// rounding leaves as a tiny diagonal entry, becomes an exact zero there.
inline Matrix triangle_to_solve(const Matrix &r, Rank rank) {
  Matrix triangle = upper(r, not_a_number);
  if (rank == Rank::deficient) {
    const auto norms = column_norms(upper(r));
    for (int k = 0; k < r.cols; ++k) {
      if (std::abs(r(k, k)) < 1e-10L * norms[k]) triangle(k, k) = 0;
    }
  }
  return triangle;
}

inline void require_b_nan(const Arguments &, const Result &got, const Bounds &) {
  REQUIRE(all_nan(got.arguments.b));
}

/// For wrong calls, whose entries do not matter.
inline Matrix ones(int rows, int cols) { return {rows, cols, 1}; }

}  // namespace test
