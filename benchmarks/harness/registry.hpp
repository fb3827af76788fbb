// What the program can time. Each routine's and each peer's source file adds itself at start-up,
// so the program is whatever was linked into it.
#pragma once

#include <concepts>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "harness/matrix.hpp"
#include "harness/operand.hpp"
#include "harness/options.hpp"
#include "harness/problem.hpp"
#include "harness/report.hpp"

namespace bench {

/// The timed work: it solves a whole batch, and need not fence.
using Launch = std::function<void()>;

/// Does what a user would do once, such as allocating workspace, outside the timed region.
template <std::floating_point T>
using Prepare = std::function<Launch(const Batches<T> &)>;

/// One way to solve a batch, ours or a peer's.
template <std::floating_point T>
struct Contender {
  std::string name;
  Prepare<T> prepare;
  Layout layout = Layout::columns;
  bool contiguous_vectors = false;                  ///< Whatever the layout of the matrices.
  int max_count = std::numeric_limits<int>::max();  ///< For a slow or memory-hungry peer.
  void (*rearrange)(Matrices &) = nullptr;          ///< Puts results where ours are, untimed.
};

/// For a peer that leaves its eigenvectors in A.
inline void take_vectors_from_a(Matrices &out) { out[1] = out[0]; }

/// One of our ways of calling a routine.
template <std::floating_point T>
struct Interface {
  std::string name;
  /// One for each launch shape in the options; none if the interface cannot take the shape.
  std::function<std::vector<Contender<T>>(Shape, const Options &)> contenders;
  std::vector<Layout> usual_layouts;
  bool by_default = true;
  Rivals rivals = Rivals::run_time_sizes;
  const char *algorithm = "";
};

/// For a routine whose A must be positive definite.
inline Matrices definite_input(const Problem &problem, Random &random) {
  return {definite_matrix(problem, random)};
}

/// What a routine computes, however it is called.
struct Routine {
  std::string name;
  bool headline = false;  ///< Runs by default.
  bool has_rhs = false;
  Shape aspect{1, 1};  ///< Size n means n times these rows and columns.
  bool (*accepts)(const Problem &) = is_any;
  /// The leading inputs. Without it, A is of the problem's kind. Any further input is N(0,1).
  Matrices (*make_inputs)(const Problem &, Random &) = nullptr;
  /// The relative error of one result, from the operands before and after the call.
  double (*error)(const Matrices &in, const Matrices &out) = nullptr;
  /// Another routine whose peers solve this one when given every operand transposed.
  const char *transpose_of = nullptr;
};

/// A routine and our ways of calling it.
template <std::floating_point T>
struct Subject {
  Routine routine;
  std::function<std::vector<Operand>(Shape)> operands;
  std::vector<Shape> fixed_shapes;
  std::vector<Interface<T>> interfaces;
};

/// Another library's way to do a routine. A library with several ways is shown at its fastest.
template <std::floating_point T>
struct Peer {
  std::string library;
  std::string routine;
  Contender<T> contender;
  std::function<bool(Shape)> accepts = [](Shape) { return true; };
  bool fixed_size = false;
};

template <std::floating_point T>
struct Registry {
  std::vector<Subject<T>> subjects;
  std::vector<Peer<T>> peers;
};

template <std::floating_point T>
Registry<T> &registry() {
  static Registry<T> instance;
  return instance;
}

/// Runs a function at start-up, when declared at namespace scope.
struct Registration {
  explicit Registration(void (*add)()) noexcept { add(); }
};

}  // namespace bench
