#include "oracle/samples.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace test {
namespace {

std::mt19937_64 &engine() {
  static std::mt19937_64 instance;
  return instance;
}

/// Entry k of n that run geometrically from `first` to `last`.
Real geometric(Real first, Real last, int k, int n) {
  return n < 2 ? first : first * std::pow(last / first, static_cast<Real>(k) / (n - 1));
}

/// Collects samples of one shape, most of them variations on one well-conditioned matrix.
struct Gallery {
  Gallery(Shape shape, Precision precision)
      : m(shape.rows),
        n(shape.cols),
        scalar(limits(precision)),
        tolerance(Bounds(shape, precision).relative),
        base(conditioned_matrix(shape, 2)) {}

  void add(std::string name, Rank rank, const std::function<Real(int, int)> &entry) {
    samples.push_back({std::move(name), tabulate({m, n}, entry), rank});
  }
  void add_scaled(std::string name, const std::function<Real(int)> &column_scale) {
    add(std::move(name), Rank::full, [&](int r, int c) { return base(r, c) * column_scale(c); });
  }

  int m;
  int n;
  Limits scalar;
  Real tolerance;
  Matrix base;
  std::vector<Sample> samples;
};

// Reflectors with nothing to do, or with a zero pivot, whose sign must not be taken as 0.
void add_structures(Gallery &g) {
  const Real eps = g.scalar.epsilon;
  g.add("identity", Rank::full, [](int r, int c) { return r == c ? 1 : 0; });
  g.add("minus identity", Rank::full, [](int r, int c) { return r == c ? -1.0 : -0.0; });
  g.add("anti-diagonal", Rank::full, [&](int r, int c) { return r == g.m - 1 - c ? 1 : 0; });
  g.add("cyclic shift", Rank::full, [&](int r, int c) { return r == (c + 1) % g.m ? c + 1 : 0; });
  g.add("upper triangular", Rank::full,
        [&](int r, int c) { return r == c ? 4 : (r < c ? g.base(r, c) : 0); });
  for (const Real size : {std::sqrt(eps), eps, std::sqrt(g.scalar.min) / 64, g.scalar.min}) {
    g.add("identity plus 2^" + std::to_string(std::ilogb(size)), Rank::full,
          [&](int r, int c) { return r == c ? 1 : size * g.base(r, c); });
  }
}

void add_spectra(Gallery &g) {
  g.samples.push_back({"equal singular values", conditioned_matrix({g.m, g.n}, 1)});
  g.samples.push_back({"ill-conditioned", conditioned_matrix({g.m, g.n}, 0.02L / g.tolerance)});
  g.add("Hilbert", Rank::unclear, [](int r, int c) { return 1.0L / (r + c + 1); });
  g.add("graded rows", Rank::unclear,
        [&](int r, int c) { return g.base(r, c) * geometric(g.scalar.epsilon, 1, r, g.m); });
}

// Reflectors built from a zero vector, or from rounding noise.
void add_deficient(Gallery &g) {
  g.add("zero", Rank::deficient, [](int, int) { return 0; });
  for (const int k : {0, g.n / 2, g.n - 1}) {
    g.add("zero column " + std::to_string(k), Rank::deficient,
          [&](int r, int c) { return c == k ? 0 : g.base(r, c); });
  }
  if (g.n < 2) return;
  const int last = g.n - 1;
  g.add("constant", Rank::deficient, [](int, int) { return 1; });
  g.add("one entry", Rank::deficient,
        [&](int r, int c) { return r == g.m - 1 && c == last ? 3 : 0; });
  g.add("rank one", Rank::deficient, [&](int r, int c) { return g.base(r, 0) * (c + 1); });
  g.add("repeated column", Rank::deficient,
        [&](int r, int c) { return g.base(r, c == last ? 0 : c); });
  g.add("sum of columns, tiny", Rank::deficient, [&](int r, int c) {
    return c == last ? (g.base(r, 0) + g.base(r, last / 2)) * std::sqrt(g.scalar.min) / 1024
                     : g.base(r, c);
  });
}

// Squares that overflow or underflow, up to the ends of the range.
void add_scales(Gallery &g) {
  const Real huge = g.scalar.max / 4096;
  const Real tiny = 1 / huge;
  const Real root = std::sqrt(g.scalar.max);
  for (const Real scale : {root / 8, root * 8, huge, g.scalar.max * 0.99L, 8 / root, 1 / (root * 8),
                           tiny, g.scalar.min, g.scalar.min / 16}) {
    g.add_scaled("scaled by 2^" + std::to_string(std::ilogb(scale)), [&](int) { return scale; });
  }
  g.add("multiples of the least subnormal", Rank::full, [&](int r, int c) {
    return g.scalar.denorm_min * (r == c ? 4 * g.m : std::round(3 * g.base(r, c)));
  });
  g.add_scaled("rising columns", [&](int c) { return geometric(tiny, huge, c, g.n); });
  g.add_scaled("falling columns", [&](int c) { return geometric(huge, tiny, c, g.n); });
  g.add_scaled("alternating columns", [&](int c) { return c % 2 == 0 ? huge : tiny; });
  g.add_scaled("one tiny column", [&](int c) { return c == g.n / 2 ? tiny : 1; });
  g.add_scaled("one huge column", [&](int c) { return c == g.n / 2 ? huge : 1; });
  // Every column has norm 1, but what the first reflector leaves of the others is tiny.
  g.add("tiny below the first row", Rank::unclear,
        [&](int r, int c) { return r == 0 ? 1 : g.base(r, c) * std::sqrt(g.scalar.min) / 1024; });
}

}  // namespace

