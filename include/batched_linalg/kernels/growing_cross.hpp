// A cross that grows by one row and column at a time: Gaussian elimination with rook pivoting, on a
// residual that is only ever evaluated along the rows and columns that the search visits.
#pragma once

#include <batched_linalg/kernels/tableau.hpp>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace batched_linalg::detail {

/// The scalars of workspace that a GrowingCross takes.
BATCHED_LINALG_INLINE constexpr std::size_t growing_cross_size(Shape a, int max_rank) {
  return work_tableau_size(a.rows, max_rank + 1) + work_tableau_size(a.cols, max_rank + 2) +
         work_tableau_size(a.rows + a.cols, 1);
}

template <class Mapping, class MatrixA>
class GrowingCross {
  using T = typename MatrixA::value_type;
  using Work = decltype(work_tableau(std::declval<Mapping &>().group(), std::declval<T *>(), 0, 0));
  /// A search alternates between a column and a row at most this often.
  static constexpr int rook_rounds = 3;

 public:
  Work columns;  ///< C, with I as its chosen rows. The next column is a column of the residual.
  Work rows;  ///< A(I,:)ᵀ, with J. The next column is a row of A, and the one after its residual.

  BATCHED_LINALG_INLINE GrowingCross(Mapping &mapping, const MatrixA &A, int max_rank)
      : columns(take(mapping, A.rows, max_rank + 1)),
        rows(take(mapping, A.cols, max_rank + 2)),
        probes_(take(mapping, A.rows + A.cols, 1)),
        a_(A),
        untried_(A.cols) {
    columns.cols = rows.cols = 0;
    if (A.rows == 0 || A.cols == 0) return;
    read(probes_, 0, [&](int p) { return a_.at(probe_row(p), probe_col(p)); });
  }

  BATCHED_LINALG_INLINE int rank() const { return columns.cols; }
  BATCHED_LINALG_INLINE bool is_finite_so_far() const { return !columns.b.any(non_finite_); }

  /// Climbs from the worst probe to a large entry of the residual. Returns the largest that it saw,
  /// relative to the largest seen in A.
  BATCHED_LINALG_INLINE T find_pivot() {
    const int k = rank();
    const Pivot<T> probe = probes_.largest(0, 1);
    int next = probe.size > 0 ? probe_col(probe.row) : untried_.next_outside(rows.chosen, k);
    T largest = 0;
    BATCHED_LINALG_NO_UNROLL
    for (int round = 0; round < rook_rounds; ++round) {
      col_ = next;
      read(columns, k, [&](int i) { return a_.at(i, col_); });
      const Pivot<T> down = residual(columns, k, [&](int l) { return rows.b.shared(col_, l); });
      if (down.size == 0) {
        // A row's residual may differ from a column's by rounding, and is then no pivot.
        largest = 0;
        break;
      }
      row_ = down.row;
      read(rows, k, [&](int j) { return a_.at(row_, j); });
      const Pivot<T> across =
          residual(rows, k + 1, [&](int l) { return columns.b.shared(row_, l); });
      largest = max(down.size, across.size);
      if (across.row == col_ || across.size <= down.size) break;
      next = across.row;
    }
    non_finite_ = non_finite_ || !is_finite(largest);
    return is_finite_so_far() && largest > 0 ? largest / scale_ : 0;
  }

  /// Adds the row and column of the last search.
  BATCHED_LINALG_INLINE void add_pivot() {
    const int k = rank();
    columns.cols = rows.cols = k + 1;
    if (rows.b.leads()) rows.chosen.set(k, col_);
    columns.exchange(row_, k);
    probes_.fill(0, 1, [&](int p, int /*j*/) {
      const int i = probe_row(p), j = probe_col(p);
      if (i == row_ || j == col_) return T(0);
      return probes_.b.shared(p, 0) - columns.b.shared(i, k) * rows.b.shared(j, k + 1);
    });
  }

 private:
  BATCHED_LINALG_INLINE static Work take(Mapping &mapping, int nrows, int ncols) {
    return work_tableau(mapping.group(), mapping.take(work_tableau_size(nrows, ncols)), nrows,
                        ncols);
  }

  /// There is a probe in each row and one in each column, at multiples of an irrational fraction
  /// of the way across.
  BATCHED_LINALG_INLINE static int scatter(int p, std::uint32_t fraction, int limit) {
    const std::uint32_t position = static_cast<std::uint32_t>(p) * fraction;
    return static_cast<int>((std::uint64_t{position} * static_cast<std::uint32_t>(limit)) >> 32U);
  }
  BATCHED_LINALG_INLINE int probe_row(int p) const {
    return p < a_.rows ? p : scatter(p, 0x6A09E667U, a_.rows);  // √2 − 1
  }
  BATCHED_LINALG_INLINE int probe_col(int p) const {
    return p < a_.rows ? scatter(p, 0x9E3779B9U, a_.cols) : p - a_.rows;  // The golden section
  }

  /// Evaluates entries of A into column k.
  BATCHED_LINALG_INLINE void read(const Work &t, int k, const auto &entry) {
    t.fill(k, k + 1, [&](int i, int /*k*/) {
      const T x = entry(i);
      non_finite_ = non_finite_ || !is_finite(x);
      return x;
    });
    scale_ = max(scale_, t.largest(k, k + 1).size);
  }

  /// Sets a column to the entries just read, less their approximation, and finds its largest.
  BATCHED_LINALG_INLINE static Pivot<T> residual(const Work &t, int target, const auto &weight) {
    t.b.each_row_group(0, [&](auto some) {
      t.b.put(some, target, t.b.get(some, t.cols) - t.combination(some, weight));
    });
    t.b.sync();
    // Rounding must not bring an index back.
    t.b.spread(0, t.cols, [&](int l) { t.b.write(t.chosen[l], target, 0); });
    t.b.sync();
    return t.largest(target, target + 1);
  }

  Work probes_;  ///< The residual at n + m scattered entries.
  MatrixA a_;
  SpreadIndices untried_;
  T scale_ = 0;
  int row_ = 0, col_ = 0;
  bool non_finite_ = false;  ///< In this worker.
};

}  // namespace batched_linalg::detail
