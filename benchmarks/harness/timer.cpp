#include "harness/timer.hpp"

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <vector>

#include "harness/operand.hpp"
#include "harness/options.hpp"

namespace bench {
namespace {

constexpr double shortest_sample_seconds = on_cpu ? 20e-6 : 1e-3;
constexpr int default_milliseconds = on_cpu ? 100 : 20;
constexpr std::size_t fewest_samples = 5;
constexpr std::size_t most_trials = 32;

double sample_seconds(const std::vector<Trial> &trials) {
  for (const Trial &trial : trials) trial.reset();
  const Exec exec;
  exec.fence();
  const Kokkos::Timer timer;
  for (const Trial &trial : trials) trial.launch();
  exec.fence();
  return timer.seconds();
}

}  // namespace

double seconds_per_launch(const std::function<Trial()> &make_trial, int milliseconds) {
  std::vector<Trial> trials{make_trial()};
  sample_seconds(trials);  // Loads the code and warms the caches.
  const double wanted_trials = shortest_sample_seconds / sample_seconds(trials);
  while (static_cast<double>(trials.size()) < wanted_trials && trials.size() < most_trials) {
    trials.push_back(make_trial());
  }

  const double budget = 1e-3 * (milliseconds == automatic ? default_milliseconds : milliseconds);
  std::vector<double> samples;
  for (const Kokkos::Timer timer; samples.size() < fewest_samples || timer.seconds() < budget;) {
    samples.push_back(sample_seconds(trials));
  }
  std::sort(samples.begin(), samples.end());
  return samples[on_cpu ? 0 : samples.size() / 2] / static_cast<double>(trials.size());
}

double copy_bandwidth(double bytes) {
  constexpr int milliseconds = 200;  // Long enough to bring an idle device up to its clock rate.
  const auto make_copy = [size = static_cast<std::size_t>(bytes) / sizeof(double)] {
    const Kokkos::View<double *, Exec> from("bench::from", size);
    const Kokkos::View<double *, Exec> to("bench::to", size);
    Kokkos::deep_copy(from, 1.0);
    return Trial{[] {}, [=] { Kokkos::deep_copy(Exec(), to, from); }};
  };
  return 2 * bytes / seconds_per_launch(make_copy, milliseconds);
}

}  // namespace bench
