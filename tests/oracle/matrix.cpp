#include "oracle/matrix.hpp"

#include <algorithm>
#include <cmath>

namespace test {
namespace {

static_assert(std::numeric_limits<Real>::max_exponent >= 4096,
              "The oracles square any double without scaling it");

const Real *column(const Matrix &a, int c) {
  return a.entries.data() + static_cast<std::ptrdiff_t>(c) * a.rows;
}

Real dot(const Real *x, const Real *y, int length) {
  Real sum = 0;
  for (int i = 0; i < length; ++i) sum += x[i] * y[i];
  return sum;
}

/// Multiplies the columns of b from `first` on by I − tau v vᵀ, where v is reflector k.
void reflect(const Reflectors &q, int k, Matrix &b, int first) {
  const Real *v = column(q.qr, k);
  for (int c = first; c < b.cols; ++c) {
    const Real step =
        q.taus(k, 0) * (b(k, c) + dot(v + k + 1, column(b, c) + k + 1, b.rows - k - 1));
    b(k, c) -= step;
    for (int r = k + 1; r < b.rows; ++r) b(r, c) -= step * v[r];
  }
}

}  // namespace

Matrix identity(Shape shape) {
  return tabulate(shape, [](int r, int c) { return r == c ? 1 : 0; });
}

Matrix transpose(const Matrix &a) {
  if (!a.present) return a;
  return tabulate({a.cols, a.rows}, [&](int r, int c) { return a(c, r); });
}

Matrix rows_of(const Matrix &a, int first, int last) {
  return tabulate({last - first, a.cols}, [&](int r, int c) { return a(first + r, c); });
}

Matrix upper(const Matrix &a, Real below) {
  return tabulate(a.shape(), [&](int r, int c) { return r <= c ? a(r, c) : below; });
}

Matrix lower(const Matrix &a, Real above) { return transpose(upper(transpose(a), above)); }

Matrix scaled(const std::vector<Real> &rows, Matrix a, const std::vector<Real> &cols) {
  for (int c = 0; c < a.cols; ++c) {
    for (int r = 0; r < a.rows; ++r)
      a(r, c) *= (rows.empty() ? 1 : rows[r]) * (cols.empty() ? 1 : cols[c]);
  }
  return a;
}

Matrix operator*(Real factor, Matrix a) {
  for (Real &x : a.entries) x *= factor;
  return a;
}

Matrix operator*(const Matrix &a, const Matrix &b) { return inner_products(transpose(a), b); }

Matrix operator-(Matrix a, const Matrix &b) {
  for (std::size_t i = 0; i < a.entries.size(); ++i) a.entries[i] -= b.entries[i];
  return a;
}

Matrix operator+(Matrix a, const Matrix &b) { return std::move(a) - -1 * b; }

Matrix absolute(Matrix a) {
  for (Real &x : a.entries) x = std::abs(x);
  return a;
}

Matrix inner_products(const Matrix &a, const Matrix &b) {
  return tabulate({a.cols, b.cols},
                  [&](int r, int c) { return dot(column(a, r), column(b, c), a.rows); });
}

std::vector<Real> column_norms(const Matrix &a) {
  std::vector<Real> norms(a.cols);
  for (int c = 0; c < a.cols; ++c) norms[c] = std::sqrt(dot(column(a, c), column(a, c), a.rows));
  return norms;
}

Real frobenius_norm(const Matrix &a) {
  Real sum = 0;
  for (const Real x : a.entries) sum += x * x;
  return std::sqrt(sum);
}

Real largest_entry(const Matrix &a) {
  Real largest = 0;
  for (const Real x : a.entries) {
    if (std::isnan(x)) return x;
    largest = std::max(largest, std::abs(x));
  }
  return largest;
}

bool all_finite(const Matrix &a) { return std::isfinite(largest_entry(a)); }

bool all_nan(const Matrix &a) {
  return std::ranges::all_of(a.entries, [](Real x) { return std::isnan(x); });
}

bool identical(const Matrix &a, const Matrix &b) {
  return a.shape() == b.shape() && std::ranges::equal(a.entries, b.entries, [](Real x, Real y) {
           return x == y ? std::signbit(x) == std::signbit(y) : std::isnan(x) && std::isnan(y);
         });
}

Reflectors reference_qr(Matrix a) {
  const int m = a.rows;
  const int n = a.cols;
  Reflectors q{std::move(a), Matrix(n, 1)};
  for (int k = 0; k < n; ++k) {
    const Real *x = column(q.qr, k) + k;
    const Real pivot = x[0];
    const Real diagonal = -std::copysign(std::sqrt(dot(x, x, m - k)), pivot);
    if (diagonal == 0) continue;
    for (int r = k + 1; r < m; ++r) q.qr(r, k) /= pivot - diagonal;
    q.qr(k, k) = diagonal;
    q.taus(k, 0) = (diagonal - pivot) / diagonal;
    reflect(q, k, q.qr, k + 1);
  }
  return q;
}

Matrix times_q(const Reflectors &q, Matrix b) {
  for (int k = q.qr.cols - 1; k >= 0; --k) reflect(q, k, b, 0);
  return b;
}

Matrix times_q_transpose(const Reflectors &q, Matrix b) {
  for (int k = 0; k < q.qr.cols; ++k) reflect(q, k, b, 0);
  return b;
}

}  // namespace test
