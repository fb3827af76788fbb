// A few SIMD registers that behave as one number.
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_SIMD.hpp>
#include <batched_linalg/core/scalar.hpp>
#include <utility>

namespace batched_linalg::detail {

// Kokkos's plain simd<T> is scalar in a GPU build, on the host too, so the host's ABI is named.
template <Real T>
using HostSimd = Kokkos::Experimental::basic_simd<
    T, std::conditional_t<on_device, Kokkos::Experimental::simd_abi::scalar,
                          Kokkos::Experimental::simd_abi::Impl::native_abi<
                              T, 0, Kokkos::DefaultHostExecutionSpace>>>;

// Defines a function whose result takes register r from EXPRESSION.
#define BATCHED_LINALG_EACH_REGISTER(RESULT, SIGNATURE, EXPRESSION) \
  friend BATCHED_LINALG_INLINE RESULT SIGNATURE {                   \
    RESULT result;                                                  \
    BATCHED_LINALG_UNROLL                                           \
    for (int r = 0; r < Registers; ++r) result.at[r] = EXPRESSION;  \
    return result;                                                  \
  }

/// The result of comparing two packs.
template <Real T, int Registers>
struct PackMask {
  using Register = typename HostSimd<T>::mask_type;
  static constexpr int register_width = Register::size();
  Register at[Registers];

  PackMask() = default;
  BATCHED_LINALG_INLINE PackMask(bool value) {
    BATCHED_LINALG_UNROLL
    for (auto &part : at) part = Register(value);
  }

  BATCHED_LINALG_EACH_REGISTER(PackMask, operator!(const PackMask & x), !x.at[r])
  BATCHED_LINALG_EACH_REGISTER(PackMask, operator&&(const PackMask & x, const PackMask & y),
                               x.at[r] && y.at[r])
  BATCHED_LINALG_EACH_REGISTER(PackMask, operator||(const PackMask & x, const PackMask & y),
                               x.at[r] || y.at[r])

  friend BATCHED_LINALG_INLINE bool any_lane(const PackMask &x) {
    Register merged = x.at[0];
    BATCHED_LINALG_UNROLL
    for (int r = 1; r < Registers; ++r) merged = merged || x.at[r];
    // Compilers see through this form to the one instruction that tests all lanes.
    unsigned found = 0;
    BATCHED_LINALG_UNROLL
    for (int lane = 0; lane < register_width; ++lane) found |= merged[lane] ? 1U << lane : 0;
    return found != 0;
  }
};

/// Several registers give independent chains, which hide the latency of a root or a division.
template <Real T, int Registers = 1>
struct Pack {
  using Register = HostSimd<T>;
  using Mask = PackMask<T, Registers>;
  static constexpr int register_width = Register::size();
  static constexpr int width = Registers * register_width;
  Register at[Registers];

  Pack() = default;
  ~Pack() = default;
  // GCC would copy the whole struct in 16-byte pieces, and the next full-width load would stall.
  BATCHED_LINALG_INLINE Pack(const Pack &other) { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): copying a register onto itself is harmless
  BATCHED_LINALG_INLINE Pack &operator=(const Pack &other) {
    BATCHED_LINALG_UNROLL
    for (int r = 0; r < Registers; ++r) at[r] = other.at[r];
    return *this;
  }

  template <class U>
    requires std::is_arithmetic_v<U>
  BATCHED_LINALG_INLINE Pack(U value) {
    BATCHED_LINALG_UNROLL
    for (auto &part : at) part = Register(static_cast<T>(value));
  }

  /// Repeats a narrower pack, as that does a scalar.
  template <int Fewer>
    requires(Fewer > 1 && Fewer < Registers)
  BATCHED_LINALG_INLINE Pack(const Pack<T, Fewer> &other) {
    BATCHED_LINALG_UNROLL
    for (int r = 0; r < Registers; ++r) at[r] = other.at[r % Fewer];
  }

  /// The pack whose lane i is f(i).
  template <std::invocable<int> F>
  BATCHED_LINALG_INLINE static Pack generate(const F &f) {
    Pack result;
    BATCHED_LINALG_UNROLL
    for (int r = 0; r < Registers; ++r) {
      result.at[r] =
          Register([&](auto lane) -> T { return f(r * register_width + static_cast<int>(lane)); });
    }
    return result;
  }

