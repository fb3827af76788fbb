// Reference spectra, the errors of an SVD or EVD, and the matrices that are hard for both.
#pragma once

#include <vector>

#include "oracle/accuracy.hpp"
#include "oracle/samples.hpp"

namespace test {

/// As a column, descending. Those of a matrix with scaled columns are accurate each by itself.
Matrix singular_values(const Matrix &a);
/// As a column, ascending, of the symmetric matrix that has a's lower triangle.
Matrix eigenvalues(const Matrix &a);
Matrix symmetric_from_lower(const Matrix &a);

/// Thin, with descending values. The vectors of a zero value are of no use.
struct Svd {
  Matrix u, values, v;
};
const Svd &reference_svd(const Matrix &a);

/// f(A) for a symmetric A.
Matrix function_of(const Matrix &a, Real (*f)(Real));

/// Of each value, relative to the largest exact one.
Real values_error(const Matrix &computed, const Matrix &exact, const Bounds &bounds);

/// Of A − U diag(values) Vᵀ in the Frobenius norm. Further columns of U and V are ignored.
Real product_error(const Matrix &a, const Matrix &u, const Matrix &values, const Matrix &v,
                   const Bounds &bounds);

/// Of the inner products of the columns of A V, which must be diag(values)², and zero beyond it.
Real image_error(const Matrix &a, const Matrix &v, const Matrix &values, const Bounds &bounds);

/// The classic spectra and structures, with norms up to about n. Symmetric ones must be square.
std::vector<Sample> spectral_samples(Shape shape, Precision precision, bool symmetric);

}  // namespace test
