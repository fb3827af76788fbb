// Reducing a matrix to bidiagonal or tridiagonal form by reflectors from both sides.
//
// A column of the left factor is written only once its column of A is done with, so a mapping may
// lay the one over the other.
#pragma once

#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/reflector.hpp>

namespace batched_linalg::detail {

/// The diagonal and the off-diagonal of a reduced matrix.
template <class Values>
struct Band {
  Values d, e;
};

/// Copies the lower triangle over the upper one.
template <Distributed A>
BATCHED_LINALG_INLINE void symmetrize(A &a) {
  a.spread(1, a.rows(), [&](int i) {
    a.each_loaded(
        0, i, [&](int j) { return a.shared(i, j); },
        [&](int j, const auto &x) { a.write(j, i, x); });
  });
  a.sync();
}

template <Distributed A>
BATCHED_LINALG_INLINE void transpose_square(A &a) {
  a.spread(1, a.rows(), [&](int i) {
    a.each_between(0, i, [&](int j) {
      auto x = a.shared(i, j);
      a.write(i, j, a.shared(j, i));
      a.write(j, i, x);
    });
  });
  a.sync();
}

/// Clears column j below row i: calls apply(h), and keeps that reflector in column i of u. Returns
/// entry (i, j).
template <Distributed A>
BATCHED_LINALG_INLINE auto clear_column(A &a, int i, int j, auto &u, const auto &apply) {
  if (i + 1 >= a.rows()) return a.shared(i, j);
  auto h = make_reflector(a, i, j);
  apply(h);
  a.sync();
  u.if_given([&](auto &q) { keep_reflector(h, [&](int row) { return a.shared(row, j); }, q, i); });
  return h.beta;
}

/// Applies the reflector of column k to both sides of the symmetric block beyond it, as one update
/// A += v wᵀ + w vᵀ . p is a column of workspace.
template <class H, Distributed A, Distributed P>
BATCHED_LINALG_INLINE void reflect_both_sides(const H &h, A &a, int k, P &p) {
  using T = NumberOf<A>;
  const auto v = [&](int j) { return a.shared(j, k); };
  const auto sum = [&](const auto &f) {
    decltype(f(k)) total(0);
    a.each_loaded(k + 1, a.padded_cols(), f, [&](int /*j*/, const auto &x) { total = total + x; });
    return total;
  };
  T scale = h.scale();
  a.sync();
  a.set_entry(k + 1, a.column(k), h.v.head);
  a.sync();
  a.each_row_group(k + 1, [&](auto rows) {
    p.put(rows, 0, scale * sum([&](int j) { return v(j) * a.get(rows, j); }));
  });
  a.sync();
  T shift = scale * sum([&](int j) { return v(j) * p.shared(j, 0); });
  a.each_row_group(k + 1, [&](auto rows) {
    auto own_v = a.get(rows, k), own_w = p.get(rows, 0) + shift * own_v;
    a.each_loaded(
        k + 1, a.padded_cols(),
        [&](int j) { return (a.get(rows, j) + p.shared(j, 0) * own_v) + v(j) * own_w; },
        [&](int j, const auto &x) { a.put(rows, j, x); });
  });
}

/// Clears row i beyond column j, and keeps the reflector in column j of v. Returns entry (i, j).
template <Distributed A>
BATCHED_LINALG_INLINE auto clear_row(A &a, int i, int j, auto &v) {
  using T = NumberOf<A>;
  if (j + 1 >= a.cols()) return a.shared(i, j);
  const auto tail = [&](int column) { return a.shared(i, column); };
  T tail_norm2 = 0;
  a.each_loaded(j + 1, a.padded_cols(), tail,
                [&](int /*column*/, const T &x) { tail_norm2 += x * x; });
  auto h = reflector_of(Head<T>{tail(j)}, tail_norm2);
  v.if_given([&](auto &q) { keep_reflector(h, tail, q, j); });
  reflect_rows(h, tail, a, i + 1, j);
  a.sync();
  return h.beta;
}

/// Multiplies out the reflectors in columns first to last - 1 of q, where first is 0 or 1.
template <Distributed Q>
BATCHED_LINALG_INLINE void form_product(Q &q, int first, int last) {
  if (first > 0) set_identity(q, 0, min(first, q.cols()));
  set_identity(q, max(last, 0), q.cols());
  multiply_reflectors(q, last, first);
}

/// A = U B Vᵀ, where B is upper bidiagonal, or lower if A is wide. The band is B times unit.
template <Distributed A, class Values>
BATCHED_LINALG_INLINE void bidiagonalize(A &a, bool wide, const NumberOf<A> &unit,
                                         Band<Values> &band, auto &u, auto &v) {
  const int count = min(a.rows(), a.cols()), lag = wide ? 1 : 0;
  a.each_step(count, [&](int i) {
    const int j = i - lag;
    if (j >= 0) {
      auto x =
          unit * clear_column(a, i, j, u, [&](const auto &h) { reflect_columns(h, a, j + 1); });
      if (a.leads()) (wide ? band.e[j] : band.d[j]) = x;
    }
    if (j + 1 < a.cols()) {
      auto x = unit * clear_row(a, i, j + 1, v);
      if (a.leads()) (wide ? band.d[i] : band.e[i]) = x;
    }
  });
  a.sync();
  u.if_given([&](auto &q) { form_product(q, lag, min(count, a.rows() - 1)); });
  v.if_given([&](auto &q) { form_product(q, 1 - lag, min(count, a.cols() - 1)); });
}

/// A = Q T Qᵀ for a symmetric A. The band is T times unit, and work is a column.
template <Distributed A, class Values>
BATCHED_LINALG_INLINE void tridiagonalize(A &a, const NumberOf<A> &unit, Band<Values> &band,
                                          auto &q, auto &work) {
  const int n = a.cols();
  a.each_step(n, [&](int k) {
    if (a.leads()) band.d[k] = unit * a.shared(k, k);
    if (k + 1 == n) return;
    auto x = unit * clear_column(a, k + 1, k, q,
                                 [&](const auto &h) { reflect_both_sides(h, a, k, work); });
    if (a.leads()) band.e[k] = x;
  });
  a.sync();
  q.if_given([&](auto &product) { form_product(product, 1, n - 1); });
}

}  // namespace batched_linalg::detail
