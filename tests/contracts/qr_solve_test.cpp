#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "adapters/routines.hpp"
#include "contracts/solvers.hpp"

namespace test {
namespace {

Contract least_squares_contract(int nrhs) {
  return {.name = with_rhs_count("QRSolve", nrhs),
          .routine = &routines::qr_solve,
          .pose = pose_system(nrhs),
          .check_success =
              [](const Arguments &given, const Result &got, const Bounds &bounds) {
                const auto [m, n] = given.a.shape();
                const Matrix x = rows_of(got.arguments.b, 0, n);
                const Matrix tail = rows_of(got.arguments.b, n, m);
                REQUIRE(got.returned == 0);
                REQUIRE(normal_equations_error(given.a, given.b, x, bounds) <= 1);
                REQUIRE(residual_error(given.a, given.b, x, tail, bounds) <= 1);
                require_r_factor(given.a, got.arguments.a, bounds);
              },
          .check_failure =
              [](const Arguments &given, const Result &got, const Bounds &) {
                REQUIRE(all_nan(rows_of(got.arguments.b, 0, given.a.cols)));
              },
          .wrong_calls = {{.a = ones(2, 3), .b = ones(2, nrhs)},
                          {.a = ones(5, 3), .b = ones(3, nrhs)},
                          {.a = ones(5, 3), .b = ones(6, nrhs)},
                          {.a = ones(5, 3)},
                          {.b = ones(5, nrhs)}}};
}

const Contract least_squares = least_squares_contract(1);
const Contract least_squares_right =
    transposed("QRSolveRight, k = 1", routines::qr_solve_right, least_squares);

const bool qr_solve_added = add_contracts(
    {least_squares, least_squares_contract(3), least_squares_contract(11), least_squares_right,
     transposed("QRSolveRight, k = 9", routines::qr_solve_right, least_squares_contract(9))});

constexpr Shape solver_shapes[] = {{2, 2}, {6, 3}, {20, 13}, {40, 33}};

TEST_CASE("QRSolve takes any number of right-hand sides", "[qr_solve]") {
  const Precision precision = each_precision();
  for (const Shape shape : solver_shapes)
    check_rhs_counts(least_squares_contract, precision, shape, {0, 2, 4, 8, 9, 32, 50});
}

TEST_CASE("Right-hand sides of different scales are each solved accurately", "[qr_solve]") {
  const Precision precision = each_precision();
  const Limits scalar = limits(precision);
  const Real scales[] = {scalar.max / 4, 0, 1, scalar.min, scalar.min / 64};
  const Contract contract = least_squares_contract(std::size(scales));
  for (const Shape shape : solver_shapes) {
    Problem problem = contract.pose(easy_samples(shape, 1).front());
    Matrix &b = problem.arguments.b;
    b = tabulate(b.shape(), [&](int r, int c) { return b(r, c) * scales[c]; });
    check_every_way(contract, precision, {problem});
  }
}

TEST_CASE("A least-squares solution that overflows is non_finite", "[qr_solve]") {
  const Precision precision = each_precision();
  const Real scale = 64 * std::sqrt(limits(precision).max);
  for (const Shape shape : solver_shapes) {
    const Matrix a = conditioned_matrix(shape, 2);
    const Arguments arguments{.a = (1 / scale) * a, .b = scale * (a * ones(shape.cols, 1))};
    check_every_way(least_squares, precision, {{"overflow", arguments, {Outcome::non_finite}}});
  }
}

TEST_CASE("QRSolve is singular at 10 d eps of the column's norm, at any scale", "[qr_solve]") {
  const Precision precision = each_precision();
  const Real root = std::sqrt(limits(precision).max);
  for (const Shape shape : solver_shapes) {
    std::vector<Sample> samples;
    for (const Real scale : {1 / (8 * root), 1.0L, 8 * root}) {
      for (const Real margin : {0.9L, 1.1L}) {
        // Triangular, so that R's last diagonal entry is this one, with no rounding error.
        const int last = shape.cols - 1;
        Matrix a = identity(shape);
        a(0, last) = scale;
        a(last, last) = scale * margin * Bounds(shape, precision).relative;
        samples.push_back({"at the threshold", a, margin < 1 ? Rank::deficient : Rank::full});
      }
    }
    for (const Contract &contract : {least_squares, least_squares_right}) {
      check_every_way(contract, precision, pose_all(contract, samples));
    }
  }
}

TEST_CASE("The least-squares case files are solved, NIST's within a digit of dgels",
          "[qr_solve][cases]") {
  for (const CaseFile &file : case_files()) {
    if (file.kind != "lstsq") continue;
    const Rank rank = file.name.starts_with("lstsq_rankdef") ? Rank::deficient : Rank::full;
    const Problem problem{file.name, {.a = file.a, .b = file.rhs}, solver_outcomes(rank)};
    for (const Precision precision : file.precisions) {
      check_every_way(least_squares, precision, {problem});
    }
    check_digits(routines::qr_solve, problem, file);
  }
}

}  // namespace
}  // namespace test
