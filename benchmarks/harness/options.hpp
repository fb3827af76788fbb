// The command line.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/problem.hpp"

namespace bench {

/// Stands for `auto` in a list of team sizes or vector lengths.
inline constexpr int automatic = 0;

/// Every combination of the lists is run. An empty list leaves the choice to the routine or the
/// interface.
struct Options {
  std::vector<std::string> routines;
  std::vector<std::string> interfaces;
  std::vector<std::string> precisions;
  std::vector<std::string> peers;
  std::vector<Shape> shapes;  ///< No rows: the routine's usual shape for that size.
  std::vector<Layout> layouts;
  std::vector<Input> inputs{Input::random};
  std::vector<int> rhs_counts{1};
  std::vector<int> counts{automatic};
  std::vector<int> team_sizes;
  std::vector<int> vector_lengths{automatic};
  std::vector<int> scratch_levels{0};
  int threads = 1;
  int milliseconds = automatic;
  std::string csv_path;
  bool help = false;
};

/// Throws std::invalid_argument on an unknown option or a bad value.
Options parse_options(std::span<char *const> arguments);

extern const char *const usage;

}  // namespace bench
