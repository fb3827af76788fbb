// Branch-free arithmetic on scalars. core/pack.hpp gives SIMD packs the same vocabulary, so that a
// kernel written in it runs on both.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/core/compiler.hpp>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace batched_linalg::detail {

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

/// The types that go with a number: a scalar here, or a pack of scalars.
template <class T>
struct NumberTraits {
  using Scalar = T;
  using Mask = bool;
  using Count = int;
};

template <class T>
using ScalarOf = typename NumberTraits<T>::Scalar;
/// The result of a comparison.
template <class T>
using MaskOf = typename NumberTraits<T>::Mask;
/// A return value: an iteration count or a status.
template <class T>
using CountOf = typename NumberTraits<T>::Count;

template <class T>
inline constexpr ScalarOf<T> epsilon = std::numeric_limits<ScalarOf<T>>::epsilon();
template <class T>
inline constexpr ScalarOf<T> largest_finite = std::numeric_limits<ScalarOf<T>>::max();
template <class T>
inline constexpr ScalarOf<T> smallest_normal = std::numeric_limits<ScalarOf<T>>::min();
template <class T>
inline constexpr ScalarOf<T> infinity = std::numeric_limits<ScalarOf<T>>::infinity();
template <class T>
inline constexpr ScalarOf<T> not_a_number = std::numeric_limits<ScalarOf<T>>::quiet_NaN();

/// The start of a sum. Unlike +0, a compiler may leave it out.
template <class T>
inline constexpr ScalarOf<T> empty_sum = -0.0;

/// Picks a constant by precision.
template <class T>
consteval ScalarOf<T> by_precision(float for_float, double for_double) {
  return static_cast<ScalarOf<T>>(std::same_as<ScalarOf<T>, float> ? for_float : for_double);
}

template <class T>
inline constexpr ScalarOf<T> root_epsilon = by_precision<T>(0x1p-11F, 0x1p-26);

template <class T>
BATCHED_LINALG_INLINE constexpr T select(bool condition, const T &yes, const T &no) {
  return condition ? yes : no;
}

BATCHED_LINALG_INLINE constexpr bool any_lane(bool condition) { return condition; }

/// A condition that only the lanes of a pack need to heed.
template <class Mask>
BATCHED_LINALG_INLINE Mask in_packs(const Mask &condition) {
  return std::same_as<Mask, bool> ? Mask(false) : condition;
}

template <class T>
  requires std::is_arithmetic_v<T>
BATCHED_LINALG_INLINE constexpr T min(T x, T y) {
  return y < x ? y : x;
}

template <class T>
  requires std::is_arithmetic_v<T>
BATCHED_LINALG_INLINE constexpr T max(T x, T y) {
  return x < y ? y : x;
}

#if defined(__CUDA_ARCH__)
// nvcc turns nested minima in loop bounds into maxima of negated values, and the ptxas of CUDA 13.0
// drops a negation when it fuses those for sm_90. In this form it sees no minimum.
BATCHED_LINALG_INLINE constexpr int min(int x, int y) { return y + ((x - y) & ((x - y) >> 31)); }
BATCHED_LINALG_INLINE constexpr int max(int x, int y) { return x - ((x - y) & ((x - y) >> 31)); }
#endif

template <Real T>
BATCHED_LINALG_INLINE T abs(T x) {
  return Kokkos::abs(x);
}

template <Real T>
BATCHED_LINALG_INLINE T copysign(T size, T sign) {
  return Kokkos::copysign(size, sign);
}

/// 1 / √x for a positive, normal x.
template <Real T>
BATCHED_LINALG_INLINE T inverse_sqrt(T x) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::same_as<T, double>) {
    // rsqrt branches for other arguments, and no instruction moves across a branch.
    double guess = 0;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const double error = 1 - x * (guess * guess);
    return guess + (guess * error) * (0.5 + 0.375 * error);
  }
#endif
  // On a CPU the root and the division run side by side. With abs, no call is made to set errno.
  return on_device ? Kokkos::rsqrt(x) : Kokkos::sqrt(abs(x)) * (1 / x);
}

/// 1 / x, where both are normal numbers.
template <class T>
BATCHED_LINALG_INLINE T reciprocal(const T &x) {
#if defined(__CUDA_ARCH__)
  // A division ends in a branch for other arguments, and no instruction moves across a branch.
  if constexpr (std::same_as<T, double>) {
    double guess = 0;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const double error = 1 - x * guess;
    return guess + guess * (error + error * error);
  }
#endif
  return T(1) / x;
}

/// The square root of a positive, normal number.
template <Real T>
BATCHED_LINALG_INLINE T positive_sqrt(T x) {
  return on_device ? x * inverse_sqrt(x) : Kokkos::sqrt(abs(x));
}

/// Calls a function of scalars, once for each lane of a pack.
template <Real T, std::same_as<T>... More>
BATCHED_LINALG_INLINE T each_lane(const auto &f, T x, More... more) {
  return static_cast<T>(f(x, more...));
}

/// An index as a number, to be kept in a workspace, and the way back.
template <class T>
BATCHED_LINALG_INLINE T as_number(const CountOf<T> &index) {
  return static_cast<T>(index);
}
template <class T>
BATCHED_LINALG_INLINE CountOf<T> as_count(const T &index) {
  return static_cast<CountOf<T>>(index);
}

template <class T>
BATCHED_LINALG_INLINE T square(const T &x) {
  return x * x;
}

template <class T>
BATCHED_LINALG_INLINE MaskOf<T> is_finite(const T &x) {
  return abs(x) <= T(largest_finite<T>);
}

template <Real T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// The sign, the exponent and the first digits. They order positive numbers.
template <Real T>
BATCHED_LINALG_INLINE std::uint32_t leading_bits(T x) {
  return static_cast<std::uint32_t>(Kokkos::bit_cast<BitsOf<T>>(x) >> (8 * sizeof(T) - 32));
}

/// 2^-e for a positive x in [2^e, 2^(e+1)), where both powers are normal.
template <Real T>
BATCHED_LINALG_INLINE T inverse_power(T x) {
  using Bits = BitsOf<T>;
  constexpr Bits one = Bits{std::numeric_limits<T>::max_exponent - 1}
                       << (std::numeric_limits<T>::digits - 1);
  return Kokkos::bit_cast<T>(2 * one - (Kokkos::bit_cast<Bits>(x) & (one | 2 * one)));
}

/// The power of two that brings a non-negative size closest to [1, 2), among those whose reciprocal
/// is normal too. Multiplying by it does not round.
template <class T>
BATCHED_LINALG_INLINE T normalizer(const T &size) {
  const T least = smallest_normal<T>, most = 1 / smallest_normal<T>;
  // Written so that NaN counts as large.
  const T above = select(size < least, least, size);
  return inverse_power(select(above < most, above, most));
}

/// The e of a normal number 2^e, and the way back.
template <Real T>
BATCHED_LINALG_INLINE T exponent_of(T power) {
  using Limits = std::numeric_limits<T>;
  const auto biased = static_cast<int>(Kokkos::bit_cast<BitsOf<T>>(power) >> (Limits::digits - 1));
  return static_cast<T>(biased + 1 - Limits::max_exponent);
}
template <Real T>
BATCHED_LINALG_INLINE T power_of_two(int exponent) {
  using Limits = std::numeric_limits<T>;
  return Kokkos::bit_cast<T>(static_cast<BitsOf<T>>(exponent - 1 + Limits::max_exponent)
                             << (Limits::digits - 1));
}

}  // namespace batched_linalg::detail
