#include <Kokkos_Core.hpp>
#include <algorithm>
#include <batched_linalg/batched_linalg.hpp>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cstddef>

namespace test {
namespace {

using batched_linalg::HouseholderQR;
using batched_linalg::LQDecomposition;
using batched_linalg::QRDecomposition;
using batched_linalg::QRSolve;
using batched_linalg::QRSolveRight;

constexpr int dimensions[] = {0, 1, 2, 3, 4, 7, 8, 9, 16, 31, 32, 33, 64, 65, 129, 1000};

template <class Class>
void require_enough_team_scratch(std::integral auto... dims) {
  using Scratch = Kokkos::DefaultExecutionSpace::scratch_memory_space;
  const std::size_t count = Class::Real_scratch_size(dims...);
  REQUIRE(count >= 1);
  REQUIRE(Class::total_shmem_scratch_size(dims...) >=
          Kokkos::View<double *, Scratch>::shmem_size(count));
  REQUIRE(Class::template total_shmem_scratch_size<float>(dims...) >=
          Kokkos::View<float *, Scratch>::shmem_size(count));
}

TEMPLATE_TEST_CASE("A factorization's workspace is small and never shrinks", "[workspace]",
                   QRDecomposition, LQDecomposition, HouseholderQR) {
  STATIC_REQUIRE(TestType::Real_scratch_size(5) == TestType::Real_scratch_size(5, 5));
  for (const int m : dimensions) {
    require_enough_team_scratch<TestType>(m);
    for (const int n : dimensions) {
      CAPTURE(m, n);
      const std::size_t count = TestType::Real_scratch_size(m, n);
      require_enough_team_scratch<TestType>(m, n);
      REQUIRE(count <= static_cast<std::size_t>(std::max({3 * m, 3 * n, 1})));
      REQUIRE(count <= TestType::Real_scratch_size(m + 1, n));
      REQUIRE(count <= TestType::Real_scratch_size(m, n + 1));
    }
  }
}

TEMPLATE_TEST_CASE("An SVD's or EVD's workspace is linear and never shrinks", "[workspace]",
                   batched_linalg::SquareSVD, batched_linalg::JacobiSVD,
                   batched_linalg::SymmetricEVD, batched_linalg::JacobiEVD) {
  using Scratch = Kokkos::DefaultExecutionSpace::scratch_memory_space;
  STATIC_REQUIRE(TestType::Real_scratch_size(1000) <= 6000);
  STATIC_REQUIRE(TestType::sizet_scratch_size(0) >= 1);
  for (const int m : dimensions) {
    for (const int n : dimensions) {
      CAPTURE(m, n);
      const std::size_t count = TestType::Real_scratch_size(m, n);
      REQUIRE(count >= 1);
      REQUIRE(count <= TestType::Real_scratch_size(m + 1, n));
      REQUIRE(count <= TestType::Real_scratch_size(m, n + 1));
      REQUIRE(
          TestType::total_shmem_scratch_size(m, n) >=
          Kokkos::View<double *, Scratch>::shmem_size(count) +
              Kokkos::View<std::size_t *, Scratch>::shmem_size(TestType::sizet_scratch_size(n)));
    }
  }
}

TEMPLATE_TEST_CASE("A solver's workspace is linear and never shrinks", "[workspace]", QRSolve,
                   QRSolveRight) {
  STATIC_REQUIRE(TestType::Real_scratch_size(1000, 1000, 1000) <= 10 * 3000);
  for (const int m : dimensions) {
    for (const int n : dimensions) {
      for (const int k : dimensions) {
        CAPTURE(m, n, k);
        const std::size_t count = TestType::Real_scratch_size(m, n, k);
        require_enough_team_scratch<TestType>(m, n, k);
        REQUIRE(count <= TestType::Real_scratch_size(m + 1, n, k));
        REQUIRE(count <= TestType::Real_scratch_size(m, n + 1, k));
        REQUIRE(count <= TestType::Real_scratch_size(m, n, k + 1));
      }
    }
  }
}

}  // namespace
}  // namespace test
