// Matrices over memory that the caller already has, and views that reorder a matrix without
// copying.
#pragma once

#include <batched_linalg/core/matrix.hpp>
#include <cstddef>
#include <type_traits>

namespace batched_linalg {

namespace detail {

/// A list of indices: a pointer, an array, or anything called as perm(i).
template <class P>
concept Permutation = requires(const P &p) { p(0); } || requires(const P &p) { p[0]; };

template <Permutation P>
BATCHED_LINALG_INLINE constexpr int permuted(const P &perm, int i) {
  if constexpr (requires { perm(i); }) {
    return static_cast<int>(perm(i));
  } else {
    return static_cast<int>(perm[i]);
  }
}

}  // namespace detail

/// Row r is row perm(r) of another matrix, which is held by value.
template <class M, detail::Permutation P>
class matrix_permuted_rows_wrapper_t {
 public:
  BATCHED_LINALG_INLINE constexpr matrix_permuted_rows_wrapper_t(M mat, P perm, int nrows_active)
      : mat_(mat), perm_(perm), nrows_(nrows_active) {}

  BATCHED_LINALG_INLINE constexpr decltype(auto) operator()(int r, int c) const {
    return detail::entry(mat_, detail::permuted(perm_, r), c);
  }
  BATCHED_LINALG_INLINE constexpr int extent_int(int dimension) const {
    return dimension == 0 ? nrows_ : detail::ncols(mat_);
  }

 private:
  M mat_;
  P perm_;
  int nrows_;
};

/// Column c is column perm(c) of another matrix, which is held by value.
template <class M, detail::Permutation P>
class matrix_permuted_cols_wrapper_t {
 public:
  BATCHED_LINALG_INLINE constexpr matrix_permuted_cols_wrapper_t(M mat, P perm, int ncols_active)
      : mat_(mat), perm_(perm), ncols_(ncols_active) {}

  BATCHED_LINALG_INLINE constexpr decltype(auto) operator()(int r, int c) const {
    return detail::entry(mat_, r, detail::permuted(perm_, c));
  }
  BATCHED_LINALG_INLINE constexpr int extent_int(int dimension) const {
    return dimension == 0 ? detail::nrows(mat_) : ncols_;
  }

 private:
  M mat_;
  P perm_;
  int ncols_;
};

/// The transpose of another matrix, which is held by value.
template <class M>
class matrix_transpose_view_t {
 public:
  BATCHED_LINALG_INLINE constexpr explicit matrix_transpose_view_t(M mat) : mat_(mat) {}

  BATCHED_LINALG_INLINE constexpr decltype(auto) operator()(int r, int c) const {
    return detail::entry(mat_, c, r);
  }
  BATCHED_LINALG_INLINE constexpr int extent_int(int dimension) const {
    return dimension == 0 ? detail::ncols(mat_) : detail::nrows(mat_);
  }
  BATCHED_LINALG_INLINE static constexpr std::size_t static_extent(int dimension) {
    return detail::max(0, dimension == 0 ? detail::static_size<M, 1> : detail::static_size<M, 0>);
  }

 private:
  M mat_;
};

/// Entry (r, c) is ptr[r * row_stride + c * col_stride]: padded, column-major or interleaved data.
template <class T>
class matrix_strided_wrapper_t {
 public:
  BATCHED_LINALG_INLINE constexpr matrix_strided_wrapper_t(T *ptr, int nrows, int ncols,
                                                           std::ptrdiff_t row_stride,
                                                           std::ptrdiff_t col_stride)
      : ptr_(ptr), nrows_(nrows), ncols_(ncols), row_stride_(row_stride), col_stride_(col_stride) {}

  BATCHED_LINALG_INLINE constexpr T &operator()(int r, int c) const {
    return ptr_[r * row_stride_ + c * col_stride_];
  }
  BATCHED_LINALG_INLINE constexpr int extent_int(int dimension) const {
    return dimension == 0 ? nrows_ : ncols_;
  }

 private:
  T *ptr_;
  int nrows_, ncols_;
  std::ptrdiff_t row_stride_, col_stride_;
};

/// The transpose of a row-major orig_nrows × orig_ncols array.
template <class T>
class matrix_transpose_wrapper_t : public matrix_strided_wrapper_t<T> {
 public:
  BATCHED_LINALG_INLINE constexpr matrix_transpose_wrapper_t(T *ptr, int orig_nrows, int orig_ncols)
      : matrix_strided_wrapper_t<T>(ptr, orig_ncols, orig_nrows, 1, orig_ncols) {}

  template <detail::Permutation P>
  BATCHED_LINALG_INLINE constexpr auto GetPermutedRows(P perm, int nrows_active) const {
    return matrix_permuted_rows_wrapper_t<matrix_transpose_wrapper_t, P>(*this, perm, nrows_active);
  }
};

/// A row-major array.
template <class T>
class matrix_wrapper_t {
 public:
  BATCHED_LINALG_INLINE constexpr matrix_wrapper_t(T *ptr, int nrows, int ncols)
      : ptr_(ptr), nrows_(nrows), ncols_(ncols) {}

  BATCHED_LINALG_INLINE constexpr T &operator()(int r, int c) const {
    return ptr_[static_cast<std::ptrdiff_t>(r) * ncols_ + c];
  }
  BATCHED_LINALG_INLINE constexpr int extent_int(int dimension) const {
    return dimension == 0 ? nrows_ : ncols_;
  }

  BATCHED_LINALG_INLINE constexpr auto GetTranspose() const {
    return matrix_transpose_wrapper_t<T>(ptr_, nrows_, ncols_);
  }
  template <detail::Permutation P>
  BATCHED_LINALG_INLINE constexpr auto GetPermutedCols(P perm, int ncols_active) const {
    return matrix_permuted_cols_wrapper_t<matrix_wrapper_t, P>(*this, perm, ncols_active);
  }

 private:
  T *ptr_;
  int nrows_, ncols_;
};

/// An M × N matrix that owns its entries. Like an array, it is uninitialized unless given braces.
template <class T, int M, int N>
struct fixed_matrix_t {
  T data[M][N];

  BATCHED_LINALG_INLINE constexpr T &operator()(int r, int c) { return data[r][c]; }
  BATCHED_LINALG_INLINE constexpr const T &operator()(int r, int c) const { return data[r][c]; }
  BATCHED_LINALG_INLINE static constexpr int extent_int(int dimension) {
    return dimension == 0 ? M : N;
  }
  BATCHED_LINALG_INLINE static constexpr std::size_t static_extent(int dimension) {
    return extent_int(dimension);
  }
};

/// An M × N matrix over a T[M][N].
template <class T, int M, int N>
class fixed_matrix_wrapper_t {
 public:
  BATCHED_LINALG_INLINE constexpr explicit fixed_matrix_wrapper_t(T (&array)[M][N])
      : rows_(array) {}

  BATCHED_LINALG_INLINE constexpr T &operator()(int r, int c) const { return rows_[r][c]; }
  BATCHED_LINALG_INLINE static constexpr int extent_int(int dimension) {
    return dimension == 0 ? M : N;
  }
  BATCHED_LINALG_INLINE static constexpr std::size_t static_extent(int dimension) {
    return extent_int(dimension);
  }

 private:
  T (*rows_)[N];
};

}  // namespace batched_linalg
