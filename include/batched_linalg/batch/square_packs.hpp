// A batch of tiny square matrices on a CPU: packs again, but with every loop unrolled.
#pragma once

#include <batched_linalg/batch/packs.hpp>
#include <batched_linalg/execution/in_own_registers.hpp>

namespace batched_linalg::detail {

/// The mapping of packs whose operands are N × N, a row of N, or one right-hand side.
template <Real T, int Registers, int N>
class SquarePackMapping {
  using P = Pack<T, Registers>;
  template <int C>
  using Packed = InOwnRegisters<P, N, C>;

 public:
  BATCHED_LINALG_INLINE SquarePackMapping(P *buffer, int matrices)
      : buffer_(buffer), matrices_(matrices) {}

  BATCHED_LINALG_INLINE static Packed<N> create(const Shape & /*m*/) { return {N, N, 0}; }

  template <int C = N, class M>
  BATCHED_LINALG_INLINE Packed<C> open(const M &m) const {
    Packed<C> a{N, C, 0};
    if (!try_moving<Gather>(a, m)) {
      interleave<Gather>(buffer_, N, m, matrices_);
      each_entry(a, [&](auto i, auto j) { a.set(i, j, buffer_[j.index * N + i]); });
    }
    return a;
  }
  BATCHED_LINALG_INLINE Packed<1> open_right_hand_sides(const BatchOperand<T> &m) const {
    return open<1>(m);
  }

  template <int C, class M>
  BATCHED_LINALG_INLINE void store(Packed<C> &a, const M &m) const {
    if (try_moving<Scatter>(a, m)) return;
    each_entry(a, [&](auto i, auto j) { buffer_[j.index * N + i] = a(i, j); });
    interleave<Scatter>(buffer_, N, m, matrices_);
  }

  template <int Arrays = 1>
  BATCHED_LINALG_INLINE static auto per_column(const Distributed auto &a) {
    return a.values();
  }

 private:
  /// Batches of either dense layout move without the buffer.
  template <class Direction, int C, class M>
  BATCHED_LINALG_INLINE bool try_moving(Packed<C> &a, const M &m) const {
    if (matrices_ < P::width || m.rows < N) return false;
    if (m.batch_stride == 1) {
      unrolled<N * C>([&](int k) {
        const int i = k % N, j = k / N;
        if (!is_lower<M> || j <= i) Direction::adjacent(a.slots[i][j], &m.at(i, j));
      });
    } else if (m.at.row_stride == C && (C == 1 || m.at.col_stride == 1)) {
      move_row_major<Direction>(a, m);
    } else {
      return false;
    }
    return true;
  }

  template <class Direction, int C>
  BATCHED_LINALG_INLINE static void move_row_major(Packed<C> &a, const BatchOperand<T> &m) {
    constexpr int width = P::register_width, in_blocks = N * C / width * width;
    const auto slot = [&](int k) { return &a.slots[k / C][k % C]; };
    unrolled<in_blocks / width>([&](int block) {
      P *x[width];
      unrolled<width>([&](int k) { x[k] = slot(block * width + k); });
      unrolled<Registers>([&](int r) {
        Direction::square(x, r, m.at.data + (block + r * m.batch_stride) * width, m.batch_stride);
      });
    });
    unrolled<N * C - in_blocks>([&](int k) {
      Direction::strided(*slot(in_blocks + k), m.at.data + in_blocks + k, m.batch_stride, P::width);
    });
  }

  P *buffer_;
  int matrices_;
};

/// Launches if the matrices are square, of a size from 3 to N.
template <int N, class Exec, class Job>
bool try_square_packs(const char *label, const Exec &exec, const Job &job) {
  if constexpr (N < 3) {
    return false;
  } else {
    constexpr int registers = Job::Tuning::square_pack_registers;
    using T = typename Job::Scalar;
    using P = Pack<T, registers>;
    using Kernel = PackKernel<Job, registers, SquarePackMapping<T, registers, N>>;
    if (!job.operands[0].is(N, N)) return try_square_packs<N - 1>(label, exec, job);
    for (int position = 0; const Shape &m : job.operands) {
      if (m.cols != (position++ == Job::Algorithm::right_hand_sides ? 1 : N) && m.given)
        return false;
    }
    if (2 * job.count <= P::width) return false;
    ThreadShares<P, Exec, Kernel>{{job}, divide_up(job.count, P::width), N * N}.launch(label, exec);
    return true;
  }
}

}  // namespace batched_linalg::detail