  BATCHED_LINALG_INLINE static Pack load(const T *from) {
    Pack result;
    BATCHED_LINALG_UNROLL
    for (int r = 0; r < Registers; ++r) {
      result.at[r] = Kokkos::Experimental::simd_unchecked_load<Register>(
          from + r * register_width, Kokkos::Experimental::simd_flag_default);
    }
    return result;
  }

  BATCHED_LINALG_INLINE void store(T *to) const {
    BATCHED_LINALG_UNROLL
    for (int r = 0; r < Registers; ++r) {
      Kokkos::Experimental::simd_unchecked_store(at[r], to + r * register_width,
                                                 Kokkos::Experimental::simd_flag_default);
    }
  }

  BATCHED_LINALG_INLINE T operator[](int lane) const {
    return at[lane / register_width][lane % register_width];
  }

  /// The sum of the lanes, in every lane.
  template <int Distance = width / 2>
  BATCHED_LINALG_INLINE Pack total() const {
    if constexpr (Distance == 0) {
      return *this;
    } else {
      const Pack partner = generate([&](int lane) { return (*this)[lane ^ Distance]; });
      return (*this + partner).template total<Distance / 2>();
    }
  }

  using Arg = const Pack &;
  BATCHED_LINALG_EACH_REGISTER(Pack, operator-(Arg x), x.at[r] * Register(T(-1)))
  BATCHED_LINALG_EACH_REGISTER(Pack, operator+(Arg x, Arg y), x.at[r] + y.at[r])
  BATCHED_LINALG_EACH_REGISTER(Pack, operator-(Arg x, Arg y), x.at[r] - y.at[r])
  BATCHED_LINALG_EACH_REGISTER(Pack, operator*(Arg x, Arg y), x.at[r] * y.at[r])
  BATCHED_LINALG_EACH_REGISTER(Pack, operator/(Arg x, Arg y), x.at[r] / y.at[r])
  BATCHED_LINALG_EACH_REGISTER(Mask, operator==(Arg x, Arg y), x.at[r] == y.at[r])
  BATCHED_LINALG_EACH_REGISTER(Mask, operator<(Arg x, Arg y), x.at[r] < y.at[r])
  BATCHED_LINALG_EACH_REGISTER(Mask, operator<=(Arg x, Arg y), x.at[r] <= y.at[r])
  BATCHED_LINALG_EACH_REGISTER(Mask, operator>(Arg x, Arg y), x.at[r] > y.at[r])
  BATCHED_LINALG_EACH_REGISTER(Mask, operator>=(Arg x, Arg y), x.at[r] >= y.at[r])
  BATCHED_LINALG_EACH_REGISTER(Pack, abs(Arg x), Kokkos::abs(x.at[r]))
  BATCHED_LINALG_EACH_REGISTER(Pack, min(Arg x, Arg y), Kokkos::min(x.at[r], y.at[r]))
  BATCHED_LINALG_EACH_REGISTER(Pack, max(Arg x, Arg y), Kokkos::max(x.at[r], y.at[r]))
  BATCHED_LINALG_EACH_REGISTER(Pack, copysign(Arg x, Arg y), Kokkos::copysign(x.at[r], y.at[r]))
  BATCHED_LINALG_EACH_REGISTER(Pack, positive_sqrt(Arg x), Kokkos::sqrt(x.at[r]))
  BATCHED_LINALG_EACH_REGISTER(Pack, inverse_sqrt(Arg x),
                               Kokkos::sqrt(x.at[r]) * (Register(T(1)) / x.at[r]))
  BATCHED_LINALG_EACH_REGISTER(Pack, select(const Mask &mask, Arg yes, Arg no),
                               Kokkos::Experimental::condition(mask.at[r], yes.at[r], no.at[r]))

  BATCHED_LINALG_EACH_REGISTER(Pack, select(bool all, Arg yes, Arg no), all ? yes.at[r] : no.at[r])

  BATCHED_LINALG_INLINE Pack &operator+=(Arg y) { return *this = *this + y; }

