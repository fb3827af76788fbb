// Fused multiply-adds can break symmetry, so this file is optimized, unlike the adapter of f(A).

#include <Kokkos_Core.hpp>
#include <catch2/catch_test_macros.hpp>

#include "interface/batches.hpp"

namespace test {
namespace {

struct Cube {
  KOKKOS_FUNCTION double operator()(double x) const { return x * x * x; }
};

TEST_CASE("A batch f(A) may leave out the status, and is exactly symmetric", "[batch][function]") {
  for (const int n : {3, 9}) {
    const Matrices a = matrices(n, n);
    batch::symmetric_function(Exec(), a, Cube());
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), a);
    for (int b = 0; b < batch_count; ++b) {
      for (int k = 0; k < n * n; ++k) REQUIRE(host(b, k / n, k % n) == host(b, k % n, k / n));
    }
  }
}

}  // namespace
}  // namespace test
