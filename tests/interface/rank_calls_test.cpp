// The short spellings of the batch calls that find a rank.

#include <Kokkos_Core.hpp>
#include <catch2/catch_test_macros.hpp>

#include "interface/batches.hpp"

namespace test {
namespace {

/// `call(result, more...)` must take a cutoff with a View of ranks, with nullptr and with neither.
void check_optional_ranks(int rows, int cols, const auto &call) {
  const Kokkos::View<int *> ranks("ranks", batch_count);
  const auto with = [&](const auto &...more) {
    return [&call, more...](const Matrices &result) { call(result, more...); };
  };
  constexpr double cutoff = 0.9;
  check_same_result(rows, cols, with(), with(ranks));
  check_same_result(rows, cols, with(nullptr, cutoff), with(ranks, cutoff));
  check_same_result(rows, cols, with(cutoff), with(ranks, cutoff));
}

TEST_CASE("A cutoff may follow the ranks or take their place", "[batch][rank]") {
  const Kokkos::View<int **> columns("columns", batch_count, 3);
  check_optional_ranks(4, 3, [&](const Matrices &a, const auto &...more) {
    batch::pivoted_qr(Exec(), a, nullptr, columns, more...);
  });
  check_optional_ranks(4, 1, [](const Matrices &b, const auto &...more) {
    batch::min_norm_solve(Exec(), matrices(4, 3), only_column(b), more...);
  });
  check_optional_ranks(3, 4, [](const Matrices &x, const auto &...more) {
    batch::pseudo_inverse(Exec(), matrices(4, 3), x, more...);
  });
}

TEST_CASE("A minimum-norm solve takes a rank-2 View, and columns must fit", "[batch][rank]") {
  check_rank_two(4, [](const auto &b) { batch::min_norm_solve(Exec(), matrices(3, 4), b); });
  const Kokkos::View<int **> short_columns("columns", batch_count, 2);
  check_throws("batch::pivoted_qr",
               [&] { batch::pivoted_qr(Exec(), matrices(2, 3), nullptr, short_columns); });
}

}  // namespace
}  // namespace test
