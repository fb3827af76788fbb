#include "oracle/spectra.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <string>

namespace test {
namespace {

Real error_ratio(Real error, Real bound) {
  if (std::isnan(error)) return infinity;
  return error == 0 ? 0 : error / bound;
}

/// Rotates columns p and q so that their first m rows are orthogonal, unless they are, or one is
/// below the floor.
bool orthogonalize(Matrix &a, int m, int p, int q, Real floor) {
  Real *const x = &a(0, p), *const y = &a(0, q);
  Real xx = 0, yy = 0, xy = 0;
  for (int r = 0; r < m; ++r) xx += x[r] * x[r], yy += y[r] * y[r], xy += x[r] * y[r];
  if (std::min(xx, yy) <= floor || xy * xy <= 1e-36L * xx * yy) return false;
  const Real zeta = (yy - xx) / (2 * xy);
  const Real t = 1 / (zeta + std::copysign(std::sqrt(zeta * zeta + 1), zeta));
  const Real c = 1 / std::sqrt(1 + t * t);
  for (int r = 0; r < a.rows; ++r) {
    const Real first = x[r];
    x[r] = c * (first - t * y[r]);
    y[r] = c * (y[r] + t * first);
  }
  return true;
}

/// One-sided Jacobi on the first m rows. Any further rows follow the rotations.
Matrix orthogonalized(Matrix a, int m) {
  const Real floor = std::pow(1e-150L * frobenius_norm(rows_of(a, 0, m)), 2);
  for (bool rotated = true; rotated;) {
    rotated = false;
    for (int q = 0; q < a.cols; ++q) {
      for (int p = 0; p < q; ++p) rotated = orthogonalize(a, m, p, q, floor) || rotated;
    }
  }
  return a;
}

Matrix jacobi_values(const Matrix &a) {
  Matrix values(a.cols, 1);
  values.entries = column_norms(orthogonalized(a, a.rows));
  std::ranges::sort(values.entries, std::greater());
  return values;
}

Svd jacobi_svd(const Matrix &a) {
  if (a.rows < a.cols) {
    const Svd flipped = jacobi_svd(transpose(a));
    return {flipped.v, flipped.values, flipped.u};
  }
  const int m = a.rows, n = a.cols;
  const auto over_identity = [&](int r, int c) { return r < m ? a(r, c) : Real(r - m == c); };
  const Matrix both = orthogonalized(tabulate({m + n, n}, over_identity), m);
  const auto norms = column_norms(rows_of(both, 0, m));
  std::vector<int> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](int c) { return norms[c]; });
  const auto unit = [&](int r, int k) {
    return norms[order[k]] == 0 ? 0 : both(r, order[k]) / norms[order[k]];
  };
  return {tabulate({m, n}, unit), tabulate({n, 1}, [&](int k, int) { return norms[order[k]]; }),
          tabulate({n, n}, [&](int r, int k) { return both(m + r, order[k]); })};
}

/// Every way of calling asks for the same decomposition again.
template <auto compute>
const auto &remembered(const Matrix &a) {
  static std::map<std::pair<int, std::vector<Real>>, decltype(compute(a))> known;
  // The number of columns tells empty shapes apart.
  const auto [place, added] = known.try_emplace({a.rows == 0 ? -a.cols : a.rows, a.entries});
  if (added) place->second = compute(a);
  return place->second;
}

/// s I − A is positive definite for this s.
Real definite_shift(const Matrix &a) { return 1.125L * frobenius_norm(a); }

class SpectralGallery {
 public:
  SpectralGallery(Shape shape, bool symmetric)
      : shape_(shape),
        symmetric_(symmetric),
        u_(random_orthogonal(shape.rows)),
        v_(symmetric ? u_ : random_orthogonal(shape.cols)) {}

  void add(const std::string &name, const std::function<Real(int, int)> &entry) {
    const Matrix a = tabulate(shape_, entry);
    samples.push_back({name, symmetric_ ? symmetric_from_lower(transpose(a)) : a, Rank::unclear});
  }

  /// Bidiagonal, or tridiagonal if symmetric.
  void add_band(const std::string &name, const std::function<Real(int)> &diagonal,
                const std::function<Real(int)> &off) {
    add(name, [&](int r, int c) { return r == c ? diagonal(r) : (r + 1 == c ? off(r) : 0); });
  }

  void add_spectrum(const std::string &name, const std::function<Real(int)> &value) {
    const auto diagonal = [&](int r, int c) { return r == c ? value(r) : 0; };
    add(name, u_ * tabulate(shape_, diagonal) * transpose(v_));
  }

  std::vector<Sample> samples;

 private:
  Shape shape_;
  bool symmetric_;
  Matrix u_, v_;
};

