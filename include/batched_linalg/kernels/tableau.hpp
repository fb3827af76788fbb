// Column operations on a tall matrix. They keep the space that its columns span, and turn chosen
// rows into those of the identity, so that A becomes A A(I,:)⁻¹.
#pragma once

#include <batched_linalg/execution/by_rows.hpp>
#include <batched_linalg/kernels/indices.hpp>
#include <batched_linalg/kernels/scaling.hpp>
#include <cstddef>

namespace batched_linalg::detail {

template <Real T>
struct Pivot {
  T size;
  int row, col;
};

/// The scalars of workspace that a Tableau needs beside its matrix.
BATCHED_LINALG_INLINE constexpr std::size_t tableau_workspace(int rows, int cols) {
  return static_cast<std::size_t>(cols) + max(cols, search_slots(rows));
}

/// A Distributed matrix that is worked on by rows, so that no step needs a sum across workers. All
/// workers make every call, and each call ends in a sync.
template <Distributed A, class Group>
class Tableau {
  using T = NumberOf<A>;

 public:
  using value_type = T;
  A b;
  int cols;                      ///< The leading columns of b that take part.
  IndicesInWorkspace<T> chosen;  ///< Row chosen[k] is row k of the identity, once it is exchanged.

  BATCHED_LINALG_INLINE Tableau(const A &matrix, const Group &group, T *workspace, int start = 0)
      : b(matrix),
        cols(matrix.cols()),
        chosen{workspace},
        spare_(workspace + matrix.cols()),
        group_(group),
        start_(start) {}

  /// Calls use(i, j, load(i, j)) once for each entry of columns first to last - 1.
  BATCHED_LINALG_INLINE void each_position(int first, int last, const auto &load,
                                           const auto &use) const {
    if constexpr (on_device) {
      b.spread(0, b.rows(), [&](int i) {
        along_row(
            first, last, [&](int j) { return load(i, j); }, [&](int j, T x) { use(i, j, x); });
      });
    } else {
      for (int j = first; j < last; ++j)
        b.spread(0, b.rows(), [&](int i) { use(i, j, load(i, j)); });
    }
    b.sync();
  }

  BATCHED_LINALG_INLINE void fill(int first, int last, const auto &entry) const {
    each_position(first, last, entry, [&](int i, int j, T x) { b.write(i, j, x); });
  }

  /// Copies the columns that take part to an operand, and sets its other columns to padding.
  BATCHED_LINALG_INLINE void store(const auto &out, T padding = 0) const {
    each_position(
        0, out.cols, [&](int i, int j) { return j < cols ? b.shared(i, j) : padding; },
        [&](int i, int j, T x) { out.at(i, j) = x; });
  }

  /// Copies the chosen rows to a list, and returns whether that changes it.
  BATCHED_LINALG_INLINE bool store_chosen(const Indices &list, bool compare = false) const {
    bool changed = !compare;
    b.spread(0, cols, [&](int k) {
      changed = changed || list[k] != chosen[k];
      list[k] = chosen[k];
    });
    b.sync();
    return b.any(changed);
  }

  /// Scales each column exactly to a norm in [1, 2). Returns whether all entries are finite.
  BATCHED_LINALG_FLAT_OUT_OF_LINE bool normalize() const {
    A a = b;
    bool non_finite = false;
    a.each_column(0, cols, [&](Column j) {
      T norm2 = squared_column_norm(a, j);
      if (a.anywhere(!is_safe_square(norm2) && j.active)) {
        multiply_column(a, j, normalizer(column_size(a, j)));
        norm2 = squared_column_norm(a, j);
      }
      non_finite = non_finite || !is_finite(norm2);
      multiply_column(a, j, normalizer(Kokkos::sqrt(norm2)));
    });
    a.sync();
    return !a.any(non_finite);
  }

  BATCHED_LINALG_INLINE bool all_finite() const {
    bool non_finite = false;
    b.each_column(0, cols, [&](Column j) { non_finite = is_non_finite(b, j) || non_finite; });
    b.sync();
    return !b.any(non_finite);
  }

  /// The row with the largest size_of(rows).
  BATCHED_LINALG_INLINE Largest<T> largest_row(const auto &size_of) const {
    Largest<T> best;
    b.each_row_group(0, [&](auto rows) { best.consider(size_of(rows), rows.index); });
    best = largest_in(group_, best, b.rows(), spare_);
    b.sync();
    return best;
  }

  /// The largest entry in size of columns first to last - 1. Ties go to the lowest row, then
  /// column.
  BATCHED_LINALG_FLAT_OUT_OF_LINE Pivot<T> largest(int first, int last) const {
    const Largest<T> best = largest_row([&](auto rows) {
      decltype(b.get(rows, 0)) size = 0;
      along_row(
          first, last, [&](int j) { return b.get(rows, j); },
          [&](int /*j*/, const auto &x) { size = max(size, abs(x)); });
      return size;
    });
    int col = first;
    while (col < last - 1 && abs(b.shared(best.row, col)) != best.size) ++col;
    b.sync();
    return {best.size, best.row, col};
  }

