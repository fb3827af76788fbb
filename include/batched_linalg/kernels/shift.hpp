// Where the next sweep of a QR iteration ends, and its shift.
#pragma once

#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/reduction.hpp>

namespace batched_linalg::detail {

/// The norm, to a factor of 2, at which the iteration has most room in float.
inline constexpr float iteration_norm = 0x1p12F;

/// The factor that takes a matrix of this norm there.
template <class T>
BATCHED_LINALG_INLINE T iteration_unit(const T &norm) {
  return normalizer(norm) * T(iteration_norm);
}

/// The last 2 × 2 block of a band whose off-diagonal entry is not negligible.
template <class T>
struct Corner {
  T upper = 0, off = 1, lower = 0;
  MaskOf<T> found = false;
  CountOf<T> index = 0;       ///< Of lower.
  int earliest = 0, end = 0;  ///< The least and the largest index in a pack.
  bool refine = false;        ///< Whether the shift may look beyond the corner.
};

template <Distributed A, class Values, class T>
BATCHED_LINALG_INLINE Corner<T> find_corner(const A &a, Band<Values> &band, int end,
                                            const T &negligible) {
  Corner<T> corner;
  a.each_down_while(end, [&](int k) {
    auto take = !corner.found && abs(band.e[k - 1]) > negligible;
    if (!any_lane(take)) return true;
    if (corner.end == 0) corner.end = k;
    corner.earliest = k;
    corner.index = select(take, CountOf<T>(k), corner.index);
    corner.upper = select(take, band.d[k - 1], corner.upper);
    corner.off = select(take, band.e[k - 1], corner.off);
    corner.lower = select(take, band.d[k], corner.lower);
    corner.found = corner.found || take;
    return any_lane(!corner.found);
  });
  return corner;
}

/// Wilkinson's shift: the eigenvalue of [upper off; off lower] that is nearer to lower.
template <class T>
BATCHED_LINALG_INLINE T wilkinson_shift(const T &upper, const T &off, const T &lower) {
  T delta = T(0.5) * (upper - lower), off2 = off * off + smallest_normal<T>;
  return lower - off2 / (delta + copysign(positive_sqrt(delta * delta + off2), delta));
}

/// A polynomial at one point, with its negated first and halved second derivative.
template <class T>
struct Taylor {
  T value, fall, bend;
};

/// What Halley's method adds to x, toward an eigenvalue of the last few rows up to the corner: of
/// the band, or of BᵀB if it is a bidiagonal B.
template <bool Bidiagonal, Distributed A, class Values, class T>
BATCHED_LINALG_INLINE T halley_step(const A &a, Band<Values> &band, const Corner<T> &corner,
                                    const T &x) {
  constexpr int rows = 8;
  // The products stay in the range of float if their factors are below 1. Double needs no help.
  constexpr ScalarOf<T> size = Bidiagonal ? iteration_norm * iteration_norm : iteration_norm;
  constexpr ScalarOf<T> scale = by_precision<T>(1 / (4 * size), 1);
  const int first = a.padded_cols() <= rows ? 0 : max(corner.earliest - (rows - 1), 0);
  CountOf<T> own_first = corner.index - CountOf<T>(rows - 1);

  // The characteristic polynomials of the leading blocks, by their three-term recurrence.
  Taylor<T> now{1, 0, 0}, before{0, 0, 0};
  T above = 0;
  a.each_loaded(
      first, corner.end + 1,
      [&](int k) { return Band<T>{band.d[k], k > 0 && k > first ? band.e[k - 1] : T(0)}; },
      [&](int k, const Band<T> &row) {
        T link = square(select(in_packs(CountOf<T>(k) <= own_first), T(0), row.e)) * T(scale);
        T entry = ((Bidiagonal ? square(row.d) : row.d) - x) * T(scale);
        if constexpr (Bidiagonal) entry = entry + link;
        link = link * (Bidiagonal ? above : T(scale));
        above = square(row.d) * T(scale);
        Taylor<T> next{entry * now.value - link * before.value,
                       entry * now.fall + (now.value - link * before.fall),
                       entry * now.bend + (now.fall - link * before.bend)};
        auto outside = in_packs(CountOf<T>(k) < own_first || CountOf<T>(k) > corner.index);
        before = now;
        now = {select(outside, now.value, next.value), select(outside, now.fall, next.fall),
               select(outside, now.bend, next.bend)};
      });
  T step = now.value * now.fall /
           (abs(now.fall * now.fall - now.value * now.bend) + smallest_normal<T>)*T(1 / scale);
  // In a cluster, rounding can throw the step anywhere.
  return select(abs(step) <= T(size), step, T(0));
}

/// Wilkinson's shift, moved closer to an eigenvalue. That saves a third of the sweeps.
template <bool Bidiagonal, Distributed A, class Values, class T>
BATCHED_LINALG_INLINE T choose_shift(const A &a, Band<Values> &band, const Corner<T> &corner) {
  T shift = Bidiagonal ? wilkinson_shift(square(corner.upper) + square(corner.off),
                                         corner.off * corner.lower, square(corner.lower))
                       : wilkinson_shift(corner.upper, corner.off, corner.lower);
  // The error goes with the cube of the last step, or at first of the corner's entry.
  constexpr auto close = by_precision<T>(0x1p-9F, 0x1p-19) * iteration_norm;
  constexpr auto close_shift = Bidiagonal ? close * iteration_norm : close;
  auto far = corner.index > CountOf<T>(1) && abs(corner.off) > T(close);
  BATCHED_LINALG_NO_UNROLL
  for (int steps = corner.refine ? 2 : 0; steps > 0; --steps) {
    if (!any_lane(far)) break;
    T step = select(in_packs(!far), T(0), halley_step<Bidiagonal>(a, band, corner, shift));
    shift = shift + step;
    far = abs(step) > T(close_shift);
  }
  return shift;
}

}  // namespace batched_linalg::detail
