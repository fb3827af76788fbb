// The whole-batch calls of products and of what is built on an SVD or EVD. A call with options may
// leave out the View of return values before them.
#pragma once

#include <batched_linalg/batch/driver.hpp>
#include <batched_linalg/generalized_evd.hpp>
#include <batched_linalg/jacobi_evd.hpp>
#include <batched_linalg/jacobi_svd.hpp>
#include <batched_linalg/matmul.hpp>
#include <batched_linalg/polar_decomposition.hpp>
#include <batched_linalg/symmetric_function.hpp>
#include <cstddef>

namespace batched_linalg::batch {

/// PolarDecomposition: A = R S. A may be destroyed.
template <ExecutionSpace Exec, Matrices ViewA, OptionalMatrices ViewR, OptionalMatrices ViewS,
          OptionalStatus Status = std::nullptr_t>
void polar(const Exec &exec, const ViewA &A, const ViewR &R, const ViewS &S,
           const Status &status = {}, bool proper = false) {
  const auto call = detail::batch_call("batched_linalg::batch::polar", exec, A);
  call.launch_either(detail::PolarRoutine<detail::JacobiSVDRoutine<false>>{{}, proper},
                     detail::DefaultPolarRoutine{{}, proper}, status, call.output(A),
                     call.output(R), call.output(S));
}

template <ExecutionSpace Exec, Matrices ViewA, OptionalMatrices ViewR, OptionalMatrices ViewS>
void polar(const Exec &exec, const ViewA &A, const ViewR &R, const ViewS &S, Option auto proper) {
  polar(exec, A, R, S, nullptr, proper);
}

/// SymmetricFunction: A becomes f(A).
template <ExecutionSpace Exec, Matrices ViewA, class Function,
          OptionalStatus Status = std::nullptr_t>
void symmetric_function(const Exec &exec, const ViewA &A, Function f, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::symmetric_function", exec, A);
  call.launch_either(detail::FunctionRoutine<detail::JacobiEVDRoutine, Function>{{}, f},
                     detail::FunctionRoutine<detail::SymmetricEVDRoutine, Function>{{}, f}, status,
                     call.output(A));
}

/// GeneralizedEVD: W(b, k) receives the eigenvalues. A may be destroyed.
template <ExecutionSpace Exec, Matrices ViewA, Matrices ViewB, OptionalMatrices ViewQ,
          Vectors ViewW, OptionalStatus Status = std::nullptr_t>
void generalized_evd(const Exec &exec, const ViewA &A, const ViewB &B, const ViewQ &Q,
                     const ViewW &W, const Status &status = {}) {
  const auto call = detail::batch_call("batched_linalg::batch::generalized_evd", exec, A);
  call.launch(detail::GeneralizedEVDRoutine{}, status, call.output(A), call.output(B),
              call.output(Q), call.output(W).transposed());
}

/// MatMul: C = alpha A B + beta C. B and C may both be of rank 2.
template <ExecutionSpace Exec, Matrices ViewA, RightHandSides ViewB, RightHandSides ViewC,
          OptionalStatus Status = std::nullptr_t>
void matmul(const Exec &exec, const ViewA &A, const ViewB &B, const ViewC &C,
            const Status &status = {}, double alpha = 1, double beta = 0) {
  const auto call = detail::batch_call("batched_linalg::batch::matmul", exec, A);
  const auto a = call.input(A), b = call.input(B), c = call.output(C);
  const detail::MatMulRoutine routine{{}, alpha, beta};
  call.check(routine, a, b, c);
  // The mappings suit tall matrices.
  if (c.rows >= c.cols) return call.launch_checked(routine, status, a, b, c);
  call.launch_checked(routine, status, b.transposed(), a.transposed(), c.transposed());
}

template <ExecutionSpace Exec, Matrices ViewA, RightHandSides ViewB, RightHandSides ViewC>
void matmul(const Exec &exec, const ViewA &A, const ViewB &B, const ViewC &C, Option auto alpha,
            double beta = 0) {
  matmul(exec, A, B, C, nullptr, alpha, beta);
}

}  // namespace batched_linalg::batch
