// What the library asks of the compiler.
#pragma once

#include <Kokkos_Macros.hpp>
#include <utility>

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define BATCHED_LINALG_ON_DEVICE true
#else
#define BATCHED_LINALG_ON_DEVICE false
#endif

// A matrix stays in registers only if everything that touches it is inlined, lambdas too. GCC does
// that for a flattened function, but stops at lambdas behind one that is forced inline.
#if BATCHED_LINALG_ON_DEVICE || defined(__clang__) || !defined(__GNUC__)
#define BATCHED_LINALG_INLINE KOKKOS_FORCEINLINE_FUNCTION
#else
#define BATCHED_LINALG_INLINE KOKKOS_INLINE_FUNCTION
#endif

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

// Marks where a mapping starts. One with a large stack frame also stays out of its caller.
#if defined(__GNUC__) && !BATCHED_LINALG_ON_DEVICE
#define BATCHED_LINALG_FLAT __attribute__((flatten)) KOKKOS_INLINE_FUNCTION
#define BATCHED_LINALG_FLAT_OUT_OF_LINE __attribute__((flatten, noinline)) KOKKOS_FUNCTION
#else
#define BATCHED_LINALG_FLAT BATCHED_LINALG_INLINE
#define BATCHED_LINALG_FLAT_OUT_OF_LINE BATCHED_LINALG_INLINE
#endif

namespace batched_linalg::detail {

/// Whether this pass of the compiler generates device code.
inline constexpr bool on_device = BATCHED_LINALG_ON_DEVICE;

/// Tells GCC that an index is below a size known at compile time, if there is one. It would warn of
/// unrolled code that never runs.
template <int Size>
BATCHED_LINALG_INLINE constexpr int known_below(int index) {
#if defined(__GNUC__) && !defined(__clang__) && !BATCHED_LINALG_ON_DEVICE
  if (Size >= 0 && (index < 0 || index >= Size)) __builtin_unreachable();
#endif
  return index;
}

/// Keeps GCC from vectorizing the loop around it. On a few strided entries the tests in front of
/// such a loop cost more than it saves, and it takes long to compile.
BATCHED_LINALG_INLINE void keep_scalar() {
#if defined(__GNUC__) && !defined(__clang__) && !BATCHED_LINALG_ON_DEVICE
  __asm__("");
#endif
}

/// Asks a CPU to bring so many bytes to its second cache. They need not exist.
template <int Bytes>
BATCHED_LINALG_INLINE void prefetch([[maybe_unused]] const void *start) {
#if defined(__GNUC__) && !BATCHED_LINALG_ON_DEVICE
  for (int k = 0; k < Bytes; k += 64)
    __builtin_prefetch(static_cast<const char *>(start) + k, 0, 2);
#endif
}

/// Calls f(first) to f(last - 1). On a GPU the loop is unrolled if inlining makes its bounds
/// constants, so that a thread's local arrays can live in registers.
BATCHED_LINALG_INLINE void unrolled_if_constant(int first, int last, const auto &f) {
#if BATCHED_LINALG_ON_DEVICE && \
    !defined(__clang__)  // Clang does so unasked, and warns if it cannot.
  BATCHED_LINALG_UNROLL
#endif
  for (int i = first; i < last; ++i) keep_scalar(), f(i);
}

template <int... Index>
BATCHED_LINALG_INLINE void call_with_each(const auto &f,
                                          std::integer_sequence<int, Index...> /*indices*/) {
  (f(Index), ...);
}

/// Calls f(0) to f(Count - 1), with each index a constant to the optimizer. GCC unrolls loops too
/// late to keep arrays in registers, and GPU compilers inline a large f only if it has one caller.
template <int Count>
BATCHED_LINALG_INLINE void unrolled(const auto &f) {
  if constexpr (on_device) {
    BATCHED_LINALG_UNROLL
    for (int i = 0; i < Count; ++i) f(i);
  } else {
    call_with_each(f, std::make_integer_sequence<int, Count>());
  }
}

/// Calls use(i, load(i)) for count indices from i on, step apart. A GPU runs in order, and its
/// compiler moves no load above a store, so Depth loads are started before the first is used.
template <int Depth>
BATCHED_LINALG_INLINE void pipelined(int i, int count, int step, const auto &load,
                                     const auto &use) {
  if constexpr (Depth > 1) {
    BATCHED_LINALG_NO_UNROLL
    for (; count >= Depth; count -= Depth, i += Depth * step) {
      decltype(load(i)) loaded[Depth];
      unrolled<Depth>([&](int k) { loaded[k] = load(i + k * step); });
      unrolled<Depth>([&](int k) { use(i + k * step, loaded[k]); });
    }
  }
  BATCHED_LINALG_NO_UNROLL
  for (; count > 0; --count, i += step) use(i, load(i));
}

}  // namespace batched_linalg::detail
