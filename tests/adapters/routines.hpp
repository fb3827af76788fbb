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

/// QR as programs written for Parthenon call it: a = A, b = a thin Q, both 6×3.
extern const Routine parthenon_qr;

}  // namespace test::routines
