// Times one contender on one problem, and checks what it computed.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <vector>

#include "harness/checks.hpp"
#include "harness/registry.hpp"
#include "harness/report.hpp"
#include "harness/timer.hpp"
#include "harness/workset.hpp"

namespace bench {

/// The bytes of A in a CPU thread's default batch.
inline constexpr int cpu_batch_bytes = 1 << 21;

/// On a CPU a batch that stays in cache; on a GPU one that is far larger than the cache.
template <std::floating_point T>
int default_count(Shape shape) {
  const int entries = shape.rows * shape.cols;
  const int count =
      on_cpu ? cpu_batch_bytes / static_cast<int>(sizeof(T)) / entries * Exec().concurrency()
             : std::min(1 << 20, (1 << 24) / entries);
  const int granule = on_cpu ? 16 : 256;
  return std::max(granule, count / granule * granule);
}

/// One problem's inputs, against which any number of contenders can be measured.
template <std::floating_point T>
class TestBed {
 public:
  TestBed(const Subject<T> &subject, const Problem &problem, int milliseconds)
      : routine_(subject.routine),
        problem_(problem),
        milliseconds_(milliseconds),
        distinct_(subject.operands(problem.shape), distinct_count(problem), Layout::columns) {
    Random random;  // The default seed, so that every run times the same matrices
    distinct_.generate([&] { return make_operands(random); });
  }

  double bytes_moved() const {
    double entries = 0;
    for (const Operand &operand : distinct_.operands()) entries += operand.entries_moved();
    return entries * sizeof(T);
  }

  /// Ours must keep the library's promise.
  Measurement measure_ours(const Contender<T> &contender) const {
    return measure(contender, bound());
  }

  /// A peer promises no such bound. Half the digits show that it was called properly.
  Measurement measure_peer(const Contender<T> &contender) const {
    return measure(contender, std::sqrt(epsilon));
  }

 private:
  static constexpr double epsilon = std::numeric_limits<T>::epsilon();
  static constexpr int checked_matrices = 18;

  double bound() const { return 10 * std::max(problem_.shape.rows, problem_.shape.cols) * epsilon; }

  /// A larger batch repeats these on the device, which is much quicker than drawing them all.
  /// The period is odd, so that a result stored one pack or one block away is still caught.
  static int distinct_count(const Problem &problem) {
    const int entries = problem.shape.rows * problem.shape.cols;
    return std::min(problem.count, (cpu_batch_bytes / static_cast<int>(sizeof(T)) / entries) | 1);
  }

  /// Outputs start as NaN, so that one that is never written fails the check.
  Matrices make_operands(Random &random) const {
    Matrices matrices = routine_.make_inputs != nullptr
                            ? routine_.make_inputs(problem_, random)
                            : Matrices{general_matrix(problem_, random)};
    while (matrices.size() < distinct_.operands().size()) {
      const Operand &next = distinct_.operands()[matrices.size()];
      matrices.push_back(next.read ? normal_matrix(next.rows, next.cols, random)
                                   : Matrix(next.rows, next.cols, std::nan("")));
    }
    return matrices;
  }

  Measurement measure(const Contender<T> &contender, double tolerance) const {
    const int count = std::min(problem_.count, contender.max_count);
    const Workset<T> inputs(distinct_.operands(), count, contender.layout,
                            contender.contiguous_vectors);
    inputs.fill_from(distinct_);

    Workset<T> results = inputs;
    const auto make_trial = [&] {
      results = inputs.twin();
      return Trial{[own = results, &inputs] { own.restore(inputs); },
                   contender.prepare(results.batches())};
    };
    const double seconds = seconds_per_launch(make_trial, milliseconds_);

    const std::vector<Matrices> before = inputs.sample(checked_matrices);
    std::vector<Matrices> after = results.sample(checked_matrices);
    double error = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (contender.rearrange != nullptr) contender.rearrange(after[i]);
      error = worse(error, routine_.error(before[i], after[i]));
    }
    return {1e9 * seconds / count, error / bound(), error <= tolerance};
  }

  Routine routine_;
  Problem problem_;
  int milliseconds_;
  Workset<T> distinct_;
};

}  // namespace bench
