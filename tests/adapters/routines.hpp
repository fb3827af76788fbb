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

/// QR as programs written for Parthenon call it: a = A, b = a thin Q, both 6×3.
extern const Routine parthenon_qr;

}  // namespace test::routines
