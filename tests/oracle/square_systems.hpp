// References for square systems. None is affected by the scales of rows or columns.
#pragma once

#include <optional>
#include <vector>

#include "oracle/accuracy.hpp"

namespace test {

/// 1 / x for each x, except that 0 gives 1.
std::vector<Real> reciprocals(std::vector<Real> values);

/// What elimination may change each entry by: the size of its row, times the norm of its column
/// once all rows have size 1.
Matrix elimination_weights(const Matrix &a);

/// Not finite if a is singular.
Matrix reference_inverse(const Matrix &a);

/// A value out of the range of Real is an infinity or a zero of the right sign.
Real reference_determinant(const Matrix &a);

/// How far the determinant moves when the entries move as `elimination_weights` lets them.
Real determinant_leeway(const Matrix &a, const Bounds &bounds);

std::vector<Real> diagonal_roots(const Matrix &a);

/// What a Cholesky factorization may change each entry by: √(a_rr a_cc).
Matrix cholesky_weights(const Matrix &a);

/// From the lower triangle. None unless A less `margin` times its diagonal is positive definite;
/// the factor is that matrix's.
std::optional<Matrix> reference_cholesky(const Matrix &a, Real margin = 0);

/// Each column divided by the root of its norm, so that AᵀA has the scales that a had.
Matrix with_root_scales(const Matrix &a);

}  // namespace test
