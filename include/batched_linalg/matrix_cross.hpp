#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/dominance.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

inline constexpr int default_max_sweeps = 10;

struct MatrixCrossRoutine : IndexRoutine<MatrixCrossRoutine> {
  static constexpr const char *null_pointer = "MatrixCross: pC, I, J and scratch must not be null";
  static constexpr const char *bad_index =
      "MatrixCross: a warm start needs 0 <= I[k] < n and 0 <= J[k] < m";
  int rank;
  bool cold;
  int max_sweeps;
  double tau;

  BATCHED_LINALG_INLINE constexpr const char *check(Shape a, Shape c, Shape r) const {
    if (rank < 0 || rank > a.rows || rank > a.cols) {
      return "MatrixCross: for an n x m A, the rank must be between 0 and min(n, m)";
    }
    if (!c.is(a.rows, rank)) return "MatrixCross: for an n x m A, C must be n x rank";
    if (r.given && !r.is(rank, a.cols)) return "MatrixCross: for an n x m A, R must be rank x m";
    if (!(tau >= 1)) return "MatrixCross: tau must be at least 1";
    return (I.data == nullptr || J.data == nullptr) && rank > 0 ? null_pointer : nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape c, Shape /*r*/ = {}) {
    return work_tableau_size(max(a.rows, a.cols), c.cols);
  }

  template <class Mapping, class MatrixA, class MatrixC, class MatrixR>
  BATCHED_LINALG_INLINE int run(Mapping &mapping, const MatrixA &A, const MatrixC &C,
                                const MatrixR &R) const {
    if (rank == 0) return 0;
    auto *const space = mapping.take(workspace(A, C));
    const auto fibre = [&](bool of_columns) {
      return work_tableau(mapping.group(), space, of_columns ? A.rows : A.cols, rank);
    };
    auto workers = fibre(true).b;
    const int result = alternate(fibre, A, C, R);
    if (result < 0) {
      poison_operand(workers, C);
      poison_operand(workers, R.transposed());
      space_evenly(workers, I, rank, A.rows);
      space_evenly(workers, J, rank, A.cols);
    }
    return result;
  }

 private:
  struct Choice {
    int rank;  ///< Of the fibre.
    bool changed;
  };

  /// Even halves of a sweep choose I from A(:,J), and odd ones choose J from A(I,:). They share one
  /// loop so that a GPU compiler inlines the kernels once.
  template <class MatrixA, class MatrixC, class MatrixR>
  BATCHED_LINALG_INLINE int alternate(const auto &fibre, const MatrixA &A, const MatrixC &C,
                                      const MatrixR &R) const {
    const bool warm = start(fibre(true).b, A);
    SpreadIndices untried_rows(A.rows), untried_cols(A.cols);
    Choice rows{};
    int best_rank = 0, idle_sweeps = 0;
    bool last = max_sweeps <= 0;
    for (int half = 0;; ++half) {
      const bool of_columns = half % 2 == 0;
      auto t = fibre(of_columns);
      if (of_columns) {
        t.fill(0, rank, [&](int i, int k) { return A.at(i, J[k]); });
      } else {
        read_rows(t, A, R);
      }
      if (!t.normalize()) return status::non_finite;
      SpreadIndices untried = of_columns ? untried_rows : untried_cols;
      const Choice choice = choose(t, of_columns ? I : J, warm || half > 0, untried,
                                   warm && max_sweeps <= 0 ? 0 : default_max_swaps);
      if (of_columns) {
        untried_rows = untried;
        rows = choice;
        t.store(C);
        if (!last) continue;
        if (!R.given || (half > 0 && !rows.changed)) return half / 2;
        t = fibre(false);
        read_rows(t, A, R);
        return t.normalize() ? half / 2 : status::non_finite;
      }
      untried_cols = untried;
      const int sweeps = half / 2 + 1, seen = max(rows.rank, choice.rank);
      idle_sweeps = seen > best_rank || seen == 0 ? 0 : idle_sweeps + 1;
      best_rank = max(best_rank, seen);
      const bool deficient = rows.rank < rank || choice.rank < rank;
      last = sweeps >= max_sweeps || (deficient && idle_sweeps >= 2);
      // C and R match the indices unless J has just changed. If it has, half a sweep follows.
      if (!choice.changed && (last || !rows.changed)) return sweeps;
    }
  }

  /// Returns whether I and J are a warm start, and otherwise sets J.
  template <Distributed Workers>
  BATCHED_LINALG_INLINE bool start(const Workers &workers, Shape a) const {
    if (!cold) {
      const bool usable_rows = is_usable_start(workers, I, rank, a.rows, bad_index);
      if (is_usable_start(workers, J, rank, a.cols, bad_index) && usable_rows) return true;
    }
    space_evenly(workers, J, rank, a.cols);
    return false;
  }

