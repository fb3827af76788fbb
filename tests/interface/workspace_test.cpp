#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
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
  std::size_t index_bytes = 0;
  if constexpr (requires { Class::sizet_scratch_size(0); }) {
    STATIC_REQUIRE(Class::sizet_scratch_size(0) >= 1);
    const int ncols = std::array{dims...}[1];
    REQUIRE(Class::sizet_scratch_size(ncols) <= Class::sizet_scratch_size(ncols + 1));
    index_bytes =
        Kokkos::View<std::size_t *, Scratch>::shmem_size(Class::sizet_scratch_size(ncols));
  }
  REQUIRE(count >= 1);
  REQUIRE(Class::total_shmem_scratch_size(dims...) >=
          Kokkos::View<double *, Scratch>::shmem_size(count) + index_bytes);
  REQUIRE(Class::template total_shmem_scratch_size<float>(dims...) >=
          Kokkos::View<float *, Scratch>::shmem_size(count) + index_bytes);
}

/// For queries that take the shape of A.
template <class Class>
void require_growing_workspace() {
  if constexpr (requires { Class::Real_scratch_size(5); }) {
    STATIC_REQUIRE(Class::Real_scratch_size(5) == Class::Real_scratch_size(5, 5));
  }
  for (const int m : dimensions) {
    for (const int n : dimensions) {
      CAPTURE(m, n);
      const std::size_t count = Class::Real_scratch_size(m, n);
      require_enough_team_scratch<Class>(m, n);
      REQUIRE(count <= Class::Real_scratch_size(m + 1, n));
      REQUIRE(count <= Class::Real_scratch_size(m, n + 1));
    }
  }
}

/// For queries that also take the number of right-hand sides.
template <class Class>
void require_growing_solver_workspace() {
  for (const int m : dimensions) {
    for (const int n : dimensions) {
      for (const int k : dimensions) {
        CAPTURE(m, n, k);
        const std::size_t count = Class::Real_scratch_size(m, n, k);
        require_enough_team_scratch<Class>(m, n, k);
        REQUIRE(count <= Class::Real_scratch_size(m + 1, n, k));
        REQUIRE(count <= Class::Real_scratch_size(m, n + 1, k));
        REQUIRE(count <= Class::Real_scratch_size(m, n, k + 1));
      }
    }
  }
}

TEMPLATE_TEST_CASE("A factorization's workspace is small and never shrinks", "[workspace]",
                   QRDecomposition, LQDecomposition, HouseholderQR) {
  require_growing_workspace<TestType>();
  for (const int m : dimensions) {
    require_enough_team_scratch<TestType>(m);
    for (const int n : dimensions) {
      CAPTURE(m, n);
      REQUIRE(TestType::Real_scratch_size(m, n) <=
              static_cast<std::size_t>(std::max({3 * m, 3 * n, 1})));
    }
  }
}

TEMPLATE_TEST_CASE("An SVD's or EVD's workspace is linear and never shrinks", "[workspace]",
                   batched_linalg::SquareSVD, batched_linalg::JacobiSVD,
                   batched_linalg::SymmetricEVD, batched_linalg::JacobiEVD) {
  STATIC_REQUIRE(TestType::Real_scratch_size(1000) <= 6000);
  require_growing_workspace<TestType>();
}

TEMPLATE_TEST_CASE("The other routines' workspaces never shrink", "[workspace]",
                   batched_linalg::LUDecomposition, batched_linalg::MatrixInverse,
                   batched_linalg::Determinant, batched_linalg::PolarDecomposition,
                   batched_linalg::SymmetricFunction, batched_linalg::GeneralizedEVD,
                   batched_linalg::PivotedQR, batched_linalg::PseudoInverse) {
  require_growing_workspace<TestType>();
}

TEMPLATE_TEST_CASE("A solver's workspace is linear and never shrinks", "[workspace]", QRSolve,
                   QRSolveRight) {
  STATIC_REQUIRE(TestType::Real_scratch_size(1000, 1000, 1000) <= 10 * 3000);
  require_growing_solver_workspace<TestType>();
}

TEMPLATE_TEST_CASE("A pivoting solver's workspaces never shrink", "[workspace]",
                   batched_linalg::LUSolve, batched_linalg::MinNormSolve) {
  require_growing_solver_workspace<TestType>();
}

}  // namespace
}  // namespace test
