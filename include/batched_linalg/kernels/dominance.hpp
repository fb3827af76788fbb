// Finding rows whose submatrix is dominant: no exchange of one row raises its volume by much.
#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/kernels/tableau.hpp>

namespace batched_linalg::detail {

inline constexpr double default_tau = 1.05;
inline constexpr int default_max_swaps = 100;

/// Rounding errors grow with the largest entry that a tableau has held. Up to this they are
/// harmless.
inline constexpr int harmless_growth = 32;

enum class Pivoting { by_column, complete };

/// Gauss–Jordan elimination on normalized columns, until a pivot is negligible. Returns the rank.
template <AnyTableau B, Real T>
BATCHED_LINALG_INLINE int eliminate(const B &t, Pivoting pivoting, T negligible) {
  BATCHED_LINALG_NO_UNROLL
  for (int k = 0; k < t.cols; ++k) {
    const Pivot<T> pivot = t.largest(k, pivoting == Pivoting::complete ? t.cols : k + 1);
    if (pivot.size <= negligible) return k;
    t.swap_columns(k, pivot.col);
    t.exchange(pivot.row, k);
  }
  return t.cols;
}

/// Exchanges the chosen rows for wanted ones, except where the largest entry exceeds the pivot by
/// more than a given factor. Returns whether there was no exception.
template <AnyTableau B, Real T>
BATCHED_LINALG_INLINE bool move_to(const B &t, const Indices &wanted, int count, T growth) {
  bool complete = true;
  BATCHED_LINALG_NO_UNROLL
  for (int k = 0; k < t.cols; ++k) {
    if (position_of(t.chosen[k], wanted, count) >= 0) continue;
    // Wanted rows that are chosen already have a zero here.
    Largest<T> best;
    for (int q = 0; q < count; ++q) best.consider(abs(t.b.shared(wanted[q], k)), wanted[q]);
    if (t.largest(0, t.cols).size < growth * best.size) {
      t.exchange(best.row, k);
    } else {
      complete = false;
    }
  }
  return complete;
}

/// Reorders the columns so that each chosen row that is in the list has its place there.
template <AnyTableau B>
BATCHED_LINALG_INLINE void order_as(const B &t, const Indices &list) {
  BATCHED_LINALG_NO_UNROLL
  for (int k = 0; k < t.cols; ++k) {
    const int j = position_of(list[k], t.chosen, t.cols);
    if (j >= 0) t.swap_columns(j, k);
  }
  t.b.sync();
}

template <Real T>
struct Swaps {
  int count = 0;
  T peak = 0;  ///< The largest entry on the way.
};

/// Swaps in the row of the largest entry while that exceeds tau. Each swap multiplies the volume by
/// that entry.
template <AnyTableau B, Real T>
BATCHED_LINALG_INLINE Swaps<T> swap_until_dominant(const B &t, T tau, int max_swaps) {
  Swaps<T> swaps;
  if (t.cols == 0) return swaps;
  BATCHED_LINALG_NO_UNROLL
  for (; swaps.count < max_swaps; ++swaps.count) {
    const Pivot<T> pivot = t.largest(0, t.cols);
    swaps.peak = max(swaps.peak, pivot.size);
    if (pivot.size <= tau) break;
    t.exchange(pivot.row, pivot.col);
  }
  return swaps;
}

/// Makes t the matrix A A(I,:)⁻¹ for dominant rows I. Returns the swaps, or a status.
template <AnyTableau B, class MatrixA, Real T>
BATCHED_LINALG_INLINE int find_dominant_rows(const B &t, const MatrixA &A, const Indices &I,
                                             bool warm, T tau, int max_swaps) {
  // Errors do not add up over the rows, so a very tall matrix gets no wider margin.
  const T negligible = 10 * static_cast<T>(max(A.cols, min(A.rows, 64))) * epsilon<T>;
  // A pass is repeated only after a swap, or cold after a singular start.
  for (int total = 0;;) {
    t.fill(0, t.cols, A.at);
    if (!t.normalize()) return status::non_finite;
    if (eliminate(t, Pivoting::by_column, negligible) < t.cols) return status::singular;
    if (warm) {
      warm = move_to(t, I, t.cols, 1 / negligible);
      if (!warm) continue;
      order_as(t, I);
    }
    const Swaps<T> swaps = swap_until_dominant(t, tau, max_swaps - total);
    total += swaps.count;
    t.store_chosen(I);
    if (swaps.count == 0 || swaps.peak <= harmless_growth) {
      return t.all_finite() ? total : status::non_finite;
    }
    warm = true;  // A poor start has cost digits, so the matrix is formed anew.
  }
}

}  // namespace batched_linalg::detail