void reseed(std::uint64_t seed) { engine().seed(seed); }

Matrix random_matrix(Shape shape) {
  // Not std::uniform_real_distribution, whose numbers differ between standard libraries.
  return tabulate(shape, [](int, int) { return static_cast<Real>(engine()()) * 0x1p-63L - 1; });
}

Matrix random_orthogonal(int n) {
  return times_q(reference_qr(random_matrix({n, n})), identity({n, n}));
}

Matrix with_singular_values(Shape shape, const std::vector<Real> &values) {
  const auto diagonal = [&](int r, int c) {
    return r == c && r < std::ssize(values) ? values[r] : 0;
  };
  const Matrix u = random_orthogonal(shape.rows);
  return u * tabulate(shape, diagonal) * random_orthogonal(shape.cols);
}

std::vector<Real> geometric_series(Real first, Real last, int n) {
  std::vector<Real> series(n);
  for (int k = 0; k < n; ++k) series[k] = geometric(first, last, k, n);
  return series;
}

Matrix conditioned_matrix(Shape shape, Real condition) {
  const int n = shape.cols;
  const Matrix v = random_orthogonal(n);
  Matrix sigma_v(shape.rows, n);
  for (int r = 0; r < n; ++r) {
    const Real sigma = geometric(1, 1 / condition, r, n);
    for (int c = 0; c < n; ++c) sigma_v(r, c) = sigma * v(r, c);
  }
  return times_q(reference_qr(random_matrix(shape)), sigma_v);
}

Matrix right_hand_sides(const Matrix &a, int count) {
  auto norms = column_norms(a);
  std::erase(norms, 0);
  const Real scale =
      norms.empty() ? 1 : std::sqrt(std::ranges::min(norms) * std::ranges::max(norms));
  const Matrix b = random_matrix({a.rows, count});
  const auto b_norms = column_norms(b);
  return tabulate(b.shape(), [&](int r, int c) { return scale * b(r, c) / b_norms[c]; });
}

std::vector<Sample> easy_samples(Shape shape, int count) {
  std::vector<Sample> samples(count);
  for (Sample &sample : samples) sample = {"random", conditioned_matrix(shape, 2)};
  return samples;
}

std::vector<Sample> hard_samples(Shape shape, Precision precision) {
  Gallery gallery(shape, precision);
  add_structures(gallery);
  add_spectra(gallery);
  add_deficient(gallery);
  add_scales(gallery);
  return gallery.samples;
}

}  // namespace test
