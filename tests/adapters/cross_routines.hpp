// The routines that pick rows and columns. Each takes A in a, its result B or C in b, R in c, and I
// and J in i and j.
#pragma once

#include "harness/routine.hpp"

namespace test::routines {

/// Options: warm, tau, max_iters.
extern const Routine maxvol;
/// Options: tolerance.
extern const Routine rect_maxvol;
/// Options: warm, tau, max_sweeps, rank. w counts the entries evaluated, except in a batch call.
extern const Routine matrix_cross;
/// Options: tolerance, max_rank. v receives the estimate, and w is as above.
extern const Routine adaptive_cross;

}  // namespace test::routines
