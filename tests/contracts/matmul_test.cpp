#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <utility>

#include "adapters/routines.hpp"
#include "contracts/checks.hpp"
#include "harness/contract.hpp"

namespace test {
namespace {

void require_product(const Arguments &given, const Result &got, const Bounds &bounds) {
  const Real alpha = given.options[0], beta = given.options[1];
  const Matrix added = beta == 0 ? Matrix(given.c.rows, given.c.cols) : beta * given.c;
  const Matrix sizes = std::abs(alpha) * absolute(given.a) * absolute(given.b) + absolute(added);
  REQUIRE(got.returned == 0);
  REQUIRE(entry_error(alpha * given.a * given.b + added - got.arguments.c, bounds.leeways(sizes)) <=
          1);
  REQUIRE(identical(got.arguments.a, given.a));
  REQUIRE(identical(got.arguments.b, given.b));
}

/// B and C are small enough for the result to be representable if α and β are at most 1 in size.
Contract product_contract(int cols, double alpha, double beta) {
  const Matrix a = ones(2, 3), b = ones(3, 4);
  return {.name = beta == 0 ? "MatMul" : "MatMul, adding",
          .routine = &routines::matmul,
          .pose =
              [=](const Sample &sample) {
                const auto [m, n] = sample.a.shape();
                const Matrix factor = 0.5L / (n + 1) * random_matrix({n, cols});
                const Matrix c = beta == 0 ? poisoned(m, cols)
                                           : largest_entry(sample.a) / 2 * random_matrix({m, cols});
                return Problem{sample.name,
                               {.a = sample.a, .b = factor, .c = c, .options = {alpha, beta}}};
              },
          .check_success = require_product,
          .check_failure = [](const Arguments &, const Result &got,
                              const Bounds &) { REQUIRE(all_nan(got.arguments.c)); },
          .wrong_calls = {{.a = a, .b = ones(2, 4), .c = ones(2, 4)},
                          {.a = a, .b = b, .c = ones(3, 4)},
                          {.a = a, .b = b, .c = ones(2, 3)},
                          {.a = a, .b = b}},
          .brief = true};
}

// Here α is exact: three roundings of a subnormal 1×1 product could exceed one denorm_min.
const bool matmul_added = add_contracts({product_contract(3, 1, 0), product_contract(5, -1, 0.5)});

TEST_CASE("MatMul takes any shapes and factors", "[matmul]") {
  const Precision precision = each_precision();
  for (const Shape shape : {Shape{1, 9}, {3, 3}, {4, 0}, {0, 4}, {7, 40}, {33, 17}}) {
    for (const int cols : {0, 1, 3, 8, 37}) {
      for (const auto &[alpha, beta] : {std::pair{-2.3, 0.0}, {0.0, 3.0}, {0.7, -1.1}}) {
        const Contract contract = product_contract(cols, alpha, beta);
        Problem problem = contract.pose({"random", random_matrix(shape)});
        if (beta != 0) problem.arguments.c = random_matrix({shape.rows, cols});
        check_every_way(contract, precision, {problem});
      }
    }
  }
}

TEST_CASE("MatMul takes a result of each class of sizes", "[matmul]") {
  const Precision precision = each_precision();
  for (const auto [rows, cols] : {Shape{12, 11},
                                  {16, 16},
                                  {23, 24},
                                  {32, 30},
                                  {57, 64},
                                  {100, 90},
                                  {22, 4},
                                  {13, 300},
                                  {130, 129}}) {
    const Contract contract = product_contract(cols, -1, 0.5);
    check_every_way(contract, precision, pose_all(contract, easy_samples({rows, 7}, 3)));
  }
}

TEST_CASE("One entry of a product that overflows makes it non_finite", "[matmul]") {
  const Precision precision = each_precision();
  for (const int n : {3, 21}) {
    const Contract contract = product_contract(n, 1, 0);
    const Problem fine = contract.pose(easy_samples({n, n}, 1).front());
    Problem overflow{"overflow", fine.arguments, {Outcome::non_finite}};
    overflow.arguments.a(n - 1, 1) = overflow.arguments.b(1, n / 2) =
        2 * std::sqrt(limits(precision).max);
    check_every_way(contract, precision, {fine, overflow, fine});
  }
}

}  // namespace
}  // namespace test
