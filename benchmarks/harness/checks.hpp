// Relative errors of results. Each is near the unit roundoff for a right result, and NaN for a NaN.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "harness/matrix.hpp"

namespace bench {

/// The larger error. Unlike std::max, it never drops a NaN.
inline double worse(double a, double b) { return std::isnan(a) || a > b ? a : b; }

inline double distance(const Matrix &expected, const Matrix &actual) {
  return norm(expected - actual) / norm(expected);
}

/// The largest entry of QᵀQ − I.
inline double orthogonality_error(const Matrix &q) {
  double error = 0;
  const Matrix defect = transpose(q) * q - identity(q.cols, q.cols);
  for (const double entry : defect.entries) error = worse(error, std::abs(entry));
  return error;
}

/// R without the reflectors that some routines leave below it.
inline Matrix r_factor(const Matrix &factored) {
  return upper_triangle(top_rows(factored, factored.cols));
}

inline double qr_error(const Matrix &a, const Matrix &q, const Matrix &factored) {
  return worse(distance(a, q * r_factor(factored)), orthogonality_error(q));
}

/// Of A = U diag(values) Vᵀ, with orthonormal columns.
inline double spectral_error(const Matrix &a, const Matrix &u, const Matrix &values,
                             const Matrix &v) {
  return worse(distance(a, u * diagonal(values) * transpose(v)),
               worse(orthogonality_error(u), orthogonality_error(v)));
}

inline double cholesky_error(const Matrix &a, const Matrix &factored) {
  const Matrix l = lower_triangle(factored);
  return distance(a, l * transpose(l));
}

/// The distance after each column of `actual` is paired with the nearest one left in `expected`.
/// It checks a pivoted factorization without its indices.
inline double permuted_distance(const Matrix &expected, const Matrix &actual) {
  std::vector<int> order(expected.cols);
  std::iota(order.begin(), order.end(), 0);
  for (int c = 0; c < actual.cols; ++c) {
    const auto gap = [&](int other) {
      return norm(
          tabulate(actual.rows, 1, [&](int r, int) { return actual(r, c) - expected(r, other); }));
    };
    std::iter_swap(order.begin() + c,
                   std::ranges::min_element(order.begin() + c, order.end(), {}, gap));
  }
  return distance(
      tabulate(expected.rows, expected.cols, [&](int r, int c) { return expected(r, order[c]); }),
      actual);
}

/// The backward error of a solution of A X = B.
inline double solve_error(const Matrix &a, const Matrix &b, const Matrix &x) {
  return norm(b - a * x) / (norm(a) * norm(x));
}

/// The backward error in the normal equations, for the X in the first rows of `solved`.
inline double least_squares_error(const Matrix &a, const Matrix &b, const Matrix &solved) {
  const Matrix x = top_rows(solved, a.cols);
  return norm(transpose(a) * (b - a * x)) / (norm(a) * (norm(a) * norm(x) + norm(b)));
}

}  // namespace bench
