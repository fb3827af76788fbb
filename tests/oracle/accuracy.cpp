#include "oracle/accuracy.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>

namespace test {
namespace {

template <std::floating_point T>
Limits limits_of(const char *name) {
  using L = std::numeric_limits<T>;
  return {name, L::epsilon(), L::denorm_min(), L::min(), L::max()};
}

class WorstRatio {
 public:
  void add(Real error, Real bound) {
    if (error == 0) return;
    const Real ratio = std::abs(error) / bound;
    worst_ = std::isnan(ratio) ? infinity : std::max(worst_, ratio);
  }
  Real value() const { return worst_; }

 private:
  Real worst_ = 0;
};

/// How far each column of B − A X moves when those of A and B do, and X underflows.
std::vector<Real> residual_leeways(const Matrix &a, const Matrix &b, const Matrix &x,
                                   const Bounds &bounds) {
  const auto a_norms = column_norms(a);
  auto leeways = column_norms(b);
  for (int c = 0; c < b.cols; ++c) {
    leeways[c] = bounds.leeway(leeways[c]);
    for (int k = 0; k < a.cols; ++k) {
      leeways[c] += bounds.leeway(a_norms[k]) * std::abs(x(k, c)) + a_norms[k] * bounds.absolute;
    }
  }
  return leeways;
}

}  // namespace

Limits limits(Precision precision) {
  return precision == Precision::float32 ? limits_of<float>("float") : limits_of<double>("double");
}

Matrix rounded(Matrix a, Precision precision) {
  for (Real &x : a.entries) {
    x = precision == Precision::float32 ? static_cast<float>(x) : static_cast<double>(x);
  }
  return a;
}

Bounds::Bounds(Shape shape, Precision precision) : scalar(limits(precision)) {
  const Real d = std::max(shape.rows, shape.cols);
  relative = 10 * d * scalar.epsilon;
  absolute = d * d * scalar.denorm_min;
}

Matrix Bounds::leeways(const Matrix &sizes) const {
  return tabulate(sizes.shape(), [&](int r, int c) { return leeway(sizes(r, c)); });
}

Real entry_error(const Matrix &errors, const Matrix &leeways) {
  WorstRatio worst;
  for (std::size_t k = 0; k < errors.entries.size(); ++k)
    worst.add(errors.entries[k], leeways.entries[k]);
  return worst.value();
}

Real norm_error(const Matrix &error, Real leeway) {
  WorstRatio worst;
  worst.add(frobenius_norm(error), leeway);
  return worst.value();
}

Real backward_error(const Matrix &a, const Matrix &weights, const Matrix &b, const Matrix &x,
                    const Bounds &bounds) {
  const Matrix underflow_of_x = absolute(a) * Matrix(x.rows, x.cols, bounds.absolute);
  return entry_error(b - a * x, bounds.leeways(weights) * absolute(x) +
                                    bounds.leeways(absolute(b)) + underflow_of_x);
}

Real column_error(const Matrix &computed, const Matrix &exact, const Bounds &bounds) {
  const auto errors = column_norms(computed - exact);
  const auto norms = column_norms(exact);
  WorstRatio worst;
  for (int c = 0; c < exact.cols; ++c) worst.add(errors[c], bounds.leeway(norms[c]));
  return worst.value();
}

Real orthogonality_error(const Matrix &q, const Bounds &bounds) {
  WorstRatio worst;
  worst.add(largest_entry(inner_products(q, q) - identity({q.cols, q.cols})), bounds.relative);
  return worst.value();
}

Real gram_error(const Matrix &a, const Matrix &r, const Bounds &bounds) {
  const Matrix errors = inner_products(r, r) - inner_products(a, a);
  const auto norms = column_norms(a);
  WorstRatio worst;
  for (int j = 0; j < a.cols; ++j) {
    for (int i = 0; i <= j; ++i) {
      const Real di = bounds.leeway(norms[i]);
      const Real dj = bounds.leeway(norms[j]);
      worst.add(errors(i, j), di * norms[j] + norms[i] * dj + di * dj);
    }
  }
  return worst.value();
}

Real normal_equations_error(const Matrix &a, const Matrix &b, const Matrix &x,
                            const Bounds &bounds) {
  const Matrix residuals = b - a * x;
  const Matrix errors = inner_products(a, residuals);
  const auto a_norms = column_norms(a);
  const auto residual_norms = column_norms(residuals);
  const auto leeways = residual_leeways(a, b, x, bounds);
  WorstRatio worst;
  for (int c = 0; c < b.cols; ++c) {
    for (int k = 0; k < a.cols; ++k) {
      worst.add(errors(k, c), bounds.leeway(a_norms[k]) * (residual_norms[c] + leeways[c]) +
                                  a_norms[k] * leeways[c]);
    }
  }
  return worst.value();
}

Real residual_error(const Matrix &a, const Matrix &b, const Matrix &x, const Matrix &tail,
                    const Bounds &bounds) {
  const auto residual_norms = column_norms(b - a * x);
  const auto tail_norms = column_norms(tail);
  const auto leeways = residual_leeways(a, b, x, bounds);
  WorstRatio worst;
  for (int c = 0; c < b.cols; ++c) worst.add(residual_norms[c] - tail_norms[c], leeways[c]);
  return worst.value();
}

}  // namespace test
