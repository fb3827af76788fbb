// The whole-batch calls that pick rows and columns. I(b, k) and J(b, k) are Views of int. The View
// of return values comes after the last output, and may be left out or be nullptr.
#pragma once

#include <batched_linalg/adaptive_cross.hpp>
#include <batched_linalg/batch/index_jobs.hpp>
#include <batched_linalg/matrix_cross.hpp>
#include <batched_linalg/maxvol.hpp>
#include <batched_linalg/rect_maxvol.hpp>
#include <concepts>
#include <type_traits>

namespace batched_linalg::detail {

/// View(b, i, j), or a functor of (b, i, j).
template <class A>
concept EntrySource = Matrices<A> || (!Kokkos::is_view_v<A> && std::is_class_v<A>);

}  // namespace batched_linalg::detail

namespace batched_linalg::batch {

using detail::EntrySource;
/// Maxvol: B becomes A A(I,:)⁻¹ for dominant rows I.
template <ExecutionSpace Exec, Matrices ViewA, Matrices ViewB, IndexLists ViewI,
          OptionalStatus Status>
void maxvol(const Exec &exec, const ViewA &A, const ViewB &B, const ViewI &I, const Status &status,
            bool initialize_indices = true, double tau = detail::default_tau,
            int max_iters = detail::default_max_swaps) {
  const auto call = detail::index_batch_call("batched_linalg::batch::maxvol", exec, A);
  const detail::MaxvolRoutine<true> routine{
      {{}, call.indices(I, A.extent_int(2)), {}}, initialize_indices, tau, max_iters};
  call.launch(routine, status, call.input(A), call.output(B));
}

template <ExecutionSpace Exec, Matrices ViewA, Matrices ViewB, IndexLists ViewI>
void maxvol(const Exec &exec, const ViewA &A, const ViewB &B, const ViewI &I,
            Option auto... options) {
  maxvol(exec, A, B, I, nullptr, options...);
}

/// RectMaxvol: counts(b) receives the number of rows chosen, or a status.
template <ExecutionSpace Exec, Matrices ViewA, Matrices ViewB, IndexLists ViewI,
          OptionalStatus Status>
void rect_maxvol(const Exec &exec, const ViewA &A, const ViewB &B, const ViewI &I,
                 const Status &counts, double tolerance = 1) {
  const auto call = detail::index_batch_call("batched_linalg::batch::rect_maxvol", exec, A);
  const detail::RectMaxvolRoutine routine{{{}, call.indices(I, B.extent_int(2)), {}}, tolerance};
  call.launch(routine, counts, call.input(A), call.output(B));
}

/// MatrixCross: A ≈ C R, with R = A(I,:). A functor A takes its shape from GetNrows and GetNcols
/// if it has them, and otherwise from C and R.
template <ExecutionSpace Exec, EntrySource Source, Matrices ViewC, OptionalMatrices ViewR,
          IndexLists ViewI, IndexLists ViewJ, OptionalStatus Status>
void matrix_cross(const Exec &exec, const Source &A, const ViewC &C, const ViewR &R, const ViewI &I,
                  const ViewJ &J, const Status &status, int rank, bool initialize_indices = true,
                  int max_sweeps = detail::default_max_sweeps, double tau = detail::default_tau) {
  const auto call = detail::index_batch_call("batched_linalg::batch::matrix_cross", exec, C);
  const detail::MatrixCrossRoutine routine{{{}, call.indices(I, rank), call.indices(J, rank)},
                                           rank,
                                           initialize_indices,
                                           max_sweeps,
                                           tau};
  const auto c = call.output(C), r = call.output(R);
  call.launch(routine, status, call.source(A, c, r), c, r);
}

template <ExecutionSpace Exec, EntrySource Source, Matrices ViewC, OptionalMatrices ViewR,
          IndexLists ViewI, IndexLists ViewJ>
void matrix_cross(const Exec &exec, const Source &A, const ViewC &C, const ViewR &R, const ViewI &I,
                  const ViewJ &J, int rank, Option auto... options) {
  matrix_cross(exec, A, C, R, I, J, nullptr, rank, options...);
}

/// AdaptiveCross: errors(b) receives the estimate, and ranks(b) the rank or a status. A is as for
/// matrix_cross.
template <ExecutionSpace Exec, EntrySource Source, Matrices ViewC, OptionalMatrices ViewR,
          IndexLists ViewI, IndexLists ViewJ, detail::ViewOfRank<1> ViewE, OptionalStatus Status>
void adaptive_cross(const Exec &exec, const Source &A, const ViewC &C, const ViewR &R,
                    const ViewI &I, const ViewJ &J, const ViewE &errors, const Status &ranks,
                    int max_rank, double tolerance) {
  const auto call = detail::index_batch_call("batched_linalg::batch::adaptive_cross", exec, C);
  const detail::AdaptiveCrossRoutine routine{
      {{}, call.indices(I, max_rank), call.indices(J, max_rank)}, max_rank, tolerance};
  const auto c = call.output(C), r = call.output(R);
  call.launch(routine, ranks, call.source(A, c, r), c, r, call.values(errors));
}

}  // namespace batched_linalg::batch
