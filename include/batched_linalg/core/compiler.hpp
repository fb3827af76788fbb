// What the library asks of the compiler.
#pragma once

#include <Kokkos_Macros.hpp>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define BATCHED_LINALG_ON_DEVICE true
#else
#define BATCHED_LINALG_ON_DEVICE false
#endif

// A matrix stays in registers only if everything that touches it is inlined and unrolled.
#define BATCHED_LINALG_INLINE KOKKOS_FORCEINLINE_FUNCTION

#if BATCHED_LINALG_ON_DEVICE || defined(__clang__)
#define BATCHED_LINALG_UNROLL _Pragma("unroll")
#define BATCHED_LINALG_NO_UNROLL _Pragma("unroll 1")
#elif defined(__GNUC__) && !defined(__NVCC__)
#define BATCHED_LINALG_UNROLL _Pragma("GCC unroll 16")
#define BATCHED_LINALG_NO_UNROLL _Pragma("GCC unroll 1")
#else
#define BATCHED_LINALG_UNROLL
#define BATCHED_LINALG_NO_UNROLL
#endif

// Lambdas cannot be marked portably, so each entry point inlines everything below it.
#if defined(__GNUC__) && !BATCHED_LINALG_ON_DEVICE
#define BATCHED_LINALG_FLATTEN __attribute__((flatten))
#define BATCHED_LINALG_OUT_OF_LINE __attribute__((noinline))
#else
#define BATCHED_LINALG_FLATTEN
#define BATCHED_LINALG_OUT_OF_LINE
#endif

namespace batched_linalg::detail {

/// Whether this pass of the compiler generates device code.
inline constexpr bool on_device = BATCHED_LINALG_ON_DEVICE;

}  // namespace batched_linalg::detail
