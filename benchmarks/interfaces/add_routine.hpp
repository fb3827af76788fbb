// Gives a routine every way of calling it. This is the one header that a file in routines/ needs.
#pragma once

#include <batched_linalg/batch.hpp>
#include <batched_linalg/batched_linalg.hpp>
#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/checks.hpp"
#include "harness/registry.hpp"
#include "interfaces/call.hpp"
#include "interfaces/fixed.hpp"
#include "interfaces/team.hpp"
#include "interfaces/thread.hpp"

namespace bench {

namespace bl = batched_linalg;

/// Whether the build asked for an interface. Leaving some out saves most of the compile time.
consteval bool is_built(std::string_view interface) {
  return std::string_view(BENCH_INTERFACES).find(interface) != std::string_view::npos;
}

/// Names an algorithm for the in-kernel and host calls. The label tells several of them apart.
template <Algorithm A>
struct Using {
  const char *label = "";
};

template <Signature S, std::floating_point T, std::size_t... K>
void call_batch(const Batches<T> &batches, std::index_sequence<K...> /*operands*/) {
  S::batch(batches[K]...);
}

template <std::floating_point T, Signature S>
std::vector<Contender<T>> batch_contenders(Shape /*shape*/, const Options & /*options*/) {
  const auto prepare = [](const Batches<T> &batches) -> Launch {
    return [batches] { call_batch<S>(batches, std::make_index_sequence<arity<S>>()); };
  };
  return {{"batch", prepare}};
}

template <std::floating_point T, Signature S, Algorithm A>
void add_algorithm(Subject<T> &subject, Using<A> algorithm) {
  // Neighbouring GPU threads want neighbouring addresses; all else wants a contiguous matrix.
  [[maybe_unused]] const std::vector<Layout> by_thread{on_cpu ? Layout::right : Layout::left};
  [[maybe_unused]] const std::vector<Layout> by_team{Layout::right};
  std::vector<Interface<T>> added;
  if constexpr (is_built("host") && on_cpu) {
    added.push_back({"host", thread_contenders<T, S, A, true>, by_thread});
  }
  if constexpr (is_built("thread")) {
    added.push_back({"thread", thread_contenders<T, S, A, false>, by_thread, on_cpu});
  }
  if constexpr (is_built("static") && HasFixedShapes<S> && on_cpu) {
    added.push_back(
        {"static", fixed_contenders<T, S, A, Storage::row_major>, by_thread, true, Rivals::all});
  }
  if constexpr (is_built("fixed") && HasFixedShapes<S>) {
    added.push_back(
        {"fixed", fixed_contenders<T, S, A, Storage::fixed>, by_thread, true, Rivals::all});
  }
  if constexpr (is_built("wrapper") && HasFixedShapes<S>) {
    added.push_back(
        {"wrapper", fixed_contenders<T, S, A, Storage::wrapped>, by_thread, true, Rivals::all});
  }
  if constexpr (is_built("team")) {
    added.push_back({"team", team_contenders<T, S, A, false>, by_team});
  }
  if constexpr (is_built("lanes")) {
    added.push_back({"lanes", team_contenders<T, S, A, true>, by_team, false});
  }
  for (Interface<T> &interface : added) {
    interface.algorithm = algorithm.label;
    subject.interfaces.push_back(interface);
  }
}

template <std::floating_point T, Signature S, Algorithm... A>
void add_routine(const Routine &routine, Using<A>... algorithms) {
  const auto operands = [](Shape shape) {
    const auto array = S::operands(shape);
    return std::vector<Operand>(array.data(), array.data() + arity<S>);
  };
  Subject<T> subject{routine, operands, {}, {}};
  if constexpr (HasFixedShapes<S>) {
    subject.fixed_shapes.assign(S::fixed_shapes.begin(), S::fixed_shapes.end());
  }
  if constexpr (is_built("batch")) {
    subject.interfaces.push_back(
        {"batch", batch_contenders<T, S>, {Layout::left, Layout::right}, true, Rivals::all});
  }
  (add_algorithm<T, S>(subject, algorithms), ...);
  registry<T>().subjects.push_back(subject);
}

}  // namespace bench
