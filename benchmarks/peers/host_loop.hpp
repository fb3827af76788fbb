// Runs a C or Fortran peer over a batch, with workspace for each thread.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>

#include "harness/registry.hpp"
#include "harness/shares.hpp"

namespace bench {

/// Room for the largest block size that LAPACK's QR routines use.
template <std::floating_point T>
int blocked_work_size(const Batch<T> &a, int rhs = 0) {
  constexpr int block = 64;
  return block * (a.rows + a.cols + rhs + block + 1);
}

/// Calls `solve(first, count, work)` for each group of up to `group` matrices. `work` holds
/// `work_size` scalars, on cache lines of its own.
template <std::floating_point T, std::invocable<int, int, T *> Solve>
Launch for_each_group(int count, int group, std::size_t work_size, const Solve &solve) {
  constexpr std::size_t line = 64 / sizeof(T);
  const Shares shares(count, group);
  const Kokkos::View<T **, Kokkos::LayoutRight, Exec> work("bench::work", shares.size(),
                                                           (work_size / line + 1) * line);
  return [=] {
    shares.run([&](int share) {
      const int end = shares.end(share);
      for (int b = shares.begin(share); b < end; b += group)
        solve(b, std::min(group, end - b), &work(share, 0));
    });
  };
}

/// Calls `solve(b, work)` for each matrix.
template <std::floating_point T, std::invocable<int, T *> Solve>
Launch for_each_matrix(int count, std::size_t work_size, const Solve &solve) {
  return for_each_group<T>(count, 1, work_size, [solve](int b, int, T *work) { solve(b, work); });
}

}  // namespace bench
