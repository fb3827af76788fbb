// The tests that the solvers of A X = B share.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "contracts/checks.hpp"
#include "harness/contract.hpp"

namespace test {

/// Makes a solver's contract for a number of right-hand sides.
using SolverContract = Contract (*)(int nrhs);

inline std::string with_rhs_count(const std::string &name, int nrhs) {
  return name + ", k = " + std::to_string(nrhs);
}

/// Makes a system with that many right-hand sides out of a sample.
inline auto pose_system(int nrhs) {
  return [nrhs](const Sample &sample) {
    return Problem{sample.name,
                   {.a = sample.a, .b = right_hand_sides(sample.a, nrhs)},
                   solver_outcomes(sample.rank)};
  };
}

/// For a routine that may return non_finite on finite input. Its check must see that this is just.
inline std::set<Outcome> or_overflow(std::set<Outcome> outcomes) {
  outcomes.insert(Outcome::non_finite);
  return outcomes;
}

inline std::vector<Arguments> wrong_square_systems(int nrhs) {
  return {{.a = ones(2, 3), .b = ones(2, nrhs)},
          {.a = ones(4, 3), .b = ones(4, nrhs)},
          {.a = ones(3, 3), .b = ones(2, nrhs)},
          {.a = ones(3, 3), .b = ones(4, nrhs)},
          {.a = ones(3, 3)}};
}

/// The same, and a null A, for a routine that takes A by pointer.
inline std::vector<Arguments> or_without_a(std::vector<Arguments> calls) {
  calls.push_back(calls.front());
  calls.back().a = {};
  return calls;
}

inline Real correct_digits(const Matrix &x, const Matrix &exact) {
  const auto relative_error = [&](int r, int c) { return x(r, c) / exact(r, c) - 1; };
  return -std::log10(largest_entry(tabulate(exact.shape(), relative_error)));
}

/// On a NIST set, every way of calling must come within a digit of dgels.
inline void check_digits(const Routine &routine, const Problem &problem, const CaseFile &file) {
  if (!file.dgels_digits) return;
  INFO(file.name);
  const Real needed = *file.dgels_digits - 1;
  for_each_call(routine, Precision::float64, problem.arguments, [&](const Call &call) {
    CHECK(correct_digits(call({problem}).front().arguments.b, file.values) >= needed);
  });
}

inline void check_rhs_counts(SolverContract contract_for, Precision precision, Shape shape,
                             const std::vector<int> &counts = {0, 2, 4, 9, 50}) {
  for (const int nrhs : counts) {
    const Contract contract = contract_for(nrhs);
    auto problems = pose_all(contract, easy_samples(shape, 2));
    // One bad column fails them all, also those that a GPU takes in another pass.
    for (const int column : {0, nrhs - 1}) {
      if (nrhs == 0) break;
      problems.push_back({"NaN in column " + std::to_string(column),
                          problems.front().arguments,
                          {Outcome::non_finite}});
      problems.back().arguments.b(0, column) = not_a_number;
    }
    check_every_way(contract, precision, problems);
  }
}

/// Each column of B must be solved as accurately as if it were alone, up to an overflow of X.
inline void check_rhs_scales(SolverContract contract_for, Precision precision, Shape shape) {
  const Limits scalar = limits(precision);
  const Contract contract = contract_for(5);
  const Problem plain = contract.pose(easy_samples(shape, 1).front());
  Problem spread{"columns of B far apart", plain.arguments};
  spread.arguments.b =
      scaled({}, plain.arguments.b, {scalar.max / 256, 0, 1, scalar.min, scalar.min / 64});
  const Real root = std::sqrt(scalar.max);
  Problem overflow = contract.pose({"X overflows", (1 / root) * conditioned_matrix(shape, 2)});
  overflow.arguments.b = scalar.max / 256 * plain.arguments.b;
  overflow.allowed = {Outcome::non_finite};
  check_every_way(contract, precision, {spread, overflow});
}

}  // namespace test
