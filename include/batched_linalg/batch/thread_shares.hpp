// Dividing a batch among threads that work alone.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/core/heap_buffer.hpp>
#include <cstddef>
#include <cstdint>

namespace batched_linalg::detail {

/// Gives each thread an equal, contiguous share of the chunks of a batch, and a buffer of Items.
template <class Item, class Exec, class Kernel>
struct ThreadShares {
  using Policy = Kokkos::TeamPolicy<Exec>;
  Kernel kernel;
  std::int64_t chunks;
  std::size_t items;

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type &member) const {
    // Kokkos caps the host's scratch, and a View would fence when it is freed.
    KOKKOS_IF_ON_HOST((run(member, HeapBuffer<Item>(items).data());))
    KOKKOS_IF_ON_DEVICE((run(member, take_scratch<Item>(member, 1, items));))
  }

  KOKKOS_FUNCTION void run(const typename Policy::member_type &member, Item *buffer) const {
    const std::int64_t rank = member.league_rank(), size = member.league_size();
    const std::int64_t last = chunks * (rank + 1) / size;
    for (std::int64_t chunk = chunks * rank / size; chunk < last; ++chunk) kernel(chunk, buffer);
  }

  void launch(const char *label, const Exec &exec) const {
    Policy policy(exec, static_cast<int>(min<std::int64_t>(chunks, exec.concurrency())), 1);
    if (!OnHost<Exec>) policy.set_scratch_size(1, Kokkos::PerTeam((items + 1) * sizeof(Item)));
    Kokkos::parallel_for(label, policy, *this);
  }
};

}  // namespace batched_linalg::detail
