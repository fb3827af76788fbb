#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "adapters/routines.hpp"
#include "contracts/solvers.hpp"
#include "contracts/spectral.hpp"

namespace test {
namespace {

using routines::Function;

struct ScalarFunction {
  Real (*value)(Real);
  Real (*slope)(Real);  // In size. It is steepest at an end of any interval.
};

/// In the order of Function.
constexpr ScalarFunction scalar_functions[] = {
    {[](Real x) { return std::abs(x); }, [](Real) { return 1.0L; }},
    {[](Real x) { return std::sqrt(x); }, [](Real x) { return 0.5L / std::sqrt(x); }},
    {[](Real x) { return std::log(x); }, [](Real x) { return 1 / x; }},
    {[](Real x) { return std::exp(x); }, [](Real x) { return std::exp(x); }}};

Arguments applying(Function function, const Matrix &a) {
  return {.a = lower(a, not_a_number), .options = {static_cast<double>(function)}};
}

/// In the Frobenius norm, f(A) moves by at most the steepest slope of f times the move of A.
void require_function(const Arguments &given, const Result &got, const Bounds &bounds) {
  const ScalarFunction &f = scalar_functions[static_cast<int>(given.options[0])];
  const Matrix a = symmetric_from_lower(given.a), exact = function_of(a, f.value);
  Matrix slopes = eigenvalues(a);
  for (Real &x : slopes.entries) x = f.slope(x);
  const Real leeway = largest_entry(slopes) * bounds.leeway(frobenius_norm(a)) +
                      bounds.leeway(frobenius_norm(exact));
  REQUIRE(norm_error(got.arguments.a - exact, leeway) <= 1);
  REQUIRE(largest_entry(got.arguments.a - transpose(got.arguments.a)) == 0);
}

/// It poses |A|, which exists at every scale and rank.
const Contract function_contract{
    .name = "SymmetricFunction",
    .routine = &routines::symmetric_function,
    .pose =
        [](const Sample &sample) {
          return Problem{sample.name, applying(Function::abs, symmetric_to_read(sample.a))};
        },
    .check_success = require_function,
    .check_failure = [](const Arguments &, const Result &got,
                        const Bounds &) { REQUIRE(all_nan(got.arguments.a)); },
    .wrong_calls = or_without_a({{.a = ones(4, 3)}, {.a = ones(2, 3)}}),
    .square = true,
    .brief = true};

const bool function_added = add_contracts({function_contract});

Matrix with_eigenvalues(const std::vector<Real> &values) {
  const Matrix q = random_orthogonal(static_cast<int>(values.size()));
  return scaled({}, q, values) * transpose(q);
}

/// Positive definite, with eigenvalues that are equal, paired, or apart by little more than
/// rounding.
std::vector<Problem> repeated_spectra(Function function, int n, Precision precision) {
  const Real eps = limits(precision).epsilon;
  std::vector<Problem> problems{{"identity", applying(function, identity({n, n}))}};
  for (const Real gap : {0.0L, 4 * eps, std::sqrt(eps)}) {
    for (const int repeats : {2, n}) {
      std::vector<Real> values(n);
      for (int k = 0; k < n; ++k) values[k] = (k / repeats % 2 == 0 ? 0.25L : 3) * (1 + k * gap);
      problems.push_back({"repeated", applying(function, with_eigenvalues(values))});
    }
  }
  return problems;
}

TEST_CASE("Roots, logarithms and exponentials are accurate at repeated eigenvalues", "[function]") {
  const Precision precision = each_precision();
  for (const Function function : {Function::sqrt, Function::log, Function::exp}) {
    for (const int n : {2, 3, 4, 11})
      check_every_way(function_contract, precision, repeated_spectra(function, n, precision));
  }
}

TEST_CASE("exp(log A) is A at repeated eigenvalues", "[function]") {
  const Precision precision = each_precision();
  for (const int n : {2, 3, 4, 11}) {
    const Bounds bounds({n, n}, precision);
    const auto problems = repeated_spectra(Function::log, n, precision);
    for_each_call(
        routines::symmetric_function, precision, problems.front().arguments, [&](const Call &call) {
          std::vector<Problem> logarithms;
          for (const Result &got : call(problems))
            logarithms.push_back({"logarithm", applying(Function::exp, got.arguments.a)});
          const auto results = call(logarithms);
          for (std::size_t b = 0; b < problems.size(); ++b) {
            const Matrix a = symmetric_from_lower(problems[b].arguments.a);
            // Each of the two calls has its own leeway.
            REQUIRE(norm_error(results[b].arguments.a - a, 2 * bounds.leeway(frobenius_norm(a))) <=
                    1);
          }
        });
  }
}

TEST_CASE("f(A) meets the contract on the classic spectra", "[function][faults]") {
  const Precision precision = each_precision();
  for (const int n : {3, 6}) check_classic_spectra(function_contract, precision, {n, n}, true);
}

TEST_CASE("A value of f that is not finite gives non_finite, to that matrix alone", "[function]") {
  const Precision precision = each_precision();
  for (const int n : {1, 3, 9}) {
    const auto check = [&](Function function, const Matrix &outside_domain) {
      const Problem fine{"fine", applying(function, with_eigenvalues(geometric_series(1, 2, n)))};
      check_every_way(
          function_contract, precision,
          {fine, {"outside", applying(function, outside_domain), {Outcome::non_finite}}, fine});
    };
    auto values = geometric_series(1, 2, n);
    values.back() = -0.5L;
    check(Function::sqrt, with_eigenvalues(values));
    check(Function::log, Matrix(n, n));
    values.back() = 1000;
    check(Function::exp, with_eigenvalues(values));
  }
}

}  // namespace
}  // namespace test
