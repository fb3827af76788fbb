// The library under Parthenon's names, for programs written against Parthenon's manual that do not
// link Parthenon. Inside a Parthenon application, include batched_linalg.hpp instead.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batched_linalg.hpp>
#include <cstddef>
#include <string>

namespace parthenon {

namespace batched_linear_algebra {
using namespace ::batched_linalg;
}  // namespace batched_linear_algebra

using team_mbr_t = Kokkos::TeamPolicy<>::member_type;

template <class T>
using ScratchPad1D =
    Kokkos::View<T *, Kokkos::LayoutRight, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                 Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

template <class T>
using ScratchPad2D =
    Kokkos::View<T **, Kokkos::LayoutRight, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                 Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// Calls f(b) for b from first to last. All bounds in this file are inclusive.
template <class F>
void par_for(const std::string &label, int first, int last, const F &f) {
  Kokkos::parallel_for(label, Kokkos::RangePolicy<>(first, Kokkos::max(first, last + 1)), f);
}

/// Calls f(member, b) with one team for each b.
template <class F>
void par_for_outer(const std::string &label, std::size_t scratch_bytes, int scratch_level,
                   int first, int last, const F &f) {
  Kokkos::TeamPolicy<> policy(Kokkos::max(0, last + 1 - first), Kokkos::AUTO);
  Kokkos::parallel_for(
      label, policy.set_scratch_size(scratch_level, Kokkos::PerTeam(scratch_bytes)),
      KOKKOS_LAMBDA(const team_mbr_t &member) { f(member, first + member.league_rank()); });
}

/// Divides the calls f(i) among a team. No barrier follows.
template <class F>
KOKKOS_FORCEINLINE_FUNCTION void par_for_inner(const team_mbr_t &member, int first, int last,
                                               const F &f) {
  Kokkos::parallel_for(Kokkos::TeamVectorRange(member, first, Kokkos::max(first, last + 1)), f);
}

/// Likewise f(r, c), with c running fastest.
template <class F>
KOKKOS_FORCEINLINE_FUNCTION void par_for_inner(const team_mbr_t &member, int r0, int r1, int c0,
                                               int c1, const F &f) {
  const int rows = Kokkos::max(0, r1 + 1 - r0), cols = Kokkos::max(0, c1 + 1 - c0);
  par_for_inner(member, 0, rows * cols - 1, [&](int i) { f(r0 + i / cols, c0 + i % cols); });
}

}  // namespace parthenon
