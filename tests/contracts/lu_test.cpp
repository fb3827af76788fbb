#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <utility>

#include "adapters/routines.hpp"
#include "contracts/indices.hpp"
#include "contracts/solvers.hpp"
#include "oracle/square_systems.hpp"

namespace test {
namespace {

void require_solved_row_by_row(const Matrix &a, const Matrix &b, const Result &got,
                               const Bounds &bounds) {
  REQUIRE(got.returned == 0);
  REQUIRE(backward_error(a, elimination_weights(a), b, got.arguments.b, bounds) <= 1);
}

/// Whether a failure says that the result is out of range.
bool claims_overflow(const Arguments &given, const Result &got) {
  return got.outcome == Outcome::non_finite && all_finite(given.a);
}

Contract lu_solve_contract(int nrhs) {
  return {.name = with_rhs_count("LUSolve", nrhs),
          .routine = &routines::lu_solve,
          .pose = pose_system(nrhs),
          .check_success =
              [](const Arguments &given, const Result &got, const Bounds &bounds) {
                require_solved_row_by_row(given.a, given.b, got, bounds);
              },
          .check_failure = require_b_nan,
          .wrong_calls = or_without_a(wrong_square_systems(nrhs)),
          .square = true};
}

const Contract inverse_contract{
    .name = "MatrixInverse",
    .routine = &routines::inverse,
    .pose =
        [](const Sample &sample) {
          return Problem{sample.name,
                         {.a = sample.a, .b = poisoned(sample.a.cols, sample.a.cols)},
                         or_overflow(solver_outcomes(sample.rank))};
        },
    .check_success =
        [](const Arguments &given, const Result &got, const Bounds &bounds) {
          require_solved_row_by_row(given.a, identity(given.a.shape()), got, bounds);
        },
    .check_failure =
        [](const Arguments &given, const Result &got, const Bounds &bounds) {
          REQUIRE(all_nan(got.arguments.b));
          if (!claims_overflow(given, got)) return;
          REQUIRE(largest_entry(reference_inverse(given.a)) > 0.99L * bounds.scalar.max);
        },
    .wrong_calls = or_without_a({{.a = ones(4, 3), .b = ones(3, 4)},
                                 {.a = ones(3, 3), .b = ones(3, 2)},
                                 {.a = ones(3, 3), .b = ones(4, 3)},
                                 {.a = ones(3, 3)}}),
    .square = true,
    .brief = true};

const Contract determinant_contract{
    .name = "Determinant",
    .routine = &routines::determinant,
    .pose =
        [](const Sample &sample) {
          return Problem{
              sample.name, {.a = sample.a, .v = poisoned(1, 1)}, or_overflow({Outcome::success})};
        },
    .check_success =
        [](const Arguments &given, const Result &got, const Bounds &bounds) {
          const Real exact = reference_determinant(given.a),
                     leeway = determinant_leeway(given.a, bounds);
          REQUIRE(got.returned == 0);
          REQUIRE(all_finite(got.arguments.v));
          REQUIRE(std::abs(got.arguments.v(0, 0) - exact) <= leeway);
        },
    .check_failure =
        [](const Arguments &given, const Result &got, const Bounds &bounds) {
          REQUIRE(all_nan(got.arguments.v));
          if (!claims_overflow(given, got)) return;
          REQUIRE(std::abs(reference_determinant(given.a)) + determinant_leeway(given.a, bounds) >
                  bounds.scalar.max);
        },
    .wrong_calls =
        or_without_a({{.a = ones(4, 3), .v = ones(1, 1)}, {.a = ones(2, 3), .v = ones(1, 1)}}),
    .square = true,
    .brief = true};

void require_pivots_in_range(const Matrix &pivots) {
  for (int k = 0; k < pivots.rows; ++k) REQUIRE((pivots(k, 0) >= k && pivots(k, 0) < pivots.rows));
}

Matrix exchanged(Matrix a, const Matrix &pivots) {
  for (int k = 0; k < pivots.rows; ++k) {
    for (int c = 0; c < a.cols; ++c) std::swap(a(k, c), a(static_cast<int>(pivots(k, 0)), c));
  }
  return a;
}

Matrix unit_lower(const Matrix &lu) { return lu - upper(lu) + identity(lu.shape()); }

/// Whether U may grow out of range, or L would have to span more than it.
bool factors_may_overflow(const Matrix &a, const Bounds &bounds) {
  const auto norms = column_norms(transpose(a));
  const auto [least, most] = std::ranges::minmax(norms);
  return most * a.rows > bounds.scalar.max ||
         least < most * bounds.scalar.min / bounds.scalar.epsilon;
}

const Contract lu_contract{
    .name = "LUDecomposition",
    .routine = &routines::lu,
    .pose =
        [](const Sample &sample) {
          return Problem{sample.name,
                         {.a = sample.a, .i = unset_indices(sample.a.cols)},
                         or_overflow(solver_outcomes(sample.rank))};
        },
    .check_success =
        [](const Arguments &given, const Result &got, const Bounds &bounds) {
          REQUIRE(got.returned == 0);
          require_pivots_in_range(got.arguments.i);
          const Matrix a = exchanged(given.a, got.arguments.i), l = unit_lower(got.arguments.a);
          const Matrix underflow_of_u = absolute(l) * Matrix(a.rows, a.cols, bounds.absolute);
          REQUIRE(entry_error(a - l * upper(got.arguments.a),
                              bounds.relative * elimination_weights(a) + underflow_of_u) <= 1);
        },
    .check_failure =
        [](const Arguments &given, const Result &got, const Bounds &bounds) {
          REQUIRE(all_nan(got.arguments.a));
          require_pivots_in_range(got.arguments.i);
          if (claims_overflow(given, got)) REQUIRE(factors_may_overflow(given.a, bounds));
        },
    .wrong_calls = or_without_a({{.a = ones(4, 3), .i = unset_indices(3)},
                                 {.a = ones(2, 3), .i = unset_indices(3)},
                                 {.a = ones(3, 3)}}),
    .square = true,
    .brief = true};

/// A QR in LAPACK's storage serves as the factors: R has the sample's scales and rank, and the
/// reflectors make a tame L.
Problem pose_lu_substitution(const Sample &sample, int nrhs) {
  const int n = sample.a.cols;
  const Matrix qr = reference_qr(sample.a).qr;
  const Matrix factors = qr - upper(qr) + upper(triangle_to_solve(qr, sample.rank));
  const Matrix pivots = tabulate({n, 1}, [n](int k, int) { return k + (5 * k + 2) % (n - k); });
  return {sample.name,
          {.a = factors, .b = right_hand_sides(sample.a, nrhs), .i = pivots},
          solver_outcomes(sample.rank)};
}

Contract lu_substitute_contract(int nrhs) {
  auto wrong_calls = wrong_square_systems(nrhs);
  for (Arguments &call : wrong_calls) call.i = Matrix(call.a.cols, 1, 2);
  const auto with_pivots = [nrhs](const Matrix &pivots) {
    return Arguments{.a = ones(3, 3), .b = ones(3, nrhs), .i = pivots};
  };
  wrong_calls.push_back(with_pivots({}));
  return {.name = with_rhs_count("LUSubstitute", nrhs),
          .routine = &routines::lu_substitute,
          .pose = [nrhs](const Sample &sample) { return pose_lu_substitution(sample, nrhs); },
          .check_success =
              [](const Arguments &given, const Result &got, const Bounds &bounds) {
                const Matrix l = unit_lower(given.a), u = upper(given.a);
                REQUIRE(got.returned == 0);
                REQUIRE(backward_error(l * u, absolute(l) * absolute(u),
                                       exchanged(given.b, given.i), got.arguments.b, bounds) <= 1);
                REQUIRE(identical(got.arguments.a, given.a));
                REQUIRE(identical(got.arguments.i, given.i));
              },
          .check_failure = require_b_nan,
          .wrong_calls = wrong_calls,
          .bad_indices = {with_pivots(index_list({0, 1, 3})), with_pivots(index_list({-1, 1, 2})),
                          with_pivots(index_list({2, 0, 2}))},
          .bad_index_words = "",
          .square = true,
          .brief = true};
}

const Contract lu_solver = lu_solve_contract(1);
const bool lu_added = add_contracts({lu_solver, briefly(lu_solve_contract(3)), inverse_contract,
                                     determinant_contract, lu_contract, lu_substitute_contract(2)});

constexpr int lu_sizes[] = {2, 3, 4, 8, 13, 33};

TEST_CASE("The LU solves take right-hand sides of any number and scale", "[lu]") {
  const Precision precision = each_precision();
  for (const SolverContract contract : {lu_solve_contract, lu_substitute_contract}) {
    for (const int n : {3, 8, 20}) {
      check_rhs_counts(contract, precision, {n, n});
      check_rhs_scales(contract, precision, {n, n});
    }
  }
}

/// Well conditioned. The banded ones are reversed, so that they cannot do without exchanges.
std::vector<Sample> dense_and_banded(int n) {
  const Matrix noise = random_matrix({n, n});
  const auto band = [&](int width) {
    return tabulate({n, n}, [&](int r, int c) {
      const int distance = std::abs(n - 1 - r - c);
      return distance > width ? 0 : noise(r, c) + (distance == 0 ? 2 * width + 2 : 0);
    });
  };
  return {
      {"dense", conditioned_matrix({n, n}, 2)}, {"tridiagonal", band(1)}, {"five bands", band(2)}};
}

/// Rising, falling and alternating between 1 / reach and reach.
std::vector<std::vector<Real>> row_scalings(int n, Real reach) {
  std::vector<Real> alternating(n);
  for (int r = 0; r < n; ++r) alternating[r] = r % 2 == 0 ? reach : 1 / reach;
  return {geometric_series(1 / reach, reach, n), geometric_series(reach, 1 / reach, n),
          alternating};
}

TEST_CASE("Scaled rows are solved as accurately as unscaled ones", "[lu][faults]") {
  const Precision precision = each_precision();
  const bool single = precision == Precision::float32;
  for (const int n : lu_sizes) {
    const Matrix x = random_matrix({n, 1});
    Contract accurate = lu_solver;
    accurate.check_success = [&x](const Arguments &given, const Result &got, const Bounds &bounds) {
      lu_solver.check_success(given, got, bounds);
      REQUIRE(column_error(got.arguments.b, x, bounds) <= 1);
    };
    std::vector<Sample> samples;
    std::vector<Problem> systems;
    for (const Sample &sample : dense_and_banded(n)) {
      for (const Real reach : {single ? 1e15L : 1e90L, single ? 1e35L : 1e300L}) {
        for (const auto &scales : row_scalings(n, reach)) {
          const Matrix a = scaled(scales, sample.a);
          samples.push_back({sample.name, a});
          systems.push_back({sample.name, {.a = a, .b = a * x}});
        }
      }
    }
    check_every_way(accurate, precision, systems);
    for (const Contract &contract : {inverse_contract, determinant_contract, lu_contract}) {
      check_every_way(contract, precision, pose_all(contract, samples));
    }
  }
}

TEST_CASE("LU is singular at 10 d eps of the column's norm, whatever the scales of the rows",
          "[lu]") {
  const Precision precision = each_precision();
  const Real reach = std::exp2(std::ilogb(limits(precision).max) / 3);
  for (const int n : lu_sizes) {
    const int last = n - 1;
    std::vector<Sample> samples;
    for (const Real scale : {1 / reach, 1.0L, reach}) {
      for (const Real margin : {0.9L, 1.1L}) {
        // The first and last rows differ only by the last pivot, which is found without rounding.
        Matrix a = identity({n, n});
        a(0, last) = 1;
        a(last, 0) = scale;
        a(last, last) = scale * (1 + margin * std::sqrt(2.0L) * Bounds({n, n}, precision).relative);
        samples.push_back({"at the threshold", a, margin < 1 ? Rank::deficient : Rank::full});
      }
    }
    for (const Contract &contract : {lu_solver, inverse_contract, lu_contract}) {
      check_every_way(contract, precision, pose_all(contract, samples));
    }
  }
}

TEST_CASE("LUSubstitute accepts any diagonal but zero", "[lu]") {
  const Precision precision = each_precision();
  const Contract contract = lu_substitute_contract(1);
  for (const int n : lu_sizes) {
    Problem tiny = contract.pose(easy_samples({n, n}, 1).front());
    tiny.arguments.a(n - 1, n - 1) = std::sqrt(limits(precision).min);
    Problem zero{"zero", tiny.arguments, {Outcome::singular}};
    zero.arguments.a(n / 2, n / 2) = -0.0L;
    check_every_way(contract, precision, {tiny, zero});
  }
}

TEST_CASE("The square case files are solved by LU", "[lu][cases]") {
  for (const CaseFile &file : case_files()) {
    if (file.kind != "lstsq" || file.a.rows != file.a.cols) continue;
    for (const Precision precision : file.precisions) {
      check_every_way(lu_solver, precision, {{file.name, {.a = file.a, .b = file.rhs}}});
      for (const Contract &contract : {inverse_contract, determinant_contract, lu_contract}) {
        check_every_way(contract, precision, {contract.pose({file.name, file.a})});
      }
    }
  }
}

}  // namespace
}  // namespace test
