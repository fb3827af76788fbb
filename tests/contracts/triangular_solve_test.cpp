#include <catch2/catch_test_macros.hpp>
#include <utility>
#include <vector>

#include "adapters/routines.hpp"
#include "contracts/checks.hpp"
#include "harness/contract.hpp"

namespace test {
namespace {

void require_only_solution_written(const Arguments &given, const Result &got) {
  const int n = given.a.cols;
  REQUIRE(identical(got.arguments.a, given.a));
  REQUIRE(identical(rows_of(got.arguments.b, n, given.b.rows), rows_of(given.b, n, given.b.rows)));
}

Contract triangular_contract(int nrhs) {
  return {.name = "TriangularSolve, k = " + std::to_string(nrhs),
          .routine = &routines::triangular_solve,
          .pose =
              [nrhs](const Sample &sample) {
                const Matrix b = right_hand_sides(sample.a, nrhs);
                const auto entry = [&](int r, int c) {
                  return r < sample.a.cols ? b(r, c) : not_a_number;
                };
                return Problem{sample.name,
                               {.a = triangle_to_solve(reference_qr(sample.a).qr, sample.rank),
                                .b = tabulate(b.shape(), entry)},
                               solver_outcomes(sample.rank)};
              },
          .check_success =
              [](const Arguments &given, const Result &got, const Bounds &bounds) {
                const int n = given.a.cols;
                REQUIRE(got.returned == 0);
                REQUIRE(residual_error(upper(rows_of(given.a, 0, n)), rows_of(given.b, 0, n),
                                       rows_of(got.arguments.b, 0, n), Matrix(0, given.b.cols),
                                       bounds) <= 1);
                require_only_solution_written(given, got);
              },
          .check_failure =
              [](const Arguments &given, const Result &got, const Bounds &) {
                REQUIRE(all_nan(rows_of(got.arguments.b, 0, given.a.cols)));
                require_only_solution_written(given, got);
              },
          .wrong_calls = {{.a = ones(2, 3), .b = ones(3, nrhs)},
                          {.a = ones(3, 3), .b = ones(2, nrhs)},
                          {.a = ones(3, 3)}}};
}

const Contract triangular = triangular_contract(1);
const bool triangular_added =
    add_contracts({triangular, triangular_contract(3), triangular_contract(9)});

TEST_CASE("TriangularSolve fails only on a zero diagonal or an overflow", "[triangular_solve]") {
  const Precision precision = each_precision();
  const Limits scalar = limits(precision);
  for (const int n : {2, 5, 13, 33}) {
    const auto with_last_diagonal = [&](const char *name, Real entry, Outcome outcome) {
      Matrix r = identity({n, n});
      r(0, n - 1) = 1;
      r(n - 1, n - 1) = entry;
      return Problem{name, {.a = r, .b = ones(n, 1)}, {outcome}};
    };
    check_every_way(triangular, precision,
                    {with_last_diagonal("tiny", scalar.min, Outcome::success),
                     with_last_diagonal("overflow", scalar.denorm_min, Outcome::non_finite),
                     with_last_diagonal("zero", 0, Outcome::singular),
                     with_last_diagonal("minus zero", -0.0L, Outcome::singular)});
  }
}

TEST_CASE("Each of any number of right-hand sides has its own scale", "[triangular_solve]") {
  const Precision precision = each_precision();
  const Limits scalar = limits(precision);
  constexpr int n = 13;
  // Small integers times a power of two, so that the solution is exact.
  const Real scales[] = {1, scalar.denorm_min, 1 / (scalar.min * 1024)};
  const Matrix r = tabulate({n, n}, [](int i, int j) { return i < j ? (i + j) % 3 - 1 : i == j; });
  Contract exact = triangular;
  exact.check_success = [&](const Arguments &given, const Result &got, const Bounds &) {
    REQUIRE((r * got.arguments.b).entries == given.b.entries);
  };
  for (const int k : {2, 5, 8, 16, 21, 35}) {
    std::vector<Problem> problems;
    for (int turn = 0; turn < 5; ++turn) {
      const Matrix b = r * tabulate({n, k}, [&](int i, int c) {
                         return ((i + c) % 7 - 3) * scales[(c + turn) % 3];
                       });
      problems.push_back({"mixed scales", {.a = r, .b = b}});
      // Bad input is named before a singular matrix, whichever column has it.
      problems.push_back({"NaN in one column", {.a = r, .b = b}, {Outcome::non_finite}});
      problems.back().arguments.a(2, 2) = 0;
      problems.back().arguments.b(turn, turn * (k - 1) / 4) = not_a_number;
    }
    check_every_way(exact, precision, problems);
  }
}

TEST_CASE("R and B may each have rows beyond the triangle's", "[triangular_solve]") {
  const Precision precision = each_precision();
  const Matrix r = upper(reference_qr(conditioned_matrix({7, 4}, 2)).qr, not_a_number);
  for (const auto &[r_rows, b_rows] : {std::pair{7, 4}, {4, 9}, {5, 40}}) {
    const Arguments arguments{.a = rows_of(r, 0, r_rows), .b = random_matrix({b_rows, 2})};
    check_every_way(triangular, precision, {{"extra rows", arguments}});
  }
}

}  // namespace
}  // namespace test
