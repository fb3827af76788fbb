// Moving the entries of consecutive matrices into and out of the lanes of SIMD packs.
#pragma once

#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/core/pack.hpp>
#include <cstddef>

namespace batched_linalg::detail {

/// From the matrices to the packs. Each function takes the first matrix's entry, and the distance
/// to the next matrix.
struct Gather {
  template <class P, Real T>
  BATCHED_LINALG_INLINE static void adjacent(P &x, const T *entry) {
    x = P::load(entry);
  }

  /// Lanes past the given number of matrices repeat the last one.
  template <class P, Real T>
  BATCHED_LINALG_INLINE static void strided(P &x, const T *entry, std::ptrdiff_t stride,
                                            int matrices) {
    x = P::generate([&](int lane) { return entry[min(lane, matrices - 1) * stride]; });
  }

  /// As many entries in a row as a register has lanes, to register r of as many packs.
  template <class P, Real T, int Width>
  BATCHED_LINALG_INLINE static void square(P *const (&x)[Width], int r, const T *entry,
                                           std::ptrdiff_t stride) {
    Pack<T> block[Width];
    unrolled<Width>([&](int k) { block[k] = Pack<T>::load(entry + k * stride); });
    transpose(block);
    unrolled<Width>([&](int k) { x[k]->at[r] = block[k].at[0]; });
  }
};

/// The way back.
struct Scatter {
  template <class P, Real T>
  BATCHED_LINALG_INLINE static void adjacent(const P &x, T *entry) {
    x.store(entry);
  }

  template <class P, Real T>
  BATCHED_LINALG_INLINE static void strided(const P &x, T *entry, std::ptrdiff_t stride,
                                            int matrices) {
    unrolled<P::width>([&](int lane) {
      if (lane < matrices) entry[lane * stride] = x[lane];
    });
  }

  template <class P, Real T, int Width>
  BATCHED_LINALG_INLINE static void square(P *const (&x)[Width], int r, T *entry,
                                           std::ptrdiff_t stride) {
    Pack<T> block[Width];
    unrolled<Width>([&](int k) { block[k].at[0] = x[k]->at[r]; });
    transpose(block);
    unrolled<Width>([&](int k) { block[k].store(entry + k * stride); });
  }
};

/// Moves between the given number of matrices from m on and column-major packs. It depends on no
/// algorithm, so all share one copy.
template <class Direction, bool LowerOnly = false, Real T, int Registers>
BATCHED_LINALG_FLAT_OUT_OF_LINE void interleave(Pack<T, Registers> *packs,
                                                std::ptrdiff_t pack_stride,
                                                const BatchOperand<T> &m, int matrices) {
  using P = Pack<T, Registers>;
  constexpr int width = P::register_width;
  // Walks the entries in the order of memory: line by line, and along each line.
  const bool by_rows = m.rows == 1 || (m.cols > 1 && m.at.col_stride < m.at.row_stride);
  const Operand<StridedAccess<T>> lines = by_rows ? m : m.transposed();
  const StridedAccess<P> by_columns{packs, 1, pack_stride};
  const StridedAccess<P> packed = by_rows ? by_columns : by_columns.transposed();
  const std::ptrdiff_t stride = m.batch_stride;
  int i = 0, j = 0;
  const auto each_remaining = [&](const auto &f) {
    for (; i < lines.rows; ++i, j = 0) {
      if (LowerOnly && !by_rows) j = max(j, i);
      for (const int last = LowerOnly && by_rows ? i + 1 : lines.cols; j < last; ++j)
        f(packed(i, j), &lines.at(i, j));
    }
  };

  if (matrices < P::width) {
    each_remaining([&](P &x, T *entry) { Direction::strided(x, entry, stride, matrices); });
  } else if (stride == 1) {
    each_remaining([](P &x, T *entry) { Direction::adjacent(x, entry); });
  } else {
    const bool dense =
        lines.at.col_stride == 1 && (lines.rows == 1 || lines.at.row_stride == lines.cols);
    const int entries = dense ? lines.rows * lines.cols : 0;
    for (int first = 0; first + width <= entries; first += width) {
      const bool upper = by_rows ? j > i && j + width <= lines.cols : j + width <= i;
      P *x[width];
      unrolled<width>([&](int k) {
        x[k] = &packed(i, j);
        if (++j == lines.cols) j = 0, ++i;
      });
      if (LowerOnly && upper) continue;
      unrolled<Registers>([&](int r) {
        Direction::square(x, r, lines.at.data + first + r * width * stride, stride);
      });
    }
    each_remaining([&](P &x, T *entry) { Direction::strided(x, entry, stride, P::width); });
  }
}

}  // namespace batched_linalg::detail
