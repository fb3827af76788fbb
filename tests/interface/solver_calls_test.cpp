// The short spellings of the LU and Cholesky batch calls, and how their parts fit together.

#include <Kokkos_Core.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_vector.hpp>
#include <utility>

#include "interface/batches.hpp"

namespace test {
namespace {

TEST_CASE("Factoring and then substituting is solving", "[batch][lu][cholesky]") {
  for (const int n : {3, 12}) {
    const auto check_same = [n](const auto &in_steps, const auto &at_once) {
      check_rank_two(n, in_steps);
      check_rank_two(n, at_once);
      CHECK_THAT(after(matrices(n, 2), in_steps),
                 Catch::Matchers::Approx(after(matrices(n, 2), at_once)).epsilon(0).margin(1e-14));
    };
    // Reversed rows, so that there are exchanges to follow.
    const auto reversed = [n] {
      const Matrices a = matrices(n, n);
      const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), a);
      for (int b = 0; b < batch_count; ++b) {
        for (int k = 0; k < n / 2 * n; ++k)
          std::swap(host(b, k / n, k % n), host(b, n - 1 - k / n, k % n));
      }
      Kokkos::deep_copy(a, host);
      return a;
    };
    const Matrices lu = reversed(), l = matrices(n, n);
    const Kokkos::View<int **> pivots("pivots", batch_count, n);
    batch::lu(Exec(), lu, pivots);
    batch::cholesky(Exec(), l);
    check_same(
        [&](const auto &b) {
          batch::lu_substitute(Exec(), Matrices::const_type(lu), Kokkos::View<const int **>(pivots),
                               b);
        },
        [&](const auto &b) { batch::lu_solve(Exec(), reversed(), b); });
    check_same(
        [&](const auto &b) { batch::cholesky_substitute(Exec(), Matrices::const_type(l), b); },
        [&](const auto &b) { batch::cholesky_solve(Exec(), matrices(n, n), b); });
  }
}

TEST_CASE("An inverse or a determinant may leave out the status", "[batch][lu]") {
  const Kokkos::View<int *> status("status", batch_count);
  check_same_result(
      3, 3, [](const auto &x) { batch::inverse(Exec(), matrices(3, 3), x); },
      [&](const auto &x) { batch::inverse(Exec(), matrices(3, 3), x, status); });
  const auto entries = [](const Matrices &d) { return Kokkos::subview(d, Kokkos::ALL, 0, 0); };
  check_same_result(
      1, 1, [&](const auto &d) { batch::determinant(Exec(), matrices(3, 3), entries(d)); },
      [&](const auto &d) { batch::determinant(Exec(), matrices(3, 3), entries(d), status); });
}

TEST_CASE("Pivots and determinants must fit the batch", "[batch][errors]") {
  const Matrices a = matrices(3, 3);
  const Kokkos::View<int **> short_pivots("pivots", batch_count, 2);
  const Kokkos::View<double *> few("determinants", batch_count - 1);
  check_throws("batch::lu", [&] { batch::lu(Exec(), a, short_pivots); });
  check_throws("batch::lu_substitute",
               [&] { batch::lu_substitute(Exec(), a, short_pivots, matrices(3, 1)); });
  check_throws("batch::determinant", [&] { batch::determinant(Exec(), a, few); });
}

}  // namespace
}  // namespace test
