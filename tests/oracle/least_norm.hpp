// Errors of solutions of least norm. Each is divided by its bound, as in accuracy.hpp.
#pragma once

#include "oracle/accuracy.hpp"

namespace test {

/// A matrix, and the rank that a routine gave it at a cutoff.
class Truncation {
 public:
  Truncation(const Matrix &a, int rank, Real cutoff, const Bounds &bounds);

  /// Whether the singular values allow a pivoted QR to find this rank.
  bool is_plausible() const;

  /// Of the normal equations, and of the distance from the truncated SVD's solution as far as the
  /// condition bounds it.
  Real solution_error(const Matrix &b, const Matrix &x) const;

  /// Of the four Penrose conditions.
  Real penrose_error(const Matrix &x) const;

 private:
  Matrix a_;
  int rank_;
  Real cutoff_;
  Bounds bounds_;
  Real norm_;
  Real change_;  // How far rounding and the cut may move A.
};

}  // namespace test
