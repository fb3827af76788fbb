// The matrix types that a routine is given. A kind makes its type over the memory of a slot, and
// states the layout and shape that this needs, if any.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/matrix_utils.hpp>
#include <concepts>
#include <optional>

#include "harness/routine.hpp"

// Outside the namespaces of the library and the tests, as an application's types are.
namespace application {

template <std::floating_point T>
struct Grid {
  KOKKOS_FUNCTION T &operator()(int r, int c) const { return origin[r * down + c * across]; }
  KOKKOS_FUNCTION friend int GetNrows(const Grid &grid) { return grid.height; }
  KOKKOS_FUNCTION friend int GetNcols(const Grid &grid) { return grid.width; }

  T *origin;
  int height, width, down, across;
};

template <std::floating_point T>
class Array {
 public:
  KOKKOS_FUNCTION explicit Array(const Grid<T> &grid) : grid_(grid) {}
  KOKKOS_FUNCTION T &operator()(int r, int c) const { return grid_(r, c); }
  KOKKOS_FUNCTION int extent_int(int dim) const { return dim == 0 ? grid_.height : grid_.width; }

 private:
  Grid<T> grid_;
};

struct Reversal {
  KOKKOS_FUNCTION int operator()(int i) const { return length - 1 - i; }
  int length;
};

}  // namespace application

namespace test {

namespace bl = batched_linalg;

template <class K>
concept MatrixKind = requires(double *data, const Slot &slot) {
  K::name;
  K::layout;
  K::shape;
  K::make(data, slot);
};

/// Unmanaged and in no particular memory space, so that it can also lie over team scratch.
template <class Data, class ArrayLayout>
using AnyView = Kokkos::View<Data, ArrayLayout, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

namespace kind {

struct Any {
  static constexpr std::optional<Layout> layout{};
  static constexpr std::optional<Shape> shape{};
};
struct RowMajor : Any {
  static constexpr std::optional<Layout> layout{Layout::row_major};
};
struct ColumnMajor : Any {
  static constexpr std::optional<Layout> layout{Layout::column_major};
};

struct Strided : Any {
  static constexpr const char *name = "matrix_strided_wrapper_t";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    return bl::matrix_strided_wrapper_t<T>(data, s.rows, s.cols, s.row_stride, s.col_stride);
  }
};

struct Wrapper : RowMajor {
  static constexpr const char *name = "matrix_wrapper_t";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    return bl::matrix_wrapper_t<T>(data, s.rows, s.cols);
  }
};

struct TransposeWrapper : ColumnMajor {
  static constexpr const char *name = "matrix_transpose_wrapper_t";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    return bl::matrix_transpose_wrapper_t<T>(data, s.cols, s.rows);
  }
};

struct UserType : Any {
  static constexpr const char *name = "a type with GetNrows and GetNcols";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    return application::Grid<T>{data, s.rows, s.cols, s.row_stride, s.col_stride};
  }
};

struct ExtentInt : Any {
  static constexpr const char *name = "a type with extent_int";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    return application::Array<T>(UserType::make(data, s));
  }
};

struct TransposeView : Any {
  static constexpr const char *name = "matrix_transpose_view_t";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    const application::Grid<T> flipped{data, s.cols, s.rows, s.col_stride, s.row_stride};
    return bl::matrix_transpose_view_t<application::Grid<T>>(flipped);
  }
};

// Each of these two reverses a matrix that is itself reversed, and so leaves the slot's order.
struct PermutedRows : Any {
  static constexpr const char *name = "matrix_permuted_rows_wrapper_t";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    T *last = data + Kokkos::max(s.rows - 1, 0) * s.row_stride;
    const application::Grid<T> reversed{last, s.rows, s.cols, -s.row_stride, s.col_stride};
    return bl::matrix_permuted_rows_wrapper_t(reversed, application::Reversal{s.rows}, s.rows);
  }
};

struct PermutedCols : Any {
  static constexpr const char *name = "matrix_permuted_cols_wrapper_t";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    T *last = data + Kokkos::max(s.cols - 1, 0) * s.col_stride;
    const application::Grid<T> reversed{last, s.rows, s.cols, s.row_stride, -s.col_stride};
    return bl::matrix_permuted_cols_wrapper_t(reversed, application::Reversal{s.cols}, s.cols);
  }
};

struct ViewLeft : ColumnMajor {
  static constexpr const char *name = "a LayoutLeft View";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    return AnyView<T **, Kokkos::LayoutLeft>(data, s.rows, s.cols);
  }
};

struct PaddedSubview : Any {
  static constexpr const char *name = "a subview of a LayoutRight View";
  static constexpr std::optional<Layout> layout{Layout::padded_rows};
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    const AnyView<T **, Kokkos::LayoutRight> whole(data, s.rows, s.row_stride);
    return Kokkos::subview(whole, Kokkos::ALL, Kokkos::pair(0, s.cols));
  }
};

struct ViewStride : Any {
  static constexpr const char *name = "a LayoutStride View";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    const Kokkos::LayoutStride strides(s.rows, s.row_stride, s.cols, s.col_stride);
    return AnyView<T **, Kokkos::LayoutStride>(data, strides);
  }
};

struct Mdspan : RowMajor {
  static constexpr const char *name = "Kokkos::mdspan";
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &s) {
    return Kokkos::mdspan<T, Kokkos::dextents<int, 2>>(data, s.rows, s.cols);
  }
};

template <int M, int N>
struct FixedWrapper : RowMajor {
  static constexpr const char *name = "fixed_matrix_wrapper_t";
  static constexpr std::optional<Shape> shape{Shape{M, N}};
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &) {
    return bl::fixed_matrix_wrapper_t<T, M, N>(*reinterpret_cast<T(*)[M][N]>(data));
  }
};

template <int M, int N>
struct StaticView : ColumnMajor {
  static constexpr const char *name = "a View with static extents";
  static constexpr std::optional<Shape> shape{Shape{M, N}};
  template <std::floating_point T>
  KOKKOS_FUNCTION static auto make(T *data, const Slot &) {
    return AnyView<T[M][N], Kokkos::LayoutLeft>(data);
  }
};

}  // namespace kind
}  // namespace test
