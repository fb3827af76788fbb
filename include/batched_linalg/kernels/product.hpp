// Products of matrices.
#pragma once

#include <batched_linalg/core/bundle.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/kernels/reduction.hpp>

namespace batched_linalg::detail {

/// Sets each entry (i, j) of c to finish(Σ_k term(k, j, a(i, k)), old), where old() reads it.
/// Several rows may pass as one.
template <Distributed C, Distributed A>
BATCHED_LINALG_INLINE void combine_columns(C &c, const A &a, const auto &term, const auto &finish) {
  const auto set = [&](auto rows, int j, const auto &sum) {
    c.put(rows, j, finish(sum, [&] { return c.get(rows, j); }));
  };
  const auto set_one = [&](auto rows, int j) {
    set(rows, j, a.sum_along(a.cols(), [&](int k) { return term(k, j, a.get(rows, k)); }));
  };
  if constexpr (SharedByLanes<C>) {
    each_entry(c, [&](int i, Column j) { set_one(Adjacent<1>{i}, j.index); });
  } else if constexpr (OneInCpuMemory<C> || PacksInMemory<C>) {
    // Loads limit the speed, so two columns share those of a.
    c.each_row_group(0, [&](auto rows) {
      each_group_of<2>(0, c.cols(), [&]<int Count>(Adjacent<Count> j) {
        using Sum = decltype(a.get(rows, 0));
        Bundle<Sum, Count> sums{Sum(empty_sum<Sum>)};
        a.each_along([&](int k) {
          Sum x = a.get(rows, k);
          unrolled<Count>([&](int n) { sums.at[n] = sums.at[n] + term(k, j.index + n, x); });
        });
        unrolled<Count>([&](int n) { set(rows, j.index + n, sums.at[n]); });
      });
    });
  } else {
    c.each_row_group(0, [&](auto rows) { c.across(0, [&](int j) { set_one(rows, j); }); });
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
