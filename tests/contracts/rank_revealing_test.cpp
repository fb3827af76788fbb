#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "adapters/routines.hpp"
#include "contracts/indices.hpp"
#include "contracts/solvers.hpp"
#include "oracle/least_norm.hpp"
#include "oracle/spectra.hpp"

namespace test {
namespace {

Arguments with_cutoff(Arguments arguments, Real cutoff) {
  arguments.options = {1, static_cast<double>(cutoff)};
  return arguments;
}

Real cutoff_of(const Arguments &given, const Bounds &bounds) {
  return given.options[0] != 0 ? given.options[1] : bounds.relative / 10;
}

/// The wrong calls, and then a right one with each wrong cutoff.
std::vector<Arguments> or_wrong_cutoff(std::vector<Arguments> calls, const Arguments &right) {
  for (const Real cutoff : {-1e-3L, not_a_number}) calls.push_back(with_cutoff(right, cutoff));
  return or_without_a(calls);
}

/// The same contract, posed the transposes of the samples.
Contract wide(Contract contract) {
  contract.name += ", wide";
  contract.pose = [tall = contract.pose](const Sample &sample) {
    return tall({sample.name, transpose(sample.a)});
  };
  contract.wrong_calls.clear();
  return briefly(contract);
}

/// The size that each column's error is relative to: its own norm, unless the columns are too far
/// apart.
std::vector<Real> column_sizes(const Matrix &a, Real widest_spread, const Bounds &bounds) {
  auto sizes = column_norms(a);
  const Real whole = frobenius_norm(a);
  const bool normwise = std::ranges::any_of(
      sizes, [&](Real size) { return size > 0 && size * widest_spread < whole; });
  for (Real &size : sizes) size = (normwise ? whole : size) + bounds.absolute / bounds.relative;
  return sizes;
}

/// Each pivot was the longest column left, and the rank is where they reach the cutoff.
void require_pivoting(const Matrix &r, int rank, Real cutoff, Real floor, const Bounds &bounds) {
  const int steps = std::min(r.rows, r.cols);
  const Real slack = 1 + 10 * std::sqrt(bounds.scalar.epsilon);
  REQUIRE(rank <= steps);
  for (int k = 0; k < steps; ++k) {
    const Real pivot = std::abs(r(k, k)), threshold = cutoff * std::abs(r(0, 0));
    REQUIRE(std::ranges::max(column_norms(rows_of(r, k, steps))) <= slack * pivot + floor);
    if (k < rank) REQUIRE(pivot + bounds.absolute > threshold * (1 - bounds.relative));
    if (k == rank) REQUIRE(pivot <= threshold + bounds.leeway(threshold));
  }
}

void require_pivoted_qr(const Arguments &given, const Result &got, const Bounds &bounds) {
  const Matrix &r = got.arguments.a, &q = got.arguments.b;
  require_distinct_below(got.arguments.i, r.cols);
  REQUIRE(largest_entry(r - upper(r)) == 0);
  const Matrix a = transpose(rows_at(transpose(given.a), got.arguments.i));
  const Real widest_spread = bounds.scalar.max < 1e39L ? 1e25L : 1e280L;
  require_pivoting(r, got.returned, cutoff_of(given, bounds),
                   frobenius_norm(a) / widest_spread + bounds.absolute, bounds);

  const auto sizes = column_sizes(a, widest_spread, bounds);
  if (q.present) {
    REQUIRE(orthogonality_error(q, bounds) <= 1);
    const auto errors = column_norms(a - q * rows_of(r, 0, q.cols));
    for (int c = 0; c < a.cols; ++c) REQUIRE(errors[c] <= bounds.relative * sizes[c]);
  } else {
    const Matrix leeways = scaled(sizes, Matrix(a.cols, a.cols, 2 * bounds.relative), sizes);
    REQUIRE(entry_error(inner_products(r, r) - inner_products(a, a), leeways) <= 1);
  }
}

enum class ShapeOfQ { none, thin, full };

Contract pivoted_qr_contract(ShapeOfQ wanted) {
  const Matrix three = unset_indices(3);
  return {.name = "PivotedQR",
          .routine = &routines::pivoted_qr,
          .pose =
              [wanted](const Sample &sample) {
                const auto [m, n] = sample.a.shape();
                const Matrix q = wanted == ShapeOfQ::none
                                     ? Matrix()
                                     : poisoned(m, wanted == ShapeOfQ::full ? m : std::min(m, n));
                return Problem{sample.name, {.a = sample.a, .b = q, .i = unset_indices(n)}};
              },
          .check_success = require_pivoted_qr,
          .check_failure =
              [](const Arguments &given, const Result &got, const Bounds &) {
                REQUIRE(all_nan(upper(got.arguments.a, not_a_number)));
                REQUIRE(all_nan(got.arguments.b));
                require_distinct_below(got.arguments.i, given.a.cols);
              },
          .wrong_calls = or_wrong_cutoff({{.a = ones(5, 3), .b = ones(5, 4), .i = three},
                                          {.a = ones(5, 3), .b = ones(3, 3), .i = three},
                                          {.a = ones(2, 3), .b = ones(2, 3), .i = three},
                                          {.a = ones(5, 3)}},
                                         {.a = ones(5, 3), .i = three}),
          .brief = true};
}

Truncation plausible_truncation(const Arguments &given, const Result &got, const Bounds &bounds) {
  Truncation truncation(given.a, got.returned, cutoff_of(given, bounds), bounds);
  REQUIRE(truncation.is_plausible());
  return truncation;
}

/// B over the rows that only X needs, which must not be read.
Matrix with_room_for_x(const Matrix &b, int n) {
  return tabulate({std::max(b.rows, n), b.cols},
                  [&](int r, int c) { return r < b.rows ? b(r, c) : not_a_number; });
}

Contract min_norm_contract(int nrhs) {
  return {.name = with_rhs_count("MinNormSolve", nrhs),
          .routine = &routines::min_norm_solve,
          .pose =
              [nrhs](const Sample &sample) {
                const Real size = largest_entry(sample.a);
                const Matrix b = (size == 0 ? 1 : size) * random_matrix({sample.a.rows, nrhs});
                return Problem{sample.name,
                               {.a = sample.a, .b = with_room_for_x(b, sample.a.cols)}};
              },
          .check_success =
              [](const Arguments &given, const Result &got, const Bounds &bounds) {
                const Matrix b = rows_of(given.b, 0, given.a.rows),
                             x = rows_of(got.arguments.b, 0, given.a.cols);
                REQUIRE(plausible_truncation(given, got, bounds).solution_error(b, x) <= 1);
              },
          .check_failure =
              [](const Arguments &given, const Result &got, const Bounds &) {
                REQUIRE(all_nan(rows_of(got.arguments.b, 0, given.a.cols)));
              },
          .wrong_calls = or_wrong_cutoff({{.a = ones(2, 3), .b = ones(2, nrhs)},
                                          {.a = ones(5, 3), .b = ones(3, nrhs)},
                                          {.a = ones(5, 3), .b = ones(6, nrhs)},
                                          {.a = ones(5, 3)}},
                                         {.a = ones(5, 3), .b = ones(5, nrhs)})};
}

/// X can overflow only if a singular value that may be kept is small enough.
void require_failed_pseudo_inverse(const Arguments &given, const Result &got,
                                   const Bounds &bounds) {
  REQUIRE(all_nan(got.arguments.b));
  if (!all_finite(given.a)) return;
  const Matrix &values = reference_svd(given.a).values;
  bool overflows = false;
  for (int rank = 1; rank <= values.rows && !overflows; ++rank) {
    overflows = values(rank - 1, 0) * bounds.scalar.max < 1.01L &&
                Truncation(given.a, rank, cutoff_of(given, bounds), bounds).is_plausible();
  }
  REQUIRE(overflows);
}

const Contract pseudo_inverse_contract{
    .name = "PseudoInverse",
    .routine = &routines::pseudo_inverse,
    .pose =
        [](const Sample &sample) {
          return Problem{sample.name,
                         {.a = sample.a, .b = poisoned(sample.a.cols, sample.a.rows)},
                         or_overflow({Outcome::success})};
        },
    .check_success =
        [](const Arguments &given, const Result &got, const Bounds &bounds) {
          const Truncation truncation = plausible_truncation(given, got, bounds);
          REQUIRE(truncation.penrose_error(got.arguments.b) <= 1);
          REQUIRE(truncation.solution_error(identity({given.a.rows, given.a.rows}),
                                            got.arguments.b) <= 1);
        },
    .check_failure = require_failed_pseudo_inverse,
    .wrong_calls = or_wrong_cutoff({{.a = ones(5, 3), .b = ones(5, 3)},
                                    {.a = ones(5, 3), .b = ones(3, 3)},
                                    {.a = ones(2, 3), .b = ones(3, 3)},
                                    {.a = ones(5, 3)}},
                                   {.a = ones(5, 3), .b = ones(3, 5)}),
    .brief = true};

const Contract thin_pivoted_qr = pivoted_qr_contract(ShapeOfQ::thin);
const Contract min_norm_solver = min_norm_contract(1);
const bool rank_revealing_added = add_contracts(
    {thin_pivoted_qr, wide(thin_pivoted_qr), min_norm_solver, wide(min_norm_contract(3)),
     pseudo_inverse_contract, wide(pseudo_inverse_contract)});

/// Requires the contract, and that problem k has the rank `ranks[k]`.
void check_ranks(const Contract &contract, Precision precision,
                 const std::vector<Problem> &problems, const std::vector<int> &ranks) {
  Judge judge(contract, precision, problems);
  for_each_call(*contract.routine, precision, problems.front().arguments, [&](const Call &call) {
    const auto results = call(problems);
    judge(results);
    std::vector<int> found(results.size());
    std::ranges::transform(results, found.begin(), &Result::returned);
    REQUIRE(found == ranks);
  });
}

TEST_CASE("Every rank is found, in tall and wide matrices", "[rank][faults]") {
  const Precision precision = each_precision();
  for (const Shape shape : {Shape{3, 3}, {1, 4}, {6, 4}, {4, 7}, {8, 8}, {30, 10}, {12, 34}}) {
    std::vector<Sample> samples;
    std::vector<int> ranks;
    for (int rank = 0; rank <= std::min(shape.rows, shape.cols); ++rank) {
      samples.push_back({"rank " + std::to_string(rank),
                         with_singular_values(shape, geometric_series(1, 0.1L, rank))});
      ranks.push_back(rank);
    }
    for (const Contract &contract :
         {pivoted_qr_contract(ShapeOfQ::none), pivoted_qr_contract(ShapeOfQ::full), min_norm_solver,
          pseudo_inverse_contract}) {
      check_ranks(contract, precision, pose_all(contract, samples), ranks);
    }
  }
}

TEST_CASE("The rank ends at the cutoff, which is d eps unless one is given", "[rank]") {
  const Precision precision = each_precision();
  for (const Shape shape : {Shape{3, 3}, {9, 4}, {4, 9}, {36, 20}}) {
    const int full = std::min(shape.rows, shape.cols);
    const Real usual = Bounds(shape, precision).relative / 10;
    for (const Real cutoff : {usual, usual * usual, 0.01L}) {
      std::vector<Sample> samples;
      for (const Real margin : {0.9L, 1.1L}) {
        // Diagonal, so that the pivots have no rounding error. The small one starts in front.
        samples.push_back({"at the cutoff", 1000 * identity(shape)});
        samples.back().a(0, 0) *= margin * cutoff;
      }
      for (const Contract &contract : {thin_pivoted_qr, min_norm_solver, pseudo_inverse_contract}) {
        auto problems = pose_all(contract, samples);
        for (Problem &problem : problems) {
          if (cutoff != usual) problem.arguments = with_cutoff(problem.arguments, cutoff);
        }
        check_ranks(contract, precision, problems, {full - 1, full});
      }
    }
  }
}

TEST_CASE("MinNormSolve takes right-hand sides of any number and scale", "[rank]") {
  const Precision precision = each_precision();
  const auto wide_contract = [](int nrhs) { return wide(min_norm_contract(nrhs)); };
  for (const SolverContract contract : {min_norm_contract, +wide_contract}) {
    for (const Shape shape : {Shape{5, 3}, {30, 10}}) {
      check_rhs_counts(contract, precision, shape);
      check_rhs_scales(contract, precision, shape);
    }
  }
}

TEST_CASE("MinNormSolve solves the least-squares case files", "[rank][cases]") {
  for (const CaseFile &file : case_files()) {
    if (file.kind != "lstsq") continue;
    Problem problem{file.name, {.a = file.a, .b = file.rhs}};
    // Its condition is near 1 / eps, so the default would cut a column.
    if (file.name.starts_with("lstsq_degree10"))
      problem.arguments = with_cutoff(problem.arguments, 0);
    const bool deficient = file.name.starts_with("lstsq_rankdef");
    Contract contract = min_norm_solver;
    contract.check_success = [&](const Arguments &given, const Result &got, const Bounds &bounds) {
      min_norm_solver.check_success(given, got, bounds);
      if (!deficient) return;
      REQUIRE(column_error(rows_of(got.arguments.b, 0, file.a.cols), file.values, bounds) <= 1);
    };
    for (const Precision precision : file.precisions) {
      check_ranks(contract, precision, {problem}, {file.a.cols - (deficient ? 1 : 0)});
    }
    check_digits(routines::min_norm_solve, problem, file);
  }
}

TEST_CASE("The SVD case files pass the pivoted QR and the pseudo-inverse", "[rank][cases]") {
  for (const CaseFile &file : case_files()) {
    if (file.kind != "svd") continue;
    for (const Contract &contract : {thin_pivoted_qr, pseudo_inverse_contract}) {
      for (const Precision precision : file.precisions) {
        check_every_way(contract, precision, {contract.pose({file.name, file.a})});
      }
    }
  }
}

}  // namespace
}  // namespace test
