#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "adapters/routines.hpp"
#include "contracts/definite.hpp"
#include "contracts/solvers.hpp"

namespace test {
namespace {

/// Right-hand sides whose solutions are representable, whatever the scales of a's diagonal.
Matrix definite_right_hand_sides(const Matrix &a, int nrhs) {
  return scaled(diagonal_roots(a), random_matrix({a.rows, nrhs}));
}

/// The Gram matrix squares the condition, so the check of a failure decides if a full rank is
/// enough.
Problem pose_definite(const Sample &sample) {
  Problem problem{sample.name, {.a = gram_to_read(sample.a)}, {Outcome::not_positive_definite}};
  if (sample.rank != Rank::deficient) problem.allowed.insert(Outcome::success);
  return problem;
}

void require_definite_solution(const Matrix &a, const Arguments &given, const Result &got,
                               const Bounds &bounds) {
  REQUIRE(backward_error(a, cholesky_weights(a), given.b, got.arguments.b, bounds) <= 1);
}

void require_cholesky(const Arguments &given, const Result &got, const Bounds &bounds) {
  REQUIRE(got.returned == 0);
  require_cholesky_factor(given.a, got.arguments.a, bounds);
  if (given.b.present) require_definite_solution(symmetric_from_lower(given.a), given, got, bounds);
}

void require_failed_cholesky(const Arguments &given, const Result &got, const Bounds &bounds) {
  REQUIRE(all_nan(got.arguments.b));
  if (is_clearly_definite(given.a, bounds)) {
    REQUIRE(got.outcome == Outcome::non_finite);
    require_cholesky_factor(given.a, got.arguments.a, bounds);
  } else {
    REQUIRE(all_nan(lower(got.arguments.a, not_a_number)));
    REQUIRE(identical(above_diagonal(got.arguments.a), above_diagonal(given.a)));
  }
}

const Contract cholesky_contract{
    .name = "CholeskyDecomposition",
    .routine = &routines::cholesky,
    .pose = pose_definite,
    .check_success = require_cholesky,
    .check_failure = require_failed_cholesky,
    .wrong_calls = or_without_a({{.a = ones(4, 3)}, {.a = ones(2, 3)}}),
    .square = true,
    .brief = true};

Contract cholesky_solve_contract(int nrhs) {
  return {.name = with_rhs_count("CholeskySolve", nrhs),
          .routine = &routines::cholesky_solve,
          .pose =
              [nrhs](const Sample &sample) {
                Problem problem = pose_definite(sample);
                problem.arguments.b = definite_right_hand_sides(problem.arguments.a, nrhs);
                return problem;
              },
          .check_success = require_cholesky,
          .check_failure = require_failed_cholesky,
          .wrong_calls = or_without_a(wrong_square_systems(nrhs)),
          .square = true};
}

Problem pose_cholesky_substitution(const Sample &sample, int nrhs) {
  const Matrix r = triangle_to_solve(reference_qr(with_root_scales(sample.a)).qr, sample.rank);
  const auto outcomes = solver_outcomes(sample.rank);
  // X goes with the square of the condition, which has no limit if the rank is unclear.
  return {sample.name,
          {.a = transpose(r), .b = definite_right_hand_sides(gram_to_read(sample.a), nrhs)},
          sample.rank == Rank::unclear ? or_overflow(outcomes) : outcomes};
}

Contract cholesky_substitute_contract(int nrhs) {
  return {.name = with_rhs_count("CholeskySubstitute", nrhs),
          .routine = &routines::cholesky_substitute,
          .pose = [nrhs](const Sample &sample) { return pose_cholesky_substitution(sample, nrhs); },
          .check_success =
              [](const Arguments &given, const Result &got, const Bounds &bounds) {
                const Matrix l = lower(given.a);
                REQUIRE(got.returned == 0);
                require_definite_solution(l * transpose(l), given, got, bounds);
                REQUIRE(identical(got.arguments.a, given.a));
              },
          .check_failure = require_b_nan,
          .wrong_calls = wrong_square_systems(nrhs),
          .square = true,
          .brief = true};
}

const Contract cholesky_solver = cholesky_solve_contract(1);
const bool cholesky_added = add_contracts({cholesky_solver, briefly(cholesky_solve_contract(3)),
                                           cholesky_contract, cholesky_substitute_contract(2)});

constexpr int cholesky_sizes[] = {2, 3, 4, 8, 13, 33};

/// Gives these matrices to the factorization and to the solve.
void check_factor_and_solve(Precision precision, std::vector<Problem> problems) {
  check_every_way(cholesky_contract, precision, problems);
  for (Problem &problem : problems) {
    const Matrix &a = problem.arguments.a;
    problem.arguments.b = definite_right_hand_sides(absolute(a), 1);
  }
  check_every_way(cholesky_solver, precision, problems);
}

TEST_CASE("The Cholesky solves take right-hand sides of any number and scale", "[cholesky]") {
  const Precision precision = each_precision();
  for (const SolverContract contract : {cholesky_solve_contract, cholesky_substitute_contract}) {
    for (const int n : {3, 8, 20}) {
      check_rhs_counts(contract, precision, {n, n});
      check_rhs_scales(contract, precision, {n, n});
    }
  }
}

TEST_CASE("Cholesky fails at a pivot of 10 d eps of its diagonal entry, at any scale",
          "[cholesky]") {
  const Precision precision = each_precision();
  const Real reach = std::exp2(std::ilogb(limits(precision).max) / 5 * 2);
  for (const int n : cholesky_sizes) {
    const int last = n - 1;
    std::vector<Problem> problems;
    for (const Real scale : {1 / reach, 1.0L, reach}) {
      for (const Real margin : {-1.1L, 0.0L, 0.9L, 1.1L}) {
        // The last pivot is found without rounding.
        Matrix a = identity({n, n});
        a(last, 0) = scale;
        a(last, last) = scale * scale * (1 + margin * Bounds({n, n}, precision).relative);
        problems.push_back({"at the threshold",
                            {.a = a},
                            {margin < 1 ? Outcome::not_positive_definite : Outcome::success}});
      }
    }
    check_factor_and_solve(precision, problems);
  }
}

TEST_CASE("Cholesky rejects indefinite matrices, and keeps any upper triangle", "[cholesky]") {
  const Precision precision = each_precision();
  const Limits scalar = limits(precision);
  for (const int n : cholesky_sizes) {
    const Matrix definite =
        lower(gram_to_read(conditioned_matrix({n, n}, 2))) + above_diagonal(random_matrix({n, n}));
    std::vector<Problem> problems{{"definite", {.a = definite}}};
    const auto add_indefinite = [&](const char *name, int r, int c, Real entry) {
      problems.push_back({name, {.a = definite}, {Outcome::not_positive_definite}});
      problems.back().arguments.a(r, c) = entry;
    };
    for (const int k : {0, n / 2, n - 1}) {
      add_indefinite("negative diagonal", k, k, -1);
      add_indefinite("zero diagonal", k, k, 0);
    }
    add_indefinite("large coupling", n - 1, 0, 2);
    add_indefinite("coupling whose square overflows", n - 1, 0, scalar.max / 2);
    check_factor_and_solve(precision, problems);
  }
}

}  // namespace
}  // namespace test
