// The short spellings and default options of polar decompositions, eigenproblems and products.

#include <Kokkos_Core.hpp>
#include <catch2/catch_test_macros.hpp>

#include "interface/batches.hpp"

namespace test {
namespace {

/// With a negative determinant, so that the proper form differs from the plain one.
Matrices inverted() {
  const Matrices a = matrices(3, 3);
  Kokkos::deep_copy(Kokkos::subview(a, Kokkos::ALL, 0, 0), -1.0);
  return a;
}

TEST_CASE("A batch polar decomposition is proper only on request", "[batch][polar]") {
  const auto rotation = [](const auto &...more) {
    return after(matrices(3, 3),
                 [&](const Matrices &r) { batch::polar(Exec(), inverted(), r, nullptr, more...); });
  };
  const Kokkos::View<int *> status("status", batch_count);
  CHECK(rotation() == rotation(status, false));
  CHECK(rotation(true) == rotation(status, true));
  CHECK(rotation(nullptr, true) == rotation(status, true));
  CHECK(rotation(true) != rotation());
}

TEST_CASE("A batch product defaults to A B, and its inputs may be const", "[batch][matmul]") {
  const Matrices::const_type a = matrices(2, 3), b = matrices(3, 4);
  const auto product = [&](const auto &...more) {
    return after(matrices(2, 4),
                 [&](const Matrices &c) { batch::matmul(Exec(), a, b, c, more...); });
  };
  const Kokkos::View<int *> status("status", batch_count);
  CHECK(product() == product(status, 1.0, 0.0));
  CHECK(product(2.0) == product(status, 2.0, 0.0));
  CHECK(product(2.0, 3.0) == product(nullptr, 2.0, 3.0));
  CHECK(product(2.0, 3.0) != product(2.0));
}

TEST_CASE("A batch generalized EVD may leave out the status", "[batch][generalized]") {
  const Kokkos::View<int *> status("status", batch_count);
  const auto solve = [](const Matrices &w, const auto &...more) {
    batch::generalized_evd(Exec(), inverted(), matrices(3, 3), nullptr, only_column(w), more...);
  };
  check_same_result(3, 1, solve, [&](const Matrices &w) { solve(w, status); });
  check_throws("batch::generalized_evd", [&] { solve(matrices(2, 1)); });
}

}  // namespace
}  // namespace test
