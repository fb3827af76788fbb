// The kernels that a user would write around an in-kernel call.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <batched_linalg/batched_linalg.hpp>
#include <cstddef>

#include "adapters/arguments.hpp"
#include "harness/routine.hpp"

namespace test {

KOKKOS_INLINE_FUNCTION int *return_value(const Launch &launch, int which, int problem) {
  return first_entry<int>(launch.slots[which], problem);
}

template <class Adapter, class Args>
struct ThreadKernel {
  KOKKOS_FUNCTION void operator()(int problem) const {
    const Args args(launch, problem);
    *return_value(launch, slot::least_return, problem) = Adapter::execute(bl::serial_tm_t(), args);
  }
  Launch launch;
};

inline constexpr int scratch_alignment = 8;

KOKKOS_INLINE_FUNCTION int bytes_per_problem(const Slot &s) {
  return s.batch_stride * s.element_bytes;
}

template <class Member>
KOKKOS_FUNCTION void team_copy(const Member &member, unsigned char *to, const unsigned char *from,
                               int bytes) {
  Kokkos::parallel_for(Kokkos::TeamVectorRange(member, bytes), [&](int k) { to[k] = from[k]; });
}

/// Moves the arguments and workspace of a team's problems, guards included, to team scratch for
/// as long as it lives, unless the way of calling leaves them in global memory.
template <class Member>
class Staging {
 public:
  KOKKOS_FUNCTION Staging(const Member &member, const Launch &whole, int first, int count)
      : local(whole), member_(member), whole_(whole), first_(first) {
    local.count = count;
    for (int s = 0; s < slot::least_return; ++s) {
      local.slots[s].data = in_global_memory(s);
      if (!is_staged(s)) continue;
      local.slots[s].data =
          static_cast<unsigned char *>(member.team_scratch(whole.way.scratch_level)
                                           .get_shmem_aligned(bytes(s), scratch_alignment));
      team_copy(member, local.slots[s].data, in_global_memory(s), bytes(s));
    }
    member.team_barrier();
  }
  Staging(const Staging &) = delete;
  Staging &operator=(const Staging &) = delete;

  KOKKOS_FUNCTION ~Staging() {
    member_.team_barrier();
    for (int s = 0; s < slot::least_return; ++s) {
      if (is_staged(s)) team_copy(member_, in_global_memory(s), local.slots[s].data, bytes(s));
    }
  }

  /// Problem 0 of this is the team's first.
  Launch local;

 private:
  KOKKOS_FUNCTION int bytes(int s) const { return local.count * bytes_per_problem(local.slots[s]); }
  KOKKOS_FUNCTION bool is_staged(int s) const {
    return whole_.way.scratch_level != global_memory && bytes(s) > 0;
  }
  KOKKOS_FUNCTION unsigned char *in_global_memory(int s) const {
    return whole_.slots[s].data + first_ * bytes_per_problem(whole_.slots[s]);
  }

  const Member &member_;
  const Launch &whole_;
  int first_;
};

/// A problem for each team or, with `lanes`, for each of its threads.
template <class Adapter, class Args, class Space, bool lanes>
struct TeamKernel {
  using Policy = Kokkos::TeamPolicy<Space>;

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type &member) const {
    const int per_team = lanes ? member.team_size() : 1;
    const int first = member.league_rank() * per_team;
    const int own = lanes ? member.team_rank() : 0;
    const Staging staging(member, launch, first, Kokkos::min(per_team, launch.count - first));
    // An early return would give the idle lanes of a warp their own copy of the closing barrier.
    if (own < staging.local.count) solve(member, Args(staging.local, own), first + own);
  }

  KOKKOS_FUNCTION void solve(const typename Policy::member_type &member, const Args &args,
                             int problem) const {
    int returned = 0;
    if constexpr (lanes) {
      returned = Adapter::execute(bl::lanes_tm_t(member), args);
    } else {
      returned = Adapter::execute(member, args);
    }
    Kokkos::atomic_min(return_value(launch, slot::least_return, problem), returned);
    Kokkos::atomic_max(return_value(launch, slot::greatest_return, problem), returned);
  }

  void run() {
    Way &way = launch.way;
    const int largest =
        Policy(1, 1, way.vector_length).team_size_max(*this, Kokkos::ParallelForTag());
    const int team_size = std::min(way.team_size, largest);
    const int per_team = lanes ? team_size : 1;
    const int league_size = (launch.count + per_team - 1) / per_team;
    Policy policy = team_size == auto_size ? Policy(league_size, Kokkos::AUTO, way.vector_length)
                                           : Policy(league_size, team_size, way.vector_length);
    if (way.scratch_level != global_memory) {
      int bytes = 0;
      for (const Slot &s : launch.slots) {
        bytes += per_team * bytes_per_problem(s) + scratch_alignment;
      }
      if (bytes > Policy::scratch_size_max(0)) way.scratch_level = 1;
      policy.set_scratch_size(way.scratch_level, Kokkos::PerTeam(bytes));
    }
    Kokkos::parallel_for("test::team", policy, *this);
  }

  Launch launch;
};

}  // namespace test
