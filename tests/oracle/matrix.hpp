// Plain long double matrices: the arithmetic that judges the library shares no code with it.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

namespace test {

using Real = long double;

inline constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();
inline constexpr Real infinity = std::numeric_limits<Real>::infinity();

struct Shape {
  int rows = 0;
  int cols = 0;
  bool operator==(const Shape &) const = default;
};

/// Column-major. A default-constructed matrix stands for an argument that is not passed.
struct Matrix {
  Matrix() = default;
  Matrix(int nrows, int ncols, Real value = 0)
      : rows(nrows), cols(ncols), present(true), entries(index(0, ncols), value) {}

  Real &operator()(int r, int c) { return entries[index(r, c)]; }
  Real operator()(int r, int c) const { return entries[index(r, c)]; }
  Shape shape() const { return {rows, cols}; }

  int rows = 0;
  int cols = 0;
  bool present = false;
  std::vector<Real> entries;

 private:
  std::size_t index(int r, int c) const { return static_cast<std::size_t>(c) * rows + r; }
};

/// The matrix whose entry (r, c) is entry(r, c).
template <class Entry>
  requires requires(Entry entry) { entry(0, 0); }
Matrix tabulate(Shape shape, const Entry &entry) {
  Matrix a(shape.rows, shape.cols);
  for (int c = 0; c < a.cols; ++c) {
    for (int r = 0; r < a.rows; ++r) a(r, c) = entry(r, c);
  }
  return a;
}

Matrix identity(Shape shape);
Matrix transpose(const Matrix &a);
/// Rows first to last - 1.
Matrix rows_of(const Matrix &a, int first, int last);
/// The upper triangle of a, with `below` in the other entries.
Matrix upper(const Matrix &a, Real below = 0);
Matrix lower(const Matrix &a, Real above = 0);
/// diag(rows) A diag(cols), where an empty list stands for ones.
Matrix scaled(const std::vector<Real> &rows, Matrix a, const std::vector<Real> &cols = {});

Matrix operator*(Real factor, Matrix a);
Matrix operator*(const Matrix &a, const Matrix &b);
Matrix operator-(Matrix a, const Matrix &b);
Matrix operator+(Matrix a, const Matrix &b);
Matrix absolute(Matrix a);
/// AᵀB.
Matrix inner_products(const Matrix &a, const Matrix &b);

std::vector<Real> column_norms(const Matrix &a);
Real frobenius_norm(const Matrix &a);
/// The largest entry in size; NaN if there is one.
Real largest_entry(const Matrix &a);
bool all_finite(const Matrix &a);
bool all_nan(const Matrix &a);
/// Equal bit for bit, except that all NaNs count as one.
bool identical(const Matrix &a, const Matrix &b);

/// A = QR in the storage of LAPACK's geqrf.
struct Reflectors {
  Matrix qr;
  Matrix taus;
};
Reflectors reference_qr(Matrix a);
Matrix times_q(const Reflectors &q, Matrix b);
Matrix times_q_transpose(const Reflectors &q, Matrix b);

}  // namespace test
