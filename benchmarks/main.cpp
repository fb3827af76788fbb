// Times the library beside its peers and the memory floor. Run with --help for the options.
#include <Kokkos_Core.hpp>
#include <cmath>
#include <concepts>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/options.hpp"
#include "harness/registry.hpp"
#include "harness/report.hpp"
#include "harness/sweep.hpp"
#include "harness/timer.hpp"

namespace bench {
namespace {

using Names = std::set<std::string>;

/// What was built into this program.
struct Contents {
  Names routines;
  Names headline_routines;
  Names interfaces;
  Names precisions;
  Names peers;
};

template <std::floating_point T>
void collect(Contents &contents) {
  for (const Subject<T> &subject : registry<T>().subjects) {
    contents.precisions.insert(precision_name<T>);
    contents.routines.insert(subject.routine.name);
    if (subject.routine.headline) contents.headline_routines.insert(subject.routine.name);
    for (const Interface<T> &interface : subject.interfaces)
      contents.interfaces.insert(interface.name);
  }
  for (const Peer<T> &peer : registry<T>().peers) contents.peers.insert(peer.library);
}

std::string join(const Names &names) {
  std::string text;
  for (const std::string &name : names) text += (text.empty() ? "" : ", ") + name;
  return text.empty() ? "none" : text;
}

void require_built(const std::vector<std::string> &wanted, const Names &built) {
  for (const std::string &name : wanted) {
    if (name != "all" && name != "none" && !built.contains(name)) {
      throw std::invalid_argument("'" + name + "' is not in this build, which has: " + join(built));
    }
  }
}

void print_help(const Contents &built) {
  std::cout << usage << "\nIn this build\n  routines:   " << join(built.routines)
            << "\n  headline:   " << join(built.headline_routines)
            << "\n  interfaces: " << join(built.interfaces)
            << "\n  precisions: " << join(built.precisions)
            << "\n  peers:      " << join(built.peers) << '\n';
}

void run(Options options, const Contents &built) {
  require_built(options.routines, built.routines);
  require_built(options.interfaces, built.interfaces);
  require_built(options.precisions, built.precisions);
  require_built(options.peers, built.peers);
  if (options.routines.empty()) {
    options.routines.assign(built.headline_routines.begin(), built.headline_routines.end());
  }
  std::vector<std::string> libraries(built.peers.begin(), built.peers.end());
  std::erase_if(libraries, [&](const auto &name) { return !selects(options.peers, name, true); });
  Report report(libraries, options.csv_path);

  const Kokkos::ScopeGuard kokkos(
      Kokkos::InitializationSettings().set_num_threads(options.threads).set_disable_warnings(true));
  constexpr double gpu_copy_bytes = 1 << 28;
  const int concurrency = Exec().concurrency();
  const double bandwidth =
      copy_bandwidth(on_cpu ? 1.0 * cpu_batch_bytes * concurrency : gpu_copy_bytes);
  std::cout << Exec::name() << ", concurrency " << concurrency << ", copy bandwidth "
            << std::lround(1e-9 * bandwidth)
            << " GB/s. Times are ns per matrix; an error of 1 is the bound 10 max(m,n) eps.\n";

  const bool has_double = built.precisions.contains("double");
  if (selects(options.precisions, "double", true)) sweep<double>(options, bandwidth, report);
  if (selects(options.precisions, "float", !has_double)) sweep<float>(options, bandwidth, report);

  if (report.rows() == 0)
    throw std::invalid_argument("no routine takes this combination of options");
  if (report.wrong_rows() > 0)
    throw std::runtime_error("the rows marked 'wrong' failed their check");
}

}  // namespace
}  // namespace bench

int main(int argc, char **argv) {
  try {
    const bench::Options options = bench::parse_options({argv + 1, argv + argc});
    bench::Contents built;
    bench::collect<double>(built);
    bench::collect<float>(built);
    if (options.help) {
      bench::print_help(built);
    } else {
      bench::run(options, built);
    }
    return EXIT_SUCCESS;
  } catch (const std::exception &error) {
    std::cerr << "batched_linalg_benchmark: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
