#include "oracle/square_systems.hpp"

#include <algorithm>
#include <cmath>

namespace test {
namespace {

std::vector<Real> row_sizes(const Matrix &a) {
  std::vector<Real> sizes(a.rows);
  for (int r = 0; r < a.rows; ++r) sizes[r] = largest_entry(rows_of(a, r, r + 1));
  return sizes;
}

Matrix equilibrated(const Matrix &a) { return scaled(reciprocals(row_sizes(a)), a); }

/// Of all the factors in both lists, with no overflow on the way.
Real product_of(std::vector<Real> factors, const std::vector<Real> &more) {
  factors.insert(factors.end(), more.begin(), more.end());
  Real mantissa = 1;
  int exponent = 0;
  for (const Real factor : factors) {
    int part = 0;
    mantissa *= std::frexp(factor, &part);
    exponent += part;
  }
  return std::ldexp(mantissa, exponent);
}

}  // namespace

std::vector<Real> reciprocals(std::vector<Real> values) {
  for (Real &x : values) x = x == 0 ? 1 : 1 / x;
  return values;
}

Matrix elimination_weights(const Matrix &a) {
  return scaled(row_sizes(a), Matrix(a.rows, a.cols, 1), column_norms(equilibrated(a)));
}

Matrix reference_inverse(const Matrix &a) {
  const Reflectors factors = reference_qr(equilibrated(a));
  Matrix x = times_q_transpose(factors, identity(a.shape()));
  for (int c = 0; c < x.cols; ++c) {
    for (int k = x.rows - 1; k >= 0; --k) {
      x(k, c) /= factors.qr(k, k);
      for (int r = 0; r < k; ++r) x(r, c) -= factors.qr(r, k) * x(k, c);
    }
  }
  return scaled({}, x, reciprocals(row_sizes(a)));
}

Real reference_determinant(const Matrix &a) {
  const Matrix r = reference_qr(equilibrated(a)).qr;
  std::vector<Real> diagonal(a.cols);
  for (int k = 0; k < a.cols; ++k) diagonal[k] = -r(k, k);  // Each reflector changes the sign.
  return product_of(diagonal, row_sizes(a));
}

Real determinant_leeway(const Matrix &a, const Bounds &bounds) {
  const Matrix balanced = equilibrated(a);
  const auto norms = column_norms(balanced);
  const auto inverse_norms = column_norms(transpose(reference_inverse(balanced)));
  Real change = 0;
  for (int k = 0; k < a.cols; ++k) change += bounds.relative * norms[k] * inverse_norms[k];
  if (change < 0.5L) {
    const Real size = std::min(std::abs(reference_determinant(a)), bounds.scalar.max);
    return std::expm1(change) * size + bounds.absolute;
  }
  // Near a singular matrix only Hadamard's inequality is left.
  return bounds.leeway(a.cols * product_of(norms, row_sizes(a)));
}

std::vector<Real> diagonal_roots(const Matrix &a) {
  std::vector<Real> roots(a.cols);
  for (int k = 0; k < a.cols; ++k) roots[k] = std::sqrt(a(k, k));
  return roots;
}

Matrix cholesky_weights(const Matrix &a) {
  return scaled(diagonal_roots(a), Matrix(a.rows, a.cols, 1), diagonal_roots(a));
}

std::optional<Matrix> reference_cholesky(const Matrix &a, Real margin) {
  Matrix l = lower(a);
  for (int k = 0; k < a.cols; ++k) {
    l(k, k) -= margin * a(k, k);
    for (int c = 0; c < k; ++c) {
      for (int r = k; r < a.rows; ++r) l(r, k) -= l(r, c) * l(k, c);
    }
    if (!(l(k, k) > 0)) return std::nullopt;
    const Real root = std::sqrt(l(k, k));
    for (int r = k; r < a.rows; ++r) l(r, k) /= root;
  }
  return l;
}

Matrix with_root_scales(const Matrix &a) {
  auto roots = column_norms(a);
  for (Real &x : roots) x = std::sqrt(x);
  return scaled({}, a, reciprocals(roots));
}

}  // namespace test
