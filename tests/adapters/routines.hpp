// The routines under test, and which of `Arguments` each takes.
#pragma once

#include "harness/routine.hpp"

namespace test::routines {

extern const Routine qr;                 // a = A, b = Q or none
extern const Routine lq;                 // a = A, b = Q or none
extern const Routine solve_with_qr;      // a = R, b = Q, v = b, w = x
extern const Routine qr_solve;           // a = A, b = B
extern const Routine qr_solve_right;     // a = A, b = B
extern const Routine triangular_solve;   // a = R, b = B
extern const Routine householder_qr;     // a = A, v = taus
extern const Routine apply_q;            // a = QR, v = taus, b = B
extern const Routine apply_q_transpose;  // a = QR, v = taus, b = B

extern const Routine square_svd;      // a = A, b = U or none, c = V or none, v = sings
extern const Routine jacobi_svd;      // likewise
extern const Routine rotate_columns;  // a = A, v = {c, s}, options = {p, q}
extern const Routine symmetric_evd;   // a = A, b = Q or none, v = eigs
extern const Routine jacobi_evd;      // likewise

extern const Routine lu_solve;             // a = A, b = B
extern const Routine inverse;              // a = A, b = X
extern const Routine determinant;          // a = A, v = {det}
extern const Routine lu;                   // a = A, i = pivots
extern const Routine lu_substitute;        // a = LU, i = pivots, b = B
extern const Routine cholesky;             // a = A
extern const Routine cholesky_solve;       // a = A, b = B
extern const Routine cholesky_substitute;  // a = L, b = B

// These three take options = {1, cutoff}, or none for the default cutoff.
extern const Routine pivoted_qr;      // a = A, b = Q or none, i = columns
extern const Routine min_norm_solve;  // a = A, b = B
extern const Routine pseudo_inverse;  // a = A, b = X

enum class Function { abs, sqrt, log, exp };
extern const Routine symmetric_function;  // a = A, options = {Function}
extern const Routine polar;               // a = A, b = R or none, c = S or none, options = {proper}
extern const Routine generalized_evd;     // a = A, b = B, c = Q or none, v = eigs
extern const Routine matmul;              // a = A, b = B, c = C, options = {alpha, beta}

/// QR as programs written for Parthenon call it: a = A, b = a thin Q, both 6×3.
extern const Routine parthenon_qr;

}  // namespace test::routines
