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

/// each_step or each_step_back over the columns of a, for steps that update one other column.
template <bool Backward, Distributed A>
BATCHED_LINALG_INLINE void each_short_step(const A &a, const auto &f) {
  if constexpr (InSeveralLanes<A>) {
    a.template each_step_in<Backward, true>(a.cols(), f);
  } else if constexpr (Backward) {
    a.each_step_back(a.cols(), f);
  } else {
    a.each_step(a.cols(), f);
  }
}

/// substitute, along the columns of t.
template <bool Backward, bool Transposed, Distributed A, Distributed B>
BATCHED_LINALG_INLINE void substitute_by_columns(const A &t, B &b, auto j, const auto &divide) {
  using T = NumberOf<B>;
  const auto column = [&](auto i, auto k) {
    return Backward != Transposed ? t.above(i, k) : t.below(i, k);
  };
  // Entry k of b, less the known terms that v covers. Without the transpose they are taken out
  // early.
  const auto rest = [&]([[maybe_unused]] const auto &v, auto k) {
    if constexpr (Transposed)
      return b.entry(k, j) - b.dot(v, j);
    else
      return b.entry(k, j);
  };
  // A CPU would wait for each x to pass through memory, so it also takes it out of the next entry.
  constexpr bool carries = OneInCpuMemory<B> || (Real<T> && InThreadRegisters<B> && !on_device);
  const int last = t.cols() - 1;
  T entry = 0;
  each_short_step<Backward>(t, [&](auto k) {
    auto v = column(k, k);
    if (!carries) entry = rest(v, k);
    if (carries && k == (Backward ? last : 0)) entry = b.entry(k, j);
    // A GPU divides zero slowly, so its idle lanes divide one.
    auto x = divide(on_device ? select(j.active, entry, T(1)) : entry, k, v.head);
    if constexpr (carries) {
      if (const int next = Backward ? k - 1 : k + 1; next >= 0 && next <= last) {
        entry =
            rest(column(k, next), next) - (Transposed ? t.shared(k, next) : t.shared(next, k)) * x;
      }
    }
    if constexpr (!Transposed) b.add_multiple(v, -x, j);
    b.set_entry(k, j, x);
  });
}

/// Overwrites the leading rows of column j of b with the solution of T x = b_j, or of Tᵀ x = b_j.
/// That system is upper triangular if the steps run backward, and otherwise lower.
/// divide(x, k, pivot) divides by the kth diagonal entry.
template <bool Backward, bool Transposed, Distributed A, Distributed B>
BATCHED_LINALG_INLINE void substitute(const A &t, B &b, auto j, const auto &divide) {
  if constexpr (PacksInMemory<B>) {
    // Stores limit the speed of packs, and the transposed form makes only one for each row.
    substitute_by_columns<Backward, true>(view_of<!Transposed>(t), b, j, divide);
  } else {
    substitute_by_columns<Backward, Transposed>(t, b, j, divide);
  }
}

/// R x = b_j, for the upper triangle of r.
template <Distributed R, Distributed B>
BATCHED_LINALG_INLINE void back_substitute(const R &r, B &b, auto j, const auto &divide) {
  substitute<true, false>(r, b, j, divide);
}

/// L x = b_j, for the lower triangle of l.
template <Distributed L, Distributed B>
BATCHED_LINALG_INLINE void forward_substitute(const L &l, B &b, auto j, const auto &divide) {
  substitute<false, false>(l, b, j, divide);
}

/// Lᵀ x = b_j.
template <Distributed L, Distributed B>
BATCHED_LINALG_INLINE void back_substitute_transposed(const L &l, B &b, auto j,
                                                      const auto &divide) {
  substitute<true, true>(l, b, j, divide);
}

/// Divides by the diagonal of a factor that the caller supplies, and notes what it meets.
template <class T>
struct CheckedDivision {
  MaskOf<T> &zero_pivot, &bad_pivot;

