// The library's accuracy contract. Each `*_error` is the worst error divided by its bound, so a
// result is good when that is at most 1. A NaN anywhere gives infinity.
#pragma once

#include "oracle/matrix.hpp"

namespace test {

enum class Precision { float32, float64 };

struct Limits {
  const char *name;
  Real epsilon;
  Real denorm_min;
  Real min;
  Real max;
};
Limits limits(Precision precision);
Matrix rounded(Matrix a, Precision precision);

/// With d the larger dimension: 10·d·eps, and the further d²·denorm_min allowed near underflow.
struct Bounds {
  Bounds(Shape shape, Precision precision);
  Real relative;
  Real absolute;
  Limits scalar;

  /// How far the contract lets something of this size move.
  Real leeway(Real size) const { return relative * size + absolute; }
  Matrix leeways(const Matrix &sizes) const;
};

/// Of each error against its own leeway.
Real entry_error(const Matrix &errors, const Matrix &leeways);

/// Of the Frobenius norm of an error.
Real norm_error(const Matrix &error, Real leeway);

/// Of each entry of B − A X, if each entry of A may move in proportion to its weight.
Real backward_error(const Matrix &a, const Matrix &weights, const Matrix &b, const Matrix &x,
                    const Bounds &bounds);

/// Of each column of `computed` against `exact`, relative to that column's norm.
Real column_error(const Matrix &computed, const Matrix &exact, const Bounds &bounds);

/// Of the entries of QᵀQ − I.
Real orthogonality_error(const Matrix &q, const Bounds &bounds);

/// Of RᵀR against AᵀA, which must agree if A is within `column_error` of Q R for some Q.
Real gram_error(const Matrix &a, const Matrix &r, const Bounds &bounds);

/// Of Aᵀ(B − A X), which must be small if X minimizes ‖A X − B‖ for nearby columns of A and B.
Real normal_equations_error(const Matrix &a, const Matrix &b, const Matrix &x,
                            const Bounds &bounds);

/// Of the column norms of B − A X against those of `tail`. With no rows in `tail`, this is the
/// backward error of a square solve.
Real residual_error(const Matrix &a, const Matrix &b, const Matrix &x, const Matrix &tail,
                    const Bounds &bounds);

}  // namespace test
