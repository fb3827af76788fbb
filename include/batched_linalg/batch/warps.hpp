// A batch on a GPU that is not in registers. A few lanes work on each matrix, in scratch, and the
// matrices of a warp run in lock-step, so that one instruction stream carries all their scalar
// recurrences.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <cstddef>
#include <cstdint>

namespace batched_linalg::detail {

template <class T>
struct RowMajorAccess {
  using value_type = T;
  T *data;
  int stride;
  BATCHED_LINALG_INLINE T &operator()(int i, int j) const { return data[i * stride + j]; }
};

/// The mapping of a warp that holds several matrices, each in its own share of the scratch.
template <Real T>
class WarpMapping {
 public:
  using Copy = InMemory<RowMajorAccess<T>, LockStepGroup>;
  static constexpr bool short_of_memory = true, holds_several = true;

  /// The warp has present matrices; the lanes of the others compute on a copy and store nothing.
  BATCHED_LINALG_INLINE WarpMapping(int lane, int lane_shift, int present, T *scratch, int share)
      : lane_(lane), shift_(lane_shift), present_(present), free_(scratch + 1), share_(share) {}

  /// The lanes of the caller's matrix, its place among them, and that matrix where it lies.
  BATCHED_LINALG_INLINE int lanes() const { return 1 << shift_; }
  BATCHED_LINALG_INLINE int rank() const { return lane_ & (lanes() - 1); }
  BATCHED_LINALG_INLINE BatchOperand<T> own(const BatchOperand<T> &m) const {
    return m[min(lane_ >> shift_, present_ - 1)];
  }

  /// An odd stride avoids bank conflicts.
  BATCHED_LINALG_INLINE Copy create(const Shape &m) {
    return {
        {take((m.cols | 1) * m.rows), m.cols | 1}, m.rows, m.cols, LockStepGroup(lane_, shift_)};
  }

  BATCHED_LINALG_INLINE Copy create_over(const Shape &m, const Copy &a, int lag) {
    if (!m.fits_in({a.rows(), a.cols()})) return create(m);
    return {
        {a.access().data - lag, a.access().stride}, m.rows, m.cols, LockStepGroup(lane_, shift_)};
  }

  /// A row of values goes straight to its place.
  BATCHED_LINALG_INLINE auto create_row(const BatchOperand<T> &m) const {
    return InMemory(own(m).at, lane_ >> shift_ < present_ ? 1 : 0, m.cols,
                    LockStepGroup(lane_, shift_));
  }

  template <class M>
  BATCHED_LINALG_INLINE Copy open(const M &m) {
    const Copy a = create(m);
    load(a, m);
    return a;
  }

  template <class M>
  BATCHED_LINALG_INLINE void load(const Copy &a, const M &m) const {
    move<true, is_lower<M>>(a, m);
  }

  template <class M>
  BATCHED_LINALG_INLINE void store(const Copy &a, const M &m) const {
    move<false, is_lower<M>>(a, m);
  }

  /// Calls f(matrix, value) in one lane of each matrix.
  BATCHED_LINALG_INLINE void each_own(int value, const auto &f) const {
    const int seat = lane_ >> shift_;
    if (lane_ == seat << shift_ && seat < present_) f(seat, value);
  }

  template <int Arrays = 1>
  BATCHED_LINALG_INLINE auto per_column(const Copy &a) {
    return a.template values_in<Arrays>(take(Arrays * a.cols()));
  }

 private:
  BATCHED_LINALG_INLINE T *take(int count) {
    free_ += count;
    return free_ - count + (lane_ >> shift_) * share_;
  }

