// What the code in the docs may take for granted: the headers, and the arguments that the
// reference names in its signatures.
#pragma once

#include <batched_linalg/batch.hpp>
#include <batched_linalg/parthenon.hpp>
#include <batched_linalg/version.hpp>
#include <cstddef>

using namespace batched_linalg;

namespace options {
extern bool initialize_indices, proper;
extern int count, d, max_iters, max_rank, max_sweeps, p, q, rank;
extern double alpha, beta, cutoff, eps, tau, tolerance;
struct Function {
  double operator()(double) const;
};
extern Function f;
}  // namespace options

namespace of_one_matrix {
using namespace options;
extern serial_tm_t tm;
extern matrix_wrapper_t<double> A, B, L, LU, Q, QR, R, *pA, *pB, *pC, *pQ, *pR, *pS, *pU, *pV, *pX;
extern double *b, *det, *eigs, *error, *scratch, *sings, *taus, *x;
extern int *columns, *I, *J, *pivots;
extern std::size_t *iscratch;
}  // namespace of_one_matrix

namespace of_a_batch {
using namespace options;
extern Kokkos::DefaultExecutionSpace exec;
extern Kokkos::View<double ***> A, B, C, L, LU, Q, QR, R, S, U, V, X;
extern Kokkos::View<double **> eigs, sings, taus;
extern Kokkos::View<double *> det, error;
extern Kokkos::View<int **> columns, I, J, pivots;
extern Kokkos::View<int *> results;
}  // namespace of_a_batch
