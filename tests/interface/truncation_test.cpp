#include <Kokkos_Core.hpp>
#include <batched_linalg/truncation.hpp>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <concepts>
#include <limits>
#include <vector>

namespace test {
namespace {

using batched_linalg::truncation_rank;

/// The answer of the host, which a kernel must give too.
template <std::floating_point T>
int rank_for(const std::vector<T> &values, double tolerance) {
  const int count = static_cast<int>(values.size());
  const Kokkos::View<T *> on_device("values", count);
  Kokkos::deep_copy(on_device, Kokkos::View<const T *, Kokkos::HostSpace>(values.data(), count));
  int in_kernel = 0;
  Kokkos::parallel_reduce(
      "test::truncation", 1,
      KOKKOS_LAMBDA(int, int &rank) {
        rank += truncation_rank(on_device.data(), count, tolerance);
      },
      in_kernel);
  REQUIRE(in_kernel == truncation_rank(values.data(), count, tolerance));
  return in_kernel;
}

TEMPLATE_TEST_CASE("The truncation rank is the least whose tail meets the tolerance, at any scale",
                   "[truncation]", double, float) {
  using Limits = std::numeric_limits<TestType>;
  const TestType root = std::sqrt(Limits::max());
  for (const TestType scale :
       {TestType(1), root, 1 / root, Limits::max() / 16, Limits::min(), Limits::denorm_min()}) {
    CAPTURE(scale);
    // The tails have norms 13, 5, 3 and 0.
    const std::vector<TestType> values{12 * scale, 4 * scale, 3 * scale, 0};
    CHECK(rank_for(values, 1) == 0);
    CHECK(rank_for(values, 0.999) == 1);
    CHECK(rank_for(values, 5.001 / 13) == 1);
    CHECK(rank_for(values, 4.999 / 13) == 2);
    CHECK(rank_for(values, 3.001 / 13) == 2);
    CHECK(rank_for(values, 2.999 / 13) == 3);
    CHECK(rank_for(values, 0) == 3);
  }
}

TEMPLATE_TEST_CASE("The truncation rank sees values whose squares underflow", "[truncation]",
                   double, float) {
  using Limits = std::numeric_limits<TestType>;
  const TestType tiny = 4 * Limits::min();
  CHECK(rank_for<TestType>({1, tiny}, 2 * tiny) == 1);
  CHECK(rank_for<TestType>({1, tiny}, tiny / 2) == 2);
  CHECK(rank_for<TestType>({Limits::max(), Limits::max(), tiny}, 0) == 3);
}

TEMPLATE_TEST_CASE("The truncation rank of nothing is 0, and of NaN or Inf non_finite",
                   "[truncation]", double, float) {
  using Limits = std::numeric_limits<TestType>;
  CHECK(rank_for<TestType>({}, 0.1) == 0);
  CHECK(rank_for<TestType>({0, 0}, 0) == 0);
  CHECK(rank_for<TestType>({Limits::infinity(), 1}, 0.1) == batched_linalg::status::non_finite);
  CHECK(rank_for<TestType>({2, 1, Limits::quiet_NaN()}, 0.9) == batched_linalg::status::non_finite);
}

}  // namespace
}  // namespace test
