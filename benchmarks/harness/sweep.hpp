// Runs every combination that the options ask for, in one precision.
#pragma once

#include <algorithm>
#include <concepts>
#include <iostream>
#include <string>
#include <vector>

#include "harness/measure.hpp"
#include "harness/options.hpp"
#include "harness/registry.hpp"
#include "harness/report.hpp"

namespace bench {

template <std::floating_point T>
inline constexpr const char *precision_name = std::same_as<T, float> ? "float" : "double";

template <std::equality_comparable Item>
bool contains(const std::vector<Item> &items, const Item &item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

/// Whether a list from the command line asks for `name`.
inline bool selects(const std::vector<std::string> &names, const std::string &name,
                    bool by_default) {
  return names.empty() ? by_default : contains(names, name) || contains(names, {"all"});
}

template <std::floating_point T>
std::vector<Shape> shapes_to_run(const Subject<T> &subject, const Options &options) {
  const std::vector<Shape> usual{{0, 3}, {0, 4}, {0, 8}, {0, 16}, {0, 32}, {0, 64}};
  const Shape aspect = subject.routine.aspect;
  std::vector<Shape> shapes = options.shapes.empty() ? usual : options.shapes;
  for (Shape &shape : shapes) {
    if (shape.rows == 0) shape = {aspect.rows * shape.cols, aspect.cols * shape.cols};
  }
  for (const Shape &shape : subject.fixed_shapes) {
    if (options.shapes.empty() && !contains(shapes, shape)) shapes.push_back(shape);
  }
  return shapes;
}

template <std::floating_point T>
std::vector<Problem> problems_to_run(const Subject<T> &subject, const Options &options) {
  const std::vector<int> rhs_counts = subject.routine.has_rhs ? options.rhs_counts : std::vector{0};
  std::vector<Problem> problems;
  for (const Input input : options.inputs) {
    for (const Shape shape : shapes_to_run(subject, options)) {
      for (const int rhs : rhs_counts) {
        for (const int count : options.counts) {
          problems.push_back({{shape.rows, shape.cols, rhs},
                              input,
                              count == automatic ? default_count<T>(shape) : count});
        }
      }
    }
  }
  std::erase_if(problems,
                [&](const Problem &problem) { return !subject.routine.accepts(problem); });
  return problems;
}

/// Row-major matrices are the column-major transposes that the peer wants, at no cost.
template <std::floating_point T>
Peer<T> on_transposes(Peer<T> peer) {
  peer.accepts = [accepts = peer.accepts](Shape s) { return accepts({s.cols, s.rows, s.rhs}); };
  peer.contender.layout = Layout::right;
  peer.contender.prepare = [prepare = peer.contender.prepare](Batches<T> batches) {
    for (Batch<T> &batch : batches) batch = batch.transposed();
    return prepare(batches);
  };
  return peer;
}

template <std::floating_point T>
std::vector<PeerMeasurement> measure_peers(const TestBed<T> &bed, const Routine &routine,
                                           Shape shape, const std::vector<std::string> &libraries) {
  const bool transposed = routine.transpose_of != nullptr;
  std::vector<PeerMeasurement> measured;
  for (const Peer<T> &registered : registry<T>().peers) {
    const Peer<T> peer = transposed ? on_transposes(registered) : registered;
    if (peer.routine == (transposed ? routine.transpose_of : routine.name) &&
        contains(libraries, peer.library) && peer.accepts(shape)) {
      measured.push_back(
          {peer.library, peer.contender.name, peer.fixed_size, bed.measure_peer(peer.contender)});
      // The table shows only a library's best method, and could hide this one.
      if (!measured.back().measurement.correct) {
        std::cerr << peer.library << ' ' << peer.contender.name << " is wrong at "
                  << to_string(shape) << '\n';
      }
    }
  }
  return measured;
}

/// One row of the report, before it is measured.
template <std::floating_point T>
struct Entry {
  Contender<T> contender;
  Rivals rivals;
};

template <std::floating_point T>
std::vector<Entry<T>> entries_to_run(const Subject<T> &subject, Shape shape,
                                     const Options &options) {
  std::vector<Entry<T>> entries;
  for (const Interface<T> &interface : subject.interfaces) {
    if (!selects(options.interfaces, interface.name, interface.by_default)) continue;
    for (Contender<T> contender : interface.contenders(shape, options)) {
      if (*interface.algorithm != '\0') contender.name += std::string(" ") + interface.algorithm;
      for (const Layout layout :
           options.layouts.empty() ? interface.usual_layouts : options.layouts) {
        contender.layout = layout;
        entries.push_back({contender, interface.rivals});
      }
    }
  }
  return entries;
}

/// `bandwidth` is in bytes per second.
template <std::floating_point T>
void sweep(const Options &options, double bandwidth, Report &report) {
  for (const Subject<T> &subject : registry<T>().subjects) {
    const Routine &routine = subject.routine;
    if (!selects(options.routines, routine.name, true)) continue;
    for (const Problem &problem : problems_to_run(subject, options)) {
      const auto entries = entries_to_run(subject, problem.shape, options);
      if (entries.empty()) continue;
      const TestBed<T> bed(subject, problem, options.milliseconds);
      const auto peers = measure_peers(bed, routine, problem.shape, report.libraries());
      for (const Entry<T> &entry : entries) {
        report.add({routine.name, entry.contender.name, precision_name<T>, problem,
                    entry.contender.layout, bed.measure_ours(entry.contender),
                    1e9 * bed.bytes_moved() / bandwidth, peers, entry.rivals});
      }
    }
  }
}

}  // namespace bench
