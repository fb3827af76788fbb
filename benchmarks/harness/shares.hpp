// The parallel loop that our one-thread calls and the CPU peers both run in.
#pragma once

#include <Kokkos_Core.hpp>
#include <concepts>

#include "harness/operand.hpp"

namespace bench {

/// Splits a batch into one run of matrices per thread, so that a thread can reuse its workspace.
class Shares {
 public:
  /// Each run but the last is a multiple of `granule` long.
  explicit Shares(int count, int granule = 1)
      : count_(count),
        length_(on_cpu ? granule * (1 + (count - 1) / (granule * Exec().concurrency())) : granule) {
  }

  int size() const { return 1 + (count_ - 1) / length_; }
  KOKKOS_FUNCTION int begin(int share) const { return share * length_; }
  KOKKOS_FUNCTION int end(int share) const { return Kokkos::min(count_, begin(share) + length_); }

  template <std::invocable<int> Work>
  void run(const Work &work) const {
    Kokkos::parallel_for("bench::shares", Kokkos::RangePolicy<Exec>(0, size()), work);
  }

 private:
  int count_;
  int length_;
};

}  // namespace bench
