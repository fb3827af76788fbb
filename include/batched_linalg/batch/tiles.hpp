// A batch of small matrices on a GPU: each lives in the registers of a few lanes, or of a team.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/batch/tile_mapping.hpp>
#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <cstdint>
#include <utility>

namespace batched_linalg::detail {

/// A tile takes as many right-hand sides as it has lanes across. More take several passes, each of
/// which factors the matrix anew.
struct Pass {
  bool first = true, last = true;
};

template <class Exec, class Job, int P, int L, int R, int C, int Teams>
struct TileKernel {
  using T = typename Job::Scalar;
  using Mapping = TileMapping<T, P, L, R, C>;
  using Policy = Kokkos::TeamPolicy<Exec, TeamBounds<Mapping::team_size, Teams>>;
  static constexpr int sides = Job::Algorithm::right_hand_sides;
  Job job;
  Pass pass;

  BATCHED_LINALG_INLINE void operator()(const typename Policy::member_type &member) const {
    const std::int64_t first = std::int64_t{member.league_rank()} * Mapping::matrices;
    const int present = static_cast<int>(min<std::int64_t>(Mapping::matrices, job.count - first));
    Mapping mapping(member.team_rank(), present, scratch_start<T>(member),
                    sides >= 0 && !pass.last);
    mapping.each_own(job.run(mapping, first), [&](int matrix, int result) {
      // Only this failure can differ between passes.
      if (pass.first || result == status::non_finite) job.status.set(first + matrix, result);
    });
  }

  static void launch(const char *label, const Exec &exec, const Job &job, Pass pass) {
    bool trades = false;
    for (int position = 0; const auto &operand : job.operands) {
      const int slots = position++ == sides ? 1 : C;
      trades = trades || Mapping::trades(operand, slots) || Mapping::streams(operand);
    }
    Policy policy(exec, static_cast<int>(divide_up(job.count, Mapping::matrices)),
                  Mapping::team_size);
    policy.set_scratch_size(0, Kokkos::PerTeam(trades ? Mapping::scratch_size * sizeof(T) : 0));
    Kokkos::parallel_for(label, light_weight(policy), TileKernel{job, pass});
  }
};

/// Fills the whole solution with NaN if one pass has done so to its columns.
template <Real T>
struct SpreadFailure {
  BatchOperand<T> solutions;
  int columns_per_pass;

  BATCHED_LINALG_INLINE void operator()(std::int64_t b) const {
    const BatchOperand<T> x = solutions[b];
    bool failed = false;
    for (int j = 0; j < x.cols && x.rows > 0; j += columns_per_pass)
      failed = !is_finite(x.at(0, j)) || failed;
    for (int j = 0; j < x.cols && failed; ++j) {
      for (int i = 0; i < x.rows; ++i) x.at(i, j) = not_a_number<T>;
    }
  }
};

template <class Exec, class Job>
void launch_passes(const char *label, const Exec &exec, Job job, int width, auto launch) {
  if constexpr (constexpr int sides = Job::Algorithm::right_hand_sides; sides >= 0) {
    if (const auto all = job.operands[sides]; all.cols > width) {
      for (int j = 0; j < all.cols; j += width) {
        job.operands[sides].at.data = &all.at(0, j);
        job.operands[sides].cols = min(width, all.cols - j);
        launch(label, exec, job, {j == 0, j + width >= all.cols});
      }
      const Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>> each(exec, 0, job.count);
      return Kokkos::parallel_for(label, light_weight(each),
                                  SpreadFailure<typename Job::Scalar>{all, width});
    }
  }
  launch(label, exec, job, {});
}

/// About the slots that all passes of a tiling fill, padding included, or 0 if it cannot take the
/// job.
template <class Job>
std::int64_t cost_of(const Tiling &tiling, const Job &job) {
  const Shape tile{tiling.row_lanes * tiling.row_slots, tiling.column_lanes * tiling.column_slots};
  const bool interleaved = job.operands[0].batch_stride == 1;
  if (tiling.serves == (interleaved ? Serves::separate : Serves::interleaved)) return 0;
  std::int64_t passes = 1;
  const bool several_lanes = tiling.row_lanes * tiling.column_lanes > 1;
  for (int position = 0; Shape m : job.operands) {
    if (position == Job::Algorithm::right_hand_sides)
      passes = divide_up(max(std::exchange(m.cols, 0), 1), tiling.column_lanes);
    if (!(Job::Algorithm::reads_in_place(position++) && several_lanes) && !m.fits_in(tile))
      return 0;
  }
  return passes * (tile.rows * tile.cols + (interleaved ? 0 : tuning::pass_overhead));
}

/// Launches in the cheapest tiling that holds the matrices, if there is one.
template <class Exec, class Job, Tiling... Each>
bool try_tiles(const char *label, const Exec &exec, const Job &job,
               tuning::TilingList<Each...> /*tilings*/) {
  void (*launch)(const char *, const Exec &, const Job &, Pass) = nullptr;
  std::int64_t least = 0;
  int width = 0;
  [[maybe_unused]] const auto consider = [&](Tiling tiling, decltype(launch) its_launch) {
    const std::int64_t cost = cost_of(tiling, job);
    if (cost > 0 && (least == 0 || cost < least))
      least = cost, width = tiling.column_lanes, launch = its_launch;
  };
  (consider(Each, TileKernel<Exec, Job, Each.row_lanes, Each.column_lanes, Each.row_slots,
                             Each.column_slots, Each.resident_teams>::launch),
   ...);
  if (launch != nullptr) launch_passes(label, exec, job, width, launch);
  return launch != nullptr;
}

}  // namespace batched_linalg::detail
