// What the examples share: a size from the command line, random inputs, and checks of an answer.
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_Random.hpp>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <sstream>

namespace example {

using Exec = Kokkos::DefaultExecutionSpace;
using Random = Kokkos::Random_XorShift64<Exec>;

/// The program's one optional argument. Anything but a positive number ends the program.
inline int problem_size(int argc, char **argv, const char *what, int size) {
  if (argc > 2 || (argc == 2 && !(std::istringstream(argv[1]) >> size)) || size < 1) {
    std::fprintf(stderr, "Usage: %s [number of %s, at least 1]\n", argv[0], what);
    Kokkos::finalize();
    std::exit(EXIT_FAILURE);
  }
  return size;
}

/// Random numbers that depend only on the index, and not on the thread or rank that asks.
KOKKOS_INLINE_FUNCTION Random random_for(int index) {
  // Neighbouring seeds would start alike. The finalizer of SplitMix64 scatters them.
  std::uint64_t seed = (index + 1ULL) * 0x9E3779B97F4A7C15;
  seed = (seed ^ (seed >> 30)) * 0xBF58476D1CE4E5B9;
  seed = (seed ^ (seed >> 27)) * 0x94D049BB133111EB;
  return {seed ^ (seed >> 31)};
}

/// The larger of the worst error so far and |error|. A failed call leaves NaN, which a plain
/// maximum would pass over, so that counts as infinite.
KOKKOS_INLINE_FUNCTION double worse(double worst, double error) {
  return Kokkos::max(worst, Kokkos::isnan(error) ? HUGE_VAL : Kokkos::abs(error));
}

/// The worst of error(0), ..., error(count - 1), found in one kernel.
template <class Error>
double largest_error(int count, const Error &error) {
  double largest = 0;
  Kokkos::parallel_reduce(
      "largest_error", count,
      KOKKOS_LAMBDA(int i, double &worst) { worst = worse(worst, error(i)); },
      Kokkos::Max<double>(largest));
  return largest;
}

/// Prints each check, and remembers whether all have passed.
class Checks {
 public:
  void at_most(const char *what, double value, double limit) {
    const bool ok = value <= limit;
    std::printf("%-28s %.3g (%s %.3g)\n", what, value, ok ? "at most" : "FAILED: above", limit);
    passed_ = passed_ && ok;
  }
  int exit_code() const { return passed_ ? EXIT_SUCCESS : EXIT_FAILURE; }

 private:
  bool passed_ = true;
};

}  // namespace example
