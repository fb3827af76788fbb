// The negative return values by which every routine reports a failure.
#pragma once

#include <Kokkos_Macros.hpp>

namespace batched_linalg::status {

/// The input holds NaN or Inf, or the result overflows.
inline constexpr int non_finite = -1;
/// A pivot is zero to working precision.
inline constexpr int singular = -2;
/// A pivot of a Cholesky factorization is not positive to working precision.
inline constexpr int not_positive_definite = -3;
/// An iteration reached its cap.
inline constexpr int not_converged = -4;

/// Names a return value. Every value from zero up is "success".
KOKKOS_INLINE_FUNCTION constexpr const char *name(int value) {
  switch (value) {
    case non_finite:
      return "non_finite";
    case singular:
      return "singular";
    case not_positive_definite:
      return "not_positive_definite";
    case not_converged:
      return "not_converged";
    default:
      return value >= 0 ? "success" : "unknown";
  }
}

}  // namespace batched_linalg::status
