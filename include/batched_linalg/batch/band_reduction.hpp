// The first step of a large batch SVD or EVD on a GPU: the reduction to a band, in a tile.
//
// It leaves the diagonal in the place of the values. A spare row takes the off-diagonal, and in its
// last place the factor by which the matrix was scaled, or NaN.
#pragma once

#include <batched_linalg/execution/routine.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <batched_linalg/kernels/reflector.hpp>
#include <batched_linalg/kernels/scaling.hpp>

namespace batched_linalg::detail {

/// Q receives the left factor, but for a symmetric A without its trivial first row and column.
template <bool Symmetric>
struct BandReductionRoutine : RoutineBase<BandReductionRoutine<Symmetric>> {
  using Tuning = tuning::BandReduction;

  template <Real T>
  BATCHED_LINALG_INLINE static int run(auto &mapping, const BatchOperand<T> &A,
                                       const BatchOperand<T> &Q, const BatchOperand<T> &values,
                                       const BatchOperand<T> &spare) {
    auto a = open(mapping, A);
    auto off = mapping.per_column(a);
    const auto scaling = scale_matrix(a, off);
    const int n = A.cols;
    T corner = 0;
    if constexpr (Symmetric) {
      if (!scaling.non_finite) corner = mapping.own(A).at(0, 0) * scaling.factor;
      a.each_row(a.column(0), [&](auto i) { set_if(a, i == n - 1, i, a.column(0), 0); });
    }

    // Both reductions are a QR factorization in which each step also acts from the right.
    auto taus = triangularize_keeping_taus(mapping, a, [&](auto k, const auto &h) {
      if constexpr (Symmetric) {
        a.add_row_projections(a.as_row(h.v, k), [&] { return h.scale(); }, k);
      } else {
        auto row = a.beyond(k);
        auto g = reflector_of(row, row.tail_norm2);
        a.add_row_projections(g.v, [&] { return g.scale(); }, k + 1);
        off.set(a.column(k), g.beta);
      }
    });

    const T factor = scaling.non_finite ? T{not_a_number<T>} : scaling.factor;
    mapping.store_row(a, values, [&](auto j) {
      const T x = a.diagonal(j, Symmetric ? 1 : 0);
      return Symmetric && j.index == 0 ? corner : x;
    });
    mapping.store_row(a, spare, [&](auto j) {
      const T x = Symmetric ? a.diagonal(j) : off[j];
      return j.index + 1 < n ? x : factor;
    });
    if (Q.given) {
      copy_reflectors(a, taus, a);
      multiply_reflectors(a, reflector_count(a));
      mapping.store(a, Q);
    }
    return 0;
  }

 private:
  /// A symmetric matrix loses its first row, so that its reflectors begin on the diagonal. Its
  /// first entry waits in the padding, to count for the scaling.
  template <Real T>
  BATCHED_LINALG_INLINE static auto open(auto &mapping, const BatchOperand<T> &A) {
    if constexpr (Symmetric) {
      auto a = mapping.create({A.rows - 1, A.cols});
      const auto at = mapping.own(A).at;
      each_entry(a, [&](auto i, auto j) {
        if (i < a.rows()) a.set(i, j, j.index <= i ? at(i + 1, j.index) : at(j.index, i + 1));
        if (i == a.rows() && j.index == 0) a.set(i, j, at(0, 0));
      });
      return a;
    } else {
      return mapping.open(A);
    }
  }
};

}  // namespace batched_linalg::detail
