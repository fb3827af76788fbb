// A batch of tiny square matrices on a CPU: packs again, but with every loop unrolled.
#pragma once

#include <batched_linalg/batch/packs.hpp>
#include <batched_linalg/execution/in_own_registers.hpp>

namespace batched_linalg::detail {

/// The mapping of packs whose operands are N × N, or a row of N.
template <Real T, int Registers, int N>
class SquarePackMapping {
  using P = Pack<T, Registers>;
  using Packed = InOwnRegisters<P, N, N>;

 public:
  BATCHED_LINALG_INLINE SquarePackMapping(P *buffer, int matrices)
      : buffer_(buffer), matrices_(matrices) {}

  BATCHED_LINALG_INLINE static Packed create(const Shape & /*m*/) { return {N, N, 0}; }

  BATCHED_LINALG_INLINE Packed open(const BatchOperand<T> &m) const {
    Packed a = create(m);
    if (!try_moving<Gather>(a, m)) {
      interleave<Gather>(buffer_, N, m, matrices_);
      each_entry(a, [&](auto i, auto j) { a.set(i, j, buffer_[j.index * N + i]); });
    }
    return a;
  }

  BATCHED_LINALG_INLINE void store(Packed &a, const BatchOperand<T> &m) const {
    if (try_moving<Scatter>(a, m)) return;
    each_entry(a, [&](auto i, auto j) { buffer_[j.index * N + i] = a(i, j); });
    interleave<Scatter>(buffer_, N, m, matrices_);
  }

  template <int Arrays = 1>
  BATCHED_LINALG_INLINE static auto per_column(const Packed &a) {
    return a.values();
  }

 private:
  /// Batches of either dense layout move without the buffer.
  template <class Direction>
  BATCHED_LINALG_INLINE bool try_moving(Packed &a, const BatchOperand<T> &m) const {
    if (matrices_ < P::width || m.rows < N) return false;
    if (m.batch_stride == 1) {
      unrolled<N * N>(
          [&](int k) { Direction::adjacent(a.slots[k % N][k / N], &m.at(k % N, k / N)); });
    } else if (m.at.row_stride == N && m.at.col_stride == 1) {
      move_row_major<Direction>(a, m);
    } else {
      return false;
    }
    return true;
  }

  template <class Direction>
  BATCHED_LINALG_INLINE static void move_row_major(Packed &a, const BatchOperand<T> &m) {
    constexpr int width = P::register_width, in_blocks = N * N / width * width;
    const auto slot = [&](int k) { return &a.slots[k / N][k % N]; };
    unrolled<in_blocks / width>([&](int block) {
      P *x[width];
      unrolled<width>([&](int k) { x[k] = slot(block * width + k); });
      unrolled<Registers>([&](int r) {
        Direction::square(x, r, m.at.data + (block + r * m.batch_stride) * width, m.batch_stride);
      });
    });
    unrolled<N * N - in_blocks>([&](int k) {
      Direction::strided(*slot(in_blocks + k), m.at.data + in_blocks + k, m.batch_stride, P::width);
    });
  }

  P *buffer_;
  int matrices_;
};

/// Launches if the matrices are N × N.
template <int Registers, int N, class Exec, class Job>
bool try_square_packs(const char *label, const Exec &exec, const Job &job) {
  using T = typename Job::Scalar;
  using P = Pack<T, Registers>;
  using Kernel = PackKernel<Job, Registers, SquarePackMapping<T, Registers, N>>;
  if (!job.operands[0].is(N, N) || 2 * job.count <= P::width) return false;
  ThreadShares<P, Exec, Kernel>{{job}, divide_up(job.count, P::width), N * N}.launch(label, exec);
  return true;
}

}  // namespace batched_linalg::detail
