#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/dominance.hpp>
#include <concepts>
#include <cstddef>

namespace batched_linalg {
namespace detail {

/// With OwnCopy the workspace has room for B in the best layout. The in-kernel form's has not.
template <bool OwnCopy>
struct MaxvolRoutine : IndexRoutine<MaxvolRoutine<OwnCopy>> {
  static constexpr const char *null_pointer = "Maxvol: pB, I and scratch must not be null";
  static constexpr const char *bad_index = "Maxvol: a warm start needs 0 <= I[k] < n";
  bool cold;
  double tau;
  int max_iters;

  BATCHED_LINALG_INLINE constexpr const char *check(Shape a, Shape b) const {
    if (a.rows < a.cols) return "Maxvol: A must have at least as many rows as columns";
    if (!b.is(a.rows, a.cols)) return "Maxvol: B must have the shape of A";
    if (!(tau >= 1)) return "Maxvol: tau must be at least 1";
    return this->I.data == nullptr && a.cols > 0 ? null_pointer : nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape /*b*/ = {}) {
    return OwnCopy ? work_tableau_size(a.rows, a.cols) : tableau_workspace(a.rows, a.cols);
  }

  template <class Mapping, class MatrixA, class MatrixB>
  BATCHED_LINALG_INLINE int run(Mapping &mapping, const MatrixA &A, const MatrixB &B) const {
    using T = typename MatrixB::value_type;
    if (A.cols == 0) return 0;
    auto group = mapping.group();
    T *const space = mapping.take(workspace(A));
    if constexpr (OwnCopy) {
      return solve<true>(work_tableau(group, space, A.rows, A.cols), A, B);
    } else {
      if constexpr (std::same_as<decltype(group), Solo> && !on_device) {
        if (work_tableau_size(A.rows, A.cols) <= tuning::striped_bytes / sizeof(T)) {
          return solve_on_stack(A, B);
        }
      }
      return solve<false>(Tableau(mapping.open(B), group, space, staggered_start(group, B)), A, B);
    }
  }

 private:
  template <class MatrixA, class MatrixB>
  BATCHED_LINALG_FLAT_OUT_OF_LINE int solve_on_stack(const MatrixA &A, const MatrixB &B) const {
    using T = typename MatrixB::value_type;
    alignas(64) T buffer[tuning::striped_bytes / sizeof(T)];
    return solve<true>(work_tableau(Solo{}, buffer, A.rows, A.cols), A, B);
  }

  template <bool Copied, AnyTableau Work, class MatrixA, class MatrixB>
  BATCHED_LINALG_INLINE int solve(Work t, const MatrixA &A, const MatrixB &B) const {
    using T = typename Work::value_type;
    const bool warm = !cold && is_usable_start(t.b, this->I, A.cols, A.rows, bad_index);
    const int result = find_dominant_rows(t, A, this->I, warm, static_cast<T>(tau), max_iters);
    if (result < 0) {
      poison_operand(t.b, B);
      space_evenly(t.b, this->I, A.cols, A.rows);
    } else if constexpr (Copied) {
      t.store(B);
    }
    return result;
  }
};

}  // namespace detail

/// Finds r rows I of an n × r matrix A, n ≥ r, such that no entry of B = A A(I,:)⁻¹ exceeds tau in
/// size. Their submatrix has nearly the largest volume of all. A is only read.
///
/// A cold start takes each column's largest entry in turn, by elimination. With
/// initialize_indices = false it starts from I, unless A(I,:) is singular. Each swap puts the row
/// of the largest |B(i,j)| at I[j]. Returns the swaps, status::singular or status::non_finite.
struct Maxvol {
  /// The scalars of workspace for an n × r matrix.
  BATCHED_LINALG_INLINE static constexpr std::size_t Real_scratch_size(int n, int r) {
    return detail::MaxvolRoutine<false>::workspace({n, r});
  }

  /// The bytes of team scratch for that workspace.
  template <detail::Real T = double>
  BATCHED_LINALG_INLINE static constexpr std::size_t total_shmem_scratch_size(int n, int r) {
    return detail::scratch_bytes<T>(Real_scratch_size(n, r));
  }

  template <class Tm, class MatrixA, class MatrixB, detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA &&A, MatrixB *pB, int *I,
                                           T *scratch, bool initialize_indices = true,
                                           double tau = detail::default_tau,
                                           int max_iters = detail::default_max_swaps) {
    const detail::MaxvolRoutine<false> routine{{{}, {I}, {}}, initialize_indices, tau, max_iters};
    return detail::call(routine, tm, scratch, detail::input(A), detail::output(pB));
  }

  template <class MatrixA, class MatrixB>
  static int execute(MatrixA &&A, MatrixB *pB, int *I, bool initialize_indices = true,
                     double tau = detail::default_tau, int max_iters = detail::default_max_swaps) {
    using Routine = detail::MaxvolRoutine<true>;
    const Routine routine{{{}, {I}, {}}, initialize_indices, tau, max_iters};
    const auto a = detail::input(A);
    const auto b = detail::output(pB);
    if (!initialize_indices && routine.check(a, b) == nullptr) {
      detail::require_in_range(routine.I, a.cols, a.rows, Routine::bad_index);
    }
    return detail::call_on_host(routine, a, b);
  }
};

}  // namespace batched_linalg