  BATCHED_LINALG_INLINE auto operator()(const auto &x, auto /*k*/, const T &pivot) const {
    zero_pivot = pivot == T(0) || zero_pivot;
    bad_pivot = !is_finite(pivot) || bad_pivot;
    return x / pivot;
  }
};

/// Calls solve(x, j, divide) as with_headroom does, for factors that the caller supplies. Returns
/// the status.
template <Distributed B>
BATCHED_LINALG_INLINE auto solve_checked(B &b, const auto &solve) {
  using T = NumberOf<B>;
  MaskOf<T> zero_pivot = false, bad_pivot = false;
  auto bad_input = with_headroom(
      b, [&](auto &x, auto j) { solve(x, j, CheckedDivision<T>{zero_pivot, bad_pivot}); });
  // Any other NaN or Inf in the factors has reached the solution.
  return judge_solution(b, bad_input || bad_pivot, zero_pivot);
}

/// The scaling of a solver's matrix, with the square at or below which each pivot is singular.
template <class Scaling, class Values>
struct PivotScaling : Scaling {
  Values limits;
};

template <class Mapping, Distributed A>
BATCHED_LINALG_INLINE auto scale_for_pivots(Mapping &mapping, A &a) {
  using T = NumberOf<A>;
  auto limits = mapping.per_column(a);
  const T fraction = singular_fraction<T>(a.rows());
  auto scaling =
      scale_columns(mapping, a, [&](auto j, const T &norm2) { limits.set(j, fraction * norm2); });
  return PivotScaling<decltype(scaling), decltype(limits)>{scaling, limits};
}

/// Whether a pivot on a's diagonal is singular. Passes the pivots, or 1 for those, to keep(j, x).
template <Distributed A, class Scaling>
BATCHED_LINALG_INLINE auto test_pivots(const A &a, const Scaling &scaling, const auto &keep) {
  using T = NumberOf<A>;
  MaskOf<T> singular = false;
  a.each_column(0, [&](auto j) {
    T pivot = a.diagonal(j);
    auto small = square(pivot) <= scaling.limits[j];
    singular = (small && j.active) || singular;
    keep(j, select(small, T(1), pivot));
  });
  return a.any(singular);
}

/// Solves with the upper triangle that a factorization has left in a. Returns whether it is
/// singular.
template <class Mapping, Distributed A, class Scaling, Distributed B>
BATCHED_LINALG_INLINE auto solve_with_triangle(Mapping &mapping, const A &a, const Scaling &scaling,
                                               B &b) {
  using T = NumberOf<A>;
  auto inverses = mapping.per_column(a);
  auto singular =
      test_pivots(a, scaling, [&](auto j, const T &pivot) { inverses.set(j, reciprocal(pivot)); });
  a.sync();
  each_column_or_pack(b, [&](auto &y, auto j) {
    back_substitute(a, y, j, [&](const auto &x, auto k, const T & /*pivot*/) {
      return x * inverses.shared(k);
    });
  });
  return singular;
}

/// Undoes the column scaling of A and B on the solution of A X = B, which is in b's first rows,
/// and on the residual below it. All of A may also have been multiplied by a power of two, lift.
template <Distributed A, class AScaling, Distributed B, class BScaling>
BATCHED_LINALG_INLINE void unscale_solution(const A &a, const AScaling &a_scaling, B &b,
                                            const BScaling &b_scaling,
                                            const NumberOf<B> &lift = 1) {
  using T = NumberOf<B>;
  if (!a_scaling.applied && !b_scaling.applied) return;
  b.each_column(0, [&](auto j) {
    const T inverse = T(1) / b_scaling.factors[j];
    b.each_row(j, [&](auto i) { set_if(b, i > a.cols() - 1, i, j, b(i, j) * inverse); });
    a.each_step(a.cols(), [&](auto k) {
      b.set_entry(k, j, times_three(b.entry(k, j), a_scaling.factors.shared(k), inverse, lift));
    });
  });
}

}  // namespace batched_linalg::detail
