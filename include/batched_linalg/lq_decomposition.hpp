#pragma once

#include <batched_linalg/qr_decomposition.hpp>

namespace batched_linalg {
namespace detail {

struct LQRoutine : QRRoutine {
  static constexpr bool transposed = true;
  static constexpr const char *null_pointer = "LQDecomposition: pA and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape q) {
    if (a.rows > a.cols) return "LQDecomposition: A must have at least as many columns as rows";
    if (q.given && !q.is(a.rows, a.cols) && !q.is(a.cols, a.cols)) {
      return "LQDecomposition: for an m x n A, Q must be m x n or n x n";
    }
    return nullptr;
  }
};

}  // namespace detail

/// Factors an m × n matrix, m ≤ n, as A = L Q, by QR of its transpose.
///
///     execute(tm, pA, pQ, scratch)    execute(tm, pA, scratch)    execute(pA, pQ)    execute(pA)
///
/// On exit A holds L, with exact zeros above the diagonal. Q is thin (m × n) or full (n × n), by
/// its shape, and may be null. Returns 0 or status::non_finite.
struct LQDecomposition : detail::Factorization<detail::LQRoutine> {};

}  // namespace batched_linalg
