#include <algorithm>
#include <catch2/catch_message.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "adapters/cross_routines.hpp"
#include "contracts/checks.hpp"
#include "contracts/indices.hpp"
#include "oracle/spectra.hpp"

namespace test {
namespace {

/// The outputs start as numbers, so that a failure has to write its NaN.
Arguments cross_operands(const Matrix &a, int rank) {
  return {.a = a,
          .b = Matrix(a.rows, rank, 7),
          .c = Matrix(rank, a.cols, 7),
          .w = Matrix(1, 1),
          .i = unset_indices(rank),
          .j = unset_indices(rank)};
}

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

Arguments adaptive_call(const Matrix &a, int max_rank, double tolerance) {
  Arguments call = cross_operands(a, max_rank);
  call.v = Matrix(1, 1, 7);
  call.options = {tolerance, static_cast<double>(max_rank)};
  return call;
}

/// The largest entry of A − C A(I,:).
Real cross_error(const Matrix &a, const Arguments &got, int rank) {
  return largest_entry(a - first_columns(got.b, rank) * rows_at(a, rows_of(got.i, 0, rank)));
}

Real cross_rounding(const Matrix &a, const Bounds &bounds) {
  return bounds.relative * largest_entry(a) + bounds.absolute;
}

/// C A(I,:) equals A on the rows I and the columns J.
void require_interpolation(const Matrix &a, const Arguments &got, int rank, const Bounds &bounds) {
  const Matrix c = first_columns(got.b, rank);
  const Matrix rows = rows_of(got.i, 0, rank), cols = rows_of(got.j, 0, rank);
  require_distinct_below(rows, a.rows);
  require_distinct_below(cols, a.cols);
  REQUIRE(largest_entry(rows_at(c, rows) - identity({rank, rank})) == 0);
  const Matrix fibre = transpose(rows_at(transpose(a), cols));
  REQUIRE(largest_entry(c * rows_at(fibre, rows) - fibre) <= cross_rounding(a, bounds));
  if (got.c.present) REQUIRE(identical(rows_of(got.c, 0, rank), rows_at(a, rows)));
}

void require_cross(const Arguments &given, const Result &got, const Bounds &bounds) {
  const int n = given.a.rows, m = given.a.cols, rank = given.b.cols;
  require_interpolation(given.a, got.arguments, rank, bounds);
  REQUIRE(got.returned <= given.options[2]);
  if (got.returned > 0) REQUIRE(largest_entry(got.arguments.b) <= given.options[1]);
  REQUIRE(got.arguments.w(0, 0) <= (n + got.returned * (n + m) + (given.c.present ? m : 0)) * rank);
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

void require_failed_cross(const Arguments &given, const Result &got, const Bounds & /*bounds*/) {
  REQUIRE((all_nan(got.arguments.b) && all_nan(got.arguments.c) && all_nan(got.arguments.v)));
  require_distinct_below(got.arguments.i, given.a.rows);
  require_distinct_below(got.arguments.j, given.a.cols);
}

Arguments with_operand(Arguments call, Matrix Arguments::*operand, const Matrix &value) {
  call.*operand = value;
  return call;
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

const bool cross_added = add_wrong_calls({cross_contract(), adaptive_contract()});

Matrix hilbert_matrix(Shape shape) {
  return tabulate(shape, [](int r, int c) { return 1.0L / (r + c + 1); });
}

Matrix matrix_of_rank(Shape shape, int rank) {
  return conditioned_matrix({shape.rows, rank}, 2) *
         transpose(conditioned_matrix({shape.cols, rank}, 2));
}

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
  const Precision precision = each_precision();
  for (const bool adaptive : {false, true}) {
    const auto pose = [&](const Matrix &a) {
      return adaptive ? adaptive_call(a, 3, 1e-3) : cross_call(a, 3);
    };
    const Matrix a = random_matrix({37, 14});
    std::vector<Problem> problems{{"finite", pose(a)}};
    for (const Real value : {not_a_number, infinity, -infinity}) {
      // Each fills a line that every fibre of the other direction crosses.
      const Matrix in_row =
          tabulate(a.shape(), [&](int r, int c) { return r == 36 ? value : a(r, c); });
      const Matrix in_col =
          tabulate(a.shape(), [&](int r, int c) { return c == 1 ? value : a(r, c); });
      problems.push_back({"row", pose(in_row), {Outcome::non_finite}});
      problems.push_back({"column", pose(in_col), {Outcome::non_finite}});
    }
    // Enough problems that a batch call takes several at a time.
    while (problems.size() < 51) problems.push_back({"finite", pose(random_matrix(a.shape()))});
    check_every_way(adaptive ? adaptive_contract() : cross_contract(), precision, problems);
  }
}

// Few launches that still take every branch with a barrier, for tools that slow kernels down.
TEST_CASE("Threads cooperate on a cross", "[cross][races]") {
  reseed(1);
  const Shape shape{38, 11};
  std::vector<Problem> cold, warm, adaptive;
  for (const Matrix &a : {random_matrix(shape), matrix_of_rank(shape, 2),
                          Matrix(shape.rows, shape.cols, not_a_number)}) {
    const std::set allowed{all_nan(a) ? Outcome::non_finite : Outcome::success};
    const Arguments call = cross_call(a, 3, 2);
    cold.push_back({"cold", call, allowed});
    warm.push_back(
        {"warm", warm_cross(index_list({37, 0, 9}), index_list({4, 5, 6}), call), allowed});
    adaptive.push_back({"adaptive", adaptive_call(a, 3, 1e-8), allowed});
  }
  check_every_way(cross_contract(), Precision::float64, cold);
  check_every_way(cross_contract(), Precision::float64, warm);
  check_every_way(adaptive_contract(), Precision::float64, adaptive);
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
