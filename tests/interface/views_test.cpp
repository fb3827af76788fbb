// Views that are not plain matrices.

#include <Kokkos_Core.hpp>
#include <batched_linalg/triangular_solve.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "harness/abort.hpp"

namespace test {
namespace {

using HostMatrix = Kokkos::View<double **, Kokkos::HostSpace>;

TEST_CASE("A rank-1 View is one column, at any stride", "[matrices]") {
  const HostMatrix r("r", 2, 2), both("both", 2, 2);
  Kokkos::deep_copy(r, 2);
  Kokkos::deep_copy(both, 4);
  both(0, 1) = 10;
  auto b = Kokkos::subview(both, Kokkos::ALL, 1);
  REQUIRE(batched_linalg::TriangularSolve::execute(r, &b) == 0);
  CHECK((b(0) == 3 && b(1) == 2));
  CHECK((both(0, 0) == 4 && both(1, 0) == 4));
}

TEST_CASE("A View that did not fit the team's scratch is named as the cause", "[.aborts]") {
  using Policy = Kokkos::TeamPolicy<Kokkos::DefaultHostExecutionSpace>;
  using InScratch = Kokkos::View<double **, Policy::execution_space::scratch_memory_space>;
  const HostMatrix r("r", 1, 1);
  const auto solve = [&](const Policy::member_type &member) {
    InScratch b(member.team_scratch(0), 1, 1 << 24);
    batched_linalg::TriangularSolve::execute(member, r, &b);
  };
  const Policy policy = Policy(1, 1).set_scratch_size(0, Kokkos::PerTeam(1024));
  using Catch::Matchers::ContainsSubstring;
  CHECK_THAT(abort_message([&] { Kokkos::parallel_for(policy, solve); }),
             ContainsSubstring("team scratch") && ContainsSubstring("TriangularSolve: "));
}

}  // namespace
}  // namespace test
