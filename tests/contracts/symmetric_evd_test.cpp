#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "adapters/routines.hpp"
#include "contracts/checks.hpp"
#include "contracts/spectral.hpp"

namespace test {
namespace {

void require_evd(const Arguments &given, const Result &got, const Bounds &bounds) {
  const Matrix &q = got.arguments.b, &values = got.arguments.v;
  REQUIRE(std::ranges::is_sorted(values.entries));
  REQUIRE(values_error(values, eigenvalues(given.a), bounds) <= 1);
  if (!q.present) return;
  REQUIRE(orthogonality_error(q, bounds) <= 1);
  REQUIRE(product_error(symmetric_from_lower(given.a), q, values, q, bounds) <= 1);
}

/// It poses the symmetric part of a sample's leading block.
Contract evd_contract(const Routine &routine, const std::string &name, bool vectors = true) {
  const Matrix three = ones(3, 1);
  return {.name = name,
          .routine = &routine,
          .pose =
              [vectors](const Sample &sample) {
                const int n = sample.a.cols;
                const Matrix q = vectors ? poisoned(n, n) : Matrix();
                return Problem{sample.name,
                               {.a = symmetric_to_read(sample.a), .b = q, .v = poisoned(n, 1)}};
              },
          .check_success = require_evd,
          .check_failure = require_all_outputs_nan,
          .wrong_calls = {{.a = ones(4, 3), .v = three},
                          {.a = ones(3, 3), .b = ones(3, 2), .v = three},
                          {.a = ones(3, 3), .b = ones(4, 4), .v = three},
                          {.b = ones(3, 3), .v = three}}};
}

const bool evd_added = add_contracts({evd_contract(routines::symmetric_evd, "SymmetricEVD"),
                                      evd_contract(routines::jacobi_evd, "JacobiEVD")});

const Routine &each_evd() { return *GENERATE(&routines::symmetric_evd, &routines::jacobi_evd); }

TEST_CASE("An EVD meets the contract on the classic spectra, with and without vectors",
          "[evd][faults]") {
  const Routine &routine = each_evd();
  const Precision precision = each_precision();
  for (const int n : {2, 3, 4, 6, 11, 21}) {
    for (const bool vectors : {true, false}) {
      check_classic_spectra(evd_contract(routine, "EVD", vectors), precision, {n, n}, true);
    }
  }
}

// Only then does a GPU keep some rows of the vectors in scratch.
TEST_CASE("A crowd of EVDs meets the contract", "[evd][batch]") {
  const Precision precision = each_precision();
  for (const int n : {8, 16, 23, 31, 47}) {
    for (const bool vectors : {true, false}) {
      const Contract contract = evd_contract(routines::symmetric_evd, "EVD", vectors);
      check_crowd(contract, precision, pose_all(contract, easy_samples({n, n}, 3)),
                  1500000 / (n * n) + 1500);
    }
  }
}

TEST_CASE("An eigenvalue that overflows is non_finite", "[evd]") {
  const Routine &routine = each_evd();
  check_overflow(evd_contract(routine, "EVD"), each_precision());
}

TEST_CASE("The EVD case files pass", "[evd][cases]") {
  const Routine &routine = each_evd();
  for (const CaseFile &file : case_files()) {
    if (file.kind != "evd") continue;
    for (const bool vectors : {true, false}) {
      check_case_file(evd_contract(routine, "EVD", vectors), file);
    }
  }
}

}  // namespace
}  // namespace test
