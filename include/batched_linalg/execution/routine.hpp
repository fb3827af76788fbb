// How a routine describes itself to the code that calls it on one matrix or on a batch.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/core/operand.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <stdexcept>
#include <string>

namespace batched_linalg::detail {

/// A routine has
/// - check(shapes...), which returns a message for a wrong call, or null;
/// - null_pointer, the message for a missing argument;
/// - workspace(shapes...), the scalars that it needs, if any;
/// - run(mapping, operands...), the algorithm.
/// One that only serves the batch form of another needs just the last two.
///
/// A mapping gives the algorithm Distributed matrices: open(M) or open_right_hand_sides(M) with the
/// operand's entries, create(M) without them. store(a, M) writes one back, and per_column(a) takes
/// one value for each column from the workspace; per_column<k>(a) takes k siblings at once.
template <class R>
concept Routine = std::derived_from<R, typename R::Algorithm>;

/// The defaults of a routine that has its own algorithm.
template <class Self>
struct RoutineBase {
  using Algorithm = Self;
  using Tuning = tuning::Default;
  template <Real T>
  using Result = int;
  /// Whether the algorithm runs on the transposes of the caller's matrices.
  static constexpr bool transposed = false;
  /// Whether there is enough work per entry to repay moving a matrix to a faster place.
  static constexpr bool worth_a_copy = true;
  /// Whether it can work in the registers of one thread.
  static constexpr bool unrolls = true;
  /// How many temporaries it makes, besides one column. Each fits in the first operand or in its
  /// transpose.
  static constexpr int temporaries = 0;
  /// The position of the operand that is opened as right-hand sides, if any.
  static constexpr int right_hand_sides = -1;
  /// Whether an operand is made by create_over or store_values, and so may need no room of its own.
  static constexpr bool borrows_room(int /*position*/) { return false; }
  /// Whether a tile of several lanes reads an operand where it lies, so that it need not fit.
  static constexpr bool reads_in_place(int /*position*/) { return false; }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(const auto &.../*shapes*/) {
    return 0;
  }
};

/// An operand, or its shape, as the algorithm takes it.
template <Routine R, class M>
BATCHED_LINALG_INLINE constexpr auto oriented(const M &operand) {
  if constexpr (R::transposed) {
    return operand.transposed();
  } else {
    return operand;
  }
}

template <Routine R, class... Shapes>
BATCHED_LINALG_INLINE constexpr std::size_t workspace_size(const R & /*routine*/,
                                                           const Shapes &...shapes) {
  return R::workspace(oriented<R>(shapes)...);
}

/// A count for users' array declarations, which cannot be empty.
BATCHED_LINALG_INLINE constexpr std::size_t at_least_one(std::size_t count) {
  return count > 0 ? count : 1;
}

/// The bytes of team scratch that an array takes, alignment included.
template <class T>
BATCHED_LINALG_INLINE constexpr std::size_t scratch_bytes(std::size_t count) {
  constexpr std::size_t alignment = 8;
  return (count * sizeof(T) + alignment - 1) / alignment * alignment + alignment;
}

template <bool Taken>
struct IndexScratch {
  /// The length of iscratch.
  BATCHED_LINALG_INLINE static constexpr std::size_t sizet_scratch_size(int /*ncols*/)
    requires Taken
  {
    return 1;
  }
};

BATCHED_LINALG_INLINE constexpr std::size_t index_scratch_bytes(bool taken) {
  return taken ? scratch_bytes<std::size_t>(1) : 0;
}

/// The workspace queries of a routine that is sized by one matrix.
template <Routine R, bool TakesIndices = false>
struct SizedByMatrix : IndexScratch<TakesIndices> {
  /// The scalars of workspace for an nrows × ncols matrix.
  BATCHED_LINALG_INLINE static constexpr std::size_t Real_scratch_size(int nrows, int ncols) {
    return at_least_one(workspace_size(R{}, Shape{nrows, ncols}));
  }
  BATCHED_LINALG_INLINE static constexpr std::size_t Real_scratch_size(int n) {
    return Real_scratch_size(n, n);
  }

  /// The bytes of team scratch for all its workspaces.
  template <Real T = double>
  BATCHED_LINALG_INLINE static constexpr std::size_t total_shmem_scratch_size(int nrows,
                                                                              int ncols) {
    return scratch_bytes<T>(Real_scratch_size(nrows, ncols)) + index_scratch_bytes(TakesIndices);
  }
  template <Real T = double>
  BATCHED_LINALG_INLINE static constexpr std::size_t total_shmem_scratch_size(int n) {
    return total_shmem_scratch_size<T>(n, n);
  }
};

/// Likewise for a routine that is sized by a matrix and a number of right-hand sides.
template <Routine R, bool TakesIndices = false>
struct SizedBySystem : IndexScratch<TakesIndices> {
  BATCHED_LINALG_INLINE static constexpr std::size_t Real_scratch_size(int nrows, int ncols,
                                                                       int nrhs) {
    return at_least_one(R::workspace(oriented<R>(Shape{nrows, ncols}), Shape{0, nrhs}));
  }

  template <Real T = double>
  BATCHED_LINALG_INLINE static constexpr std::size_t total_shmem_scratch_size(int nrows, int ncols,
                                                                              int nrhs) {
    return scratch_bytes<T>(Real_scratch_size(nrows, ncols, nrhs)) +
           index_scratch_bytes(TakesIndices);
  }
};

[[noreturn]] inline void throw_wrong_call(const char *mistake, std::initializer_list<Shape> shapes,
                                          const char *caller = nullptr) {
  std::string message = caller != nullptr ? std::string(caller) + ": " + mistake : mistake;
  const char *separator = " (got ";
  for (const Shape &shape : shapes) {
    message += separator;
    message += shape.given ? std::to_string(shape.rows) + "x" + std::to_string(shape.cols) : "null";
    separator = ", ";
  }
  throw std::invalid_argument(message + ")");
}

}  // namespace batched_linalg::detail
