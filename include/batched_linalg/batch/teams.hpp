// A batch of any size on a GPU: a whole team works on each matrix, in scratch as far as it fits.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <cstddef>
#include <cstdint>

namespace batched_linalg::detail {

/// How a team's scratch is used, in scalars.
struct ScratchPlan {
  std::size_t near = 0, far = 0;  ///< Of levels 0 and 1.
  std::size_t reserve = 0;        ///< What matrices leave of the first, for values per column.
  bool gathers = false;           ///< Whether operands that do not fit it go to the second.
};

/// The mapping that copies operands to the scratch of level 0 while it has room.
template <Real T>
class StagingMapping {
  using Place = InPlaceMapping<T, LaneGroup>;

 public:
  static constexpr bool makes_temporaries = true;

  /// The scalars that a copy takes.
  BATCHED_LINALG_INLINE static std::size_t size_of(const Shape &m) { return temporary_size(m); }

  BATCHED_LINALG_INLINE StagingMapping(const LaneGroup &group, const ScratchPlan &plan, T *near,
                                       T *far)
      : place_(group, nullptr), plan_(plan), near_(near), far_(far) {}

  BATCHED_LINALG_INLINE auto create(const BatchOperand<T> &m) {
    return place_.open(
        Operand<StridedAccess<T>>{m, is_near(m) || plan_.gathers ? take_matrix(m) : m.at});
  }
  BATCHED_LINALG_INLINE auto create_temporary(const Shape &m) {
    return place_.open(Operand<StridedAccess<T>>{m, take_matrix(m)});
  }

  BATCHED_LINALG_INLINE auto open(const BatchOperand<T> &m) {
    const auto a = create(m);
    copy(m, m.at, a.access());
    return a;
  }
  BATCHED_LINALG_INLINE auto open_right_hand_sides(const BatchOperand<T> &m) { return open(m); }

  template <Distributed A>
  BATCHED_LINALG_INLINE void store(const A &a, const BatchOperand<T> &m) const {
    copy(m, a.access(), m.at);
  }

  template <int Arrays = 1, Distributed A>
  BATCHED_LINALG_INLINE auto per_column(const A &a) {
    const std::size_t count = static_cast<std::size_t>(Arrays) * a.cols();
    return a.template values_in<Arrays>(take(count, count <= plan_.near));
  }

 private:
  BATCHED_LINALG_INLINE bool is_near(const Shape &m) const {
    return size_of(m) + plan_.reserve <= plan_.near;
  }

  BATCHED_LINALG_INLINE T *take(std::size_t count, bool near) {
    T *const start = near ? near_ : far_;
    near_ += near ? count : 0, plan_.near -= near ? count : 0, far_ += near ? 0 : count;
    return start;
  }

  /// In level 0 an odd stride avoids bank conflicts. Level 1 is column-major, as that lets the
  /// lanes take neighbouring addresses whether they own rows or columns.
  BATCHED_LINALG_INLINE StridedAccess<T> take_matrix(const Shape &m) {
    const bool near = is_near(m);
    return {take(size_of(m), near), near ? m.cols | 1 : 1, near ? 1 : m.rows};
  }

  BATCHED_LINALG_INLINE void copy(const BatchOperand<T> &m, const StridedAccess<T> &from,
                                  const StridedAccess<T> &to) const {
    if (from.data == to.data) return;
    const auto home = place_.open(m);
    home.sync();
    each_entry(home, [&](int i, Column j) { to(i, j.index) = from(i, j.index); });
    home.sync();
  }

  Place place_;
  ScratchPlan plan_;
  T *near_, *far_;
};

template <class Exec, class Job>
struct TeamKernel {
  using T = typename Job::Scalar;
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<batch_team_lanes>>;
  Job job;
  ScratchPlan plan;

  BATCHED_LINALG_INLINE void operator()(const typename Policy::member_type &member) const {
    T *const near = take_scratch<T>(member, 0, plan.near);
    T *const far = plan.far > 0 ? take_scratch<T>(member, 1, plan.far) : nullptr;
    const LaneGroup group = team_lanes(true);
    for (std::int64_t b = member.league_rank(); b < job.count; b += member.league_size()) {
      StagingMapping<T> mapping(group, plan, near, far);
      const int result = job.run(mapping, b);
      if (group.rank == 0) job.status.set(b, result);
      group.sync();
    }
  }
};

template <class Exec, class Job>
void launch_teams(const char *label, const Exec &exec, const Job &job) {
  using Kernel = TeamKernel<Exec, Job>;
  using T = typename Job::Scalar;
  const std::size_t capacity = Kernel::Policy::scratch_size_max(0) / sizeof(T) - 1;
  const std::size_t all = job.footprint(StagingMapping<T>::size_of);
  const auto &a = job.operands[0];

  ScratchPlan plan = Job::Algorithm::worth_a_copy ? ScratchPlan{all}
                                                  : ScratchPlan{job.workspace, 0, job.workspace};
  if (plan.near > capacity) {
    // Where the batch index runs fastest, each entry of a matrix is in a cache line of its own.
    const bool gathers = Job::Algorithm::worth_a_copy && a.batch_stride == 1 &&
                         all * sizeof(T) <= tuning::gathered_bytes;
    plan = {capacity, gathers ? all : job.workspace,
            min<std::size_t>(job.workspace, tuning::reserved_arrays * a.cols), gathers};
  }
  // Each team that runs has its own level 1.
  const auto most_teams =
      static_cast<std::int64_t>(tuning::all_buffers_bytes / sizeof(T) / (plan.far + 1));
  typename Kernel::Policy policy(
      exec, static_cast<int>(min(job.count, max<std::int64_t>(most_teams, 1))), batch_team_lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam((plan.near + 1) * sizeof(T)));
  if (plan.far > 0) policy.set_scratch_size(1, Kokkos::PerTeam((plan.far + 1) * sizeof(T)));
  Kokkos::parallel_for(label, light_weight(policy), Kernel{job, plan});
}

}  // namespace batched_linalg::detail
