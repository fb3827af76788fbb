#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "adapters/cross_routines.hpp"
#include "contracts/checks.hpp"
#include "contracts/indices.hpp"

namespace test {
namespace {

Arguments maxvol_call(const Matrix &a, double tau = usual_tau, int max_iters = 100) {
  return {.a = a,
          .b = poisoned(a.rows, a.cols),
          .i = unset_indices(a.cols),
          .options = {0, tau, static_cast<double>(max_iters)}};
}

Arguments starting_at(const Matrix &rows, Arguments call) {
  call.i = rows;
  call.options[0] = 1;
  return call;
}

void require_maxvol(const Arguments &given, const Result &got, const Bounds &bounds) {
  const Matrix &b = got.arguments.b, &rows = got.arguments.i;
  require_distinct_below(rows, b.rows);
  REQUIRE(largest_entry(rows_at(b, rows) - identity({b.cols, b.cols})) == 0);
  REQUIRE(column_error(b * rows_at(given.a, rows), given.a, bounds) <= 1);
  REQUIRE(got.returned <= given.options[2]);
  if (got.returned < given.options[2]) REQUIRE(largest_entry(b) <= given.options[1]);
}

void require_failed_maxvol(const Arguments &given, const Result &got, const Bounds & /*bounds*/) {
  REQUIRE(all_nan(got.arguments.b));
  require_distinct_below(got.arguments.i, given.a.rows);
}

const Contract &maxvol_contract() {
  static const Contract contract{
      .name = "Maxvol",
      .routine = &routines::maxvol,
      .pose =
          [](const Sample &sample) {
            return Problem{sample.name, maxvol_call(sample.a), solver_outcomes(sample.rank)};
          },
      .check_success = require_maxvol,
      .check_failure = require_failed_maxvol,
      .wrong_calls = {maxvol_call(ones(2, 3)),
                      maxvol_call(ones(4, 2), 0.99),
                      {.a = ones(4, 2), .b = ones(4, 3), .i = unset_indices(2), .options = {0, 2}},
                      {.a = ones(4, 2), .i = unset_indices(2), .options = {0, 2}},
                      {.a = ones(4, 2), .b = ones(4, 2), .options = {0, 2}}},
      .bad_indices = {starting_at(index_list({0, 4}), maxvol_call(ones(4, 2))),
                      starting_at(index_list({-1, 2}), maxvol_call(ones(4, 2)))}};
  return contract;
}

Arguments rect_call(const Matrix &a, int max_rows, double tolerance) {
  return {.a = a,
          .b = poisoned(a.rows, max_rows),
          .i = unset_indices(max_rows),
          .options = {tolerance}};
}

void require_rect_maxvol(const Arguments &given, const Result &got, const Bounds &bounds) {
  const int k = got.returned;
  REQUIRE((k >= given.a.cols && k <= given.b.cols));
  const Matrix rows = rows_of(got.arguments.i, 0, k), b = first_columns(got.arguments.b, k);
  require_distinct_below(rows, b.rows);
  REQUIRE(largest_entry(rows_of(transpose(got.arguments.b), k, given.b.cols)) == 0);
  REQUIRE(column_error(b * rows_at(given.a, rows), given.a, bounds) <= 1);
  // Only the pseudo-inverse makes B(I,:) an orthogonal projector of rank r that leaves B alone.
  const Matrix projector = rows_at(b, rows);
  Real trace = 0;
  for (int d = 0; d < k; ++d) trace += projector(d, d);
  REQUIRE(std::abs(trace - given.a.cols) <= bounds.relative);
  REQUIRE(largest_entry(b * transpose(projector) - b) <= bounds.relative);
  if (k == given.b.cols) return;
  const auto norms = column_norms(transpose(b));
  const auto chosen = index_set(rows);
  for (int r = 0; r < b.rows; ++r) {
    REQUIRE(norms[r] <= (chosen.contains(r) ? 1 : given.options[0]) + bounds.relative);
  }
}

const Contract &rect_contract() {
  static const Contract contract{
      .name = "RectMaxvol",
      .routine = &routines::rect_maxvol,
      .pose =
          [](const Sample &sample) {
            const int max_rows = std::min(sample.a.rows, 3 * sample.a.cols);
            return Problem{sample.name, rect_call(sample.a, max_rows, 1),
                           solver_outcomes(sample.rank)};
          },
      .check_success = require_rect_maxvol,
      .check_failure = require_failed_maxvol,
      .wrong_calls = {rect_call(ones(4, 2), 1, 1), rect_call(ones(4, 2), 5, 1),
                      rect_call(ones(4, 2), 3, -1)}};
  return contract;
}

// RectMaxvol starts with Maxvol, so it need not repeat the whole grid of shapes.
const bool maxvol_added = add_contracts({maxvol_contract()}) && add_wrong_calls({rect_contract()});

Real volume(const Matrix &square) {
  const Matrix r = reference_qr(square).qr;
  Real product = 1;
  for (int k = 0; k < r.cols; ++k) product *= std::abs(r(k, k));
  return product;
}

TEST_CASE("Maxvol finds planted dominant rows", "[maxvol]") {
  const Precision precision = each_precision();
  const Matrix planted = index_list({77, 3, 149, 32, 31});
  Matrix weights = 0.19L * random_matrix({150, 5});
  for (int k = 0; k < 5; ++k) {
    for (int c = 0; c < 5; ++c) weights(static_cast<int>(planted(k, 0)), c) = k == c ? 1 : 0;
  }
  const Arguments cold = maxvol_call(weights * conditioned_matrix({5, 5}, 10));
  for (const Arguments &call : {cold, starting_at(index_list({0, 1, 2, 4, 5}), cold)}) {
    for (const Result &got : solve_every_way(maxvol_contract(), precision, call)) {
      REQUIRE(index_set(got.arguments.i) == index_set(planted));
    }
  }
}

TEST_CASE("Maxvol's volume is within (tau sqrt(r))^r of the largest", "[maxvol]") {
  const Precision precision = each_precision();
  for (int trial = 0; trial < 10; ++trial) {
    const Matrix a = random_matrix({11, 3});
    Real largest = 0;
    for (int p = 0; p < 11; ++p) {
      for (int q = 0; q < p; ++q) {
        for (int s = 0; s < q; ++s) {
          largest = std::max(largest, volume(rows_at(a, index_list({Real(p), Real(q), Real(s)}))));
        }
      }
    }
    for (const Result &got : solve_every_way(maxvol_contract(), precision, maxvol_call(a))) {
      REQUIRE(volume(rows_at(a, got.arguments.i)) * std::pow(usual_tau * std::sqrt(3), 3) >=
              largest);
    }
  }
}

TEST_CASE("Every way picks the same rows, and a restart from them changes nothing",
          "[maxvol][races]") {
  const Precision precision = each_precision();
  for (const Shape shape : {Shape{30, 4}, {140, 8}}) {
    const Arguments cold = maxvol_call(random_matrix(shape));
    const auto results = solve_every_way(maxvol_contract(), precision, cold);
    const Matrix &rows = results.front().arguments.i;
    for (const Result &got : results) REQUIRE(identical(got.arguments.i, rows));
    const Matrix reversed =
        tabulate(rows.shape(), [&](int k, int) { return rows(rows.rows - 1 - k, 0); });
    for (const Result &got :
         solve_every_way(maxvol_contract(), precision, starting_at(reversed, cold))) {
      REQUIRE(got.returned == 0);
      REQUIRE(identical(got.arguments.i, reversed));
    }
  }
}

TEST_CASE("A swap takes the largest entry, in the lowest row and then column", "[maxvol]") {
  const Precision precision = each_precision();
  Matrix a = identity({200, 3});
  a(20, 0) = 2;
  a(70, 1) = -4, a(70, 2) = 4;
  a(71, 0) = a(199, 0) = 4;
  const auto rows_after = [&](const Arguments &call, const Matrix &expected) {
    for (const Result &got : solve_every_way(maxvol_contract(), precision, call)) {
      REQUIRE(got.returned == call.options[2]);
      REQUIRE(identical(got.arguments.i, expected));
    }
  };
  const Matrix start = index_list({0, 1, 2});
  rows_after(starting_at(start, maxvol_call(a, usual_tau, 0)), start);
  rows_after(starting_at(start, maxvol_call(a, usual_tau, 1)), index_list({0, 70, 2}));
  // Eliminating row 70 leaves a 1 in the last column of row 1, which ties with row 2.
  rows_after(maxvol_call(a, usual_tau, 0), index_list({71, 70, 1}));
}

TEST_CASE("A singular warm start restarts cold, and a poor one costs no digits", "[maxvol]") {
  const Precision precision = each_precision();
  Matrix a = random_matrix({40, 4});
  for (int c = 0; c < 4; ++c) {
    a(1, c) = a(0, c);
    a(2, c) = 0;
    a(3, c) = a(0, c) + 1e4L * limits(precision).epsilon * a(3, c);
  }
  const Arguments cold = maxvol_call(a);
  const Matrix expected = solve_every_way(maxvol_contract(), precision, cold).front().arguments.i;
  for (const Matrix &start :
       {index_list({0, 1, 8, 9}), index_list({7, 2, 8, 9}), index_list({7, 8, 8, 9})}) {
    for (const Result &got :
         solve_every_way(maxvol_contract(), precision, starting_at(start, cold))) {
      REQUIRE(identical(got.arguments.i, expected));
    }
  }
  solve_every_way(maxvol_contract(), precision, starting_at(index_list({0, 3, 8, 9}), cold));
}

TEST_CASE("Maxvol works in place on a matrix too tall for a copy", "[maxvol]") {
  const Precision precision = each_precision();
  solve_every_way(maxvol_contract(), precision, maxvol_call(random_matrix({5003, 6})));
}

TEST_CASE("RectMaxvol adds rows until the others are short", "[maxvol][races]") {
  const Precision precision = each_precision();
  const Matrix a = random_matrix({90, 5});
  int fewer = 4;
  for (const double tolerance : {3.0, 1.0, 0.6}) {
    const auto results = solve_every_way(rect_contract(), precision, rect_call(a, 40, tolerance));
    for (const Result &got : results) REQUIRE(identical(got.arguments.i, results[0].arguments.i));
    REQUIRE((results[0].returned > fewer && results[0].returned < 40));
    fewer = results[0].returned;
  }
  for (const Result &got : solve_every_way(rect_contract(), precision, rect_call(a, 9, 0))) {
    REQUIRE(got.returned == 9);
  }
}

TEST_CASE("RectMaxvol meets the contract on hard, empty and non-finite matrices", "[maxvol]") {
  const Precision precision = each_precision();
  for (const Shape shape : {Shape{1, 1}, {4, 4}, {19, 3}}) {
    auto problems = pose_all(rect_contract(), hard_samples(shape, precision));
    Problem spoiled = problems.front();
    spoiled.arguments.a.entries.back() = not_a_number;
    std::ranges::fill(spoiled.arguments.b.entries, 7);
    spoiled.allowed = {Outcome::non_finite};
    problems.push_back(spoiled);
    check_every_way(rect_contract(), precision, problems);
  }
  for (const int n : {0, 3}) solve_every_way(rect_contract(), precision, rect_call({n, 0}, n, 1));
}

}  // namespace
}  // namespace test