  /// Makes a row the k-th of the identity, by a rank-1 update. Its entry in column k is not zero.
  BATCHED_LINALG_FLAT_OUT_OF_LINE void exchange(int row, int k) const {
    Tableau t = *this;  // A SIMD store may alias anything but a local.
    const T pivot = b.shared(row, k);
    b.spread(0, cols, [&](int j) { t.spare_[j] = j == k ? T(-1) : b.shared(row, j); });
    b.sync();
    if (b.leads()) chosen.set(k, row);
    t.b.each_row_group(0, [&](auto rows) {
      // A true division leaves exact ones and zeros in the pivot's row.
      auto x = t.b.get(rows, k) / pivot;
      t.b.put(rows, k, decltype(x)(0));
      t.subtract_multiples(rows, x);
    });
    b.sync();
  }

  /// Adds a row c to a least-squares basis: with v = B c / (1 + c·c), B becomes [B − v cᵀ, v].
  BATCHED_LINALG_FLAT_OUT_OF_LINE void append(int row, T squared_norm) {
    b.spread(0, cols, [&](int j) { spare_[j] = b.shared(row, j); });
    b.sync();
    if (b.leads()) chosen.set(cols, row);
    const T factor = 1 / (1 + squared_norm);
    b.each_row_group(0, [&](auto rows) {
      auto v = factor * combination(rows, [&](int j) { return spare_[j]; });
      b.put(rows, cols, v);
      subtract_multiples(rows, v);
    });
    ++cols;
    b.sync();
  }

  /// Adds a column that is 1 in a row, which is not chosen yet, and 0 elsewhere, and chooses that
  /// row.
  BATCHED_LINALG_INLINE void append_unit_vector(int row) {
    fill(cols, cols + 1, [&](int i, int /*j*/) { return T(i == row ? 1 : 0); });
    b.spread(0, cols, [&](int j) { b.write(row, j, 0); });
    if (b.leads()) chosen.set(cols, row);
    ++cols;
    b.sync();
  }

  /// The sum of weight(j) times column j, in some rows.
  BATCHED_LINALG_INLINE auto combination(auto rows, const auto &weight) const {
    decltype(b.get(rows, 0)) sum = 0;
    b.each_loaded(
        0, cols, [&](int j) { return weight(j) * b.get(rows, j); },
        [&](int /*j*/, const auto &x) { sum += x; });
    return sum;
  }

  /// Swaps two columns and their chosen rows.
  BATCHED_LINALG_FLAT_OUT_OF_LINE void swap_columns(int j, int k) const {
    if (j == k) return;
    b.sync();
    if (b.leads()) Kokkos::kokkos_swap(chosen.data[j], chosen.data[k]);
    b.each_row_group(0, [&](auto rows) {
      auto x = b.get(rows, j);
      b.put(rows, j, b.get(rows, k));
      b.put(rows, k, x);
    });
    b.sync();
  }

 private:
  /// Calls use(j, load(j)) on columns first to last - 1, in no fixed order.
  BATCHED_LINALG_INLINE void along_row(int first, int last, const auto &load,
                                       const auto &use) const {
    const int start = on_device && last - first == b.cols() ? start_ : 0;
    const auto column = [&](int j) { return j < start ? j + last - start : j - start; };
    b.each_loaded(
        first, last, [&](int j) { return load(on_device ? column(j) : j); },
        [&](int j, const auto &x) { use(on_device ? column(j) : j, x); });
  }

  BATCHED_LINALG_INLINE void subtract_multiples(auto rows, const auto &x) const {
    along_row(
        0, cols, [&](int j) { return b.get(rows, j) - spare_[j] * x; },
        [&](int j, const auto &y) { b.put(rows, j, y); });
  }

  T *spare_;  ///< For a copy of a row, or for a search.
  Group group_;
  int start_;
};

template <class B>
concept AnyTableau = Distributed<decltype(B::b)> && requires(B &t) { t.exchange(0, 0); };

/// The scalars that work_tableau takes.
BATCHED_LINALG_INLINE constexpr std::size_t work_tableau_size(int rows, int cols) {
  return work_matrix_size(rows, cols) + tableau_workspace(rows, cols);
}

/// A Tableau that lies wholly in a workspace.
template <class Group, Real T>
BATCHED_LINALG_INLINE auto work_tableau(const Group &group, T *workspace, int rows, int cols) {
  return Tableau(work_matrix(group, workspace, rows, cols), group,
                 workspace + work_matrix_size(rows, cols));
}

/// Fills an operand, which may be skipped, with NaN.
template <Distributed A, class M>
BATCHED_LINALG_INLINE void poison_operand(const A &workers, const M &out) {
  if constexpr (MaybeGiven<M>) {
    workers.spread(0, out.rows, [&](int i) {
      for (int j = 0; j < out.cols; ++j) out.at(i, j) = NumberOf<A>{not_a_number<NumberOf<A>>};
    });
  }
}

}  // namespace batched_linalg::detail
