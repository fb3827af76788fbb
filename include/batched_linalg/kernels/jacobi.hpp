// Jacobi sweeps: one-sided for singular values, two-sided for eigenvalues.
#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/rotation.hpp>

namespace batched_linalg::detail {

/// Calls sweep(), which tells whether it rotated, until it does not. Returns the number of sweeps,
/// or status::not_converged.
template <Distributed A>
BATCHED_LINALG_INLINE auto sweep_to_convergence(const A &a, const auto &sweep) {
  using T = NumberOf<A>;
  CountOf<T> sweeps = 1;
  // About ten are usual. Rows of very different sizes need more as the matrix grows.
  for (int left = 40 + 2 * a.cols();; --left) {
    MaskOf<T> rotated = a.any(sweep());
    if (left == 0 || !any_lane(rotated))
      return status_if<T>(rotated, status::not_converged, sweeps);
    sweeps += select(rotated, CountOf<T>(1), CountOf<T>(0));
  }
}

/// The largest norm at which the fourth powers in a one-sided rotation do not overflow.
template <class T>
inline constexpr ScalarOf<T> jacobi_norm = by_precision<T>(0x1p30F, 0x1p250);

/// The Gram matrix [alpha gamma; gamma beta] of two columns.
template <class T>
struct Gram {
  T alpha, beta, gamma;

  /// Where asked, scales it up as far as its square allows.
  BATCHED_LINALG_INLINE void enlarge(const MaskOf<T> &asked) {
    T largest = jacobi_norm<T> * jacobi_norm<T>;
    T factor = select(asked, min(normalizer(max(alpha, beta)), largest) * largest, T(1));
    alpha = alpha * factor, beta = beta * factor, gamma = gamma * factor;
  }
};

/// The owners of column j sum over columns p and q, each multiplied by the factor.
template <Distributed A>
BATCHED_LINALG_INLINE Gram<NumberOf<A>> gram(const A &a, auto j, int p, int q,
                                             ScalarOf<NumberOf<A>> factor = 1) {
  const auto dot = [&](int x, int y) {
    return a.sum(
        j, [&](auto i) { return (a(i, a.column(x)) * factor) * (a(i, a.column(y)) * factor); });
  };
  return {dot(p, p), dot(q, q), dot(p, q)};
}

/// A tournament in which every two of n columns meet once. The pairs of a round are disjoint.
struct RoundRobin {
  int n;

  BATCHED_LINALG_INLINE int rounds() const { return (n - 1) | 1; }
  BATCHED_LINALG_INLINE int pairs() const { return n / 2; }

  // The columns sit in a circle and meet across it. If n is even, the last meets the one left over.
  BATCHED_LINALG_INLINE Kokkos::pair<int, int> pair(int round, int index) const {
    const int seats = rounds(), up = round + index + 1, down = round - index - 1;
    if (2 * index + 1 == seats) return {round, seats};
    return {up < seats ? up : up - seats, down < 0 ? down + seats : down};
  }
};

/// The squared norm up to which a column counts as zero. Scaling rows or columns cannot put a true
/// singular value far below the smallest entry. What is smaller is left over from cancellation, and
/// might never turn orthogonal.
template <Distributed A, class Values>
BATCHED_LINALG_INLINE auto squared_noise(const A &a, Values &work) {
  using T = NumberOf<A>;
  a.sync();
  a.each_column(0, [&](auto j) {
    T least = T(jacobi_norm<T>);
    a.each_row_index([&](int i) {
      T size = abs(a.shared(i, j.index));
      least = min(least, select(size > T(0), size, least));
    });
    work.set(j, least);
  });
  a.sync();
  T least = T(jacobi_norm<T>);
  a.each_between(0, a.cols(), [&](int k) { least = min(least, work[k]); });
  return max(square(T(epsilon<T>) * least), T(negligible_square<T>));
}

/// Rotates pairs of columns of a, and of v with them, until all are orthogonal. A column whose
/// squared norm is at most noise counts as zero.
template <Distributed A, class Values, class T>
BATCHED_LINALG_INLINE auto orthogonalize_columns(A &a, auto &v, RotationLog<Values> &log,
                                                 const T &noise) {
  // Made anew at each use, so that the compiler sees its constants.
  const auto schedule = [&] { return RoundRobin{a.padded_cols()}; };
  T tolerance = T(epsilon<T> * epsilon<T>) * T(a.rows() + 3);
  return sweep_to_convergence(a, [&] {
    MaskOf<T> rotated = false;
    a.each_between(0, schedule().rounds(), [&](int round) {
      // The owners of column k serve pair k.
      a.each_column(0, schedule().pairs(), [&](auto k) {
        auto [p, q] = schedule().pair(round, k.index);
        Gram<T> g = gram(a, k, p, q);
        auto present = min(g.alpha, g.beta) > noise && k.active,
             tiny = present && g.alpha * g.beta < T(1);
        if (any_lane(tiny)) [[unlikely]]
          g.enlarge(tiny);
        auto oblique = present && square(g.gamma) > tolerance * (g.alpha * g.beta);
        JacobiRotation<T> rotation{1, 0, 0};
        if (any_lane(oblique))
          rotation = make_jacobi(g.beta - g.alpha, g.gamma + g.gamma, in_packs(!oblique));
        log.c.set(k, rotation.c);
        log.s.set(k, rotation.s);
        rotated = rotated || oblique;
      });
      a.sync();
      a.each_between(0, schedule().pairs(), [&](int k) {
        auto pair = schedule().pair(round, k);
        T c = log.c[k], s = log.s[k];
        if (!any_lane(abs(s) > T(0))) return;
        rotate_pair(a, pair.first, pair.second, c, s);
        v.if_given([&](auto &q) { rotate_pair(q, pair.first, pair.second, c, s); });
      });
      a.sync();
    });
    return rotated;
  });
}

/// Cyclic Jacobi on the lower triangle of a, until no entry off the diagonal has a square above
/// noise. The columns of q rotate with it.
template <Distributed A, class T>
BATCHED_LINALG_INLINE auto diagonalize_by_rotations(A &a, auto &vectors, const T &noise) {
  const int n = a.cols();
  const auto annihilate = [&](int p, int q) {
    T gamma = a.shared(q, p), alpha = a.shared(p, p), beta = a.shared(q, q);
    MaskOf<T> wanted = square(gamma) > noise;
    if (!any_lane(wanted)) return wanted;
    auto r = make_jacobi(T(0.5) * (beta - alpha), gamma, in_packs(!wanted));
    a.sync();
    a.spread(0, n, [&](int i) {
      if (i == p) {
        a.write(p, p, alpha - r.change);
        a.write(q, q, beta + r.change);
        a.write(q, p, select(wanted, T(0), gamma));
      } else if (i != q) {
        T x = a.shared(max(i, p), min(i, p)), y = a.shared(max(i, q), min(i, q));
        a.write(max(i, p), min(i, p), r.c * x - r.s * y);
        a.write(max(i, q), min(i, q), r.s * x + r.c * y);
      }
    });
    vectors.if_given([&](auto &v) { rotate_pair(v, p, q, r.c, r.s); });
    a.sync();
    return wanted;
  };
  return sweep_to_convergence(a, [&] {
    MaskOf<T> rotated = false;
    a.each_between(0, n - 1, [&](int p) {
      a.each_between(p + 1, n, [&](int q) { rotated = annihilate(p, q) || rotated; });
    });
    return rotated;
  });
}

}  // namespace batched_linalg::detail
