// A user's hierarchical kernel: load into row-major scratch, call, store. A matrix belongs to a
// whole team or, with the lanes handle, to the vector lanes of one of its threads.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batched_linalg.hpp>
#include <concepts>
#include <cstddef>
#include <utility>

#include "harness/operand.hpp"
#include "interfaces/call.hpp"

namespace bench {

using TeamPolicy = Kokkos::TeamPolicy<Exec>;
using Member = TeamPolicy::member_type;

template <std::semiregular Item>
using ScratchArray =
    Kokkos::View<Item *, Exec::scratch_memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// The scratch that one problem takes.
struct Footprint {
  std::size_t entries = 0;  ///< Of all operands together.
  std::size_t scalars = 0;
  std::size_t indices = 0;

  template <std::floating_point T>
  std::size_t bytes() const {
    return ScratchArray<T>::shmem_size(entries + scalars) +
           ScratchArray<std::size_t>::shmem_size(indices);
  }
};

template <Signature S, Algorithm A>
Footprint footprint_of(Shape shape) {
  Footprint footprint{0, scalar_workspace<A>(shape), index_workspace<A>(shape)};
  for (std::size_t k = 0; k < arity<S>; ++k) footprint.entries += S::operands(shape)[k].size();
  return footprint;
}

/// `Level` is a constant, as in users' code, so that a GPU compiler knows which memory it is.
template <std::floating_point T, Signature S, Algorithm A, bool Lanes, int Level>
struct TeamKernel {
  KernelBatches<T, S> batches;
  Shape shape;
  Footprint footprint;

  KOKKOS_FUNCTION void operator()(const Member &member) const {
    run(member, std::make_index_sequence<arity<S>>());
  }

  template <std::size_t... K>
  KOKKOS_FUNCTION void run(const Member &member, std::index_sequence<K...> /*operands*/) const {
    const int b = Lanes ? member.league_rank() * member.team_size() + member.team_rank()
                        : member.league_rank();
    const bool active = b < batches[0].count;
    const auto &memory = Lanes ? member.thread_scratch(Level) : member.team_scratch(Level);
    const ScratchArray<T> scalars(memory, footprint.entries + footprint.scalars);
    const ScratchArray<std::size_t> indices(memory, footprint.indices);

    const auto operands = S::operands(shape);
    Kokkos::Array<T *, arity<S> + 1> start{{scalars.data()}};
    ((start[K + 1] = start[K] + operands[K].size()), ...);

    if (active) (load(member, operands[K], batches[K], b, start[K]), ...);
    member.team_barrier();
    if (active) {
      solve(member, start[sizeof...(K)], indices.data(),
            batched_linalg::matrix_wrapper_t<T>(start[K], operands[K].rows, operands[K].cols)...);
    }
    member.team_barrier();
    if (active) (store(member, operands[K], batches[K], b, start[K]), ...);
  }

  KOKKOS_FUNCTION static void solve(const Member &member, T *scratch, std::size_t *iscratch,
                                    AnyMatrix auto... matrices) {
    if constexpr (Lanes) {
      auto lanes = batched_linalg::lanes_tm_t(member);
      S::execute(KernelCall<A, decltype(lanes), T>{lanes, scratch, iscratch}, matrices...);
    } else {
      S::execute(KernelCall<A, Member, T>{member, scratch, iscratch}, matrices...);
    }
  }

  /// Spreads a loop over the owners of a matrix, neighbouring indices to neighbouring lanes.
  KOKKOS_FUNCTION static void spread(const Member &member, int count,
                                     const std::invocable<int> auto &body) {
    if constexpr (Lanes) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(member, count), body);
    } else {
      Kokkos::parallel_for(Kokkos::TeamVectorRange(member, count), body);
    }
  }

  KOKKOS_FUNCTION static void load(const Member &member, Operand operand, const Batch<T> &batch,
                                   int b, T *to) {
    if (!operand.read) return;
    if (batch.is_row_major()) {
      copy(member, batch.matrix(b), operand.size(), to);
      return;
    }
    const int cols = operand.cols;
    spread(member, operand.size(), [&](int i) { to[i] = batch(b, i / cols, i % cols); });
  }

  KOKKOS_FUNCTION static void store(const Member &member, Operand operand, const Batch<T> &batch,
                                    int b, const T *from) {
    const int cols = operand.written_cols;
    const int count = operand.written_rows * cols;
    if (batch.is_row_major() && cols == operand.cols) {
      copy(member, from, count, batch.matrix(b));
      return;
    }
    spread(member, count,
           [&](int i) { batch(b, i / cols, i % cols) = from[i / cols * operand.cols + i % cols]; });
  }

  /// Each GPU lane starts several loads before it waits for the first.
  KOKKOS_FUNCTION static void copy(const Member &member, const T *from, int count, T *to) {
    constexpr int in_flight = on_cpu ? 1 : 4;
    const int part = (count + in_flight - 1) / in_flight;
    spread(member, part, [&](int first) {
      Kokkos::Array<T, in_flight> values{};
      for (int k = 0, i = first; k < in_flight; ++k, i += part) {
        if (i < count) values[k] = from[i];
      }
      for (int k = 0, i = first; k < in_flight; ++k, i += part) {
        if (i < count) to[i] = values[k];
      }
    });
  }
};

}  // namespace bench
