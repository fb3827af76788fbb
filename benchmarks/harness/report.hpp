// The table of results, on the standard output and as CSV.
#pragma once

#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include "harness/problem.hpp"

namespace bench {

struct Measurement {
  double nanoseconds = 0;  ///< Per matrix.
  double error = 0;        ///< The worst in the sample, in units of the promised bound.
  bool correct = false;
};

struct PeerMeasurement {
  std::string library;
  std::string method;
  bool fixed_size = false;
  Measurement measurement;
};

/// The peers that a speed-up counts: one matrix of run-time size is not held to a fixed-size peer.
enum class Rivals : std::uint8_t { all, run_time_sizes };

struct Row {
  std::string routine;
  std::string interface;
  std::string precision;
  Problem problem;
  Layout layout = Layout::right;
  Measurement ours;
  double floor_nanoseconds = 0;
  std::vector<PeerMeasurement> peers;
  Rivals rivals = Rivals::all;
};

/// Prints each row as it arrives, so that an interrupted run keeps what it has measured.
class Report {
 public:
  /// There is a column for each of `libraries`. An empty path means no CSV.
  Report(std::vector<std::string> libraries, const std::string &csv_path);

  void add(const Row &row);

  const std::vector<std::string> &libraries() const { return libraries_; }
  int rows() const { return rows_; }
  int wrong_rows() const { return wrong_rows_; }

 private:
  std::vector<std::string> libraries_;
  std::ofstream csv_;
  int rows_ = 0;
  int wrong_rows_ = 0;
};

}  // namespace bench
