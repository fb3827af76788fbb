// A plain host matrix for making inputs and checking results. It shares no code with the library.
#pragma once

#include <concepts>
#include <cstddef>
#include <random>
#include <vector>

#include "harness/problem.hpp"

namespace bench {

/// Column-major, and zero unless a value is given.
struct Matrix {
  Matrix(int nrows, int ncols, double value = 0)
      : rows(nrows), cols(ncols), entries(static_cast<std::size_t>(nrows) * ncols, value) {}

  double &operator()(int r, int c) { return entries[r + static_cast<std::size_t>(c) * rows]; }
  double operator()(int r, int c) const { return entries[r + static_cast<std::size_t>(c) * rows]; }

  int rows;
  int cols;
  std::vector<double> entries;
};

/// The operands of one problem, in the order of the routine's arguments.
using Matrices = std::vector<Matrix>;

/// The matrix whose entries are `entry(r, c)`.
template <std::invocable<int, int> Entry>
Matrix tabulate(int rows, int cols, Entry entry) {
  Matrix result(rows, cols);
  for (int c = 0; c < cols; ++c) {
    for (int r = 0; r < rows; ++r) result(r, c) = entry(r, c);
  }
  return result;
}

Matrix identity(int rows, int cols);
Matrix transpose(const Matrix &a);
Matrix top_rows(const Matrix &a, int rows);
Matrix upper_triangle(const Matrix &a);
Matrix lower_triangle(const Matrix &a);
Matrix diagonal(const Matrix &column);
Matrix operator-(const Matrix &a, const Matrix &b);

/// Sums in long double, so that a check adds little error of its own.
Matrix operator*(const Matrix &a, const Matrix &b);

/// The Frobenius norm.
double norm(const Matrix &a);

/// By elimination in long double.
double determinant(const Matrix &a);

/// Q B, for the Q that `reflectors` and `taus` hold in the storage of LAPACK's geqrf.
Matrix apply_reflectors(const Matrix &reflectors, const Matrix &taus, Matrix b);

/// The taus that make an orthogonal Q of whatever lies below the diagonal of `reflectors`.
Matrix taus_for(const Matrix &reflectors);

using Random = std::mt19937_64;

Matrix normal_matrix(int rows, int cols, Random &random);
Matrix orthonormal_columns(int rows, int cols, Random &random);

/// The singular values of a clustered or rank-deficient input, as a column.
Matrix spectrum(Input input, int size, Random &random);

Matrix general_matrix(const Problem &problem, Random &random);
Matrix symmetric_matrix(const Problem &problem, Random &random);

/// Positive definite, and well enough conditioned to stay so in single precision.
Matrix definite_matrix(const Problem &problem, Random &random);

}  // namespace bench
