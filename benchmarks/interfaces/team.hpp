// The launch shapes of the team and lanes interfaces.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/registry.hpp"
#include "interfaces/team_kernel.hpp"

namespace bench {

struct TeamLaunch {
  int team_size = automatic;
  int vector_length = 1;
  int level = 0;
};

template <std::floating_point T, Signature S, Algorithm A, bool Lanes, int Level>
Launch prepare_team(Shape shape, TeamLaunch launch, const Batches<T> &batches) {
  const Footprint footprint = footprint_of<S, A>(shape);
  const TeamKernel<T, S, A, Lanes, Level> kernel{for_kernel<S>(batches), shape, footprint};
  const int per_team = Lanes ? launch.team_size : 1;
  const int league = 1 + (batches[0].count - 1) / per_team;
  const int largest =
      TeamPolicy(league, 1, launch.vector_length).team_size_max(kernel, Kokkos::ParallelForTag());
  if (launch.team_size > largest) {
    throw std::invalid_argument("the largest team here is " + std::to_string(largest));
  }
  TeamPolicy policy = launch.team_size == automatic
                          ? TeamPolicy(league, Kokkos::AUTO)
                          : TeamPolicy(league, launch.team_size, launch.vector_length);
  if constexpr (Lanes) {
    policy.set_scratch_size(Level, Kokkos::PerThread(footprint.bytes<T>()));
  } else {
    policy.set_scratch_size(Level, Kokkos::PerTeam(footprint.bytes<T>()));
  }
  return [policy, kernel] { Kokkos::parallel_for("bench::team", policy, kernel); };
}

inline std::vector<int> team_sizes(Shape shape, const Options &options) {
  if (!options.team_sizes.empty()) return options.team_sizes;
  if (on_cpu) return {automatic};
  return {shape.cols < 64 ? 32 : 64, automatic};
}

/// A lane per column up to a warp, and on a GPU as many matrices as fill 128 lanes and fit.
inline TeamLaunch lanes_launch(Shape shape, int vector_length, std::size_t bytes, int level) {
  constexpr int warp = 32;
  constexpr int team_lanes = 128;
  const auto columns = static_cast<int>(std::bit_ceil(static_cast<unsigned>(shape.cols)));
  const int lanes = vector_length == automatic ? std::min(columns, warp) : vector_length;
  const auto room = static_cast<std::size_t>(TeamPolicy::scratch_size_max(level));
  int matrices = on_cpu ? 1 : std::max(1, team_lanes / lanes);
  while (matrices > 1 && matrices * bytes > room) matrices /= 2;
  return {matrices, lanes, level};
}

template <std::floating_point T, Signature S, Algorithm A, bool Lanes>
std::vector<Contender<T>> team_contenders(Shape shape, const Options &options) {
  const Footprint footprint = footprint_of<S, A>(shape);
  const std::size_t bytes = footprint.bytes<T>();
  const bool fits_level_0 = bytes <= static_cast<std::size_t>(TeamPolicy::scratch_size_max(0));
  std::vector<Contender<T>> contenders;
  for (const int size : Lanes ? options.vector_lengths : team_sizes(shape, options)) {
    for (const int wanted_level : options.scratch_levels) {
      const int level = fits_level_0 ? wanted_level : 1;
      const TeamLaunch launch =
          Lanes ? lanes_launch(shape, size, bytes, level) : TeamLaunch{size, 1, level};
      const std::string threads =
          launch.team_size == automatic ? "auto" : std::to_string(launch.team_size);
      const std::string name = Lanes
                                   ? "lanes " + threads + 'x' + std::to_string(launch.vector_length)
                                   : "team " + threads;
      const auto prepare = [shape, launch](const Batches<T> &batches) {
        return launch.level == 0 ? prepare_team<T, S, A, Lanes, 0>(shape, launch, batches)
                                 : prepare_team<T, S, A, Lanes, 1>(shape, launch, batches);
      };
      contenders.push_back({name + " L" + std::to_string(level), prepare});
    }
  }
  return contenders;
}

}  // namespace bench
