#include <algorithm>
#include <catch2/catch_message.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "adapters/cross_routines.hpp"
#include "contracts/checks.hpp"
#include "contracts/cross.hpp"
#include "oracle/spectra.hpp"

namespace test {
namespace {

Arguments cross_call(const Matrix &a, int rank, int max_sweeps = 10, double tau = usual_tau) {
  Arguments call = cross_operands(a, rank);
  call.options = {0, tau, static_cast<double>(max_sweeps), static_cast<double>(rank)};
  return call;
}

Arguments warm_cross(const Matrix &rows, const Matrix &cols, Arguments call) {
  call.i = rows;
  call.j = cols;
  call.options[0] = 1;
  return call;
}

void require_cross(const Arguments &given, const Result &got, const Bounds &bounds) {
  const int n = given.a.rows, m = given.a.cols, rank = given.b.cols;
  require_interpolation(given.a, got.arguments, rank, bounds);
  REQUIRE(got.returned <= given.options[2]);
  if (got.returned > 0) REQUIRE(largest_entry(got.arguments.b) <= given.options[1]);
  REQUIRE(got.arguments.w(0, 0) <= (n + got.returned * (n + m) + (given.c.present ? m : 0)) * rank);
}

const Contract &cross_contract() {
  static const Arguments good = cross_call(ones(4, 5), 2);
  static const Contract contract{
      .name = "MatrixCross",
      .routine = &routines::matrix_cross,
      .pose = {},
      .check_success = require_cross,
      .check_failure = require_failed_cross,
      .wrong_calls = {cross_call(ones(4, 5), 5), cross_call(ones(5, 4), 5),
                      cross_call(ones(4, 5), 2, 10, 0.5),
                      with_operand(good, &Arguments::b, ones(4, 3)),
                      with_operand(good, &Arguments::c, ones(2, 4)),
                      with_operand(good, &Arguments::j, {})},
      .bad_indices = {warm_cross(index_list({0, 4}), index_list({0, 1}), good),
                      warm_cross(index_list({0, 0}), index_list({-1, 1}), good)}};
  return contract;
}

const bool cross_added = add_wrong_calls({cross_contract()});

/// Requires that every way reproduces A up to rounding and an allowance.
void require_recovery(Precision precision, const Arguments &call, Real allowance = 0) {
  const Matrix a = rounded(call.a, precision);
  const Real bound = allowance + cross_rounding(a, Bounds(a.shape(), precision));
  Contract contract = cross_contract();
  contract.check_success = [&](const Arguments &given, const Result &got, const Bounds &bounds) {
    require_cross(given, got, bounds);
    REQUIRE(cross_error(a, got.arguments, call.b.cols) <= bound);
  };
  solve_every_way(contract, precision, call);
}

TEST_CASE("A cross is exact at the true rank and above it, at any scale", "[cross]") {
  const Precision precision = each_precision();
  for (const Shape shape : {Shape{9, 9}, {70, 21}, {12, 45}}) {
    const Matrix a = matrix_of_rank(shape, 4);
    for (const int rank : {4, 5, 9}) require_recovery(precision, cross_call(a, rank));
    require_recovery(precision, with_operand(cross_call(a, 4), &Arguments::c, {}));
    for (const Real scale : {limits(precision).max, limits(precision).min * 4096}) {
      require_recovery(precision, cross_call(scale * a, 6));
    }
    for (const Real value : {0, 3}) {
      require_recovery(precision, cross_call({shape.rows, shape.cols, value}, 3));
    }
  }
  require_recovery(precision, cross_call(ones(1, 1), 1));
  for (const int n : {0, 3}) require_recovery(precision, cross_call({n, 5}, 0));
}

TEST_CASE("A cross of a Hilbert matrix is within (r + 1) times the next singular value",
          "[cross]") {
  const Precision precision = each_precision();
  const Matrix a = hilbert_matrix({64, 48}), values = singular_values(a);
  for (const int rank : {1, 2, 4, 8, 12, 20}) {
    INFO("rank " << rank);
    require_recovery(precision, cross_call(a, rank), (rank + 1) * values(rank, 0));
  }
}

TEST_CASE("Every way picks the same cross, and a restart from it takes one sweep", "[cross]") {
  const Precision precision = each_precision();
  const Arguments cold = cross_call(random_matrix({75, 40}), 5);
  const auto results = solve_every_way(cross_contract(), precision, cold);
  const Arguments &first = results.front().arguments;
  const auto require_same = [&](const Result &got) {
    REQUIRE((identical(got.arguments.i, first.i) && identical(got.arguments.j, first.j)));
  };
  REQUIRE(results.front().returned < 10);
  REQUIRE(first.w(0, 0) == results.front().returned * (75 + 40) * 5);
  std::ranges::for_each(results, require_same);
  for (const Result &got :
       solve_every_way(cross_contract(), precision, warm_cross(first.i, first.j, cold))) {
    REQUIRE(got.returned == 1);
    require_same(got);
  }
}

TEST_CASE("C matches the indices when the sweeps run out", "[cross]") {
  const Precision precision = each_precision();
  const Matrix a = random_matrix({30, 22});
  for (const Result &got : solve_every_way(cross_contract(), precision, cross_call(a, 4, 1))) {
    REQUIRE(got.returned == 1);
  }
  for (const Result &got : solve_every_way(cross_contract(), precision, cross_call(a, 4, 0))) {
    REQUIRE(identical(got.arguments.j, index_list({0, 5, 11, 16})));
  }
  const Matrix rows = index_list({9, 2, 29}), cols = index_list({4, 3, 0});
  for (const Result &got :
       solve_every_way(cross_contract(), precision, warm_cross(rows, cols, cross_call(a, 3, 0)))) {
    REQUIRE((identical(got.arguments.i, rows) && identical(got.arguments.j, cols)));
  }
}

TEST_CASE("A cross recovers from zero starting columns and from a stale start", "[cross]") {
  const Precision precision = each_precision();
  // A block of rank 3 that no starting column, and none of the first rows, touches.
  const Matrix block = matrix_of_rank({12, 9}, 3);
  const Matrix a = tabulate({60, 40}, [&](int r, int c) {
    return r >= 41 && r < 53 && c > 20 && c < 30 ? block(r - 41, c - 21) : 0;
  });
  const Matrix corner = index_list({0, 1, 2, 3});
  require_recovery(precision, cross_call(a, 4));
  require_recovery(precision, warm_cross(corner, corner, cross_call(a, 4)));
  require_recovery(precision, warm_cross(index_list({5, 5, 5, 5}), corner, cross_call(a, 4)));

  const Matrix smooth = hilbert_matrix({40, 40});
  const Matrix far = index_list({34, 35, 36, 37, 38, 39});
  require_recovery(precision, warm_cross(far, far, cross_call(smooth, 6)),
                   7 * singular_values(smooth)(6, 0));
}

TEST_CASE("The search for more rank ends after two idle sweeps, unless all is zero", "[cross]") {
  const Precision precision = each_precision();
  for (const Real value : {0, 1}) {
    const Arguments call = cross_call({30, 20, value}, 3);
    for (const Result &got : solve_every_way(cross_contract(), precision, call)) {
      REQUIRE(got.returned == (value == 0 ? 10 : 3));
    }
  }
}

TEST_CASE("A non-finite entry that a cross reads gives non_finite", "[cross]") {
  check_non_finite_lines(cross_contract(), each_precision(),
                         [](const Matrix &a) { return cross_call(a, 3); });
}

TEST_CASE("Threads cooperate on a cross", "[cross][races]") {
  check_cooperation(cross_contract(), [](const Matrix &a) { return cross_call(a, 3, 2); });
  check_cooperation(cross_contract(), [](const Matrix &a) {
    return warm_cross(index_list({37, 0, 9}), index_list({4, 5, 6}), cross_call(a, 3, 2));
  });
}

}  // namespace
}  // namespace test
