// Sends many problems of one shape through one launch of a routine.
#pragma once

#include <array>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/buffer.hpp"
#include "harness/routine.hpp"

namespace test {

/// The arguments of one call, before or after it. The routine's adapter says which is which. One
/// that is left out is passed as a null pointer.
struct Arguments {
  Matrix a{}, b{}, c{};
  Matrix v{}, w{};                            // Arrays of scalars, as one column.
  Matrix i{}, j{};                            // Arrays of int, as one column.
  std::array<double, max_options> options{};  // The same for all problems of a launch.
};

/// In the order of their slots.
inline constexpr std::array all_operands{&Arguments::a, &Arguments::b, &Arguments::c, &Arguments::v,
                                         &Arguments::w, &Arguments::i, &Arguments::j};
inline constexpr std::span scalar_operands = std::span(all_operands).first<slot::i>();

/// An output before the call.
inline Matrix poisoned(int rows, int cols) { return {rows, cols, not_a_number}; }

enum class Outcome { success, non_finite, singular, not_positive_definite, not_converged, unknown };

struct Problem {
  std::string name;
  Arguments arguments;
  std::set<Outcome> allowed{Outcome::success};
};

struct Result {
  Arguments arguments;
  int returned = 0;
  Outcome outcome = Outcome::success;
};
bool identical(const Result &x, const Result &y);

/// One routine, compiled for some types, called in one way.
struct Call {
  const Routine &routine;
  const Caller &caller;
  const Way &way;

  /// Solves `count` problems, going round the given ones. Fails the test if padding or the guards
  /// of the workspace are written, if threads disagree on a return value, or if anything is
  /// written before an exception.
  std::vector<Result> operator()(const std::vector<Problem> &problems, int count) const;
  std::vector<Result> operator()(const std::vector<Problem> &problems) const {
    return (*this)(problems, static_cast<int>(problems.size()));
  }
};

/// Visits every way of calling the routine on arguments of these shapes, the host form first.
void for_each_call(const Routine &routine, Precision precision, const Arguments &shapes,
                   const std::function<void(const Call &)> &visit);

// The two steps that need Kokkos or the library, defined in adapters/device.cpp.
Outcome outcome_of(int returned);
/// Calls with copies of the buffers where the kernel can reach them, and copies them back.
void call_on_device(const Caller &caller, Launch launch, std::span<Buffer> buffers);

}  // namespace test
