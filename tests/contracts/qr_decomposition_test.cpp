#include <catch2/catch_test_macros.hpp>

#include "adapters/routines.hpp"
#include "contracts/checks.hpp"
#include "harness/contract.hpp"

namespace test {
namespace {

enum class QShape { none, thin, full };

Contract qr_contract(const std::string &name, QShape q_shape) {
  return {.name = name,
          .routine = &routines::qr,
          .pose =
              [q_shape](const Sample &sample) {
                const auto [m, n] = sample.a.shape();
                const Matrix q = q_shape == QShape::none
                                     ? Matrix()
                                     : poisoned(m, q_shape == QShape::thin ? n : m);
                return Problem{sample.name, {.a = sample.a, .b = q}};
              },
          .check_success =
              [](const Arguments &given, const Result &got, const Bounds &bounds) {
                const Matrix &r = got.arguments.a;
                REQUIRE(got.returned == 0);
                REQUIRE(largest_entry(r - upper(r)) == 0);
                given.b.present ? require_qr_factors(given.a, got.arguments.b, r, bounds)
                                : require_r_factor(given.a, r, bounds);
              },
          .check_failure =
              [](const Arguments &, const Result &got, const Bounds &) {
                REQUIRE(all_nan(got.arguments.a));
                REQUIRE(all_nan(got.arguments.b));
              },
          .wrong_calls = {{.a = ones(2, 3)},
                          {.a = ones(5, 3), .b = ones(4, 3)},
                          {.a = ones(5, 3), .b = ones(5, 2)},
                          {.a = ones(5, 3), .b = ones(5, 4)},
                          {.b = ones(5, 3)}}};
}

const Contract r_only = qr_contract("QR without Q", QShape::none);
const Contract thin_qr = qr_contract("thin QR", QShape::thin);
const Contract full_qr = qr_contract("full QR", QShape::full);
const Contract thin_lq = transposed("thin LQ", routines::lq, thin_qr);

Problem pose_factored(const Sample &sample, int q_cols) {
  const auto [m, n] = sample.a.shape();
  const Reflectors factors = reference_qr(sample.a);
  return {sample.name,
          {.a = triangle_to_solve(factors.qr, sample.rank),
           .b = times_q(factors, identity({m, q_cols})),
           .v = right_hand_sides(sample.a, 1),
           .w = poisoned(n, 1)},
          solver_outcomes(sample.rank)};
}

void require_only_x_changed(const Arguments &given, const Result &got) {
  REQUIRE(identical(got.arguments.a, given.a));
  REQUIRE(identical(got.arguments.b, given.b));
  REQUIRE(identical(got.arguments.v, given.v));
}

const Contract solve_with_qr{
    .name = "QRDecomposition::solve",
    .routine = &routines::solve_with_qr,
    .pose = [](const Sample &sample) { return pose_factored(sample, sample.a.cols); },
    .check_success =
        [](const Arguments &given, const Result &got, const Bounds &bounds) {
          const Matrix a = given.b * upper(rows_of(given.a, 0, given.b.cols));
          REQUIRE(got.returned == 0);
          REQUIRE(normal_equations_error(a, given.v, got.arguments.w, bounds) <= 1);
          require_only_x_changed(given, got);
        },
    .check_failure =
        [](const Arguments &given, const Result &got, const Bounds &) {
          REQUIRE(all_nan(got.arguments.w));
          require_only_x_changed(given, got);
        },
    .wrong_calls = {{.a = ones(5, 3), .b = ones(5, 2), .v = ones(5, 1), .w = ones(3, 1)}}};

const bool qr_added = add_contracts({r_only, thin_qr, full_qr, thin_lq,
                                     transposed("LQ without Q", routines::lq, r_only),
                                     transposed("full LQ", routines::lq, full_qr), solve_with_qr});

TEST_CASE("R and its signs are the same in every way of calling, with and without Q", "[qr]") {
  const Precision precision = each_precision();
  for (const Shape shape : {Shape{1, 1}, {3, 3}, {6, 3}, {16, 16}, {40, 33}, {140, 5}}) {
    const auto samples = easy_samples(shape, 3);
    std::vector<Matrix> first;
    for (const Contract &contract : {r_only, thin_qr, full_qr}) {
      const auto problems = pose_all(contract, samples);
      for_each_call(routines::qr, precision, problems.front().arguments, [&](const Call &call) {
        const auto results = call(problems);
        for (std::size_t b = 0; b < results.size(); ++b) {
          if (first.size() == b) first.push_back(results[b].arguments.a);
          REQUIRE(column_error(results[b].arguments.a, first[b], Bounds(shape, precision)) <= 1);
        }
      });
    }
  }
}

TEST_CASE("An R that overflows is non_finite", "[qr]") {
  const Precision precision = each_precision();
  for (const Shape shape : {Shape{2, 1}, {4, 4}, {20, 13}, {40, 33}}) {
    // The first column of this is on the diagonal of R, the last one above it.
    auto samples = easy_samples(shape, 2);
    for (int r = 0; r < shape.rows; ++r) {
      samples[0].a(r, 0) = samples[1].a(r, shape.cols - 1) = 0.9L * limits(precision).max;
    }
    for (int r = 0; r < shape.rows && shape.cols > 1; ++r) samples[1].a(r, 0) = 1;
    for (const Contract &contract : {r_only, thin_qr, thin_lq}) {
      auto problems = pose_all(contract, samples);
      for (Problem &problem : problems) problem.allowed = {Outcome::non_finite};
      check_every_way(contract, precision, problems);
    }
  }
}

TEST_CASE("QRDecomposition::solve also takes a full Q", "[qr]") {
  const Precision precision = each_precision();
  check_every_way(solve_with_qr, precision, {pose_factored(easy_samples({7, 4}, 1).front(), 7)});
}

TEST_CASE("QR works in the call forms of Parthenon", "[qr][parthenon][races]") {
  Contract contract = thin_qr;
  contract.routine = &routines::parthenon_qr;
  check_every_way(contract, Precision::float64,
                  pose_all(contract, hard_samples({6, 3}, Precision::float64)));
}

TEST_CASE("Every matrix of the case files passes QR or LQ", "[qr][cases]") {
  for (const CaseFile &file : case_files()) {
    // A contract poses the transpose of a sample to LQ, so a square matrix goes through both.
    for (const Precision precision : file.precisions) {
      if (file.a.rows >= file.a.cols) {
        check_every_way(thin_qr, precision, {thin_qr.pose({file.name, file.a})});
      }
      if (file.a.rows <= file.a.cols) {
        check_every_way(thin_lq, precision, {thin_lq.pose({file.name, transpose(file.a)})});
      }
    }
  }
}

}  // namespace
}  // namespace test
