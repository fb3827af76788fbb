// Products of matrices.
#pragma once

#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/reduction.hpp>

namespace batched_linalg::detail {

template <class A>
concept SharedByLanes = A::shared_by_lanes;

/// Sets each entry (i, j) of c to finish(Σ_k term(k, j, a(i, k)), old), where old() reads it.
/// Several rows may pass as one.
template <Distributed C, Distributed A>
BATCHED_LINALG_INLINE void combine_columns(C &c, const A &a, const auto &term, const auto &finish) {
  const auto set = [&](auto rows, int j) {
    auto sum = a.sum_along(a.cols(), [&](int k) { return term(k, j, a.get(rows, k)); });
    c.put(rows, j, finish(sum, [&] { return c.get(rows, j); }));
  };
  if constexpr (SharedByLanes<C>) {
    each_entry(c, [&](int i, Column j) { set(Adjacent<1>{i}, j.index); });
  } else {
    c.each_row_group(0, [&](auto rows) { c.across(0, [&](int j) { set(rows, j); }); });
  }
  c.sync();
}

/// C = U diag(weight(k)) Vᵀ.
template <Distributed C, Distributed U, Distributed V>
BATCHED_LINALG_INLINE void weighted_product(C &c, const U &u, const auto &weight, const V &v) {
  combine_columns(
      c, u, [&](int k, int j, const auto &x) { return (weight(k) * v.shared(j, k)) * x; },
      [](const auto &sum, const auto & /*old*/) { return sum; });
}

/// C = V diag(weight(k)) Vᵀ. A compiler may round its two triangles differently, so one is copied.
template <Distributed C, Distributed V>
BATCHED_LINALG_INLINE void symmetric_product(C &c, const V &v, const auto &weight) {
  weighted_product(c, v, weight, v);
  symmetrize(c);
}

}  // namespace batched_linalg::detail
