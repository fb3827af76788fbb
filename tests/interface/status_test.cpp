#include <batched_linalg/batched_linalg.hpp>
#include <catch2/catch_test_macros.hpp>
#include <set>
#include <string>

TEST_CASE("Failures are negative, and each has its own name", "[status]") {
  namespace status = batched_linalg::status;
  std::set<std::string> names{status::name(0)};
  for (const int failure : {status::non_finite, status::singular, status::not_positive_definite,
                            status::not_converged}) {
    CHECK(failure < 0);
    CHECK(names.insert(status::name(failure)).second);
  }
  CHECK(std::string(status::name(status::singular)) == "singular");
}
