#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/reflector.hpp>
#include <batched_linalg/kernels/substitution.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

struct QRSolveRoutine : RoutineBase<QRSolveRoutine> {
  using Tuning = tuning::Householder;
  static constexpr int right_hand_sides = 1;
  static constexpr const char *null_pointer = "QRSolve: pA, pB and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape b) {
    if (a.rows < a.cols) return "QRSolve: A must have at least as many rows as columns";
    if (b.rows != a.rows) return "QRSolve: B must have as many rows as A";
    return nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape b) {
    return 3 * static_cast<std::size_t>(a.cols) + b.cols;
  }

  template <class Mapping, class MatrixA, class MatrixB>
  BATCHED_LINALG_INLINE static auto run(Mapping &mapping, const MatrixA &A, const MatrixB &B) {
    auto b = mapping.open_right_hand_sides(B);
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;

    auto pivot_limits = mapping.per_column(a);
    const T fraction = singular_fraction<T>(a.rows());
    auto a_scaling = scale_columns(
        mapping, a, [&](auto j, const T &norm2) { pivot_limits.set(j, fraction * norm2); });
    auto b_scaling = scale_columns(mapping, b);

    triangularize(a, [&](auto /*k*/, const auto &h) { reflect_columns(h, b, 0); });
    auto inverses = mapping.per_column(a);
    MaskOf<T> singular = false;
    a.each_column(0, [&](auto j) {
      T pivot = a.diagonal(j);
      auto small = square(pivot) <= pivot_limits[j];
      singular = (small && j.active) || singular;
      inverses.set(j, T(1) / select(small, T(1), pivot));
    });
    singular = a.any(singular);
    a.sync();
    b.each_column(0, [&](auto j) {
      back_substitute(
          a, b, j, [&](const T &x, auto k, const T & /*pivot*/) { return x * inverses.shared(k); });
    });

    unscale_solution(a, a_scaling, b, b_scaling);
    a.sync();
    auto bad_input = unscale_triangle(a, a_scaling) || b_scaling.non_finite;
    auto failed = has_non_finite(b) || singular || bad_input;
    poison(b, failed);
    mapping.store(a, A.leading_rows(A.cols));
    mapping.store(b, B);
    return status_if<T>(singular && !bad_input, status::singular,
                        status_if<T>(failed, status::non_finite));
  }
};

struct QRSolveRightRoutine : QRSolveRoutine {
  static constexpr bool transposed = true;
  static constexpr const char *null_pointer = "QRSolveRight: pA, pB and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape b) {
    if (a.rows > a.cols) return "QRSolveRight: A must have at least as many columns as rows";
    if (b.cols != a.cols) return "QRSolveRight: B must have as many columns as A";
    return nullptr;
  }
};

/// The forms of a call that overwrites A with its factor and B with a solution.
template <Routine R>
struct Solver {
  /// The scalars of workspace for an nrows × ncols A and nrhs right-hand sides.
  BATCHED_LINALG_INLINE static constexpr std::size_t Real_scratch_size(int nrows, int ncols,
                                                                       int nrhs) {
    return at_least_one(R::workspace(oriented<R>(Shape{nrows, ncols}), Shape{0, nrhs}));
  }

  /// The bytes of team scratch for that workspace.
  template <Real T = double>
  BATCHED_LINALG_INLINE static constexpr std::size_t total_shmem_scratch_size(int nrows, int ncols,
                                                                              int nrhs) {
    return scratch_bytes<T>(Real_scratch_size(nrows, ncols, nrhs));
  }

  template <InHandlePosition Tm, class MatrixA, class MatrixB, Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, MatrixB *pB, T *scratch) {
    return call(R{}, tm, scratch, output(pA), output(pB));
  }

  template <class MatrixA, class MatrixB>
  static int execute(MatrixA *pA, MatrixB *pB) {
    return call_on_host(R{}, output(pA), output(pB));
  }
};

}  // namespace detail

/// Solves min ‖A X − B‖ for an m × n A, m ≥ n, and an m × k B, without forming Q.
///
///     execute(tm, pA, pB, scratch)    execute(pA, pB)
///
/// On exit B's first n rows hold X, and its other rows the tail of QᵀB, whose column norms are the
/// residuals. A's upper triangle holds R. Returns 0, status::singular or status::non_finite.
struct QRSolve : detail::Solver<detail::QRSolveRoutine> {};

/// Solves min ‖X A − B‖ for an n × m A, n ≤ m, and a k × m B: QRSolve on the transposes.
/// On exit B's first n columns hold X.
struct QRSolveRight : detail::Solver<detail::QRSolveRightRoutine> {};

}  // namespace batched_linalg
