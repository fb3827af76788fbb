// A batch of any size on a GPU: a whole team works on each matrix, in scratch if it fits.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <cstddef>
#include <cstdint>

namespace batched_linalg::detail {

/// The mapping that copies operands to a buffer while it has room, and leaves the rest in place.
template <Real T>
class StagingMapping : public InPlaceMapping<T, LaneGroup> {
  using Base = InPlaceMapping<T, LaneGroup>;

 public:
  /// The scalars that a copy takes. An odd stride avoids bank conflicts.
  BATCHED_LINALG_INLINE static std::size_t size_of(const Shape &m) {
    return static_cast<std::size_t>(m.cols | 1) * m.rows;
  }

  BATCHED_LINALG_INLINE StagingMapping(const LaneGroup &group, T *workspace, T *buffer,
                                       std::size_t room)
      : Base(group, workspace), buffer_(buffer), room_(room) {}

  BATCHED_LINALG_INLINE auto create(BatchOperand<T> m) {
    if (size_of(m) <= room_) {
      m.at = {buffer_, m.cols | 1, 1};
      buffer_ += size_of(m);
      room_ -= size_of(m);
    }
    return Base::open(m);
  }

  BATCHED_LINALG_INLINE auto open(const BatchOperand<T> &m) {
    const auto a = create(m);
    copy(m, m.at, a.access());
    return a;
  }
  BATCHED_LINALG_INLINE auto open_right_hand_sides(const BatchOperand<T> &m) { return open(m); }

  BATCHED_LINALG_INLINE static BatchOperand<T> own(const BatchOperand<T> &m) { return m; }

  template <Distributed A>
  BATCHED_LINALG_INLINE void store(const A &a, const BatchOperand<T> &m) const {
    copy(m, a.access(), m.at);
  }

 private:
  BATCHED_LINALG_INLINE void copy(const BatchOperand<T> &m, const StridedAccess<T> &from,
                                  const StridedAccess<T> &to) const {
    if (from.data == to.data) return;
    const auto home = Base::open(m);
    home.sync();
    each_entry(home, [&](int i, Column j) { to(i, j.index) = from(i, j.index); });
    home.sync();
  }

  T *buffer_;
  std::size_t room_;
};

template <class Exec, class Job>
struct TeamKernel {
  using T = typename Job::Scalar;
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<batch_team_lanes>>;
  Job job;
  int level;         ///< Of the scratch.
  std::size_t room;  ///< For the copies of one matrix's operands, in scalars.

  BATCHED_LINALG_INLINE void operator()(const typename Policy::member_type &member) const {
    T *const workspace = take_scratch<T>(member, level, job.workspace + room);
    const std::int64_t b = member.league_rank();
    const LaneGroup group = team_lanes(true);
    StagingMapping<T> mapping(group, workspace, workspace + job.workspace, room);
    const int result = job.run(mapping, b);
    if (group.rank == 0) job.status.set(b, result);
  }
};

template <class Exec, class Job>
void launch_teams(const char *label, const Exec &exec, const Job &job) {
  using Kernel = TeamKernel<Exec, Job>;
  using T = typename Job::Scalar;
  const std::size_t capacity = Kernel::Policy::scratch_size_max(0) / sizeof(T) - 1;
  const std::size_t wanted =
      Job::Algorithm::worth_a_copy ? job.footprint(StagingMapping<T>::size_of) : job.workspace;

  const int level = job.workspace <= capacity ? 0 : 1;
  const std::size_t share = max(job.workspace, min(wanted, capacity));

  typename Kernel::Policy policy(exec, static_cast<int>(job.count), batch_team_lanes);
  policy.set_scratch_size(level, Kokkos::PerTeam((share + 1) * sizeof(T)));
  Kokkos::parallel_for(label, light_weight(policy), Kernel{job, level, share - job.workspace});
}

}  // namespace batched_linalg::detail