  /// Neighbouring lanes take neighbouring addresses of global memory, whoever owns them.
  template <bool Load, bool LowerOnly>
  BATCHED_LINALG_INLINE void move(const Copy &a, const BatchOperand<T> &m) const {
    const int matrices = warp_size >> shift_;
    const bool batch_fastest = m.batch_stride == 1;
    const int matrix = batch_fastest ? lane_ & (matrices - 1) : lane_ >> shift_;
    const int start = batch_fastest ? lane_ >> floor_log2(matrices) : rank();
    const StridedAccess<T, int> copy{a.access().data + (matrix - (lane_ >> shift_)) * share_,
                                     a.access().stride, 1};
    const bool by_rows = m.rows == 1 || m.at.col_stride <= m.at.row_stride;
    const auto near = by_rows ? copy : copy.transposed();
    const BatchOperand<T> far = (by_rows ? m : m.transposed())[min(matrix, present_ - 1)];
    warp_barrier();
    for (int j = start; j < far.cols && (Load || matrix < present_); j += lanes()) {
      const int top = LowerOnly && by_rows ? j : 0, last = LowerOnly && !by_rows ? j + 1 : far.rows;
      if constexpr (Load) {
        constexpr int in_flight = 16;
        for (int first = top; first < last; first += in_flight) {
          T loaded[in_flight];
          const int left = last - first;
          unrolled<in_flight>([&](int i) { loaded[i] = i < left ? far.at(first + i, j) : T(0); });
          unrolled<in_flight>([&](int i) {
            if (i < left) near(first + i, j) = loaded[i];
          });
        }
      } else {
        pipelined<4>(
            top, last - top, 1, [&](int i) { return near(i, j); },
            [&](int i, T x) { far.at(i, j) = x; });
      }
    }
    warp_barrier();
  }

  int lane_, shift_, present_;
  T *free_;
  int share_;
};

template <class Exec, class Job, int Resident>
struct WarpKernel {
  using T = typename Job::Scalar;
  using Policy = Kokkos::TeamPolicy<Exec, TeamBounds<warp_size, Resident>>;
  Job job;
  int lane_shift;  ///< Each matrix has 2^lane_shift lanes,
  int share;       ///< and this many scalars of scratch.

  BATCHED_LINALG_INLINE void operator()(const typename Policy::member_type &member) const {
    const int matrices = warp_size >> lane_shift;
    const std::int64_t first = std::int64_t{member.league_rank()} * matrices;
    const int present = static_cast<int>(min<std::int64_t>(matrices, job.count - first));

    WarpMapping<T> mapping(member.team_rank(), lane_shift, present, scratch_start<T>(member),
                           share);
    mapping.each_own(job.run(mapping, first),
                     [&](int matrix, int result) { job.status.set(first + matrix, result); });
  }
};

/// A batch that leaves the GPU idle gets more than 2^shift lanes for each matrix, up to the extent.
template <class Exec>
int with_spare_lanes(const Exec &exec, std::int64_t count, int shift, int extent) {
  const std::int64_t spare = exec.concurrency() / tuning::idle_fraction / count;
  while (1 << shift < min(extent, warp_size) && 2 << shift <= spare) ++shift;
  return shift;
}

/// Launches with 2^shift lanes for each matrix, if its scalars fit in scratch.
template <int Resident, class Exec, class Job>
bool try_warps(const char *label, const Exec &exec, const Job &job, int shift,
               std::size_t scalars) {
  using Kernel = WarpKernel<Exec, Job, Resident>;
  const int matrices = warp_size >> shift;
  // What lies over the first operand may begin one place before it. An odd multiple of the lanes
  // puts the matrices of a half-warp on different banks.
  const std::size_t share = shift >= 4 ? scalars + 1 : (((scalars >> shift) + 1) | 1U) << shift;
  const std::size_t bytes = matrices * share * sizeof(typename Job::Scalar),
                    capacity = Kernel::Policy::scratch_size_max(0);
  if (bytes > min(capacity, tuning::warp_bytes)) return false;
  typename Kernel::Policy policy(exec, static_cast<int>(divide_up(job.count, matrices)), warp_size);
  policy.set_scratch_size(0, Kokkos::PerTeam(bytes));
  Kokkos::parallel_for(label, light_weight(policy), Kernel{job, shift, static_cast<int>(share)});
  return true;
}

/// Likewise with all operands in scratch.
template <class Exec, class Job>
bool try_warps(const char *label, const Exec &exec, const Job &job) {
  std::size_t scalars = job.workspace;
  for (int position = 0; const Shape &m : job.operands) {
    if (!Job::Algorithm::borrows_room(position++) || !m.fits_in(job.operands[0]))
      scalars += static_cast<std::size_t>(m.cols | 1) * m.rows;
  }
  int shift = 1;
  while (1 << shift < warp_size &&
         scalars * sizeof(typename Job::Scalar) >= Job::Tuning::bytes_per_lane << shift)
    ++shift;
  const int extent = max(job.operands[0].rows, job.operands[0].cols);
  return try_warps<1>(label, exec, job, with_spare_lanes(exec, job.count, shift, extent), scalars);
}

}  // namespace batched_linalg::detail
