// What the routines that take a Cholesky factor share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "oracle/spectra.hpp"
#include "oracle/square_systems.hpp"

namespace test {

/// The lower triangle of a semidefinite matrix with the rank and scales of a, under NaN.
inline Matrix gram_to_read(const Matrix &a) {
  const Matrix root = with_root_scales(a);
  return lower(inner_products(root, root), not_a_number);
}

/// The entries above the diagonal, and zeros.
inline Matrix above_diagonal(const Matrix &a) {
  return tabulate(a.shape(), [&](int r, int c) { return r < c ? a(r, c) : 0; });
}

inline void require_cholesky_factor(const Matrix &given, const Matrix &got, const Bounds &bounds) {
  const Matrix a = symmetric_from_lower(given), l = lower(got);
  REQUIRE(entry_error(a - l * transpose(l), bounds.leeways(cholesky_weights(a))) <= 1);
  for (int k = 0; k < a.cols; ++k) REQUIRE(l(k, k) > std::sqrt(0.99L * bounds.relative * a(k, k)));
  REQUIRE(identical(above_diagonal(got), above_diagonal(given)));
}

/// Whether every pivot passes the test by more than rounding can take away.
inline bool is_clearly_definite(const Matrix &a, const Bounds &bounds) {
  return all_finite(lower(a)) && reference_cholesky(a, 2 * bounds.relative).has_value();
}

}  // namespace test
