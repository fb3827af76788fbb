// Householder reflectors: making one, applying it, and multiplying several out.
#pragma once

#include <batched_linalg/core/bundle.hpp>
#include <batched_linalg/core/pack.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/scaling.hpp>

namespace batched_linalg::detail {

/// H = I − v vᵀ / divisor. v is not normalized, so a column can serve as it is.
template <class T, class Vector>
struct Reflector {
  Vector v;
  T divisor;  ///< Half of v · v, or infinity for the identity.
  T beta;     ///< What H leaves in the first entry of the vector that it was made from.

  BATCHED_LINALG_INLINE T scale() const { return T(-1) / divisor; }

  /// LAPACK's τ, for v divided by its head: 0 for the identity, and otherwise in [1, 2].
  BATCHED_LINALG_INLINE T tau() const { return -(scale() * v.head) * v.head; }
};

/// A vector of which a reflector keeps only the head.
template <class T>
struct Head {
  T head;
  BATCHED_LINALG_INLINE void set_head(const T &x) { head = x; }
};

/// The reflector that clears the tail of v. The matrix must be safely scaled; a negligible vector
/// then gets the identity, and its tail counts as zero.
template <class Vector, class T>
BATCHED_LINALG_INLINE Reflector<T, Vector> reflector_of(Vector v, const T &tail_norm2) {
  // The smallest normal number keeps a zero vector from making NaN, and changes no other result.
  const T first = v.head, norm2 = tail_norm2 + (first * first + smallest_normal<T>);
  const T norm = positive_sqrt(norm2);
  // beta takes the sign that makes the subtraction an addition.
  const T minus_beta = copysign(norm, first);
  v.set_head(first + minus_beta);
  auto identity = norm2 < T(negligible_square<T>);
  const T divisor = abs(first) * norm + select(identity, T(infinity<T>), norm2);
  return {v, divisor, select(identity, first, -minus_beta)};
}

/// The reflector that clears column k below row i.
template <Distributed A>
BATCHED_LINALG_INLINE auto make_reflector(const A &a, auto i, auto k) {
  auto v = a.below(i, k);
  return reflector_of(v, a.squared_tail_norm(v));
}

/// Applies a reflector to the columns from first on.
template <class H, Distributed A>
BATCHED_LINALG_INLINE void reflect_columns(const H &h, A &a, auto first) {
  a.add_projections(h.v, [&] { return h.scale(); }, first);
}

/// Stores limit the speed of narrow packs, so they take reflectors in pairs.
template <class A>
concept TakesPairs = PacksInMemory<A> && NarrowPack<NumberOf<A>>;

/// Applies g and then h, whose heads are in adjacent rows, in one pass over the columns from first
/// on.
template <class H, TakesPairs A>
BATCHED_LINALG_INLINE void reflect_twice(const H &g, const H &h, A &a, int first) {
  using T = NumberOf<A>;
  const auto each_row = [&](const auto &f) {
    const int tails = max(g.v.first, h.v.first);
    for (int i = tails; i < a.rows(); ++i) f(i, g.v[i], h.v[i]);
    const auto entry = [](const auto &v, int i) {
      return i > v.head_row ? v[i] : select(i == v.head_row, v.head, T(0));
    };
    BATCHED_LINALG_NO_UNROLL
    for (int i = tails - 2; i < tails; ++i) f(i, entry(g.v, i), entry(h.v, i));
  };
  T g_scale = g.scale(), h_scale = h.scale(), overlap = 0;
  each_row([&](int /*i*/, const T &x, const T &y) { overlap += x * y; });

  each_group_of<2>(first, a.cols(), [&]<int Count>(Adjacent<Count> j) {
    Bundle<T, Count> s(0), t(0);
    const auto row = [&](int i) {
      return Bundle<T, Count>::generate([&](int c) { return a.shared(i, j.index + c); });
    };
    each_row([&](int i, const T &x, const T &y) { s = s + x * row(i), t = t + y * row(i); });
    s = g_scale * s;
    t = h_scale * (t + overlap * s);
    each_row([&](int i, const T &x, const T &y) {
      unrolled<Count>([&](int c) {
        a.write(i, j.index + c, (a.shared(i, j.index + c) + x * s.at[c]) + y * t.at[c]);
      });
    });
  });
}

/// Applies a reflector from the right to the rows from first on. Its head meets column k, and
/// tail(j) each later column j.
template <class H, Distributed A>
BATCHED_LINALG_INLINE void reflect_rows(const H &h, const auto &tail, A &a, int first, int k) {
  NumberOf<A> scale = h.scale();
  a.each_row_group(first, [&](auto rows) {
    auto w = NumberOf<A>(0) * a.get(rows, k);
    a.each_loaded(
        k + 1, a.padded_cols(), [&](int j) { return tail(j) * a.get(rows, j); },
        [&](int /*j*/, const auto &x) { w = w + x; });
    w = scale * (w + h.v.head * a.get(rows, k));
    a.put(rows, k, a.get(rows, k) + h.v.head * w);
    a.each_loaded(
        k + 1, a.padded_cols(), [&](int j) { return a.get(rows, j) + tail(j) * w; },
        [&](int j, const auto &x) { a.put(rows, j, x); });
  });
}

/// The number of reflectors in a QR factorization. A last row needs none.
template <Distributed A>
BATCHED_LINALG_INLINE int reflector_count(const A &a) {
  return min(a.rows() - 1, a.cols());
}

/// Step k of Householder QR. Leaves R in the upper triangle and the tail of the reflector below
/// it, and passes the reflector to also(k, h).
template <Distributed A>
BATCHED_LINALG_INLINE void householder_step(A &a, auto k, const auto &also) {
  auto h = make_reflector(a, k, k);  // GCC keeps a const struct in memory
  reflect_columns(h, a, k + 1);
  also(k, h);
  a.sync();
  a.set_entry(k, a.column(k), h.beta);
}

/// All steps, for a matrix that is not wide.
template <Distributed A>
BATCHED_LINALG_INLINE void triangularize(A &a, const auto &also) {
  const int count = reflector_count(a);
  if constexpr (TakesPairs<A>) {
    decltype(make_reflector(a, 0, 0)) pair[2] = {};
    a.each_step(count, [&](int k) {
      // The first of a pair acts at once only on the column of the second.
      auto &h = pair[k % 2] = make_reflector(a, k, k);
      if (k % 2 == 1) {
        reflect_twice(pair[0], h, a, k + 1);
      } else if (k + 1 < a.cols()) {
        a.add_projection(h.v, h.scale(), Column{k + 1});
      }
      also(k, h);
      a.set_entry(k, a.column(k), h.beta);
    });
  } else {
    a.each_step(count, [&](auto k) { householder_step(a, k, also); });
  }
  a.sync();
}

/// Likewise, and returns each column's τ.
template <class Mapping, Distributed A>
BATCHED_LINALG_INLINE auto triangularize_keeping_taus(Mapping &mapping, A &a, const auto &...also) {
  auto taus = mapping.per_column(a);
  a.each_column(0, [&](auto j) { taus.set(j, NumberOf<A>(0)); });
  a.sync();
  triangularize(a, [&](auto k, const auto &h) {
    taus.set(a.column(k), h.tau());
    (also(k, h), ...);
  });
  return taus;
}

/// What it takes, besides their tails, to apply reflectors again.
template <class Values>
struct KeptHeads {
  Values heads, divisors;

