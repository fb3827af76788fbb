// The whole-batch calls of LU, Cholesky and pivoted QR. A call with options may leave out the View
// of return values before them.
#pragma once

#include <batched_linalg/batch/driver.hpp>
#include <batched_linalg/cholesky.hpp>
#include <batched_linalg/determinant.hpp>
#include <batched_linalg/lu_decomposition.hpp>
#include <batched_linalg/lu_solve.hpp>
#include <batched_linalg/min_norm_solve.hpp>
#include <batched_linalg/pivoted_qr.hpp>
#include <cstddef>

namespace batched_linalg::batch {

/// LUSolve: B becomes the solution of A X = B. A may be destroyed.
template <ExecutionSpace Exec, Matrices ViewA, RightHandSides ViewB,
          OptionalStatus Status = std::nullptr_t>
void lu_solve(const Exec &exec, const ViewA &A, const ViewB &B, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::lu_solve", exec, A);
  call.launch(detail::LUSolveRoutine{}, status, call.output(A), call.output(B));
}

/// MatrixInverse: X becomes A⁻¹. A may be destroyed.
template <ExecutionSpace Exec, Matrices ViewA, Matrices ViewX,
          OptionalStatus Status = std::nullptr_t>
void inverse(const Exec &exec, const ViewA &A, const ViewX &X, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::inverse", exec, A);
  call.launch(detail::InverseRoutine{}, status, call.output(A), call.output(X));
}

/// Determinant: D(b) receives it. A may be destroyed.
template <ExecutionSpace Exec, Matrices ViewA, detail::ViewOfRank<1> ViewD,
          OptionalStatus Status = std::nullptr_t>
void determinant(const Exec &exec, const ViewA &A, const ViewD &D, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::determinant", exec, A);
  call.launch(detail::DeterminantRoutine{}, status, call.output(A), call.values(D));
}

/// LUDecomposition: A becomes L and U, and P(b, k) the pivots.
template <ExecutionSpace Exec, Matrices ViewA, IndexLists ViewP,
          OptionalStatus Status = std::nullptr_t>
void lu(const Exec &exec, const ViewA &A, const ViewP &P, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::lu", exec, A);
  call.launch(detail::LURoutine{{}, call.indices(P, A.extent_int(2))}, status, call.output(A));
}

/// LUSubstitute: B becomes the solution.
template <ExecutionSpace Exec, Matrices ViewLU, IndexInputs ViewP, RightHandSides ViewB,
          OptionalStatus Status = std::nullptr_t>
void lu_substitute(const Exec &exec, const ViewLU &LU, const ViewP &P, const ViewB &B,
                   const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::lu_substitute", exec, LU);
  call.launch(detail::LUSubstituteRoutine{{}, call.indices(P, LU.extent_int(2))}, status,
              call.input(LU), call.output(B));
}

/// CholeskyDecomposition: A's lower triangle becomes L.
template <ExecutionSpace Exec, Matrices ViewA, OptionalStatus Status = std::nullptr_t>
void cholesky(const Exec &exec, const ViewA &A, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::cholesky", exec, A);
  call.launch(detail::CholeskyRoutine{}, status, call.output(A));
}

/// CholeskySolve: likewise, and B becomes the solution of A X = B.
template <ExecutionSpace Exec, Matrices ViewA, RightHandSides ViewB,
          OptionalStatus Status = std::nullptr_t>
void cholesky_solve(const Exec &exec, const ViewA &A, const ViewB &B, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::cholesky_solve", exec, A);
  call.launch(detail::CholeskySolveRoutine{}, status, call.output(A), call.output(B));
}

/// CholeskySubstitute: B becomes the solution of L Lᵀ X = B.
template <ExecutionSpace Exec, Matrices ViewL, RightHandSides ViewB,
          OptionalStatus Status = std::nullptr_t>
void cholesky_substitute(const Exec &exec, const ViewL &L, const ViewB &B,
                         const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::cholesky_substitute", exec, L);
  call.launch(detail::CholeskySubstituteRoutine{}, status, call.input(L), call.output(B));
}

/// PivotedQR: A becomes R, and J(b, k) the order of its columns.
template <ExecutionSpace Exec, Matrices ViewA, OptionalMatrices ViewQ, IndexLists ViewJ,
          OptionalStatus Status = std::nullptr_t>
void pivoted_qr(const Exec &exec, const ViewA &A, const ViewQ &Q, const ViewJ &J,
                const Status &ranks = {}, detail::Cutoff cutoff = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::pivoted_qr", exec, A);
  call.launch(detail::PivotedQRRoutine{{}, call.indices(J, A.extent_int(2)), cutoff}, ranks,
              call.output(A), call.output(Q));
}

template <ExecutionSpace Exec, Matrices ViewA, OptionalMatrices ViewQ, IndexLists ViewJ>
void pivoted_qr(const Exec &exec, const ViewA &A, const ViewQ &Q, const ViewJ &J,
                Option auto cutoff) {
  pivoted_qr(exec, A, Q, J, nullptr, cutoff);
}

/// MinNormSolve: the first rows of B become the solution. A may be destroyed.
template <ExecutionSpace Exec, Matrices ViewA, RightHandSides ViewB,
          OptionalStatus Status = std::nullptr_t>
void min_norm_solve(const Exec &exec, const ViewA &A, const ViewB &B, const Status &ranks = {},
                    detail::Cutoff cutoff = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::min_norm_solve", exec, A);
  call.launch(detail::MinNormRoutine{{{}, cutoff}}, ranks, call.output(A), call.output(B));
}

template <ExecutionSpace Exec, Matrices ViewA, RightHandSides ViewB>
void min_norm_solve(const Exec &exec, const ViewA &A, const ViewB &B, Option auto cutoff) {
  min_norm_solve(exec, A, B, nullptr, cutoff);
}

/// PseudoInverse: X becomes A⁺. A may be destroyed.
template <ExecutionSpace Exec, Matrices ViewA, Matrices ViewX,
          OptionalStatus Status = std::nullptr_t>
void pseudo_inverse(const Exec &exec, const ViewA &A, const ViewX &X, const Status &ranks = {},
                    detail::Cutoff cutoff = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::pseudo_inverse", exec, A);
  call.launch(detail::PseudoInverseRoutine{{{}, cutoff}}, ranks, call.output(A), call.output(X));
}

template <ExecutionSpace Exec, Matrices ViewA, Matrices ViewX>
void pseudo_inverse(const Exec &exec, const ViewA &A, const ViewX &X, Option auto cutoff) {
  pseudo_inverse(exec, A, X, nullptr, cutoff);
}

}  // namespace batched_linalg::batch