  template <AnyTableau Work, class MatrixA, class MatrixR>
  BATCHED_LINALG_INLINE void read_rows(const Work &t, const MatrixA &A, const MatrixR &R) const {
    t.fill(0, rank, [&](int j, int k) { return A.at(I[k], j); });
    if constexpr (MaybeGiven<MatrixR>) {
      if (R.given) t.store(R.transposed());
    }
  }

  /// Maxvol on a fibre of any rank. Q Q(I,:)⁻¹ depends only on the space that Q spans, so
  /// elimination with complete pivoting gives it without Q, and shows the rank too.
  template <AnyTableau Work>
  BATCHED_LINALG_INLINE Choice choose(Work &t, const Indices &list, bool warm,
                                      SpreadIndices &untried, int max_swaps) const {
    using T = typename Work::value_type;
    const int useful = eliminate(t, Pivoting::complete, 4 * epsilon<T>);
    t.cols = useful;
    // A start that is to be improved need not be followed where it costs digits.
    const T growth = max_swaps > 0 ? T(harmless_growth) : 1 / (4 * epsilon<T>);
    if (warm) move_to(t, list, rank, growth);
    swap_until_dominant(t, static_cast<T>(tau), max_swaps);
    // Unit vectors complete the basis, which puts their rows into the next fibre.
    while (t.cols < rank) t.append_unit_vector(untried.next_outside(t.chosen, t.cols));
    if (warm) order_as(t, list);
    return {useful, t.store_chosen(list, warm)};
  }
};

/// The workspace queries of a cross approximation.
template <Routine R>
struct SizedByRank {
  /// The scalars of workspace for an n × m matrix and rank r.
  BATCHED_LINALG_INLINE static constexpr std::size_t Real_scratch_size(int n, int m, int r) {
    return R::workspace({n, m}, {n, r});
  }

  /// The bytes of team scratch for that workspace.
  template <Real T = double>
  BATCHED_LINALG_INLINE static constexpr std::size_t total_shmem_scratch_size(int n, int m, int r) {
    return scratch_bytes<T>(Real_scratch_size(n, m, r));
  }
};

}  // namespace detail

/// Approximates an n × m matrix as A ≈ C A(I,:), from rank rows I and columns J of it. C, n × rank,
/// is A(:,J) A(I,J)⁻¹ where that exists, and is finite at any rank of A. R, which may be null,
/// receives A(I,:). A is only read, and may compute its entries on demand.
///
/// Each sweep chooses I by Maxvol on A(:,J), and then J on A(I,:), until neither changes. With
/// initialize_indices = false it starts from I and J. It evaluates at most
/// (n + sweeps (n + m)) rank entries, and m rank more for R. Returns the sweeps or
/// status::non_finite.
struct MatrixCross : detail::SizedByRank<detail::MatrixCrossRoutine> {
  template <class Tm, class MatrixA, class MatrixC, detail::OptionalPointer PointerR,
            detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA &&A, MatrixC *pC, PointerR pR,
                                           int *I, int *J, int rank, T *scratch,
                                           bool initialize_indices = true,
                                           int max_sweeps = detail::default_max_sweeps,
                                           double tau = detail::default_tau) {
    const detail::MatrixCrossRoutine routine{
        {{}, {I}, {J}}, rank, initialize_indices, max_sweeps, tau};
    return detail::call(routine, tm, scratch, detail::input(A), detail::output(pC),
                        detail::optional_output(pR));
  }

  template <class MatrixA, class MatrixC, detail::OptionalPointer PointerR>
  static int execute(MatrixA &&A, MatrixC *pC, PointerR pR, int *I, int *J, int rank,
                     bool initialize_indices = true, int max_sweeps = detail::default_max_sweeps,
                     double tau = detail::default_tau) {
    using Routine = detail::MatrixCrossRoutine;
    const Routine routine{{{}, {I}, {J}}, rank, initialize_indices, max_sweeps, tau};
    const auto a = detail::input(A);
    const auto c = detail::output(pC);
    const auto r = detail::optional_output(pR);
    if (!initialize_indices && routine.check(a, c, r) == nullptr) {
      detail::require_in_range(routine.I, rank, a.rows, Routine::bad_index);
      detail::require_in_range(routine.J, rank, a.cols, Routine::bad_index);
    }
    return detail::call_on_host(routine, a, c, r);
  }
};

}  // namespace batched_linalg
