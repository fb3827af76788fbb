// Hard matrices that one thread makes from a seed, wherever it runs.
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_Random.hpp>
#include <cstdint>

namespace soak {

enum class Kind : std::uint8_t {
  normal,
  small_integers,
  constant,
  nearly_identity,
  bidiagonal_with_zeros,
  wilkinson,
  graded_rows,
  graded_columns,
  // The rest are made from their singular values.
  geometric,
  arithmetic,
  clustered,
  repeated,
  one_large,
  one_small,
  low_rank,
};
inline constexpr int kinds = static_cast<int>(Kind::low_rank) + 1;

using Random = Kokkos::Random_XorShift64<Kokkos::DefaultExecutionSpace>;

/// Neighbouring seeds must give unrelated streams.
KOKKOS_INLINE_FUNCTION Random random_stream(std::uint64_t seed) {
  for (int round = 0; round < 3; ++round) seed = (seed ^ (seed >> 29U)) * 0x9E3779B97F4A7C15U + 1;
  return {seed, 0};
}

/// Entry (i, j) of an n × n matrix, or of its diagonal form. `small` lies between eps² and 1.
KOKKOS_INLINE_FUNCTION double entry(Kind kind, int i, int j, int n, double small, Random &random) {
  const double diagonal = i == j ? 1 : 0, place = i / Kokkos::max(n - 1.0, 1.0);
  switch (kind) {
    case Kind::normal:
      return random.normal();
    case Kind::small_integers:
      return random.rand(3) == 0 ? random.rand(-1, 3) : 0;
    case Kind::constant:
      return 1;
    case Kind::nearly_identity:
      return diagonal + small * random.normal();
    case Kind::bidiagonal_with_zeros:
      return (j == i || j == i + 1) && random.rand(4) > 0 ? random.normal() : 0;
    case Kind::wilkinson:
      return diagonal * Kokkos::abs(i - (n - 1) / 2.0) + (Kokkos::abs(i - j) == 1 ? 1 : 0);
    case Kind::graded_rows:
      return random.normal() * Kokkos::pow(small, place);
    case Kind::graded_columns:
      return random.normal() * Kokkos::pow(small, 1.0 * j / n);
    default:
      break;
  }
  if (i != j) return 0;
  switch (kind) {
    case Kind::geometric:
      return Kokkos::pow(small, place);
    case Kind::arithmetic:
      return 1 - place * (1 - small);
    case Kind::clustered:
      return 1 + random.rand(2) + small * random.drand();
    case Kind::repeated:
      return 1 + random.rand(2);
    case Kind::one_large:
      return i == 0 ? 1 : small;
    case Kind::one_small:
      return i == 0 ? small : 1;
    default:
      return random.rand(2) * random.drand();
  }
}

/// Turns columns or rows p and q of a matrix by a random angle, or both by the same one.
KOKKOS_INLINE_FUNCTION void mix(const auto &a, int p, int q, bool symmetric, Random &random) {
  double angle = random.drand(0.0, 7.0);
  for (int side = 0; side < 2; ++side) {
    const double c = Kokkos::cos(angle), s = Kokkos::sin(angle);
    for (int k = 0; k < a.extent_int(0); ++k) {
      double &x = side == 0 ? a(k, p) : a(p, k), &y = side == 0 ? a(k, q) : a(q, k);
      const double old = x;
      x = c * old - s * y;
      y = s * old + c * y;
    }
    if (!symmetric) angle = random.drand(0.0, 7.0);
  }
}

/// Fills a square View of double with a matrix of a random kind, whose norm is near 1.
KOKKOS_INLINE_FUNCTION void fill_hard(const auto &a, bool symmetric, double epsilon,
                                      Random &random) {
  const int n = a.extent_int(0);
  const auto kind = static_cast<Kind>(random.rand(int{kinds}));
  const double small = Kokkos::pow(epsilon, random.drand(0.0, 2.0));
  for (int k = 0; k < n * n; ++k) a(k / n, k % n) = entry(kind, k / n, k % n, n, small, random);
  for (int k = 0; kind >= Kind::geometric && n > 1 && k < 3 * n; ++k) {
    mix(a, k % n, (k + 1 + random.rand(n - 1)) % n, symmetric, random);
  }
  for (int k = 0; symmetric && k < n * n; ++k) {
    if (k / n > k % n) a(k / n, k % n) = a(k % n, k / n);
  }
}

}  // namespace soak
