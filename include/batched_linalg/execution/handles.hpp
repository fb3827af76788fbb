// The first argument of an in-kernel call, which says who works on the matrix.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/core/compiler.hpp>
#include <concepts>

namespace batched_linalg {

/// The calling thread does all the work.
struct serial_tm_t {};

namespace detail {

template <class Tm>
concept TeamMember = requires(const Tm &tm) {
  typename Tm::execution_space;
  tm.team_rank();
  tm.team_barrier();
};

}  // namespace detail

/// The vector lanes of the calling thread share the work. All of them must make the call.
template <detail::TeamMember Member>
struct lanes_tm_t {
  const Member &member;
  BATCHED_LINALG_INLINE explicit lanes_tm_t(const Member &team_member) : member(team_member) {}
};

namespace detail {

template <class Tm>
inline constexpr bool is_lanes_handle = false;
template <class Member>
inline constexpr bool is_lanes_handle<lanes_tm_t<Member>> = true;

template <class Tm>
concept Handle = std::same_as<Tm, serial_tm_t> || is_lanes_handle<Tm> || TeamMember<Tm>;

/// Tells an in-kernel form from a host form. It lets a wrong handle through, so that the call can
/// explain the mistake in one line.
template <class Tm>
concept InHandlePosition = !std::is_pointer_v<Tm>;

}  // namespace detail
}  // namespace batched_linalg
