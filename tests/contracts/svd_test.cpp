#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <stdexcept>

#include "adapters/routines.hpp"
#include "contracts/checks.hpp"
#include "contracts/spectral.hpp"

namespace test {
namespace {

enum class Basis { none, thin, full };

Matrix basis_output(Basis basis, int rows, int count) {
  return basis == Basis::none ? Matrix() : poisoned(rows, basis == Basis::thin ? count : rows);
}

void require_svd(const Arguments &given, const Result &got, const Bounds &bounds) {
  const Matrix &u = got.arguments.b, &v = got.arguments.c, &values = got.arguments.v;
  REQUIRE(std::ranges::is_sorted(values.entries, std::greater()));
  REQUIRE(std::ranges::none_of(values.entries, [](Real x) { return std::signbit(x); }));
  REQUIRE(values_error(values, singular_values(given.a), bounds) <= 1);
  REQUIRE(orthogonality_error(u, bounds) <= 1);
  REQUIRE(orthogonality_error(v, bounds) <= 1);
  if (u.present && v.present) {
    REQUIRE(product_error(given.a, u, values, v, bounds) <= 1);
  } else if (u.present || v.present) {
    const Matrix a = u.present ? transpose(given.a) : given.a;
    REQUIRE(image_error(a, u.present ? u : v, values, bounds) <= 1);
  }
}

Contract svd_contract(const std::string &name, const Routine &routine, Basis u, Basis v,
                      bool wide = false) {
  const Matrix three = ones(3, 1);
  return {.name = name,
          .routine = &routine,
          .pose =
              [=](const Sample &sample) {
                const Matrix a = wide ? transpose(sample.a) : sample.a;
                const int count = std::min(a.rows, a.cols);
                return Problem{sample.name,
                               {.a = a,
                                .b = basis_output(u, a.rows, count),
                                .c = basis_output(v, a.cols, count),
                                .v = poisoned(count, 1)}};
              },
          .check_success = require_svd,
          .check_failure = require_all_outputs_nan,
          .wrong_calls = {{.a = ones(5, 3), .b = ones(5, 4), .v = three},
                          {.a = ones(5, 3), .b = ones(3, 3), .v = three},
                          {.a = ones(3, 5), .c = ones(3, 5), .v = three},
                          {.a = ones(5, 3), .c = ones(3, 2), .v = three},
                          {.b = ones(5, 3), .v = three}}};
}

const bool svd_added = add_contracts(
    {svd_contract("SquareSVD, thin", routines::square_svd, Basis::thin, Basis::thin),
     svd_contract("SquareSVD, wide, full", routines::square_svd, Basis::full, Basis::full, true),
     svd_contract("JacobiSVD, full", routines::jacobi_svd, Basis::full, Basis::full),
     svd_contract("JacobiSVD, wide", routines::jacobi_svd, Basis::thin, Basis::thin, true)});

const Routine &each_svd() { return *GENERATE(&routines::square_svd, &routines::jacobi_svd); }

TEST_CASE("An SVD meets the contract on the classic spectra", "[svd][faults]") {
  const Routine &routine = each_svd();
  const Precision precision = each_precision();
  for (const Shape shape :
       {Shape{2, 2}, {3, 3}, {3, 2}, {4, 4}, {7, 5}, {8, 7}, {11, 11}, {21, 21}}) {
    const bool wide = shape.rows > shape.cols;
    check_classic_spectra(svd_contract("SVD", routine, Basis::thin, Basis::thin, wide), precision,
                          shape, false);
  }
}

TEST_CASE("Each of U and V may be thin, full or skipped, with the same values", "[svd]") {
  const Routine &routine = each_svd();
  const Precision precision = each_precision();
  for (const Shape shape : {Shape{3, 3}, {4, 2}, {13, 9}}) {
    auto samples = easy_samples(shape, 2);
    samples.push_back({"all ones", ones(shape.rows, shape.cols)});
    for (const Basis u : {Basis::none, Basis::thin, Basis::full}) {
      for (const Basis v : {Basis::none, Basis::thin, Basis::full}) {
        for (const bool wide : {false, true}) {
          const Contract contract = svd_contract("SVD", routine, u, v, wide);
          check_every_way(contract, precision, pose_all(contract, samples));
        }
      }
    }
  }
}

TEST_CASE("Threads cooperate on an SVD whose V comes last on a GPU", "[svd][races]") {
  const Precision precision = each_precision();
  const Contract contract = svd_contract("SVD", routines::square_svd, Basis::thin, Basis::thin);
  for (const Shape shape : {Shape{3, 3}, {8, 8}, {10, 9}, {50, 49}}) {
    check_every_way(contract, precision, pose_all(contract, easy_samples(shape, 3)));
  }
}

// Only then does a GPU keep some rows of the vectors in scratch.
TEST_CASE("A crowd of SVDs meets the contract", "[svd][batch]") {
  const Precision precision = each_precision();
  const Contract contract = svd_contract("SVD", routines::square_svd, Basis::thin, Basis::thin);
  for (const Shape shape : {Shape{21, 8}, {16, 16}, {47, 16}, {32, 31}, {60, 22}, {64, 38}}) {
    check_crowd(contract, precision, pose_all(contract, easy_samples(shape, 3)),
                1500000 / (shape.rows * shape.cols) + 1500);
  }
}

TEST_CASE("A singular value that overflows is non_finite", "[svd]") {
  const Routine &routine = each_svd();
  check_overflow(svd_contract("SVD", routine, Basis::thin, Basis::thin), each_precision());
}

TEST_CASE("The SVD case files pass", "[svd][cases]") {
  const Routine &routine = each_svd();
  for (const CaseFile &file : case_files()) {
    if (file.kind != "svd") continue;
    for (const Basis basis : {Basis::none, Basis::thin, Basis::full}) {
      check_case_file(svd_contract("SVD", routine, basis, basis), file);
    }
  }
}

TEST_CASE("JacobiSVD finds every value of a column-scaled matrix to full accuracy", "[svd]") {
  const Precision precision = each_precision();
  const Real smallest = precision == Precision::float32 ? 1e-15L : 1e-100L;
  for (const Shape shape : {Shape{3, 3}, {9, 6}, {20, 20}, {5, 9}}) {
    const int n = shape.cols;
    const Matrix base = shape.rows < n ? transpose(conditioned_matrix({n, shape.rows}, 2))
                                       : conditioned_matrix(shape, 2);
    std::vector<Sample> samples;
    for (const int step : {1, n - 1, 7}) {  // falling, rising and mixed
      samples.push_back({"scaled", tabulate(shape, [&](int r, int c) {
                           return base(r, c) * std::pow(smallest, Real(c * step % n) / (n - 1));
                         })});
    }
    Contract contract = svd_contract("scaled", routines::jacobi_svd, Basis::thin, Basis::thin);
    contract.check_success = [](const Arguments &given, const Result &got, const Bounds &bounds) {
      require_svd(given, got, bounds);
      // A wide matrix's values rest on its largest columns alone, which may be ill-conditioned.
      const Real bound = bounds.relative * (given.a.rows < given.a.cols ? 1 : 0.25L);
      const Matrix exact = singular_values(given.a);
      for (int k = 0; k < exact.rows; ++k) {
        REQUIRE(std::abs(got.arguments.v(k, 0) / exact(k, 0) - 1) <= bound);
      }
    };
    check_every_way(contract, precision, pose_all(contract, samples));
  }
}

void require_rotated_columns(const Arguments &given, const Result &got, const Bounds &bounds) {
  const int p = int(given.options[0]), q = int(given.options[1]), n = given.a.cols;
  const Real c = got.arguments.v(0, 0), s = got.arguments.v(1, 0);
  const Real eps = bounds.relative / (10 * std::max(given.a.rows, n));
  const Matrix before = inner_products(given.a, given.a);
  const Matrix after = inner_products(got.arguments.a, got.arguments.a);
  const Real total = before(p, p) + before(q, q);

  const Real zeta = (before(q, q) - before(p, p)) / (2 * before(p, q));
  const Real t =
      before(p, q) == 0 ? 0 : (zeta < 0 ? -1 : 1) / (std::abs(zeta) + std::hypot(zeta, 1));
  REQUIRE(std::abs(s - t / std::hypot(t, 1)) <= bounds.relative);
  REQUIRE(std::abs(c * c + s * s - 1) <= 8 * eps);

  Matrix rotation = identity({n, n});
  rotation(p, p) = rotation(q, q) = c;
  rotation(p, q) = s;
  rotation(q, p) = -s;
  REQUIRE(largest_entry(got.arguments.a - given.a * rotation) <= 2 * eps * std::sqrt(total));
  REQUIRE(std::abs(after(p, q)) <= 2 * eps * total);
  REQUIRE(std::abs(after(p, p) + after(q, q) - total) <= 8 * eps * total);
}

TEST_CASE("rotate_columns makes two columns orthogonal", "[svd][races]") {
  const Precision precision = each_precision();
  const Contract contract{
      "rotate_columns", &routines::rotate_columns, {}, require_rotated_columns, {}};
  const auto from_rows = [](std::vector<Real> entries) {
    return tabulate({4, 3}, [&](int r, int c) { return entries[3 * r + c]; });
  };
  const Matrix product_four = from_rows({1, 2, 0, 0, 1, 3, 2, 1, 1, 1, 0, 2});
  const Real large = limits(precision).max / 8;
  const std::vector<std::vector<Matrix>> groups{
      {product_four, large * product_four, (1e4L / large) * product_four, Matrix(4, 3),
       identity({4, 3}), from_rows({1, -2, 0, 2, -1, 0, 0, 0, 0, 0, 0, 1}), ones(4, 3)},
      {tabulate({150, 3}, [](int r, int c) { return (r * (c + 3)) % 7 - 2; })}};
  for (const auto &matrices : groups) {
    for (const auto &[p, q] : {std::pair{0.0, 1.0}, {2.0, 0.0}}) {
      std::vector<Problem> problems(matrices.size());
      for (std::size_t b = 0; b < matrices.size(); ++b) {
        problems[b] = {"pair", {.a = matrices[b], .v = poisoned(2, 1), .options = {p, q}}};
      }
      check_every_way(contract, precision, problems);
    }
  }
}

TEST_CASE("rotate_columns refuses columns that are equal or out of range", "[svd][errors]") {
  for (const auto &[p, q] : {std::pair{1.0, 1.0}, {-1.0, 0.0}, {0.0, 3.0}}) {
    const Arguments arguments{.a = ones(4, 3), .v = ones(2, 1), .options = {p, q}};
    for_each_call(routines::rotate_columns, Precision::float64, arguments, [&](const Call &call) {
      if (call.way.form != Form::host) return;
      REQUIRE_THROWS_AS(call({{"wrong call", arguments}}), std::invalid_argument);
    });
  }
}

TEST_CASE("rotate_columns gives NaN for columns that are not finite", "[svd]") {
  const Precision precision = each_precision();
  for (const Real bad : {not_a_number, infinity}) {
    Arguments arguments{.a = identity({4, 3}), .v = ones(2, 1), .options = {0, 1}};
    arguments.a(3, 1) = bad;
    for_each_call(routines::rotate_columns, precision, arguments, [&](const Call &call) {
      REQUIRE(all_nan(call({{"not finite", arguments}}).front().arguments.v));
    });
  }
}

}  // namespace
}  // namespace test
