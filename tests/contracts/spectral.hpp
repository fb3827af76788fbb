// The tests that SVD and EVD share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "harness/contract.hpp"
#include "oracle/spectra.hpp"

namespace test {

inline void require_all_outputs_nan(const Arguments &, const Result &got, const Bounds &) {
  REQUIRE(all_nan(got.arguments.b));
  REQUIRE(all_nan(got.arguments.c));
  REQUIRE(all_nan(got.arguments.v));
}

/// The lower triangle of the symmetric part of a's leading block, under NaN.
inline Matrix symmetric_to_read(const Matrix &a) {
  const Matrix block = rows_of(a, 0, a.cols);
  return lower(0.5L * (block + transpose(block)), not_a_number);
}

/// The classic spectra; small ones also far out on the scale and where squares leave the range.
inline void check_classic_spectra(const Contract &contract, Precision precision, Shape shape,
                                  bool symmetric) {
  const auto plain = spectral_samples(shape, precision, symmetric);
  const bool single = precision == Precision::float32;
  auto samples = plain;
  for (const Real scale : {single ? 1e20L : 1e155L, single ? 1e35L : 1e300L}) {
    for (const Sample &sample : shape.cols > 12 ? std::vector<Sample>() : plain) {
      samples.push_back({sample.name + ", large", scale * sample.a});
      samples.push_back({sample.name + ", small", (1 / scale) * sample.a});
    }
  }
  check_every_way(contract, precision, pose_all(contract, samples));
}

/// The contract, and values that match those of a case file.
inline void check_case_file(Contract contract, const CaseFile &file) {
  contract.check_success = [&file, check = contract.check_success](
                               const Arguments &given, const Result &got, const Bounds &bounds) {
    check(given, got, bounds);
    REQUIRE(values_error(got.arguments.v, file.values, bounds) <= 1);
  };
  for (const Precision precision : file.precisions) {
    check_every_way(contract, precision, {contract.pose({file.name, file.a})});
  }
}

/// Finite entries whose largest singular value or eigenvalue is not.
inline void check_overflow(const Contract &contract, Precision precision) {
  for (const int n : {2, 3, 9}) {
    Problem problem = contract.pose({"overflow", Matrix(n, n, 0.6L * limits(precision).max)});
    problem.allowed = {Outcome::non_finite};
    check_every_way(contract, precision, {problem});
  }
}

}  // namespace test
