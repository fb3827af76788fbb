// A batch of any size on a GPU: lanes or a whole team work on each matrix, in scratch if it fits.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <bit>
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
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<tuning::team_lanes>>;
  Job job;
  int matrices;      ///< In each team.
  int level;         ///< Of the scratch.
  std::size_t room;  ///< For the copies of one matrix's operands, in scalars.

  BATCHED_LINALG_INLINE void operator()(const typename Policy::member_type &member) const {
    const int seat = matrices == 1 ? 0 : member.team_rank();
    const std::size_t share = job.workspace + room;
    T *const workspace = take_scratch<T>(member, level, matrices * share) + seat * share;
    const std::int64_t b = std::int64_t{member.league_rank()} * matrices + seat;
    if (b >= job.count) return;
    const LaneGroup group = matrices == 1 ? team_lanes(true) : vector_lanes();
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

  const Shape &first = job.operands[0];
  const unsigned extent = max(1, min(max(first.rows, first.cols), warp_size));
  const int lanes = static_cast<int>(std::bit_ceil(extent));
  const int threads = tuning::team_lanes / lanes;
  const int matrices = wanted * threads <= capacity ? threads : 1;
  const int level = job.workspace <= capacity ? 0 : 1;
  const std::size_t share = max(job.workspace, min(wanted, capacity));

  typename Kernel::Policy policy(exec, static_cast<int>(divide_up(job.count, matrices)), threads,
                                 lanes);
  policy.set_scratch_size(level, Kokkos::PerTeam((matrices * share + 1) * sizeof(T)));
  Kokkos::parallel_for(label, light_weight(policy),
                       Kernel{job, matrices, level, share - job.workspace});
}

}  // namespace batched_linalg::detail
