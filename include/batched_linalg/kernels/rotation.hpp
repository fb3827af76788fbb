// Plane rotations: making one, and applying it to two columns.
#pragma once

#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/scaling.hpp>

namespace batched_linalg {

/// The cosine and sine of a plane rotation.
template <class T>
struct rotation_t {
  T c, s;
};

namespace detail {

/// c f + s g = r and c g − s f = 0.
template <class T>
struct Givens {
  T c, s, r, inverse_r;
};

/// The rotation that clears g, or exactly the identity if it is skipped. f² + g² must be normal.
template <class T>
BATCHED_LINALG_INLINE Givens<T> make_givens(const T &f, const T &g, const MaskOf<T> &skip) {
  T norm2 = g * g + f * f, inverse = inverse_sqrt(norm2);
  return {select(skip, T(1), f * inverse), select(skip, T(0), g * inverse), norm2 * inverse,
          inverse};
}

/// The rotation by at most 45° that makes [α γ; γ β] diagonal.
template <class T>
struct JacobiRotation {
  T c, s;
  T change;  ///< What β gains and α loses.
};

/// From δ = (β − α) / 2 and γ, whose common scale only affects the change, or exactly the identity
/// if skipped. δ² + γ² must be normal. The half-angle formula needs no division.
template <class T>
BATCHED_LINALG_INLINE JacobiRotation<T> make_jacobi(const T &delta, const T &gamma,
                                                    const MaskOf<T> &skip) {
  T gamma2 = gamma * gamma + smallest_normal<T>, radius = positive_sqrt(gamma2 + delta * delta);
  T sum = abs(delta) + radius, inverse = inverse_sqrt(gamma2 + sum * sum);
  T sign = select(select(delta == T(0), gamma, delta) < T(0), T(-1), T(1));
  T s = select(skip, T(0), sign * gamma) * inverse;
  // A tiny angle gets a cosine of exactly 1. Many of them would add up its rounding error.
  auto tiny = skip || gamma2 < T(epsilon<T> / 2) * (sum * sum);
  return {select(tiny, T(1), sum * inverse), s, (sign * radius * T(2)) * (s * s)};
}

/// a_p ← c a_p − s a_q and a_q ← s a_p + c a_q.
template <Distributed A, class T>
BATCHED_LINALG_INLINE void rotate_pair(A &a, int p, int q, const T &c, const T &s) {
  a.each_row_group(0, [&](auto rows) {
    auto x = a.get(rows, p), y = a.get(rows, q);
    a.put(rows, p, c * x - s * y);
    a.put(rows, q, s * x + c * y);
  });
}

/// A matrix with some rows held in the registers of their owners, and the rest in memory.
template <class Q>
concept PartlyInRegisters = requires(Q &q) { q.held, q.rest; };

/// The rotations of a sweep, of which the kth acts on columns k and k + 1 of q. They wait here so
/// that each row is read and written once, unless q is in registers.
template <class Values>
struct RotationLog {
  Values c, s;

  template <class T, class Q>
  BATCHED_LINALG_INLINE void keep(int k, const Givens<T> &rotation, Q &q) {
    if constexpr (InThreadRegisters<Q>) {
      rotate_pair(q, k, k + 1, rotation.c, -rotation.s);
    } else {
      c[k] = rotation.c;
      s[k] = rotation.s;
    }
  }

  BATCHED_LINALG_INLINE static void replay(int /*count*/, InThreadRegisters auto & /*q*/) {}

  /// Rows in registers take a few rotations for each test, the identity if there are no more.
  template <PartlyInRegisters Q>
  BATCHED_LINALG_INLINE void replay(int count, Q &q) {
    using T = NumberOf<decltype(q.rest)>;
    constexpr int last = Q::columns - 1, together = 4;
    unrolled<(last + together - 1) / together>([&](int round) {
      if (round * together >= count) return;
      unrolled<together>([&](int i) {
        const int k = round * together + i;
        if (k < last)
          rotate_pair(q.held, k, k + 1, k < count ? c[k] : T(1), k < count ? -s[k] : T(0));
      });
    });
    replay(count, q.rest);
  }

  template <Distributed Q>
    requires(!InThreadRegisters<Q>)
  BATCHED_LINALG_INLINE void replay(int count, Q &q) {
    q.each_row_group(0, [&](auto rows) {
      auto x = q.get(rows, 0);
      struct Step {
        decltype(x) y;
        NumberOf<Q> c, s;
      };
      q.each_loaded(
          1, count + 1, [&](int k) { return Step{q.get(rows, k), c[k - 1], s[k - 1]}; },
          [&](int k, const Step &step) {
            q.put(rows, k - 1, step.c * x + step.s * step.y);
            x = step.c * step.y - step.s * x;
          });
      q.with_index(count, [&](int k) { q.put(rows, k, x); });
    });
  }
};

}  // namespace detail
}  // namespace batched_linalg
