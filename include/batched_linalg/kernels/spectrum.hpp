// What ends every SVD and EVD: signs, sorting, scaling back, and storing values and vectors.
#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/outcome.hpp>
#include <batched_linalg/kernels/pivoting.hpp>
#include <batched_linalg/kernels/reflector.hpp>
#include <batched_linalg/kernels/scaling.hpp>

namespace batched_linalg::detail {

/// Negates each of the first count columns whose sign_of(k) is negative.
template <Distributed Q>
BATCHED_LINALG_INLINE void flip_columns(Q &q, int count, const auto &sign_of) {
  using T = NumberOf<Q>;
  q.each_row_group(0, [&](auto rows) {
    q.each_loaded(
        0, count, [&](int k) { return select(sign_of(k) < T(0), T(-1), T(1)) * q.get(rows, k); },
        [&](int k, const auto &x) { q.put(rows, k, x); });
  });
}

/// Copies orthonormal columns from a to u. If they are incomplete, because the last are zero or u
/// has more, the Q of a stands in, which has the same leading columns.
template <class Mapping, Distributed A, Distributed U>
BATCHED_LINALG_INLINE void complete_basis(Mapping &mapping, A &a,
                                          const MaskOf<NumberOf<A>> &incomplete, U &u) {
  const auto copy = [&](const auto &from, const MaskOf<NumberOf<A>> &keep) {
    u.each_row_group(0, [&](auto rows) {
      a.each_between(0, a.cols(), [&](int k) {
        u.put(rows, k, select(keep, u.get(rows, k), from.get(rows, k)));
      });
    });
  };
  if (!any_lane(incomplete)) return copy(a, false);
  a.sync();
  const A before = a;  // Packs take this path in registers, so for them it is a true copy.
  orthonormalize(mapping, a, u);
  if constexpr (!Real<NumberOf<A>>) copy(before, incomplete);
}

/// Selection sort, which moves the fewest vectors. Place k was exchanged with place order[k].
template <bool Descending, Distributed A, class Values>
BATCHED_LINALG_INLINE void sort_values(const A &a, int count, Values &values, Values &order) {
  using T = NumberOf<A>;
  a.each_between(0, count - 1, [&](int k) {
    T first = values[k];
    auto best = find_extreme<Descending>(a, k, count, [&](int j) { return values[j]; });
    a.each_match(k + 1, count, best.place,
                 [&](int j, const auto &match) { values[j] = select(match, first, values[j]); });
    values[k] = best.value;
    order[k] = as_number<T>(best.place);
  });
}

/// Makes the exchanges of sort_values on the columns.
template <Distributed Q, class Values>
BATCHED_LINALG_INLINE void sort_columns(Q &q, int count, Values &order) {
  q.each_between(0, count - 1, [&](int k) { exchange_columns(q, k, as_count(order[k]), count); });
}

/// Stores vectors whose rows were last written by their owners, or NaN if the matrix failed.
template <class Mapping, Distributed Q>
BATCHED_LINALG_INLINE void store_vectors(Mapping &mapping, Q &q, const auto &out,
                                         const MaskOf<NumberOf<Q>> &failed) {
  using T = NumberOf<Q>;
  // Adding 0 clears the sign of a zero, which in a pack would show what the other lanes did.
  if (!Real<T> || any_lane(failed)) {
    T poison = select(failed, T(not_a_number<T>), T(0));
    q.each_row_group(0, [&](auto rows) {
      q.each_between(0, q.cols(), [&](int k) { q.put(rows, k, q.get(rows, k) + poison); });
    });
  }
  mapping.store(q, out);
}

/// Stores optional vectors in the order of their values, given the routine's result.
template <class Mapping, class Values, class Count>
BATCHED_LINALG_INLINE void store_sorted_vectors(Mapping &mapping, auto &vectors, const auto &out,
                                                int count, Values &order, const Count &result) {
  vectors.if_given([&](auto &q) {
    sort_columns(q, count, order);
    store_vectors(mapping, q, out, result < Count(0));
  });
}

/// Asks for the values of the safely scaled matrix, which cannot overflow, and for its factor.
template <class Row, class T>
struct ScaledValues : Row {
  T *factor;
};

template <class Row, class T>
BATCHED_LINALG_INLINE T factor_to_undo(const Row & /*out*/, const T &factor) {
  return factor;
}
template <class Row, class T>
BATCHED_LINALG_INLINE T factor_to_undo(const ScaledValues<Row, T> &out, const T &factor) {
  *out.factor = factor;
  return 1;
}

/// Sorts the values of a matrix that was scaled, and then multiplied by unit, and stores their true
/// size. Singular values lose their signs and descend. Returns the result, or a failure.
template <bool Singular, class Mapping, Distributed A, class Values, class T>
BATCHED_LINALG_INLINE CountOf<T> store_spectrum(Mapping &mapping, const A &a, Values &values,
                                                Values &order, const MatrixScaling<T> &scaling,
                                                const T &unit, CountOf<T> result, const auto &out) {
  const int count = out.cols;
  a.sync();
  MaskOf<T> overflow = false;
  T factor = factor_to_undo(out, scaling.factor);
  if (a.leads()) {
    if constexpr (Singular) a.each_between(0, count, [&](int k) { values[k] = abs(values[k]); });
    sort_values<Singular>(a, count, values, order);
    T per_unit = T(1) / unit, per_factor = T(1) / factor;
    a.each_between(0, count, [&](int k) {
      values[k] = times_both(values[k], per_unit, per_factor) + T(0);
      overflow = !is_finite(values[k]) || overflow;
    });
  }
  result = status_if<T>(a.any(overflow) || scaling.non_finite, status::non_finite, result);
  a.sync();
  store_values(mapping, values, out, result < CountOf<T>(0));
  return result;
}

}  // namespace batched_linalg::detail
