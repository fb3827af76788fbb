// Small batches for the tests of how batch calls are spelled.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <stdexcept>
#include <vector>

namespace test {

namespace batch = batched_linalg::batch;
using Exec = Kokkos::DefaultExecutionSpace;
using Matrices = Kokkos::View<double ***>;

inline constexpr int batch_count = 5;

/// The same on every call, and of full rank.
inline Matrices matrices(int rows, int cols, int count = batch_count) {
  const Matrices device("matrices", count, rows, cols);
  const auto host = Kokkos::create_mirror_view(device);
  for (int b = 0; b < count; ++b) {
    for (int r = 0; r < rows; ++r) {
      for (int c = 0; c < cols; ++c) host(b, r, c) = (r == c ? 2 : 0) + 1.0 / (1 + b + r + 2 * c);
    }
  }
  Kokkos::deep_copy(device, host);
  return device;
}

/// The entries of `argument` after `call` has been given it.
std::vector<double> after(const Matrices &argument, const auto &call) {
  call(argument);
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), argument);
  return {host.data(), host.data() + host.size()};
}

inline auto only_column(const Matrices &b) {
  return Kokkos::subview(b, Kokkos::ALL, Kokkos::ALL, 0);
}

/// Two spellings must change an argument of this shape, and in the same way.
void check_same_result(int rows, int cols, const auto &one, const auto &other) {
  const auto result = after(matrices(rows, cols), one);
  CHECK(result == after(matrices(rows, cols), other));
  CHECK(result != after(matrices(rows, cols), [](const Matrices &) {}));
}

/// One right-hand side must give the same as a rank-2 View and as a rank-3 one.
void check_rank_two(int rows, const auto &call) {
  check_same_result(rows, 1, [&](const Matrices &b) { call(only_column(b)); }, call);
}

void check_throws(const char *name, const auto &call) {
  CHECK_THROWS_MATCHES(call(), std::invalid_argument,
                       Catch::Matchers::MessageMatches(Catch::Matchers::ContainsSubstring(name)));
}

}  // namespace test
