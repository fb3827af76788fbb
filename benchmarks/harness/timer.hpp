// The one way that everything is timed.
#pragma once

#include <functional>

namespace bench {

/// Work on data of its own: `reset` restores the input and is not timed, `launch` is.
struct Trial {
  std::function<void()> reset;
  std::function<void()> launch;
};

/// The time of one launch, sampled for about `milliseconds` (0: a default for the device).
///
/// A sample queues as many trials between two fences as it takes to make the cost of launching and
/// fencing negligible. A GPU reports the median sample. A CPU reports the fastest, because other
/// work on the machine only ever adds time.
double seconds_per_launch(const std::function<Trial()> &make_trial, int milliseconds);

/// Bytes read plus bytes written per second, when copying an array of this size.
double copy_bandwidth(double bytes);

}  // namespace bench
