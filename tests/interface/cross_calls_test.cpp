// The spellings of the calls that pick indices: defaults, functors and transposes.
#include <Kokkos_Core.hpp>
#include <batched_linalg/batch.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <stdexcept>

namespace {

namespace bl = batched_linalg;

static_assert(bl::Maxvol::Real_scratch_size(0, 0) >= 1);
static_assert(bl::Maxvol::Real_scratch_size(10000, 8) <= 100);
static_assert(bl::MatrixCross::Real_scratch_size(10000, 10000, 8) <= 81000);
static_assert(bl::AdaptiveCross::total_shmem_scratch_size<float>(9, 9, 2) >=
              sizeof(float) * bl::AdaptiveCross::Real_scratch_size(9, 9, 2));

constexpr int rank_two_rows = 30, rank_two_cols = 17;

struct RankTwo {
  KOKKOS_FUNCTION double operator()(int b, int i, int j) const { return 1 + (b + 1) * i * j; }
};

struct SizedRankTwo : RankTwo {
  KOKKOS_FUNCTION friend int GetNrows(const SizedRankTwo & /*a*/) { return rank_two_rows; }
  KOKKOS_FUNCTION friend int GetNcols(const SizedRankTwo & /*a*/) { return rank_two_cols; }
};

auto copy_on_host(const auto &view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

TEST_CASE("A batch cross takes a functor, whose shape is its own or that of C R", "[cross]") {
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int count = 5;
  const Kokkos::View<double ***> C("C", count, rank_two_rows, 2), R("R", count, 2, rank_two_cols);
  const Kokkos::View<int **> I("I", count, 2), J("J", count, 2);
  const auto require_exact = [&] {
    const auto c = copy_on_host(C);
    const auto rows = copy_on_host(I);
    const RankTwo a;
    double worst = 0;
    for (int b = 0; b < count; ++b) {
      for (int i = 0; i < rank_two_rows; ++i) {
        for (int j = 0; j < rank_two_cols; ++j) {
          const double x = c(b, i, 0) * a(b, rows(b, 0), j) + c(b, i, 1) * a(b, rows(b, 1), j);
          worst += std::abs(x / a(b, i, j) - 1);
        }
      }
    }
    REQUIRE(worst < 1e-10);
    Kokkos::deep_copy(C, 0);
  };
  bl::batch::matrix_cross(exec, RankTwo{}, C, R, I, J, 2);
  require_exact();
  bl::batch::matrix_cross(exec, SizedRankTwo{}, C, nullptr, I, J, 2, false);
  require_exact();
  REQUIRE_THROWS_AS(bl::batch::matrix_cross(exec, RankTwo{}, C, nullptr, I, J, 2),
                    std::invalid_argument);
}

TEST_CASE("Maxvol picks columns through a transposed view", "[maxvol]") {
  const double wide[] = {1, 9, 1, 0, 1, 0, 1, 7};
  double entries[8];
  bl::matrix_wrapper_t<double> B(entries, 4, 2);
  int columns[2];
  REQUIRE(bl::Maxvol::execute(bl::matrix_transpose_view_t(bl::matrix_wrapper_t(wide, 2, 4)), &B,
                              columns) == 0);
  REQUIRE((columns[0] == 1 && columns[1] == 3));
}

}  // namespace
