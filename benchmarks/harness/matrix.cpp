#include "harness/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace bench {

Matrix identity(int rows, int cols) {
  return tabulate(rows, cols, [](int r, int c) { return r == c ? 1.0 : 0.0; });
}

Matrix transpose(const Matrix &a) {
  return tabulate(a.cols, a.rows, [&](int i, int j) { return a(j, i); });
}

Matrix top_rows(const Matrix &a, int rows) { return tabulate(rows, a.cols, a); }

Matrix upper_triangle(const Matrix &a) {
  return tabulate(a.rows, a.cols, [&](int r, int c) { return r <= c ? a(r, c) : 0.0; });
}

Matrix lower_triangle(const Matrix &a) { return transpose(upper_triangle(transpose(a))); }

Matrix diagonal(const Matrix &column) {
  return tabulate(column.rows, column.rows,
                  [&](int r, int c) { return r == c ? column(r, 0) : 0.0; });
}

Matrix operator-(const Matrix &a, const Matrix &b) {
  return tabulate(a.rows, a.cols, [&](int r, int c) { return a(r, c) - b(r, c); });
}

Matrix operator*(const Matrix &a, const Matrix &b) {
  return tabulate(a.rows, b.cols, [&](int r, int c) {
    long double sum = 0;
    for (int k = 0; k < a.cols; ++k) sum += static_cast<long double>(a(r, k)) * b(k, c);
    return static_cast<double>(sum);
  });
}

double norm(const Matrix &a) {
  return std::sqrt(std::inner_product(a.entries.begin(), a.entries.end(), a.entries.begin(), 0.0));
}

double determinant(const Matrix &a) {
  std::vector<std::vector<long double>> columns;
  for (auto first = a.entries.begin(); first != a.entries.end(); first += a.rows) {
    columns.emplace_back(first, first + a.rows);
  }
  long double product = 1;
  for (int k = 0; k < a.cols && product != 0; ++k) {
    for (int c = k + 1; c < a.cols; ++c) {
      if (std::abs(columns[c][k]) > std::abs(columns[k][k])) {
        std::swap(columns[c], columns[k]);
        product = -product;
      }
      const long double factor = columns[c][k] == 0 ? 0 : columns[c][k] / columns[k][k];
      for (int r = k; r < a.rows; ++r) columns[c][r] -= factor * columns[k][r];
    }
    product *= columns[k][k];
  }
  return static_cast<double>(product);
}

Matrix apply_reflectors(const Matrix &reflectors, const Matrix &taus, Matrix b) {
  for (int k = taus.rows - 1; k >= 0; --k) {
    for (int c = 0; c < b.cols; ++c) {
      double dot = b(k, c);
      for (int r = k + 1; r < b.rows; ++r) dot += reflectors(r, k) * b(r, c);
      b(k, c) -= taus(k, 0) * dot;
      for (int r = k + 1; r < b.rows; ++r) b(r, c) -= taus(k, 0) * dot * reflectors(r, k);
    }
  }
  return b;
}

Matrix taus_for(const Matrix &reflectors) {
  return tabulate(reflectors.cols, 1, [&](int k, int) {
    double squares = 1;
    for (int r = k + 1; r < reflectors.rows; ++r) squares += reflectors(r, k) * reflectors(r, k);
    return 2 / squares;
  });
}

Matrix normal_matrix(int rows, int cols, Random &random) {
  std::normal_distribution<double> normal;
  return tabulate(rows, cols, [&](int, int) { return normal(random); });
}

Matrix orthonormal_columns(int rows, int cols, Random &random) {
  const Matrix reflectors = normal_matrix(rows, cols, random);
  return apply_reflectors(reflectors, taus_for(reflectors), identity(rows, cols));
}

Matrix spectrum(Input input, int size, Random &random) {
  constexpr double cluster_width = 1e-10;
  std::uniform_real_distribution<double> uniform;
  return tabulate(size, 1, [&](int k, int) {
    if (input == Input::clustered) return 1 + k % 2 + cluster_width * uniform(random);
    return k % 2 == 0 ? 1 + uniform(random) : 0.0;
  });
}

Matrix general_matrix(const Problem &problem, Random &random) {
  const Shape shape = problem.shape;
  if (problem.input == Input::random) return normal_matrix(shape.rows, shape.cols, random);
  const int size = std::min(shape.rows, shape.cols);
  const Matrix u = orthonormal_columns(shape.rows, size, random);
  const Matrix v = orthonormal_columns(shape.cols, size, random);
  return u * diagonal(spectrum(problem.input, size, random)) * transpose(v);
}

Matrix symmetric_matrix(const Problem &problem, Random &random) {
  const int n = problem.shape.cols;
  Matrix a = normal_matrix(n, n, random);
  if (problem.input != Input::random) {
    const Matrix q = orthonormal_columns(n, n, random);
    a = q * diagonal(spectrum(problem.input, n, random)) * transpose(q);
  }
  return tabulate(n, n, [&](int r, int c) { return r >= c ? a(r, c) : a(c, r); });
}

Matrix definite_matrix(const Problem &problem, Random &random) {
  const Matrix a = general_matrix(problem, random);
  const Matrix gram = transpose(a) * a;
  return tabulate(a.cols, a.cols,
                  [&](int r, int c) { return gram(r, c) / a.cols + (r == c ? 1 : 0); });
}

}  // namespace bench
