#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/dominance.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

struct RectMaxvolRoutine : IndexRoutine<RectMaxvolRoutine> {
  static constexpr const char *null_pointer = "RectMaxvol: pB, I and scratch must not be null";
  double tolerance;

  BATCHED_LINALG_INLINE constexpr const char *check(Shape a, Shape b) const {
    if (b.rows != a.rows || b.cols < a.cols || b.cols > a.rows) {
      return "RectMaxvol: for an n x r A, B must be n x max_rows with r <= max_rows <= n";
    }
    if (!(tolerance >= 0)) return "RectMaxvol: the tolerance must not be negative";
    return I.data == nullptr && b.cols > 0 ? null_pointer : nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape /*a*/, Shape b) {
    return work_tableau_size(b.rows, b.cols + 1);
  }

  template <class Mapping, class MatrixA, class MatrixB>
  BATCHED_LINALG_INLINE int run(Mapping &mapping, const MatrixA &A, const MatrixB &B) const {
    using T = typename MatrixB::value_type;
    auto t = work_tableau(mapping.group(), mapping.take(workspace(A, B)), B.rows, B.cols + 1);
    t.cols = A.cols;
    const int swaps =
        find_dominant_rows(t, A, I, false, static_cast<T>(default_tau), default_max_swaps);
    if (swaps < 0) {
      poison_operand(t.b, B);
      space_evenly(t.b, I, B.cols, B.rows);
      return swaps;
    }

    // The last column is 1 in the rows that can still be added, and 0 in the chosen ones.
    const int open = B.cols;
    t.fill(open, open + 1, [](int /*i*/, int /*j*/) { return T(1); });
    while (t.cols < B.cols) {
      t.b.spread(0, t.cols, [&](int k) { t.b.write(t.chosen[k], open, 0); });
      t.b.sync();
      const Largest<T> longest = t.largest_row([&](auto rows) {
        return t.b.get(rows, open) * t.combination(rows, [&](int j) { return t.b.get(rows, j); });
      });
      if (longest.size <= static_cast<T>(square(tolerance))) break;
      t.append(longest.row, longest.size);
    }
    t.store_chosen(I);
    t.store(B);
    return t.cols;
  }
};

}  // namespace detail

/// Finds k ≥ r rows I of an n × r matrix A such that each other row of B = A A(I,:)⁺ has a norm of
/// at most the tolerance. The rows in I have norms of at most 1. It starts from Maxvol's rows and
/// adds the longest row of B each time.
///
/// B is n × max_rows, and I has max_rows entries, of which k are written. B's columns from k on are
/// zero. Returns k, status::singular or status::non_finite. A k below max_rows means that the
/// tolerance is met.
struct RectMaxvol {
  /// The scalars of workspace for n rows, of which at most max_rows are chosen.
  BATCHED_LINALG_INLINE static constexpr std::size_t Real_scratch_size(int n, int max_rows) {
    return detail::RectMaxvolRoutine::workspace({}, {n, max_rows});
  }

  /// The bytes of team scratch for that workspace.
  template <detail::Real T = double>
  BATCHED_LINALG_INLINE static constexpr std::size_t total_shmem_scratch_size(int n, int max_rows) {
    return detail::scratch_bytes<T>(Real_scratch_size(n, max_rows));
  }

  template <class Tm, class MatrixA, class MatrixB, detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA &&A, MatrixB *pB, int *I,
                                           T *scratch, double tolerance = 1) {
    return detail::call(detail::RectMaxvolRoutine{{{}, {I}, {}}, tolerance}, tm, scratch,
                        detail::input(A), detail::output(pB));
  }

  template <class MatrixA, class MatrixB>
  static int execute(MatrixA &&A, MatrixB *pB, int *I, double tolerance = 1) {
    return detail::call_on_host(detail::RectMaxvolRoutine{{{}, {I}, {}}, tolerance},
                                detail::input(A), detail::output(pB));
  }
};

}  // namespace batched_linalg
