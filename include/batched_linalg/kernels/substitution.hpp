// Solving with a triangular factor.
#pragma once

#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/scaling.hpp>

namespace batched_linalg::detail {

/// A pivot is singular if its square is at most this fraction of its column's squared norm.
template <class T>
BATCHED_LINALG_INLINE T singular_fraction(int size) {
  return T(square(10 * static_cast<ScalarOf<T>>(size) * epsilon<T>));
}

/// Overwrites the leading rows of column j of b with the solution of R x = b_j, for the upper
/// triangle of r. divide(x, k, pivot) divides by the kth diagonal entry.
template <Distributed R, Distributed B>
BATCHED_LINALG_INLINE void back_substitute(const R &r, B &b, auto j, const auto &divide) {
  using T = NumberOf<B>;
  r.each_step_back(r.cols(), [&](auto k) {
    auto v = r.above(k, k);
    // A GPU divides zero slowly, so idle lanes divide one.
    const T entry = b.entry(k, j), x = divide(j.active ? entry : T(1), k, v.head);
    b.add_multiple(v, -x, j);
    b.set_entry(k, j, x);
  });
}

/// Undoes the column scaling of A and B on the solution of A X = B, which is in b's first rows,
/// and on the residual below it.
template <Distributed A, class AScaling, Distributed B, class BScaling>
BATCHED_LINALG_INLINE void unscale_solution(const A &a, const AScaling &a_scaling, B &b,
                                            const BScaling &b_scaling) {
  using T = NumberOf<B>;
  if (!a_scaling.applied && !b_scaling.applied) return;
  b.each_column(0, [&](auto j) {
    const T inverse = T(1) / b_scaling.factors[j];
    b.each_row(j, [&](auto i) { set_if(b, i > a.cols() - 1, i, j, b(i, j) * inverse); });
    a.each_step(a.cols(), [&](auto k) {
      b.set_entry(k, j, times_both(b.entry(k, j), a_scaling.factors.shared(k), inverse));
    });
  });
}

}  // namespace batched_linalg::detail