  friend BATCHED_LINALG_INLINE Pack inverse_power(Arg x) {
    T lanes[width];
    x.store(lanes);
    BATCHED_LINALG_NO_UNROLL
    for (T &lane : lanes) lane = inverse_power(lane);
    return load(lanes);
  }
};

#undef BATCHED_LINALG_EACH_REGISTER

/// A pack of so few registers that a kernel has room for several.
inline constexpr int narrow_registers = 2;
template <class P>
concept NarrowPack = P::width <= narrow_registers * P::register_width;

template <Real T, int Registers, std::same_as<Pack<T, Registers>>... More>
BATCHED_LINALG_INLINE Pack<T, Registers> each_lane(const auto &f, const Pack<T, Registers> &x,
                                                   const More &...more) {
  T lanes[Pack<T, Registers>::width];
  for (int lane = 0; T & result : lanes) result = each_lane(f, x[lane], more[lane]...), ++lane;
  return Pack<T, Registers>::load(lanes);
}

/// A count that is the same in all lanes.
BATCHED_LINALG_INLINE int as_int(int count) { return count; }
template <Real T>
BATCHED_LINALG_INLINE int as_int(const Pack<T> &count) {
  return static_cast<int>(count[0]);
}

/// Exchanges at(k, t) and at(p, t) for t from first to last - 1, where each lane has its own p.
template <Real T, int Registers>
BATCHED_LINALG_INLINE void exchange_by_lane(const auto &at, int k, const Pack<T, Registers> &p,
                                            int first, int last) {
  using Kokkos::Experimental::condition;
  using Register = HostSimd<T>;
  constexpr int width = Register::size();
  const Register numbers([](auto lane) { return static_cast<T>(static_cast<int>(lane)); });
  for (int r = 0; r < Registers; ++r) {
    int partners[width];
    unrolled<width>([&](int lane) { partners[lane] = static_cast<int>(p.at[r][lane]); });
    for (int t = first; t < last; ++t) {
      Register own = at(k, t).at[r], result = own;
      unrolled<width>([&](int lane) {
        auto here = numbers == Register(static_cast<T>(lane));
        Register &other = at(partners[lane], t).at[r];
        result = condition(here, other, result);
        other = condition(here, own, other);
      });
      at(k, t).at[r] = result;
    }
  }
}

/// The register whose lane k is lane From[k] of x, or from its width on, of y.
template <int... From, Real T>
BATCHED_LINALG_INLINE Pack<T> pick_lanes(const Pack<T> &x, const Pack<T> &y) {
#if defined(__GNUC__) && !defined(__clang__) && !BATCHED_LINALG_ON_DEVICE
  // Kokkos SIMD has no shuffle, and GCC would load the register lane by lane.
  using Lanes [[gnu::vector_size(sizeof(x))]] = T;
  using Places [[gnu::vector_size(sizeof(x))]] = BitsOf<T>;
  Lanes first, second;
  x.store(reinterpret_cast<T *>(&first));
  y.store(reinterpret_cast<T *>(&second));
  const Lanes picked = __builtin_shuffle(first, second, Places{From...});
  return Pack<T>::load(reinterpret_cast<const T *>(&picked));
#else
  constexpr int width = Pack<T>::width;
  const int from[] = {From...};
  return Pack<T>::generate(
      [&](int k) { return from[k] < width ? x[from[k]] : y[from[k] - width]; });
#endif
}

/// Transposes a square of registers, by exchanging ever smaller blocks across the diagonal.
template <int Distance, Real T, int Width, int... K>
BATCHED_LINALG_INLINE void transpose(Pack<T> (&rows)[Width],
                                     std::integer_sequence<int, K...> lanes) {
  if constexpr (Distance > 0) {
    unrolled<Width>([&](int i) {
      if ((i & Distance) != 0) return;
      Pack<T> x = rows[i], y = rows[i + Distance];
      rows[i] = pick_lanes<((K & Distance) != 0 ? Width + (K ^ Distance) : K)...>(x, y);
      rows[i + Distance] = pick_lanes<((K & Distance) != 0 ? Width + K : K ^ Distance)...>(x, y);
    });
    transpose<Distance / 2>(rows, lanes);
  }
}

template <Real T, int Width>
BATCHED_LINALG_INLINE void transpose(Pack<T> (&rows)[Width]) {
  transpose<Width / 2>(rows, std::make_integer_sequence<int, Width>());
}

template <Real T, int Registers>
struct NumberTraits<Pack<T, Registers>> {
  using Scalar = T;
  using Mask = PackMask<T, Registers>;
  using Count = Pack<T, Registers>;
};

}  // namespace batched_linalg::detail

namespace batched_linalg {

/// The scalars in one SIMD register of the host. It follows Kokkos's KOKKOS_ARCH_* macros, not the
/// compiler's -march, and is 1 if none is set.
template <detail::Real T>
inline constexpr int simd_width = detail::Pack<T>::width;

}  // namespace batched_linalg
