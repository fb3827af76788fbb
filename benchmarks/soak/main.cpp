// Puts many hard matrices, at many scales, through the tuned batch calls, and checks every result.
//
// Usage: batched_linalg_soak [number of matrices] [seed]
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <sstream>

#include "soak/hard_matrices.hpp"
#include "soak/subjects.hpp"

namespace soak {
namespace {

constexpr std::array sizes{2, 3, 4, 5, 6, 8, 11, 16, 19, 23, 32, 37, 45, 53, 64};
constexpr int nan_period = 97;

struct Tally {
  std::int64_t matrices = 0, refused = 0, wrong = 0;
  double worst = 0;  // As a fraction of the bound.
  int worst_size = 0;
};

template <class S, class T, class Layout>
struct Round {
  static constexpr double epsilon = std::numeric_limits<T>::epsilon();
  // A solver's scales leave room for a large solution.
  static constexpr int reach = std::numeric_limits<T>::max_exponent -
                               (S::fair_failure == 0 ? 1 : 4) * std::numeric_limits<T>::digits;
  Arguments<T, Layout> x;
  Kokkos::View<double ***> given;
  Kokkos::View<double *> scales;
  std::uint64_t seed;

  Round(int count, int n, std::uint64_t first_seed)
      : x{decltype(x.a)("a", count, n, n), decltype(x.u)("u", count, n, n),
          decltype(x.v)("v", count, n, n), decltype(x.vector)("vector", count, n),
          decltype(x.status)("status", count)},
        given("given", count, n, n),
        scales("scales", count),
        seed(first_seed) {}

  KOKKOS_FUNCTION void operator()(int b) const {
    Random random = random_stream(seed + b);
    const auto a = Kokkos::subview(given, b, Kokkos::ALL, Kokkos::ALL);
    fill_hard(a, S::symmetric, epsilon, random);
    scales(b) = random.rand(2) == 0 ? 1 : Kokkos::exp2(1.0 * random.rand(-reach, reach + 1));
    const int n = a.extent_int(0);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) {
        x.a(b, i, j) = static_cast<T>(a(i, j) * scales(b));
        a(i, j) = x.a(b, i, j) / scales(b);
      }
      x.vector(b, i) = 1;
    }
    if (b % nan_period == 0) x.a(b, n - 1, random.rand(n)) = static_cast<T>(Kokkos::nan(""));
  }

  KOKKOS_FUNCTION void operator()(int b, std::int64_t &refused, std::int64_t &wrong,
                                  double &worst) const {
    const int status = x.status(b);
    if (b % nan_period == 0) {
      wrong += status == batched_linalg::status::non_finite ? 0 : 1;
    } else if (status < 0) {
      ++(status == S::fair_failure ? refused : wrong);
    } else {
      const Result<decltype(x)> result{x, given, b, scales(b)};
      const double error = S::error(result) / (10 * result.n * epsilon);
      wrong += error <= 1 ? 0 : 1;
      worst = Kokkos::max(worst, error);
    }
  }

  void add_to(Tally &tally) const {
    const Kokkos::RangePolicy<> all(0, given.extent(0));
    Kokkos::parallel_for("soak::fill", all, *this);
    S::call(x);
    Tally own{all.end(), 0, 0, 0, given.extent_int(1)};
    Kokkos::parallel_reduce("soak::check", all, *this, own.refused, own.wrong,
                            Kokkos::Max<double>(own.worst));
    tally = {tally.matrices + own.matrices, tally.refused + own.refused, tally.wrong + own.wrong,
             std::max(tally.worst, own.worst),
             own.worst > tally.worst ? own.worst_size : tally.worst_size};
  }
};

/// Each size gets the same number of entries, half of them in each layout. Returns whether all is
/// right.
template <class S, class T>
bool run(double matrices, std::uint64_t &seed) {
  double weights = 0;
  for (const int n : sizes) weights += 1.0 / (n * n);
  Tally tally;
  for (const int n : sizes) {
    auto left = static_cast<std::int64_t>(matrices / (2 * weights * n * n)) + 1;
    while (left > 0) {
      const int count = static_cast<int>(std::min<std::int64_t>(left, (1 << 24) / (n * n)));
      Round<S, T, Kokkos::LayoutLeft>(count, n, seed).add_to(tally);
      Round<S, T, Kokkos::LayoutRight>(count, n, seed + count).add_to(tally);
      seed += 2 * std::int64_t{count};
      left -= count;
    }
  }
  std::printf("%-15s %-6s %11lld %10lld %6lld %6.2f %5d\n", S::name,
              sizeof(T) == 4 ? "float" : "double", static_cast<long long>(tally.matrices),
              static_cast<long long>(tally.refused), static_cast<long long>(tally.wrong),
              tally.worst, tally.worst_size);
  return tally.wrong == 0;
}

template <class... S>
bool run_all(double matrices, std::uint64_t seed) {
  const double each = matrices / (2 * sizeof...(S));
  std::puts("routine         type      matrices    refused  wrong  worst  at n");
  bool right = true;
  ((right &= run<S, double>(each, seed), right &= run<S, float>(each, seed)), ...);
  return right;
}

}  // namespace
}  // namespace soak

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  double matrices = 1e6;
  std::uint64_t seed = 1;
  if (argc > 3 || (argc > 1 && !(std::istringstream(argv[1]) >> matrices)) ||
      (argc > 2 && !(std::istringstream(argv[2]) >> seed)) || matrices < 1 || matrices > 1e12) {
    std::fputs("Usage: batched_linalg_soak [number of matrices, 1 to 1e12] [seed]\n", stderr);
    return EXIT_FAILURE;
  }
  using namespace soak;
  return run_all<QR, SVD, EVD, LU, Cholesky>(matrices, seed << 40U) ? EXIT_SUCCESS : EXIT_FAILURE;
}
