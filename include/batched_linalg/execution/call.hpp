// What every single-matrix call does: check the arguments, then pick a mapping for the handle.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/core/operand.hpp>
#include <batched_linalg/execution/alone.hpp>
#include <batched_linalg/execution/handles.hpp>
#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/execution/register_mapping.hpp>
#include <batched_linalg/execution/routine.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <cstddef>
#include <cstdio>
#include <memory>
#include <type_traits>

namespace batched_linalg::detail {

/// What a call returns: an int, unless the routine names another type.
template <class Algorithm, Real T>
using ResultOf = typename Algorithm::template Result<T>;

template <class Algorithm, Real T, class... Ms>
BATCHED_LINALG_INLINE auto run_by_group(const Algorithm &algorithm, const LaneGroup &group,
                                        T *workspace, const Ms &...operands) {
  using Tile = typename Algorithm::Tuning::TeamTile;
  if constexpr (!std::is_void_v<Tile>) {
    if (group.size == warp_size && (Tile::holds(operands) && ...)) {
      RegisterMapping<Tile> mapping{{group.rank}};
      return algorithm.run(mapping, operands...);
    }
  }
  InPlaceMapping<T, LaneGroup> mapping(group, workspace);
  return algorithm.run(mapping, operands...);
}

template <class Algorithm, TeamMember Member, Real T, class... Ms>
BATCHED_LINALG_INLINE auto run_by_team(const Algorithm &algorithm, const Member &member,
                                       T *workspace, const Ms &...operands) {
  ResultOf<Algorithm, T> result{};
  if constexpr (HasWarps<typename Member::execution_space>) {
    const LaneGroup group = team_lanes(first_entries(operands...) >= tuning::several_warps_entries);
    if (group.rank < group.size) result = run_by_group(algorithm, group, workspace, operands...);
    if (group.size < team_lane_count()) member.team_broadcast(result, 0);
  } else {
    // A barrier between CPU threads costs more than a step of a small matrix, so one thread works.
    Kokkos::single(
        Kokkos::PerTeam(member),
        [&](auto &value) { value = run_alone(algorithm, workspace, operands...); }, result);
  }
  return result;
}

template <class Algorithm, class Member, Real T, class... Ms>
BATCHED_LINALG_INLINE auto run_by_lanes(const Algorithm &algorithm, const lanes_tm_t<Member> &tm,
                                        T *workspace, const Ms &...operands) {
  ResultOf<Algorithm, T> result{};
  if constexpr (HasWarps<typename Member::execution_space>) {
    // Kokkos offers the caller no lane barrier, so the call has one at each end.
    const LaneGroup group = vector_lanes();
    InPlaceMapping<T, LaneGroup> mapping(group, workspace);
    group.sync();
    result = algorithm.run(mapping, operands...);
    group.sync();
  } else {
    Kokkos::single(
        Kokkos::PerThread(tm.member),
        [&](auto &value) { value = run_alone(algorithm, workspace, operands...); }, result);
  }
  return result;
}

template <class T, class... Ms>
BATCHED_LINALG_INLINE constexpr bool have_one_scalar() {
  constexpr bool same = ((!MaybeGiven<Ms> || std::is_same_v<typename Ms::value_type, T>) && ...);
  static_assert(same,
                "BatchedLinalg: the matrices, values and workspace of a call must have one scalar "
                "type");
  return same;
}

template <Routine R, class... Ms>
BATCHED_LINALG_INLINE constexpr const char *find_mistake(const R &routine, const Ms &...operands) {
  if (((operands.required && !operands.given) || ...)) return R::null_pointer;
  return routine.check(operands...);
}

/// Where a team passes a null pointer, it has most likely run out of scratch.
BATCHED_LINALG_INLINE void abort_on_null_in_team(const char *mistake) {
  constexpr const char *hint =
      "BatchedLinalg: a pointer or View is null; was enough team scratch requested?\n";
  KOKKOS_IF_ON_HOST((std::fputs(hint, stderr);))
  KOKKOS_IF_ON_DEVICE((Kokkos::printf(hint);))
  Kokkos::abort(mistake);
}

/// The in-kernel form of a routine.
template <Routine R, class Tm, Real T, class... Ms>
BATCHED_LINALG_INLINE auto call(const R &routine, const Tm &tm, T *workspace,
                                const Ms &...operands) {
  static_assert(Handle<Tm>,
                "BatchedLinalg: the first argument must be serial_tm_t(), a team member or "
                "lanes_tm_t(member)");
  const bool no_workspace = workspace == nullptr && workspace_size(routine, operands...) > 0;
  const char *const mistake = no_workspace ? R::null_pointer : find_mistake(routine, operands...);
  if (!std::is_same_v<Tm, serial_tm_t> && mistake == R::null_pointer)
    abort_on_null_in_team(mistake);
  if (mistake != nullptr) Kokkos::abort(mistake);

  const typename R::Algorithm &algorithm = routine;
  if constexpr (!have_one_scalar<T, Ms...>()) {
    return 0;  // No further errors follow that message.
  } else if constexpr (TeamMember<Tm>) {
    return run_by_team(algorithm, tm, workspace, oriented<R>(operands)...);
  } else if constexpr (is_lanes_handle<Tm>) {
    return run_by_lanes(algorithm, tm, workspace, oriented<R>(operands)...);
  } else {
    return run_alone(algorithm, workspace, oriented<R>(operands)...);
  }
}

/// The in-kernel form of a routine that needs no workspace.
template <Routine R, class Tm, class A, class... Ms>
BATCHED_LINALG_INLINE auto call_without_workspace(const R &routine, const Tm &tm, const A &a,
                                                  const Ms &...rest) {
  return call(routine, tm, static_cast<typename A::value_type *>(nullptr), a, rest...);
}

template <class Access>
inline constexpr bool is_host_accessible = true;

template <class M, bool Transposed>
  requires Kokkos::is_memory_space_v<typename M::memory_space>
inline constexpr bool is_host_accessible<UserAccess<M, Transposed>> =
    Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename M::memory_space>::accessible ||
    std::is_same_v<typename M::memory_space,
                   Kokkos::DefaultHostExecutionSpace::scratch_memory_space>;

/// The host form of a routine.
template <Routine R, class A, class... Ms>
auto call_on_host(const R &routine, const A &a, const Ms &...rest) {
  static_assert(
      is_host_accessible<decltype(a.at)> && (is_host_accessible<decltype(rest.at)> && ...),
      "BatchedLinalg: a host call cannot reach this View's memory space");
  using T = typename A::value_type;
  static_assert(have_one_scalar<T, Ms...>());
  if (const char *mistake = find_mistake(routine, a, rest...)) {
    throw_wrong_call(mistake, {a, rest...});
  }
  // An allocation would take as long as a tiny factorization.
  constexpr std::size_t on_stack = 256;
  T small[on_stack];
  const std::size_t size = workspace_size(routine, a, rest...);
  const auto large = size > on_stack ? std::make_unique<T[]>(size) : nullptr;
  const typename R::Algorithm &algorithm = routine;
  return run_with_heap(algorithm, large ? large.get() : small, oriented<R>(a),
                       oriented<R>(rest)...);
}

/// The forms of a call that writes two matrices.
template <Routine R>
struct CallOnTwo {
  template <InHandlePosition Tm, class MatrixA, class MatrixB, Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, MatrixB *pB, T *scratch) {
    return call(R{}, tm, scratch, output(pA), output(pB));
  }

  template <class MatrixA, class MatrixB>
  static int execute(MatrixA *pA, MatrixB *pB) {
    return call_on_host(R{}, output(pA), output(pB));
  }
};

/// The forms of a call that reads a triangular factor and writes a solution, with no workspace.
template <Routine R>
struct CallOnFactor {
  template <InHandlePosition Tm, class Factor, class MatrixB>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, Factor &&factor, MatrixB *pB) {
    return call_without_workspace(R{}, tm, input(factor), output(pB));
  }

  template <class Factor, class MatrixB>
  static int execute(Factor &&factor, MatrixB *pB) {
    return call_on_host(R{}, input(factor), output(pB));
  }
};

}  // namespace batched_linalg::detail