  template <Distributed A>
  BATCHED_LINALG_INLINE void keep(const A &a, int k, const auto &h) {
    heads.set(a.column(k), h.v.head);
    divisors.set(a.column(k), h.divisor);
  }

  template <class Vector>
  BATCHED_LINALG_INLINE auto restore(Vector v, int k) const {
    v.set_head(heads.shared(k));
    return Reflector<decltype(v.head), Vector>{v, divisors.shared(k), {}};
  }
};

template <class Mapping, Distributed A>
BATCHED_LINALG_INLINE auto keep_heads(Mapping &mapping, const A &a) {
  return KeptHeads<decltype(mapping.per_column(a))>{mapping.per_column(a), mapping.per_column(a)};
}

/// x for a true reflector, and infinity for the identity, so that a quotient is zero there.
template <class T>
BATCHED_LINALG_INLINE T as_divisor(const T &tau, const T &x) {
  return select(tau == T(0), T(infinity<T>), x);
}

/// Sets each column k of q to H_k e_k, for the reflectors that triangularize left in a. That
/// column is the reflector's own vector over beta, but for its head, so it defines H_k by itself.
template <Distributed A, class Values, Distributed Q>
BATCHED_LINALG_INLINE void copy_reflectors(const A &a, const Values &taus, Q &q) {
  using T = NumberOf<A>;
  a.each_column(0, [&](auto j) {
    const T tau = taus[j], factor = T(1) / as_divisor(tau, a.diagonal(j));
    a.each_row(j, [&](auto i) {
      using Entry = decltype(a(i, j));
      const Entry head = select(i == j.index, Entry(T(1) - tau), Entry(0));
      q.set(i, j, select(i > j.index, a(i, j) * factor, head));
    });
  });
  set_identity(q, a.cols(), q.cols());
}

/// Likewise sets column k from a reflector whose head is in row k.
template <class H, Distributed Q>
BATCHED_LINALG_INLINE void keep_reflector(const H &h, const auto &tail, Q &q, int k) {
  using T = NumberOf<Q>;
  T tau = h.tau(), factor = T(1) / as_divisor(tau, h.beta);
  q.spread(0, q.rows(),
           [&](int i) { q.write(i, k, i > k ? tail(i) * factor : (i == k ? T(1) - tau : T(0))); });
}

/// Turns the reflectors in columns first to count - 1 into their product, in place.
template <Distributed Q>
BATCHED_LINALG_INLINE void multiply_reflectors(Q &q, int count, int first = 0) {
  using T = NumberOf<Q>;
  const auto reflector = [&](auto k) {
    auto v = q.below(k, k);
    const T tau = T(1) - v.head;
    v.set_head(v.head - T(1));
    return Reflector<T, decltype(v)>{v, as_divisor(tau, tau), {}};
  };
  int last = min(count, q.cols() - 1);
  if constexpr (TakesPairs<Q>) {
    for (; last > first; last -= 2) {
      const int k = max(last - 2, first);
      auto h = reflector(k);
      if (k + 1 < last) reflect_twice(reflector(k + 1), h, q, last);
      q.each_column(k + 1, k + 1 < last ? last : q.cols(),
                    [&](Column j) { q.add_projection(h.v, h.scale(), j); });
    }
  } else {
    q.each_step_back(last, [&](auto k) {
      if (k < first) return;
      auto h = reflector(k);
      reflect_columns(h, q, k + 1);
      q.sync();
    });
  }
}

/// Sets q to the Q of a whose R has no negative diagonal entry. q may be a itself.
template <class Mapping, Distributed A, Distributed Q>
BATCHED_LINALG_INLINE void orthonormalize(Mapping &mapping, A &a, Q &q) {
  using T = NumberOf<A>;
  auto taus = triangularize_keeping_taus(mapping, a);
  auto signs = mapping.per_column(a);
  a.each_column(0, [&](auto j) { signs.set(j, select(a.diagonal(j) < T(0), T(-1), T(1))); });
  copy_reflectors(a, taus, q);
  multiply_reflectors(q, reflector_count(a));
  q.each_column(0, a.cols(), [&](auto j) { multiply_column(q, j, signs[j]); });
  q.sync();
}

/// Sets the entries below the diagonal to zero.
template <Distributed A>
BATCHED_LINALG_INLINE void clear_below_diagonal(A &a) {
  each_entry(a, [&](auto i, auto j) { set_if(a, i > j.index, i, j, 0); });
}

}  // namespace batched_linalg::detail
