#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "adapters/routines.hpp"
#include "contracts/solvers.hpp"
#include "contracts/spectral.hpp"
#include "oracle/square_systems.hpp"

namespace test {
namespace {

/// S has the singular values of A, of which the proper form gives the least the sign of det A.
void require_stretch(const Matrix &a, const Matrix &s, bool proper, const Bounds &bounds) {
  if (a.cols == 0) return;
  Matrix values = singular_values(a);
  std::ranges::reverse(values.entries);
  // Rounding decides the sign of a value that is itself at its level.
  const bool sign_is_free = values(0, 0) <= bounds.leeway(largest_entry(values));
  const Matrix found = eigenvalues(s);
  if (proper)
    values(0, 0) =
        std::copysign(values(0, 0), sign_is_free ? found(0, 0) : reference_determinant(a));
  REQUIRE(values_error(found, values, bounds) <= 1);
  const Real norm = frobenius_norm(a), leeway = bounds.leeway(norm);
  REQUIRE(norm_error(s * s - inner_products(a, a), leeway * (2 * norm + leeway)) <= 1);
}

void require_polar(const Arguments &given, const Result &got, const Bounds &bounds) {
  const Matrix &r = got.arguments.b;
  const bool proper = given.options[0] != 0;
  // Without S, R must make one that does.
  const Matrix s = given.c.present
                       ? got.arguments.c
                       : symmetric_from_lower(symmetric_to_read(inner_products(r, given.a)));
  REQUIRE(largest_entry(s - transpose(s)) == 0);
  require_stretch(given.a, s, proper, bounds);
  if (!r.present) return;
  REQUIRE(orthogonality_error(r, bounds) <= 1);
  REQUIRE(norm_error(given.a - r * s, bounds.leeway(frobenius_norm(given.a))) <= 1);
  if (proper) REQUIRE(reference_determinant(r) > 0.5L);
}

std::vector<Arguments> wrong_polar_calls(bool proper) {
  if (proper) return {{.a = ones(5, 3), .b = ones(5, 3), .options = {1}}};
  return or_without_a({{.a = ones(2, 3), .b = ones(2, 3)},
                       {.a = ones(5, 3), .b = ones(5, 5)},
                       {.a = ones(5, 3), .b = ones(3, 3)},
                       {.a = ones(5, 3), .c = ones(5, 3)}});
}

Contract polar_contract(bool proper, bool with_r = true, bool with_s = true) {
  return {.name = proper ? "PolarDecomposition, proper" : "PolarDecomposition",
          .routine = &routines::polar,
          .pose =
              [=](const Sample &sample) {
                const auto [m, n] = sample.a.shape();
                return Problem{sample.name,
                               {.a = sample.a,
                                .b = with_r ? poisoned(m, n) : Matrix(),
                                .c = with_s ? poisoned(n, n) : Matrix(),
                                .options = {proper ? 1.0 : 0.0}}};
              },
          .check_success = require_polar,
          .check_failure = require_all_outputs_nan,
          .wrong_calls = wrong_polar_calls(proper),
          .square = proper,
          .brief = true};
}

const bool polar_added = add_contracts({polar_contract(false), polar_contract(true)});

/// Rotated stretches, each also inverted: generic, repeated, flat, needle-like and collapsed.
std::vector<Sample> deformation_gradients(int n, Precision precision) {
  const Real eps = limits(precision).epsilon;
  const std::vector<Real> stretches[] = {geometric_series(3, 0.2L, n),
                                         geometric_series(1, 1, n),
                                         geometric_series(1 + 4 * eps, 1, n),
                                         geometric_series(1, 100 * n * eps, n),
                                         geometric_series(1, eps * eps, n),
                                         geometric_series(2, 1, n - 1),
                                         geometric_series(1, 1, n - 1),
                                         {1},
                                         {}};
  std::vector<Sample> samples{{"identity", identity({n, n})},
                              {"diagonal", scaled(stretches[0], identity({n, n}))}};
  for (const auto &values : stretches)
    samples.push_back({"gradient", with_singular_values({n, n}, values)});
  std::vector<Real> mirror(n, 1);
  mirror[n / 2] = -1;
  for (const Sample &sample : std::vector(samples))
    samples.push_back({"mirrored " + sample.name, scaled(mirror, sample.a)});
  return samples;
}

TEST_CASE("The proper R is a rotation for inverted and degenerate gradients", "[polar]") {
  const Precision precision = each_precision();
  for (const int n : {1, 2, 3, 4, 7}) {
    const auto samples = deformation_gradients(n, precision);
    for (const bool proper : {true, false}) {
      for (const Contract &contract : {polar_contract(proper), polar_contract(proper, true, false),
                                       polar_contract(proper, false, true)}) {
        check_every_way(contract, precision, pose_all(contract, samples));
      }
    }
  }
}

TEST_CASE("A polar decomposition meets the contract on the classic spectra", "[polar][faults]") {
  const Precision precision = each_precision();
  for (const int n : {2, 3, 6})
    check_classic_spectra(polar_contract(true), precision, {n, n}, false);
  check_classic_spectra(polar_contract(false), precision, {5, 3}, false);
}

// There are more than the teams that a GPU gives scratch of level 1, so a team takes several.
TEST_CASE("A crowd of large polar decompositions meets the contract", "[polar][batch]") {
  const Contract contract = polar_contract(false);
  check_crowd(contract, Precision::float64, pose_all(contract, easy_samples({58, 58}, 3)), 2100);
}

TEST_CASE("A stretch that overflows is non_finite", "[polar]") {
  const Precision precision = each_precision();
  const Contract contract = polar_contract(false);
  for (const Shape shape : {Shape{3, 3}, {12, 9}}) {
    Matrix a(shape.rows, shape.cols);
    for (int r = 0; r < a.rows; ++r) a(r, 1) = 0.9L * limits(precision).max;
    check_every_way(contract, precision,
                    {{"overflow", contract.pose({"", a}).arguments, {Outcome::non_finite}}});
  }
}

}  // namespace
}  // namespace test
