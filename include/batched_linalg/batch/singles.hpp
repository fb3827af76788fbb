// A batch whose matrices a thread takes one at a time, because they are too large or too few for
// packs.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/batch/thread_shares.hpp>
#include <batched_linalg/core/pack.hpp>
#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/execution/in_row_stripes.hpp>
#include <batched_linalg/execution/in_stripes.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <cstddef>
#include <cstdint>

namespace batched_linalg::detail {

/// The mapping of one of a few adjacent matrices, whose buffers are share scalars apart. Where the
/// batch index runs fastest they have the same cache lines, so the first fills all the buffers, and
/// the last empties them.
template <Real T>
class AdjacentStripes : public StripedMapping<T> {
  using Base = StripedMapping<T>;
  static constexpr int width = simd_width<T>;

 public:
  BATCHED_LINALG_INLINE AdjacentStripes(T *buffer, T *workspace, int seat, int matrices,
                                        std::size_t share)
      : Base(buffer + seat * share, workspace), seat_(seat), matrices_(matrices), share_(share) {}

  template <class M>
  BATCHED_LINALG_INLINE InStripes<T> open(const M &m) {
    if (!moves_together(m)) return Base::open(m);
    const InStripes<T> a = this->take(m);
    if (seat_ > 0) return a;
    each_entry(a, [&](Stripe<T> i, Column j) {
      Pack<T> block[width];
      unrolled<width>([&](int r) {
        block[r] = i.first + r < m.rows ? Pack<T>::load(&m.at(i.first + r, j.index)) : 0;
      });
      transpose(block);
      unrolled<width>(
          [&](int seat) { block[seat].store(a.address(i.first, j.index) + seat * share_); });
    });
    return a;
  }
  BATCHED_LINALG_INLINE InStripes<T> open_right_hand_sides(const auto &m) { return open(m); }

  template <class M>
  BATCHED_LINALG_INLINE void store(const InStripes<T> &a, const M &m) const {
    if (!moves_together(m)) return Base::store(a, m);
    if (seat_ < width - 1) return;
    for (int j = 0; j < m.cols; ++j) {
      const int top = is_lower<M> ? j : 0;
      for (int i = top & -width; i < m.rows; i += width) {
        Pack<T> block[width];
        unrolled<width>([&](int seat) {
          block[seat] = Pack<T>::load(a.address(i, j) - (seat_ - seat) * share_);
        });
        transpose(block);
        unrolled<width>([&](int r) {
          if (i + r >= top && i + r < m.rows) block[r].store(&m.at(i + r, j) - seat_);
        });
      }
    }
  }

 private:
  BATCHED_LINALG_INLINE bool moves_together(const BatchOperand<T> &m) const {
    return matrices_ == width && m.batch_stride == 1;
  }
  int seat_, matrices_;
  std::size_t share_;
};

template <class Job>
struct StripesKernel {
  using T = typename Job::Scalar;
  using Mapping = StripesFor<typename Job::Algorithm, T, AdjacentStripes<T>>;
  Job job;
  int adjacent;       ///< The matrices of a chunk.
  std::size_t share;  ///< The scalars of buffer for each.

  BATCHED_LINALG_INLINE static std::size_t share_of(const Job &of) {
    return of.with_operands(0, [](const auto &...operands) {
      return striped_size<typename Job::Algorithm, Mapping>(operands...);
    });
  }

  BATCHED_LINALG_FLAT_OUT_OF_LINE void operator()(std::int64_t chunk, T *__restrict buffer) const {
    const std::int64_t first = chunk * adjacent;
    const int matrices = static_cast<int>(min<std::int64_t>(adjacent, job.count - first));
    for (int seat = 0; seat < matrices; ++seat) {
      Mapping mapping(buffer, buffer + adjacent * share, seat, matrices, share);
      job.status.set(first + seat, as_int(job.run(mapping, first + seat)));
    }
  }
};

template <class Job>
struct InPlaceKernel {
  using T = typename Job::Scalar;
  Job job;

  BATCHED_LINALG_FLAT void operator()(std::int64_t b, T *workspace) const {
    InPlaceMapping<T, Solo> mapping({}, workspace);
    job.status.set(b, job.run(mapping, b));
  }
};

/// Runs on any execution space.
template <class Exec, class Job>
void launch_one_at_a_time(const char *label, const Exec &exec, const Job &job) {
  using T = typename Job::Scalar;
  if constexpr (OnHost<Exec> && Job::Algorithm::worth_a_copy) {
    constexpr int width = simd_width<T>;
    const std::size_t share = StripesKernel<Job>::share_of(job);
    const int adjacent = job.operands[0].batch_stride == 1 &&
                                 job.count >= 4 * width * exec.concurrency() &&
                                 share * width * sizeof(T) <= tuning::cpu_buffer_bytes
                             ? width
                             : 1;
    ThreadShares<T, Exec, StripesKernel<Job>>{
        {job, adjacent, share}, divide_up(job.count, adjacent), adjacent * share + job.workspace}
        .launch(label, exec);
  } else {
    ThreadShares<T, Exec, InPlaceKernel<Job>>{{job}, job.count, job.workspace}.launch(label, exec);
  }
}

}  // namespace batched_linalg::detail
