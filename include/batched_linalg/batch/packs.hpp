// A batch on a CPU: each SIMD lane takes a matrix, so the scalar algorithm runs unchanged.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/interleave.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/core/pack.hpp>
#include <batched_linalg/execution/call.hpp>
#include <cstddef>
#include <cstdint>

namespace batched_linalg::detail {

/// Reaches a column-major matrix.
template <class T>
struct ColumnMajorAccess {
  using value_type = T;
  T *data;
  std::ptrdiff_t stride;
  BATCHED_LINALG_INLINE T &operator()(int i, int j) const { return data[j * stride + i]; }
};

/// The mapping that interleaves consecutive matrices in a buffer of packs.
template <Real T, int Registers>
class PackMapping {
  using P = Pack<T, Registers>;
  using Packed = InMemory<ColumnMajorAccess<P>, Solo, Registers <= 2 ? 4 : 2>;

 public:
  static constexpr bool holds_several = true;

  /// The packs that an operand takes. An odd stride spreads a row over the cache's sets.
  BATCHED_LINALG_INLINE static std::size_t size_of(const Shape &m) {
    return static_cast<std::size_t>(m.rows | 1) * m.cols;
  }

  /// Lanes past the given number of matrices repeat the last one.
  BATCHED_LINALG_INLINE PackMapping(P *buffer, int matrices)
      : buffer_(buffer), matrices_(matrices) {}

  BATCHED_LINALG_INLINE Packed create(const Shape &m) {
    return {{take(size_of(m)), m.rows | 1}, m.rows, m.cols, {}};
  }

  template <class M>
  BATCHED_LINALG_INLINE Packed open(const M &m) {
    Packed a = create(m);
    interleave<Gather, is_lower<M>>(a.access().data, a.access().stride, m, matrices_);
    return a;
  }
  BATCHED_LINALG_INLINE Packed open_right_hand_sides(const BatchOperand<T> &m) { return open(m); }

  template <class M>
  BATCHED_LINALG_INLINE void store(const Packed &a, const M &m) const {
    interleave<Scatter, is_lower<M>>(a.access().data, a.access().stride, m, matrices_);
  }

  template <int Arrays = 1>
  BATCHED_LINALG_INLINE auto per_column(const Packed &a) {
    return a.template values_in<Arrays>(take(Arrays * a.cols()));
  }

  /// Calls f(matrix, its value).
  BATCHED_LINALG_INLINE void each_own(const P &values, const auto &f) const {
    for (int lane = 0; lane < matrices_; ++lane) f(lane, static_cast<int>(values[lane]));
  }

 private:
  BATCHED_LINALG_INLINE P *take(std::size_t count) {
    buffer_ += count;
    return buffer_ - count;
  }

  P *buffer_;
  int matrices_;
};

/// Gives each thread an equal, contiguous share of the chunks of a batch, and a buffer of Items.
template <class Item, class Exec, class Kernel>
struct ThreadShares {
  using Policy = Kokkos::TeamPolicy<Exec>;
  Kernel kernel;
  std::int64_t chunks;
  std::size_t items;

  KOKKOS_FUNCTION void operator()(const typename Policy::member_type &member) const {
    Item *const buffer = take_scratch<Item>(member, 1, items);
    const std::int64_t rank = member.league_rank(), size = member.league_size();
    const std::int64_t last = chunks * (rank + 1) / size;
    for (std::int64_t chunk = chunks * rank / size; chunk < last; ++chunk) kernel(chunk, buffer);
  }

  void launch(const char *label, const Exec &exec) const {
    Policy policy(exec, static_cast<int>(min<std::int64_t>(chunks, exec.concurrency())), 1);
    policy.set_scratch_size(1, Kokkos::PerTeam((items + 1) * sizeof(Item)));
    Kokkos::parallel_for(label, policy, *this);
  }
};

template <class Job, int Registers, class Mapping = PackMapping<typename Job::Scalar, Registers>>
struct PackKernel {
  using T = typename Job::Scalar;
  using P = Pack<T, Registers>;
  Job job;

  BATCHED_LINALG_FLAT_OUT_OF_LINE void operator()(std::int64_t chunk, P *buffer) const {
    const std::int64_t first = chunk * P::width;
    const int matrices = static_cast<int>(min<std::int64_t>(P::width, job.count - first));
    Mapping mapping(buffer, matrices);
    T results[P::width];
    job.run(mapping, first).store(results);
    if (job.status.data == nullptr) return;
    for (int b = 0; b < matrices; ++b) job.status.set(first + b, static_cast<int>(results[b]));
  }
};

template <class Job>
struct OneMatrixKernel {
  Job job;

  KOKKOS_FUNCTION void operator()(std::int64_t b, typename Job::Scalar *workspace) const {
    job.status.set(b, job.with_operands(b, [&](const auto &...operands) {
      return run_alone(job.routine(b), workspace, operands...);
    }));
  }
};

/// Runs on any execution space.
template <class Exec, class Job>
void launch_one_at_a_time(const char *label, const Exec &exec, const Job &job) {
  using Shares = ThreadShares<typename Job::Scalar, Exec, OneMatrixKernel<Job>>;
  Shares{{job}, job.count, job.workspace}.launch(label, exec);
}

/// Launches unless the packs would exceed the given bytes, or stay half empty.
template <int Registers, class Exec, class Job>
bool try_packs(const char *label, const Exec &exec, const Job &job, std::size_t most_bytes) {
  using T = typename Job::Scalar;
  using P = Pack<T, Registers>;
  const std::size_t packs = job.footprint(PackMapping<T, Registers>::size_of);
  if (packs * sizeof(P) > most_bytes || 2 * job.count <= P::width) return false;
  using Shares = ThreadShares<P, Exec, PackKernel<Job, Registers>>;
  Shares{{job}, divide_up(job.count, P::width), packs}.launch(label, exec);
  return true;
}

template <class Exec, class Job>
void launch_on_cpu(const char *label, const Exec &exec, const Job &job) {
  if constexpr (Job::Algorithm::worth_a_copy) {
    const std::size_t limit = job.operands[0].batch_stride == 1
                                  ? Job::Tuning::batch_fastest_wide_pack_bytes
                                  : Job::Tuning::wide_pack_bytes;
    if (try_packs<Job::Tuning::wide_pack_registers>(label, exec, job, limit)) return;
    if (try_packs<1>(label, exec, job, Job::Tuning::narrow_pack_bytes)) return;
  }
  launch_one_at_a_time(label, exec, job);
}

}  // namespace batched_linalg::detail
