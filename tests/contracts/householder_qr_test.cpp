#include <catch2/catch_test_macros.hpp>

#include "adapters/routines.hpp"
#include "contracts/checks.hpp"
#include "harness/contract.hpp"

namespace test {
namespace {

const Contract reflectors{
    .name = "HouseholderQR",
    .routine = &routines::householder_qr,
    .pose =
        [](const Sample &sample) {
          return Problem{sample.name, {.a = sample.a, .v = poisoned(sample.a.cols, 1)}};
        },
    .check_success =
        [](const Arguments &given, const Result &got, const Bounds &bounds) {
          const Matrix q = times_q({got.arguments.a, got.arguments.v}, identity(given.a.shape()));
          REQUIRE(got.returned == 0);
          require_qr_factors(given.a, q, got.arguments.a, bounds);
        },
    .check_failure =
        [](const Arguments &, const Result &got, const Bounds &) {
          REQUIRE(all_nan(got.arguments.a));
          REQUIRE(all_nan(got.arguments.v));
        },
    .wrong_calls = {{.a = ones(2, 3), .v = ones(3, 1)}, {.a = ones(5, 3)}, {.v = ones(3, 1)}}};

void require_reflectors_unchanged(const Arguments &given, const Result &got) {
  REQUIRE(identical(got.arguments.a, given.a));
  REQUIRE(identical(got.arguments.v, given.v));
}

Contract product_contract(const std::string &name, const Routine &routine,
                          Matrix (*product)(const Reflectors &, Matrix), int columns) {
  return {.name = name + ", k = " + std::to_string(columns),
          .routine = &routine,
          .pose =
              [columns](const Sample &sample) {
                const Reflectors q = reference_qr(sample.a);
                // Q does not depend on R, which shares its storage.
                const auto entry = [&](int r, int c) { return r > c ? q.qr(r, c) : not_a_number; };
                return Problem{sample.name,
                               {.a = tabulate(q.qr.shape(), entry),
                                .b = right_hand_sides(sample.a, columns),
                                .v = q.taus}};
              },
          .check_success =
              [product](const Arguments &given, const Result &got, const Bounds &bounds) {
                REQUIRE(got.returned == 0);
                REQUIRE(column_error(got.arguments.b, product({given.a, given.v}, given.b),
                                     bounds) <= 1);
                require_reflectors_unchanged(given, got);
              },
          .check_failure =
              [](const Arguments &given, const Result &got, const Bounds &) {
                REQUIRE(all_nan(got.arguments.b));
                require_reflectors_unchanged(given, got);
              },
          .wrong_calls = {{.a = ones(2, 3), .b = ones(2, columns), .v = ones(3, 1)},
                          {.a = ones(5, 3), .b = ones(3, columns), .v = ones(3, 1)},
                          {.a = ones(5, 3), .b = ones(5, columns)},
                          {.a = ones(5, 3), .v = ones(3, 1)}}};
}

const bool reflectors_added = add_contracts(
    {reflectors, product_contract("ApplyQ", routines::apply_q, times_q, 3),
     product_contract("ApplyQ", routines::apply_q, times_q, 35),
     product_contract("ApplyQTranspose", routines::apply_q_transpose, times_q_transpose, 1),
     product_contract("ApplyQTranspose", routines::apply_q_transpose, times_q_transpose, 10)});

}  // namespace
}  // namespace test
