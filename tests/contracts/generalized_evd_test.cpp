#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "adapters/routines.hpp"
#include "contracts/definite.hpp"
#include "contracts/solvers.hpp"
#include "contracts/spectral.hpp"

namespace test {
namespace {

/// It is judged once B has a unit diagonal, so that only B's true condition widens the bounds.
void require_generalized_evd(const Arguments &given, const Result &got, const Bounds &bounds) {
  const int n = given.a.cols;
  const Matrix &values = got.arguments.v;
  require_cholesky_factor(given.b, got.arguments.b, bounds);
  REQUIRE(std::ranges::is_sorted(values.entries));
  if (n == 0) return;

  const auto roots = diagonal_roots(given.b), scales = reciprocals(roots);
  const Matrix a = scaled(scales, symmetric_from_lower(given.a), scales),
               b = scaled(scales, symmetric_from_lower(given.b), scales);
  const Matrix l_inverse = reference_inverse(reference_cholesky(b).value_or(poisoned(n, n)));
  const Matrix exact = eigenvalues(l_inverse * a * transpose(l_inverse)), b_values = eigenvalues(b);
  const Real least = b_values(0, 0), most = b_values(n - 1, 0), largest = largest_entry(exact);
  REQUIRE(entry_error(values - exact, Matrix(n, 1, bounds.leeway(largest) * most / least)) <= 1);
  if (!given.c.present) return;

  const Matrix q = scaled(roots, got.arguments.c), bq = b * q;
  REQUIRE(largest_entry(inner_products(q, bq) - identity({n, n})) <=
          bounds.relative * most / least);
  const Real change = bounds.leeway(frobenius_norm(a) + largest * frobenius_norm(b));
  REQUIRE(norm_error(a * q - scaled({}, bq, values.entries), change / std::sqrt(least)) <= 1);
}

Arguments pencil(const Matrix &a, const Matrix &b, bool vectors = true) {
  return {
      .a = a, .b = b, .c = vectors ? poisoned(a.cols, a.cols) : Matrix(), .v = poisoned(a.cols, 1)};
}

/// The sample is A. B's eigenvalues are at least 1, so that those of the pair are representable.
Contract generalized_contract(bool vectors) {
  const Matrix three = ones(3, 1), square = ones(3, 3);
  return {.name = "GeneralizedEVD",
          .routine = &routines::generalized_evd,
          .pose =
              [vectors](const Sample &sample) {
                const Matrix b = 4 * gram_to_read(conditioned_matrix(sample.a.shape(), 2));
                return Problem{sample.name, pencil(symmetric_to_read(sample.a), b, vectors)};
              },
          .check_success = require_generalized_evd,
          .check_failure =
              [](const Arguments &, const Result &got, const Bounds &) {
                REQUIRE(all_nan(got.arguments.c));
                REQUIRE(all_nan(got.arguments.v));
              },
          .wrong_calls = or_without_a({{.a = ones(4, 3), .b = square, .v = three},
                                       {.a = square, .b = ones(4, 4), .v = three},
                                       {.a = square, .b = square, .c = ones(3, 2), .v = three},
                                       {.a = square, .v = three},
                                       {.a = square, .b = square}}),
          .square = true,
          .brief = true};
}

const Contract generalized = generalized_contract(true);
const bool generalized_added = add_contracts({generalized});

TEST_CASE("GeneralizedEVD meets the contract on the classic spectra, with and without vectors",
          "[generalized][faults]") {
  const Precision precision = each_precision();
  check_classic_spectra(generalized, precision, {3, 3}, true);
  check_classic_spectra(generalized_contract(false), precision, {6, 6}, true);
}

TEST_CASE("GeneralizedEVD takes B of any scale, and rejects one that is not definite",
          "[generalized]") {
  const Precision precision = each_precision();
  const Real reach = std::pow(limits(precision).max, 0.45L);
  for (const int n : {2, 3, 8, 21}) {
    const Matrix a = symmetric_to_read(random_matrix({n, n})),
                 b = gram_to_read(conditioned_matrix({n, n}, 4));
    const auto graded = geometric_series(1 / reach, reach, n);
    const Real far = reach * reach;
    Matrix indefinite = b;
    indefinite(n - 1, 0) = 2;
    check_every_way(generalized, precision,
                    {{"A is B", pencil(b, b)},
                     {"graded", pencil(scaled(graded, a, graded), scaled(graded, b, graded))},
                     {"both huge", pencil(far * a, far * b)},
                     {"both tiny", pencil((1 / far) * a, (1 / far) * b)},
                     {"huge values", pencil(a, (1 / far) * b)},
                     {"overflow", pencil(far * a, (1 / far) * b), {Outcome::non_finite}},
                     {"indefinite", pencil(a, indefinite), {Outcome::not_positive_definite}},
                     {"singular", pencil(a, ones(n, n)), {Outcome::not_positive_definite}},
                     {"zero", pencil(a, Matrix(n, n)), {Outcome::not_positive_definite}}});
  }
}

}  // namespace
}  // namespace test
