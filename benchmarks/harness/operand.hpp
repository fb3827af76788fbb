// The arguments of a routine: their description, and a batch of them in memory.
#pragma once

#include <Kokkos_Core.hpp>
#include <concepts>
#include <cstdint>
#include <vector>

#include "harness/problem.hpp"

namespace bench {

using Exec = Kokkos::DefaultExecutionSpace;
inline constexpr bool on_cpu = std::same_as<Exec::memory_space, Kokkos::HostSpace>;

/// One argument of a routine. What is read and written sets the memory floor, and tells the
/// benchmark's own kernels what to load and store.
struct Operand {
  int rows = 0;
  int cols = 0;
  bool read = false;
  int written_rows = 0;  ///< The result fills a leading block of this size.
  int written_cols = 0;
  bool is_vector = false;

  KOKKOS_FUNCTION constexpr int size() const { return rows * cols; }
  constexpr int entries_moved() const { return (read ? size() : 0) + written_rows * written_cols; }
};

KOKKOS_INLINE_FUNCTION constexpr int order(Shape shape) {
  return Kokkos::min(shape.rows, shape.cols);
}

KOKKOS_INLINE_FUNCTION constexpr Operand input(int rows, int cols) { return {rows, cols, true}; }

KOKKOS_INLINE_FUNCTION constexpr Operand output(int rows, int cols) {
  return {rows, cols, false, rows, cols};
}

KOKKOS_INLINE_FUNCTION constexpr Operand updated(int rows, int cols) {
  return {rows, cols, true, rows, cols};
}

/// An input whose leading square block receives a triangular factor.
KOKKOS_INLINE_FUNCTION constexpr Operand factored(int rows, int cols) {
  return {rows, cols, true, order({rows, cols}), order({rows, cols})};
}

/// Marks a one-column operand that the in-kernel calls take as a pointer.
KOKKOS_INLINE_FUNCTION constexpr Operand as_vector(Operand column) {
  column.is_vector = true;
  return column;
}

/// One operand of every problem in a batch. It does not own its memory.
template <std::floating_point T>
struct Batch {
  T *data = nullptr;
  int count = 0;
  int rows = 0;
  int cols = 0;
  std::int64_t batch_stride = 0;
  std::int64_t row_stride = 0;
  std::int64_t col_stride = 0;

  KOKKOS_FUNCTION T *matrix(int b) const { return data + b * batch_stride; }

  KOKKOS_FUNCTION T &operator()(int b, int r, int c) const {
    return matrix(b)[r * row_stride + c * col_stride];
  }

  KOKKOS_FUNCTION bool is_row_major() const { return col_stride == 1 && row_stride == cols; }

  Batch transposed() const {
    return {data, count, cols, rows, batch_stride, col_stride, row_stride};
  }

  /// The batch calls take strides at run time, so this one View type serves every layout.
  auto matrices() const {
    return Kokkos::View<T ***, Kokkos::LayoutStride, Exec>(
        data, Kokkos::LayoutStride(count, batch_stride, rows, row_stride, cols, col_stride));
  }

  auto vectors() const {
    return Kokkos::View<T **, Kokkos::LayoutStride, Exec>(
        data, Kokkos::LayoutStride(count, batch_stride, rows, row_stride));
  }
};

/// All operands of a routine, in the order of its arguments.
template <std::floating_point T>
using Batches = std::vector<Batch<T>>;

}  // namespace bench
