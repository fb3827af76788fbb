// The shifted QR iteration on a tridiagonal or bidiagonal matrix.
//
// Every sweep runs from the top to the last off-diagonal entry that is not negligible, straight
// through any splits. So matrices in lock-step need not agree on where they split. The lanes of a
// pack rotate by exactly the identity there, which keeps each independent of the others.
#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/outcome.hpp>
#include <batched_linalg/kernels/reduction.hpp>
#include <batched_linalg/kernels/rotation.hpp>
#include <batched_linalg/kernels/shift.hpp>

namespace batched_linalg::detail {

/// Moves x away from zero, so that its square is normal. At the iteration's scale, even the larger
/// step is far below a rounding error.
template <bool Larger = false, class T>
BATCHED_LINALG_INLINE T nonzero(const T &x) {
  return x + copysign(T(Larger ? by_precision<T>(0x1p-46F, 0x1p-200)
                               : by_precision<T>(0x1p-62F, 0x1p-450)),
                      x);
}

/// Calls f(k, e[k - 1], d[k], split) for k = 1 .. end. On a CPU, where subnormal numbers are slow,
/// a negligible e becomes zero.
template <Distributed A, class Values, class T>
BATCHED_LINALG_INLINE void each_link(const A &a, Band<Values> &band, int end, const T &negligible,
                                     const auto &f) {
  a.each_loaded(
      1, end + 1, [&](int k) { return Band<T>{band.d[k], band.e[k - 1]}; },
      [&](int k, const Band<T> &link) {
        auto small = abs(link.e) <= negligible;
        f(k, on_device ? link.e : select(small, T(0), link.e), link.d, in_packs(small));
      });
}

/// One QR step on a tridiagonal matrix. The shift is subtracted from each entry as it is reached,
/// so tiny off-diagonal entries cannot swallow it.
template <Distributed A, class Values, class T>
BATCHED_LINALG_INLINE void tridiagonal_sweep(const A &a, Band<Values> &band,
                                             const Corner<T> &corner, const T &negligible,
                                             const auto &keep) {
  auto &d = band.d, &e = band.e;
  T shift = choose_shift<false>(a, band, corner);
  T pivot = d[0] - shift, gamma = pivot, c = 1, s = 0;
  MaskOf<T> split_above = true;
  const auto last_of_block = [&](int k) { return select(split_above, d[k], gamma + shift); };
  each_link(a, band, corner.end, negligible,
            [&](int k, const T &off, const T &next, const auto &split) {
              T f = nonzero(pivot), shifted = next - shift;
              auto rotation = make_givens(f, off, split);
              keep(k - 1, rotation);
              if (k > 1) e[k - 2] = s * select(split, pivot, rotation.r);
              // Dividing last keeps the rest of this off the path from one root to the next.
              pivot = select(split, shifted, (f * shifted - off * (c * off)) * rotation.inverse_r);
              c = rotation.c, s = rotation.s;
              T next_gamma = c * pivot;
              d[k - 1] = select(split, last_of_block(k - 1), gamma + (next - next_gamma));
              gamma = next_gamma, split_above = split;
            });
  a.with_index(corner.end, [&](int k) {
    if (k > 0) e[k - 1] = s * pivot;
    d[k] = last_of_block(k);
  });
}

/// One Golub–Kahan step on an upper bidiagonal matrix. Where the bulge fades the matrix has split,
/// and the chase starts anew.
template <Distributed A, class Values, class T>
BATCHED_LINALG_INLINE void bidiagonal_sweep(const A &a, Band<Values> &band, const Corner<T> &corner,
                                            const T &negligible, const auto &keep) {
  auto &d = band.d, &e = band.e;
  T shift = choose_shift<true>(a, band, corner);
  // A zero on the diagonal stops the chase, so each sweep leaves a value far below rounding level.
  T least = negligible * T(1.0 / 1024), above = 0, diagonal = d[0], c = 1, s = 0;
  each_link(a, band, corner.end, negligible,
            [&](int k, const T &link, const T &next, const auto &split) {
              T bulge = s * link, off = c * link;
              auto restart = abs(above) + abs(bulge) <= negligible;
              T f = select(restart, nonzero<true>(diagonal * diagonal - shift), above);
              T g = select(restart, diagonal * off, bulge);
              // The left rotation depends only on the direction of (f, g), so the two roots
              // overlap.
              auto right = make_givens(f, g, split);
              auto left = make_givens(nonzero(g * off + f * diagonal), g * next, split);
              keep(k - 1, left, right);
              if (k > 1) e[k - 2] = select(restart, T(0), select(split, above, right.r));
              d[k - 1] = select(split, diagonal, left.r * right.inverse_r + least);

              T upper = right.c * off - right.s * diagonal, lower = right.c * next;
              c = left.c, s = left.s;
              above = c * upper + s * lower;
              diagonal = c * lower - s * upper;
            });
  a.with_index(corner.end, [&](int k) {
    if (k > 0) e[k - 1] = above;
    d[k] = diagonal;
  });
}

/// Until the band of count values is diagonal, has one worker call sweep(corner), and then all call
/// apply(rotations). Returns the number of sweeps, or status::not_converged.
template <Distributed A, class Values, class T>
BATCHED_LINALG_INLINE CountOf<T> iterate(const A &a, Band<Values> &band, int count,
                                         const T &negligible, const auto &sweep,
                                         const auto &apply) {
  constexpr int most_sweeps_per_value = 30, refined_sweeps_per_value = 3;
  CountOf<T> sweeps = 0;
  int end = count - 1;
  for (int done = 0;; ++done) {
    auto corner = find_corner(a, band, end, negligible);
    end = corner.end;
    // Only Wilkinson's own shift is sure to converge.
    corner.refine = done < refined_sweeps_per_value * count;
    if (done == most_sweeps_per_value * count || !a.anywhere(corner.found)) {
      return status_if<T>(corner.found, status::not_converged, sweeps);
    }
    sweeps += select(corner.found, CountOf<T>(1), CountOf<T>(0));
    a.sync();
    if (a.leads() && end > 0) sweep(corner);
    a.sync();
    if (end > 0) apply(end);
  }
}

/// Diagonalizes a tridiagonal band of the given norm, and rotates the columns of the optional
/// vectors. Those take two more siblings of the band's values.
template <Distributed A, class Values, class T>
BATCHED_LINALG_INLINE CountOf<T> diagonalize_tridiagonal(const A &a, Band<Values> &band,
                                                         const T &norm, auto &vectors) {
  RotationLog<Values> log{band.d.sibling(2), band.d.sibling(3)};
  T negligible = T(epsilon<T>) * norm;
  const auto keep = [&](int k, const auto &rotation) {
    vectors.if_given([&](auto &q) { log.keep(k, rotation, q); });
  };
  return iterate(
      a, band, a.cols(), negligible,
      [&](const auto &corner) { tridiagonal_sweep(a, band, corner, negligible, keep); },
      [&](int rotations) { vectors.if_given([&](auto &q) { log.replay(rotations, q); }); });
}

/// Likewise a bidiagonal band of count values, with two siblings for each side. The band of a wide
/// matrix is the transpose, so its sides trade places.
template <Distributed A, class Values, class T>
BATCHED_LINALG_INLINE CountOf<T> diagonalize_bidiagonal(const A &a, Band<Values> &band, int count,
                                                        bool wide, const T &norm, auto &u,
                                                        auto &v) {
  RotationLog<Values> left{band.d.sibling(2), band.d.sibling(3)};
  RotationLog<Values> right{band.d.sibling(4), band.d.sibling(5)};
  T negligible = T(2 * epsilon<T>) * norm;
  const auto keep = [&](int k, const auto &from_left, const auto &from_right) {
    u.if_given([&](auto &q) { left.keep(k, wide ? from_right : from_left, q); });
    v.if_given([&](auto &q) { right.keep(k, wide ? from_left : from_right, q); });
  };
  return iterate(
      a, band, count, negligible,
      [&](const auto &corner) { bidiagonal_sweep(a, band, corner, negligible, keep); },
      [&](int rotations) {
        u.if_given([&](auto &q) { left.replay(rotations, q); });
        v.if_given([&](auto &q) { right.replay(rotations, q); });
      });
}

}  // namespace batched_linalg::detail
