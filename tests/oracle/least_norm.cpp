#include "oracle/least_norm.hpp"

#include <algorithm>
#include <cmath>

#include "oracle/spectra.hpp"

namespace test {

Truncation::Truncation(const Matrix &a, int rank, Real cutoff, const Bounds &bounds)
    : a_(a), rank_(rank), cutoff_(cutoff), bounds_(bounds), norm_(frobenius_norm(a)) {
  // No column that is cut is longer than the first, and the default cut counts as rounding.
  const Real cut = rank < std::min(a.rows, a.cols) ? std::sqrt(Real(a.cols - rank)) * cutoff : 0;
  change_ = bounds.leeway(norm_) + (cutoff > bounds.relative ? cut * norm_ : 0);
}

bool Truncation::is_plausible() const {
  const Matrix &values = reference_svd(a_).values;
  if (rank_ < 0 || rank_ > values.rows) return false;
  // A pivot can be some way above its singular value, though far less than in theory.
  const bool kept_is_large =
      rank_ == 0 || values(rank_ - 1, 0) >= cutoff_ * values(0, 0) / (10 * a_.cols);
  return kept_is_large && (rank_ == values.rows || values(rank_, 0) <= change_);
}

Real Truncation::solution_error(const Matrix &b, const Matrix &x) const {
  const Svd &svd = reference_svd(a_);
  std::vector<Real> inverses(svd.values.rows);
  for (int k = 0; k < rank_; ++k) inverses[k] = 1 / svd.values(k, 0);
  const Matrix exact = svd.v * scaled(inverses, inner_products(svd.u, b));
  const Matrix residuals = b - a_ * x;
  const auto gradients = column_norms(inner_products(a_, residuals)),
             errors = column_norms(x - exact);
  const auto b_norms = column_norms(b), x_norms = column_norms(x),
             exact_norms = column_norms(exact), residual_norms = column_norms(residuals);
  const Real inverse_norm = rank_ == 0 ? 0 : inverses[rank_ - 1];

  Matrix found(2, b.cols), leeways(2, b.cols);
  for (int c = 0; c < b.cols; ++c) {
    const Real b_change = bounds_.leeway(b_norms[c]);
    found(0, c) = gradients[c];
    leeways(0, c) = change_ * residual_norms[c] +
                    norm_ * (change_ * x_norms[c] + b_change + norm_ * bounds_.absolute);
    if (change_ * inverse_norm > 0.25L) continue;
    // Wedin's bound, which also holds X to the row space.
    found(1, c) = errors[c];
    leeways(1, c) =
        bounds_.absolute + inverse_norm * (b_change + change_ * (2 * exact_norms[c] +
                                                                 inverse_norm * residual_norms[c]));
  }
  return entry_error(found, leeways);
}

Real Truncation::penrose_error(const Matrix &x) const {
  const Matrix ax = a_ * x, xa = x * a_;
  const Real x_norm = frobenius_norm(x);
  const Real slack = change_ * x_norm + norm_ * bounds_.absolute;  // Of either product.
  return std::max({norm_error(ax * a_ - a_, slack * norm_ + change_),
                   norm_error(xa * x - x, slack * x_norm), norm_error(ax - transpose(ax), slack),
                   norm_error(xa - transpose(xa), slack)});
}

}  // namespace test
