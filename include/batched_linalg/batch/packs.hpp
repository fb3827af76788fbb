// A batch on a CPU: each SIMD lane takes a matrix, so the scalar algorithm runs unchanged.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/interleave.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/batch/singles.hpp>
#include <batched_linalg/batch/thread_shares.hpp>
#include <batched_linalg/core/pack.hpp>
#include <batched_linalg/execution/in_memory.hpp>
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
  using Packed = InMemory<ColumnMajorAccess<P>, Solo, 2>;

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
    interleave<Gather>(a.access().data, a.access().stride, m, matrices_, part_of<M>);
    return a;
  }
  BATCHED_LINALG_INLINE Packed open_right_hand_sides(const BatchOperand<T> &m) { return open(m); }

  template <class M>
  BATCHED_LINALG_INLINE void store(const Packed &a, const M &m) const {
    interleave<Scatter>(a.access().data, a.access().stride, m, matrices_, part_of<M>);
  }

  template <int Arrays = 1>
  BATCHED_LINALG_INLINE auto per_column(const Packed &a) {
    return a.template values_in<Arrays>(take(Arrays * a.cols()));
  }

  /// The pack of f(matrix).
  BATCHED_LINALG_INLINE P from_own(const auto &f) const {
    return P::generate([&](int lane) { return static_cast<T>(f(min(lane, matrices_ - 1))); });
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
  using Tuning = typename Job::Tuning;
  if (try_packs<Tuning::wide_pack_registers>(label, exec, job, Tuning::wide_pack_bytes)) return;
  const std::size_t share = tuning::all_buffers_bytes / exec.concurrency();
  if (try_packs<narrow_registers>(label, exec, job, min(Tuning::narrow_pack_bytes, share))) return;
  launch_one_at_a_time(label, exec, job);
}

}  // namespace batched_linalg::detail
