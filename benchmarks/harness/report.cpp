#include "harness/report.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

struct Cell {
  std::string heading;
  int width;  ///< Negative: aligned left.
  std::string text;
};

/// Three significant digits, and no exponent for a large number.
std::string number(double value) {
  std::ostringstream text;
  if (value >= 100) {
    text << std::fixed << std::setprecision(0) << value;
  } else {
    text << std::setprecision(3) << value;
  }
  return text.str();
}

std::string time_text(const Measurement &measurement) {
  return measurement.correct ? number(measurement.nanoseconds) : "wrong";
}

/// The fastest of the peers that pass `filter`, preferring right answers; null if none passes.
template <std::predicate<PeerMeasurement> Filter>
const PeerMeasurement *fastest(const std::vector<PeerMeasurement> &peers, Filter filter) {
  const auto rank = [](const PeerMeasurement &peer) {
    return std::pair(!peer.measurement.correct, peer.measurement.nanoseconds);
  };
  const PeerMeasurement *best = nullptr;
  for (const PeerMeasurement &peer : peers) {
    if (filter(peer) && (best == nullptr || rank(peer) < rank(*best))) best = &peer;
  }
  return best;
}

std::vector<Cell> cells(const Row &row, const std::vector<std::string> &libraries) {
  const Problem &problem = row.problem;
  std::vector<Cell> line{
      {"routine", -16, row.routine},
      {"interface", -19, row.interface},
      {"type", -6, row.precision},
      {"input", -14, std::string(input_names[static_cast<std::size_t>(problem.input)])},
      {"layout", -7, std::string(layout_names[static_cast<std::size_t>(row.layout)])},
      {"shape", 7, to_string(problem.shape)},
      {"rhs", 3, problem.shape.rhs > 0 ? std::to_string(problem.shape.rhs) : ""},
      {"count", 7, std::to_string(problem.count)},
      {"ours", 7, time_text(row.ours)}};
  for (const std::string &library : libraries) {
    const auto *peer = fastest(row.peers, [&](const auto &p) { return p.library == library; });
    line.push_back({library, std::max(7, static_cast<int>(library.size())),
                    peer != nullptr ? time_text(peer->measurement) : ""});
  }
  const auto *best = fastest(row.peers, [&](const auto &p) {
    return p.measurement.correct && (row.rivals == Rivals::all || !p.fixed_size);
  });
  const bool compared = best != nullptr && row.ours.correct;
  const double ours = row.ours.nanoseconds;
  line.insert(line.end(),
              {{"floor", 7, number(row.floor_nanoseconds)},
               {"x-floor", 7, number(ours / row.floor_nanoseconds)},
               {"error", 8, number(row.ours.error)},
               {"speed-up", 8, compared ? number(best->measurement.nanoseconds / ours) : ""},
               {"over", 0, compared ? best->library + ' ' + best->method : ""}});
  return line;
}

void print(const std::vector<Cell> &line, std::string Cell::*field, std::ofstream &csv) {
  for (const Cell &cell : line) {
    const bool last = &cell == &line.back();
    const std::string &text = cell.*field;
    std::cout << (cell.width < 0 ? std::left : std::right) << std::setw(std::abs(cell.width))
              << (text.empty() ? "-" : text) << (last ? '\n' : ' ');
    if (csv.is_open()) csv << text << (last ? '\n' : ',');
  }
  std::cout.flush();
  csv.flush();
}

}  // namespace

Report::Report(std::vector<std::string> libraries, const std::string &csv_path)
    : libraries_(std::move(libraries)) {
  if (csv_path.empty()) return;
  csv_.open(csv_path);
  if (!csv_) throw std::invalid_argument("cannot write '" + csv_path + "'");
}

void Report::add(const Row &row) {
  const std::vector<Cell> line = cells(row, libraries_);
  if (rows_ == 0) print(line, &Cell::heading, csv_);
  print(line, &Cell::text, csv_);
  ++rows_;
  if (!row.ours.correct) ++wrong_rows_;
}

}  // namespace bench
