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

Arguments adaptive_call(const Matrix &a, int max_rank, double tolerance) {
  Arguments call = cross_operands(a, max_rank);
  call.v = Matrix(1, 1, 7);
  call.options = {tolerance, static_cast<double>(max_rank)};
  return call;
}

void require_adaptive(const Arguments &given, const Result &got, const Bounds &bounds) {
  const int rank = got.returned, max_rank = given.b.cols;
  REQUIRE(rank <= max_rank);
  require_interpolation(given.a, got.arguments, rank, bounds);
  REQUIRE(largest_entry(rows_of(transpose(got.arguments.b), rank, max_rank)) == 0);
  if (given.c.present) REQUIRE(largest_entry(rows_of(got.arguments.c, rank, max_rank)) == 0);
  REQUIRE(got.arguments.v(0, 0) >= 0);
  if (rank < max_rank) REQUIRE(got.arguments.v(0, 0) <= given.options[0]);
  REQUIRE(got.arguments.w(0, 0) <= (3 * rank + 4) * (given.a.rows + given.a.cols));
}

const Contract &adaptive_contract() {
  static const Arguments good = adaptive_call(ones(4, 5), 2, 0.1);
  static const Contract contract{
      .name = "AdaptiveCross",
      .routine = &routines::adaptive_cross,
      .pose = {},
      .check_success = require_adaptive,
      .check_failure = require_failed_cross,
      .wrong_calls = {adaptive_call(ones(4, 5), 5, 0.1), adaptive_call(ones(4, 5), 2, -1),
                      with_operand(good, &Arguments::b, ones(4, 3)),
                      with_operand(good, &Arguments::c, ones(2, 4)),
                      with_operand(good, &Arguments::i, {})}};
  return contract;
}

const bool adaptive_added = add_wrong_calls({adaptive_contract()});

TEST_CASE("A non-finite entry that AdaptiveCross reads gives non_finite", "[cross]") {
  check_non_finite_lines(adaptive_contract(), each_precision(),
                         [](const Matrix &a) { return adaptive_call(a, 3, 1e-3); });
}

TEST_CASE("Threads cooperate on an adaptive cross", "[cross][races]") {
  check_cooperation(adaptive_contract(), [](const Matrix &a) { return adaptive_call(a, 3, 1e-8); });
}

std::vector<Matrix> smooth_kernels() {
  const auto on_grid = [](const auto &f) {
    return tabulate({80, 60}, [&](int r, int c) { return f(r / 79.0L, c / 59.0L); });
  };
  return {hilbert_matrix({80, 60}),
          on_grid([](Real x, Real y) { return std::exp(-10 * (x - y) * (x - y)); }),
          on_grid([](Real x, Real y) { return std::log(1.1L + x - y); }),
          on_grid([](Real x, Real y) { return 1 / std::hypot(1.2L + x - y, 0.3L); }),
          on_grid([](Real x, Real y) { return std::cos(20 * x * y); })};
}

TEST_CASE("AdaptiveCross finds nearly the SVD's rank, and estimates its error", "[cross]") {
  const Precision precision = each_precision();
  const auto tolerances =
      precision == Precision::float64 ? std::vector{1e-4, 1e-8, 1e-12} : std::vector{1e-4};
  for (const Matrix &kernel : smooth_kernels()) {
    const Matrix values = singular_values(kernel);
    for (const double tolerance : tolerances) {
      const auto svd_rank = std::ranges::count_if(
          values.entries, [&](Real s) { return s > tolerance * values(0, 0); });
      Contract contract = adaptive_contract();
      contract.check_success = [&](const Arguments &given, const Result &got,
                                   const Bounds &bounds) {
        require_adaptive(given, got, bounds);
        const Real error =
            cross_error(given.a, got.arguments, got.returned) / largest_entry(kernel);
        const Real estimate = got.arguments.v(0, 0);
        CAPTURE(tolerance, svd_rank, error, estimate);
        REQUIRE(error <= tolerance);
        REQUIRE(std::abs(got.returned - svd_rank) <= 3);
        REQUIRE((estimate <= 10 * error && error <= 10 * estimate));
      };
      solve_every_way(contract, precision, adaptive_call(kernel, 28, tolerance));
    }
  }
}

TEST_CASE("AdaptiveCross says when the largest rank was not enough", "[cross]") {
  const Precision precision = each_precision();
  const Matrix a = hilbert_matrix({50, 35});
  for (const int max_rank : {0, 3}) {
    for (const Result &got :
         solve_every_way(adaptive_contract(), precision, adaptive_call(a, max_rank, 1e-5))) {
      const Real error = cross_error(a, got.arguments, max_rank), estimate = got.arguments.v(0, 0);
      REQUIRE(got.returned == max_rank);
      REQUIRE((estimate > 1e-5 && estimate <= 10 * error && error <= 10 * estimate));
    }
  }
}

TEST_CASE("AdaptiveCross finds an exact rank, at any scale", "[cross]") {
  const Precision precision = each_precision();
  const auto require_rank = [&](const Matrix &exact, int rank, double tolerance = 1e-4) {
    const Matrix a = rounded(exact, precision);
    const Arguments call =
        with_operand(adaptive_call(a, std::min(a.rows, a.cols), tolerance), &Arguments::c, {});
    for (const Result &got : solve_every_way(adaptive_contract(), precision, call)) {
      REQUIRE(got.returned == rank);
      REQUIRE(cross_error(a, got.arguments, rank) <=
              cross_rounding(a, Bounds(a.shape(), precision)));
    }
  };
  for (const Real scale : {1.0L, limits(precision).max / 4, limits(precision).min * 4096}) {
    require_rank(scale * matrix_of_rank({33, 18}, 5), 5);
  }
  require_rank({7, 9, 0}, 0);
  require_rank({7, 9, 2}, 1, 0);
  require_rank({0, 9}, 0);
  require_rank(identity({6, 6}), 6);
  require_rank(random_matrix({5, 11}), 5, 0);
}

}  // namespace
}  // namespace test
