// Whole-batch calls, made from the host on Views whose first index counts the matrices.
//
// Each takes the arguments of its routine's execute, without the workspace, and has its contract.
// It runs on the given execution space instance and does not fence. An optional View of int
// receives each matrix's return value. A wrong shape throws std::invalid_argument.
#pragma once

#include <batched_linalg/batch/cross_calls.hpp>
#include <batched_linalg/batch/driver.hpp>
#include <batched_linalg/batch/function_calls.hpp>
#include <batched_linalg/batch/solver_calls.hpp>
#include <batched_linalg/batch/svd.hpp>
#include <batched_linalg/batched_linalg.hpp>
#include <cstddef>

namespace batched_linalg::batch {

/// QRDecomposition: A becomes R.
template <ExecutionSpace Exec, Matrices ViewA, OptionalMatrices ViewQ = std::nullptr_t,
          OptionalStatus Status = std::nullptr_t>
void qr(const Exec &exec, const ViewA &A, const ViewQ &Q = {}, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::qr", exec, A);
  call.launch(detail::QRRoutine{}, status, call.output(A), call.output(Q));
}

/// LQDecomposition: A becomes L.
template <ExecutionSpace Exec, Matrices ViewA, OptionalMatrices ViewQ = std::nullptr_t,
          OptionalStatus Status = std::nullptr_t>
void lq(const Exec &exec, const ViewA &A, const ViewQ &Q = {}, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::lq", exec, A);
  call.launch(detail::LQRoutine{}, status, call.output(A), call.output(Q));
}

/// QRSolve: the first rows of B become the solution of min ‖A X − B‖.
template <ExecutionSpace Exec, Matrices ViewA, RightHandSides ViewB,
          OptionalStatus Status = std::nullptr_t>
void qr_solve(const Exec &exec, const ViewA &A, const ViewB &B, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::qr_solve", exec, A);
  call.launch(detail::QRSolveRoutine{}, status, call.output(A), call.output(B));
}

/// QRSolveRight: the first columns of B become the solution of min ‖X A − B‖.
template <ExecutionSpace Exec, Matrices ViewA, Matrices ViewB,
          OptionalStatus Status = std::nullptr_t>
void qr_solve_right(const Exec &exec, const ViewA &A, const ViewB &B, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::qr_solve_right", exec, A);
  call.launch(detail::QRSolveRightRoutine{}, status, call.output(A), call.output(B));
}

/// TriangularSolve: the first rows of B become the solution of R X = B.
template <ExecutionSpace Exec, Matrices ViewR, RightHandSides ViewB,
          OptionalStatus Status = std::nullptr_t>
void triangular_solve(const Exec &exec, const ViewR &R, const ViewB &B, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::triangular_solve", exec, R);
  const auto r = call.input(R), b = call.output(B);
  call.check(detail::TriangularSolveRoutine{}, r, b);
  call.launch_checked(detail::TriangularSolveRoutine{}, status, r.leading_rows(r.cols),
                      b.leading_rows(r.cols));
}

/// HouseholderQR: A becomes R and the reflectors, and Tau(b, k) their factors.
template <ExecutionSpace Exec, Matrices ViewA, Vectors ViewTau,
          OptionalStatus Status = std::nullptr_t>
void householder_qr(const Exec &exec, const ViewA &A, const ViewTau &Tau,
                    const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::householder_qr", exec, A);
  call.launch(detail::HouseholderQRRoutine{}, status, call.output(A),
              call.output(Tau).transposed());
}

/// ApplyQ: B becomes Q B.
template <ExecutionSpace Exec, Matrices ViewQR, Vectors ViewTau, RightHandSides ViewB,
          OptionalStatus Status = std::nullptr_t>
void apply_q(const Exec &exec, const ViewQR &QR, const ViewTau &Tau, const ViewB &B,
             const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::apply_q", exec, QR);
  call.launch(detail::ApplyQRoutine<false>{}, status, call.input(QR), call.input(Tau).transposed(),
              call.output(B));
}

/// ApplyQTranspose: B becomes QᵀB.
template <ExecutionSpace Exec, Matrices ViewQR, Vectors ViewTau, RightHandSides ViewB,
          OptionalStatus Status = std::nullptr_t>
void apply_q_transpose(const Exec &exec, const ViewQR &QR, const ViewTau &Tau, const ViewB &B,
                       const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::apply_q_transpose", exec, QR);
  call.launch(detail::ApplyQRoutine<true>{}, status, call.input(QR), call.input(Tau).transposed(),
              call.output(B));
}

/// SquareSVD: S(b, k) receives the singular values. A may be destroyed.
template <ExecutionSpace Exec, Matrices ViewA, OptionalMatrices ViewU, OptionalMatrices ViewV,
          Vectors ViewS, OptionalStatus Status = std::nullptr_t>
void svd(const Exec &exec, const ViewA &A, const ViewU &U, const ViewV &V, const ViewS &S,
         const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::svd", exec, A);
  const auto a = call.output(A), u = call.output(U), v = call.output(V),
             s = call.output(S).transposed();
  call.check(detail::TallSVDRoutine{}, a, u, v, s);
  const bool wide = a.rows < a.cols;
  detail::launch_svd<Matrices<ViewU> || Matrices<ViewV>>(call, status, wide ? a.transposed() : a,
                                                         wide ? v : u, wide ? u : v, s);
}

/// SymmetricEVD: W(b, k) receives the eigenvalues. A may be destroyed.
template <ExecutionSpace Exec, Matrices ViewA, OptionalMatrices ViewQ, Vectors ViewW,
          OptionalStatus Status = std::nullptr_t>
void symmetric_evd(const Exec &exec, const ViewA &A, const ViewQ &Q, const ViewW &W,
                   const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::symmetric_evd", exec, A);
  const auto a = call.output(A), q = call.output(Q), w = call.output(W).transposed();
  call.check(detail::SymmetricEVDRoutine{}, a, q, w);
  detail::launch_evd<Matrices<ViewQ>>(call, status, a, q, w);
}

}  // namespace batched_linalg::batch
