// One form for every argument of a routine, so that the layers below need not know user types.
#pragma once

#include <batched_linalg/core/matrix.hpp>
#include <cstddef>
#include <type_traits>

namespace batched_linalg::detail {

struct Shape {
  int rows = 0, cols = 0;
  bool given = false;    ///< False for a null pointer, which then counts as 0 × 0.
  bool required = true;  ///< Whether a null pointer is the caller's mistake.

  BATCHED_LINALG_INLINE constexpr Shape transposed() const { return {cols, rows, given, required}; }
  BATCHED_LINALG_INLINE constexpr bool is(int nrows, int ncols) const {
    return rows == nrows && cols == ncols;
  }
  BATCHED_LINALG_INLINE constexpr bool fits_in(const Shape &other) const {
    return rows <= other.rows && cols <= other.cols;
  }
};

/// A shape and a way to reach the entries. Rows and Cols give the shape if its type fixes it.
template <class Access, int Rows = dynamic, int Cols = dynamic>
struct Operand : Shape {
  using value_type = typename Access::value_type;
  static constexpr int static_rows = Rows, static_cols = Cols;
  Access at;

  BATCHED_LINALG_INLINE constexpr auto transposed() const {
    return Operand<decltype(at.transposed()), Cols, Rows>{Shape::transposed(), at.transposed()};
  }
  BATCHED_LINALG_INLINE constexpr Operand<Access> leading_rows(int count) const {
    return {{count, cols, given, required}, at};
  }
};

/// Reaches the entries of a user's matrix.
template <class M, bool Transposed = false>
struct UserAccess {
  using value_type = ValueOf<M>;
  M *matrix;

  BATCHED_LINALG_INLINE constexpr decltype(auto) operator()(int i, int j) const {
    return entry(*matrix, known_below<static_size<M, 0>>(Transposed ? j : i),
                 known_below<static_size<M, 1>>(Transposed ? i : j));
  }
  BATCHED_LINALG_INLINE constexpr UserAccess<M, !Transposed> transposed() const { return {matrix}; }
};

/// Reaches entries at fixed distances in memory.
template <class T, class Stride = std::ptrdiff_t>
struct StridedAccess {
  using value_type = std::remove_const_t<T>;
  T *data;
  Stride row_stride, col_stride;

  BATCHED_LINALG_INLINE constexpr T &operator()(int i, int j) const {
    return data[i * row_stride + j * col_stride];
  }
  BATCHED_LINALG_INLINE constexpr StridedAccess transposed() const {
    return {data, col_stride, row_stride};
  }
};

struct NoAccess {
  using value_type = void;
  BATCHED_LINALG_INLINE constexpr NoAccess transposed() const { return {}; }
};

/// An output that was skipped by a plain nullptr.
using Skipped = Operand<NoAccess, 0, 0>;

template <class M>
concept MaybeGiven = !std::is_same_v<M, Skipped>;

template <class M>
BATCHED_LINALG_INLINE constexpr auto make_operand(M *matrix, bool required) {
  static_assert(Matrix<M> || !HasOtherRankThanTwo<M>,
                "BatchedLinalg: this call takes one matrix, not a batch; take a subview of rank 2");
  static_assert(Matrix<M>,
                "BatchedLinalg: a matrix needs operator()(int, int), and either GetNrows and "
                "GetNcols in its own namespace or extent_int");
  static_assert(Real<ValueOf<M>>, "BatchedLinalg: a matrix must hold float or double");
  using Result = Operand<UserAccess<M>, static_size<M, 0>, static_size<M, 1>>;
  if (matrix == nullptr) return Result{{0, 0, false, required}, {matrix}};
  if constexpr (Kokkos::is_view_v<M>) {
    // Kokkos gives no memory to a View that does not fit the team's scratch.
    if (matrix->data() == nullptr && nrows(*matrix) > 0 && ncols(*matrix) > 0)
      return Result{{0, 0, false, true}, {matrix}};
  }
  return Result{{nrows(*matrix), ncols(*matrix), true, required}, {matrix}};
}

/// Whether the entries of a column are neighbours in memory.
template <class M>
BATCHED_LINALG_INLINE bool is_column_major(const M &m) {
  if constexpr (std::is_lvalue_reference_v<decltype(m.at(0, 0))>) {
    return m.rows > 1 && m.cols > 0 && &m.at(0, 0) + 1 == &m.at(1, 0);
  } else {
    return false;
  }
}

/// A matrix that is only read.
template <class M>
BATCHED_LINALG_INLINE constexpr auto input(M &matrix) {
  return make_operand(&matrix, true);
}

/// A matrix that is written.
template <class M>
BATCHED_LINALG_INLINE constexpr auto output(M *matrix, bool required = true) {
  static_assert(!Matrix<M> || WritableMatrix<M>,
                "BatchedLinalg: a matrix passed by pointer is written, so its entries must not be "
                "const");
  return make_operand(matrix, required);
}

template <class M>
BATCHED_LINALG_INLINE constexpr auto optional_output(M *matrix) {
  return output(matrix, false);
}

BATCHED_LINALG_INLINE constexpr Skipped optional_output(std::nullptr_t) {
  return {{0, 0, false, false}, {}};
}

/// What may stand for an optional output.
template <class P>
concept OptionalPointer = std::is_pointer_v<P> || std::is_null_pointer_v<P>;

enum class Part : char { whole, lower, upper };

/// An operand of which a mapping need only move one triangle. What it stores of the rest, it has
/// loaded.
template <class M, Part Which>
struct Triangle : M {};

template <class M>
inline constexpr Part part_of = Part::whole;
template <class M, Part Which>
inline constexpr Part part_of<Triangle<M, Which>> = Which;
template <class M>
inline constexpr bool is_lower = part_of<M> == Part::lower;

template <class M>
BATCHED_LINALG_INLINE constexpr Triangle<M, Part::lower> lower_triangle(const M &m) {
  return {m};
}
template <class M>
BATCHED_LINALG_INLINE constexpr Triangle<M, Part::upper> upper_triangle(const M &m) {
  return {m};
}

/// A matrix that a routine makes for itself.
template <class T, int Rows, int Cols>
struct Temporary : Shape {
  using value_type = T;
  static constexpr int static_rows = Rows, static_cols = Cols;
};

/// The workspace that one takes, in either layout, with an odd stride.
BATCHED_LINALG_INLINE constexpr std::size_t temporary_size(const Shape &m) {
  return static_cast<std::size_t>(m.rows | 1) * (m.cols | 1);
}

/// A scalar output, as a matrix.
template <class T>
BATCHED_LINALG_INLINE constexpr Operand<StridedAccess<T, int>, 1, 1> one_value(T *value) {
  return {{1, 1, value != nullptr}, {value, 0, 0}};
}

/// An array with one value for each of the first min(m, n) columns of a, as a matrix of one row.
template <class T, class A>
BATCHED_LINALG_INLINE constexpr auto diagonal_values(T *values, const A &a) {
  const int count = min(a.rows, a.cols);
  using Result = Operand<StridedAccess<T, int>, 1, min(A::static_rows, A::static_cols)>;
  return Result{{1, count, values != nullptr, count > 0}, {values, 0, 1}};
}

}  // namespace batched_linalg::detail
