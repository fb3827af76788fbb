// Seeded test matrices, all with at least as many rows as columns.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oracle/accuracy.hpp"
#include "oracle/matrix.hpp"

namespace test {

/// Restarts the stream that all random matrices come from.
void reseed(std::uint64_t seed);

/// Entries uniform in [−1, 1).
Matrix random_matrix(Shape shape);

Matrix random_orthogonal(int n);

/// A random matrix with these singular values, and zeros after them. It may be wide.
Matrix with_singular_values(Shape shape, const std::vector<Real> &values);

/// n numbers that run geometrically from `first` to `last`.
std::vector<Real> geometric_series(Real first, Real last, int n);

/// A random matrix whose singular values fall geometrically from 1 to 1 / condition.
Matrix conditioned_matrix(Shape shape, Real condition);

/// Right-hand sides whose solutions are representable, whatever the scales of a's columns.
Matrix right_hand_sides(const Matrix &a, int count);

/// Whether the columns, each scaled to length 1, are independent by a wide margin.
enum class Rank { full, deficient, unclear };

struct Sample {
  std::string name;
  Matrix a;
  Rank rank = Rank::full;
};

std::vector<Sample> easy_samples(Shape shape, int count);

/// The structures, ranks and scales that have broken other libraries. Their factors are
/// representable in the given precision.
std::vector<Sample> hard_samples(Shape shape, Precision precision);

}  // namespace test
