// The few GPU intrinsics that Kokkos does not expose. Those for arithmetic are in core/scalar.hpp.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/core/scalar.hpp>
#include <concepts>
#include <cstdint>

#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDA_ARCH__)
#define BATCHED_LINALG_ON_GPU(CUDA, HIP, ELSEWHERE) CUDA
#elif defined(KOKKOS_ENABLE_HIP) && defined(__HIP_DEVICE_COMPILE__)
#define BATCHED_LINALG_ON_GPU(CUDA, HIP, ELSEWHERE) HIP
#else
#define BATCHED_LINALG_ON_GPU(CUDA, HIP, ELSEWHERE) ELSEWHERE
#endif

namespace batched_linalg::detail {

#if defined(KOKKOS_ENABLE_HIP)
using GpuSpace = Kokkos::HIP;
using LaneMask = std::uint64_t;
inline constexpr int warp_size = Kokkos::Impl::HIPTraits::WarpSize;
#else
#if defined(KOKKOS_ENABLE_CUDA)
using GpuSpace = Kokkos::Cuda;
#else
using GpuSpace = void;
#endif
using LaneMask = std::uint32_t;
inline constexpr int warp_size = 32;
#endif

/// Caps the registers so that several teams fit a multiprocessor. They count as one large team, or
/// Kokkos would refuse the launch on a GPU that lacks the scratch for all of them.
template <int Threads, int ResidentTeams>
using TeamBounds = Kokkos::LaunchBounds<Threads * ResidentTeams, 1>;

/// The lanes of a team that runs a batch, unless one matrix needs more.
inline constexpr int batch_team_lanes = 128;

/// Whether the threads of an execution space can exchange registers.
template <class Space>
concept HasWarps = std::same_as<Space, GpuSpace>;

inline constexpr LaneMask whole_warp = ~LaneMask{0};

/// The mask of count lanes from first on.
BATCHED_LINALG_INLINE constexpr LaneMask lane_mask(int first, int count) {
  return count == warp_size ? whole_warp : ((LaneMask{1} << count) - 1) << first;
}

BATCHED_LINALG_INLINE int vector_rank() {
  return BATCHED_LINALG_ON_GPU(threadIdx.x, threadIdx.x, 0);
}

BATCHED_LINALG_INLINE int vector_length() {
  return BATCHED_LINALG_ON_GPU(blockDim.x, blockDim.x, 1);
}

/// Counts the vector lanes of all threads of the team.
BATCHED_LINALG_INLINE int team_lane_rank() {
  return vector_rank() + vector_length() * BATCHED_LINALG_ON_GPU(threadIdx.y, threadIdx.y, 0);
}

BATCHED_LINALG_INLINE int team_lane_count() {
  return vector_length() * BATCHED_LINALG_ON_GPU(blockDim.y, blockDim.y, 1);
}

/// The x of one lane of the caller's aligned group of width lanes.
template <class T>
BATCHED_LINALG_INLINE T shuffle(const T &x, [[maybe_unused]] int lane, [[maybe_unused]] int width) {
  return BATCHED_LINALG_ON_GPU(__shfl_sync(whole_warp, x, lane, width), __shfl(x, lane, width), x);
}

/// The x of the lane whose rank differs from the caller's in the given bits.
template <class T>
BATCHED_LINALG_INLINE T shuffle_xor(const T &x, [[maybe_unused]] int bits,
                                    [[maybe_unused]] LaneMask mask = whole_warp) {
  return BATCHED_LINALG_ON_GPU(__shfl_xor_sync(mask, x, bits), __shfl_xor(x, bits), x);
}

/// The lanes of the mask for which the condition holds.
BATCHED_LINALG_INLINE LaneMask vote(bool condition, LaneMask mask = whole_warp) {
  return mask & BATCHED_LINALG_ON_GPU(__ballot_sync(mask, condition), __ballot(condition),
                                      LaneMask{condition});
}

BATCHED_LINALG_INLINE void warp_barrier([[maybe_unused]] LaneMask mask = whole_warp) {
  BATCHED_LINALG_ON_GPU(
      __syncwarp(mask),
      (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"), __builtin_amdgcn_wave_barrier(),
       __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront")), );
}

BATCHED_LINALG_INLINE void team_barrier() {
  BATCHED_LINALG_ON_GPU(__syncthreads(), __syncthreads(), );
}

/// A team barrier that also tells whether the condition holds anywhere.
BATCHED_LINALG_INLINE bool team_vote(bool condition) {
  return BATCHED_LINALG_ON_GPU(__syncthreads_or(condition) != 0, __syncthreads_or(condition) != 0,
                               condition);
}

/// An array that the team shares, and that a kernel need not request.
template <class T, int Count>
BATCHED_LINALG_INLINE T *team_array() {
  BATCHED_LINALG_ON_GPU(__shared__, __shared__, static) T values[Count];
  return values;
}

#undef BATCHED_LINALG_ON_GPU

}  // namespace batched_linalg::detail