void add_classic_spectra(SpectralGallery &g, int n, Real eps) {
  const auto fraction = [n](int k) { return Real(k) / std::max(n - 1, 1); };
  g.add_spectrum("one large value", [&](int k) { return k == 0 ? 1 : eps; });
  g.add_spectrum("one small value", [&](int k) { return k == 0 ? eps : 1; });
  g.add_spectrum("geometric", [&](int k) { return std::pow(eps, fraction(k)); });
  g.add_spectrum("arithmetic", [&](int k) { return 1 - fraction(k) * (1 - eps); });
  g.add_spectrum("repeated", [](int k) { return 1 + k / 2 % 3; });
  g.add_spectrum("plus and minus", [](int k) { return k % 2 == 0 ? 1 : -1; });
  for (const Real gap : {2 * eps, 20 * eps, std::sqrt(eps)}) {
    g.add_spectrum("clustered", [&](int k) { return 1 + k * gap; });
  }
  for (int rank = 0; rank < n; rank += 1 + n / 12) {
    g.add_spectrum("rank " + std::to_string(rank), [&](int k) { return k < rank ? 1 + k : 0; });
  }
}

void add_classic_structures(SpectralGallery &g, int n, Real eps) {
  const auto one = [](int) { return 1; };
  g.add_band("Wilkinson", [&](int k) { return std::abs(k - (n - 1) / 2.0L); }, one);
  for (const Real glue : {eps, 30 * eps, std::sqrt(eps)}) {
    g.add_band(
        "glued", [](int k) { return std::abs(k % 5 - 2); },
        [&](int k) { return k % 5 == 4 ? glue : 1; });
  }
  g.add_band("zero diagonal", [](int) { return 0; }, one);
  g.add_band("every other zero", [](int k) { return k % 2; }, one);
  for (const int zero : {0, n / 2, n - 1}) {
    g.add_band(
        "zero at " + std::to_string(zero), [&](int k) { return k == zero ? 0 : k + 1; }, one);
  }
  g.add_band(
      "split between zeros", [](int k) { return k % 4 < 2; }, [](int k) { return k % 2 == 1; });
  g.add_band("equal, barely coupled", one, [&](int) { return 5 * eps; });
  for (const bool rising : {false, true}) {
    const auto graded = [&](int k) { return std::pow(eps, 2.0L * (rising ? n - 1 - k : k) / n); };
    g.add_band("graded", graded, graded);
  }
  g.add("Kahan", [](int r, int c) {
    return std::pow(std::sin(1.2L), r) * (r == c ? 1 : (r < c ? -std::cos(1.2L) : 0));
  });
  g.add("all ones", [](int, int) { return 1; });
  g.add("zero rows", [](int r, int c) { return r % 2 == 0 ? 0 : std::sin(1.0L + r * c); });
}

}  // namespace

Matrix singular_values(const Matrix &a) {
  return remembered<jacobi_values>(a.rows < a.cols ? transpose(a) : a);
}

const Svd &reference_svd(const Matrix &a) { return remembered<jacobi_svd>(a); }

Matrix symmetric_from_lower(const Matrix &a) {
  return tabulate(a.shape(), [&](int r, int c) { return r >= c ? a(r, c) : a(c, r); });
}

Matrix eigenvalues(const Matrix &a) {
  const Matrix whole = symmetric_from_lower(a);
  const Real shift = definite_shift(whole);
  const Matrix gaps = singular_values(shift * identity(a.shape()) - whole);
  return Matrix(a.rows, 1, shift) - gaps;
}

Matrix function_of(const Matrix &a, Real (*f)(Real)) {
  const Real shift = definite_shift(a);
  const Matrix shifted = shift * identity(a.shape()) - a;
  const Svd &svd = reference_svd(shifted);
  std::vector<Real> values = svd.values.entries;
  for (Real &value : values) value = f(shift - value);
  return scaled({}, svd.v, values) * transpose(svd.v);
}

Real values_error(const Matrix &computed, const Matrix &exact, const Bounds &bounds) {
  return error_ratio(largest_entry(computed - exact),
                     bounds.relative * largest_entry(exact) + bounds.absolute);
}

Real product_error(const Matrix &a, const Matrix &u, const Matrix &values, const Matrix &v,
                   const Bounds &bounds) {
  const Matrix left =
      tabulate({a.rows, values.rows}, [&](int r, int k) { return u(r, k) * values(k, 0); });
  const Matrix right = rows_of(transpose(v), 0, values.rows);
  return error_ratio(frobenius_norm(a - left * right),
                     bounds.relative * frobenius_norm(a) + bounds.absolute);
}

Real image_error(const Matrix &a, const Matrix &v, const Matrix &values, const Bounds &bounds) {
  const Matrix image = a * v, squares = tabulate({v.cols, v.cols}, [&](int r, int c) {
                                return r == c && r < values.rows ? values(r, 0) * values(r, 0) : 0;
                              });
  const Real norm = frobenius_norm(a), leeway = bounds.relative * norm + bounds.absolute;
  return error_ratio(largest_entry(inner_products(image, image) - squares),
                     leeway * (2 * norm + leeway));
}

std::vector<Sample> spectral_samples(Shape shape, Precision precision, bool symmetric) {
  SpectralGallery gallery(shape, symmetric);
  add_classic_spectra(gallery, shape.cols, limits(precision).epsilon);
  add_classic_structures(gallery, shape.cols, limits(precision).epsilon);
  return gallery.samples;
}

}  // namespace test
