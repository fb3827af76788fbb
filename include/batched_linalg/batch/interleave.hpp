// Moving the entries of consecutive matrices into and out of the lanes of SIMD packs.
#pragma once

#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/core/pack.hpp>
#include <batched_linalg/execution/tuning.hpp>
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

/// Calls f(i, first, last) on the entries of each row that lie in the given part.
BATCHED_LINALG_INLINE void each_line(const Shape &m, Part part, const auto &f) {
  for (int i = 0; i < m.rows; ++i)
    f(i, part == Part::upper ? i : 0, part == Part::lower ? min(i + 1, m.cols) : m.cols);
}

/// Moves between the given number of matrices from m on and column-major packs. It depends on no
/// algorithm, so all share one copy.
template <class Direction, Real T, int Registers>
BATCHED_LINALG_FLAT_OUT_OF_LINE void interleave(Pack<T, Registers> *packs,
                                                std::ptrdiff_t pack_stride,
                                                const BatchOperand<T> &m, int matrices,
                                                Part part = Part::whole) {
  using P = Pack<T, Registers>;
  constexpr int width = P::register_width;
  // Walks the entries in the order of memory: line by line, and along each line.
  const bool by_rows = m.rows == 1 || (m.cols > 1 && m.at.col_stride < m.at.row_stride);
  const Operand<StridedAccess<T>> lines = by_rows ? m : m.transposed();
  const StridedAccess<P> by_columns{packs, 1, pack_stride};
  const StridedAccess<P> packed = by_rows ? by_columns : by_columns.transposed();
  const std::ptrdiff_t stride = m.batch_stride;
  if (!by_rows && part != Part::whole) part = part == Part::lower ? Part::upper : Part::lower;

  const auto each_entry = [&](const auto &f) {
    each_line(lines, part, [&](int i, int first, int last) {
      for (int j = first; j < last; ++j) f(packed(i, j), &lines.at(i, j));
    });
  };
  const auto move_one = [&](P &x, T *entry) { Direction::strided(x, entry, stride, P::width); };
  const auto move_square = [&](T *entry, const auto &next_pack) {
    P *x[width];
    unrolled<width>([&](int k) { x[k] = &next_pack(k); });
    unrolled<Registers>(
        [&](int r) { Direction::square(x, r, entry + r * width * stride, stride); });
  };

  if (matrices < P::width) {
    each_entry([&](P &x, T *entry) { Direction::strided(x, entry, stride, matrices); });
  } else if (stride == 1) {
    // There are more streams than a CPU follows by itself.
    const bool ahead = m.rows * m.cols <= tuning::prefetched_entries;
    each_entry([&](P &x, T *entry) {
      Direction::adjacent(x, entry);
      if (ahead) prefetch<sizeof(P)>(entry + P::width);
    });
  } else if (lines.at.col_stride == 1 && lines.cols >= width) {
    each_line(lines, part, [&](int i, int next, int last) {
      // The last square of a line may overlap the one before.
      for (; next + 1 < last; next += width) {
        const int j = min(next, lines.cols - width);
        move_square(&lines.at(i, j), [&](int k) -> P & { return packed(i, j + k); });
      }
      if (next < last) move_one(packed(i, next), &lines.at(i, next));
    });
  } else if (lines.at.col_stride == 1 && lines.at.row_stride == lines.cols) {
    // Squares run on across short lines.
    int i = 0, j = 0, done = 0;
    const auto next_pack = [&](int /*k*/) -> P & {
      P &x = packed(i, j);
      if (++j == lines.cols) j = 0, ++i;
      return x;
    };
    for (; done + width <= lines.rows * lines.cols; done += width)
      move_square(lines.at.data + done, next_pack);
    for (; done < lines.rows * lines.cols; ++done) move_one(next_pack(0), lines.at.data + done);
  } else {
    each_entry(move_one);
  }
}

}  // namespace batched_linalg::detail
