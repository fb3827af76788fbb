#include <Kokkos_Core.hpp>
#include <array>
#include <batched_linalg/batched_linalg.hpp>
#include <exception>
#include <utility>
#include <vector>

#include "harness/run.hpp"

namespace test {
namespace {

using DeviceBytes = Kokkos::View<unsigned char *>;
using HostBytes = Kokkos::View<unsigned char *, Kokkos::HostSpace>;

/// Device memory for a slot. It is kept between calls, since allocating takes longer than a launch,
/// and handed out from its end, so that a memory checker still sees an access past that.
DeviceBytes device_bytes(int s, std::size_t size) {
  static std::array<DeviceBytes, slot::count> kept;
  if (!kept[s].is_allocated()) Kokkos::push_finalize_hook([s] { kept[s] = {}; });
  if (!kept[s].is_allocated() || kept[s].size() < size) {
    kept[s] = DeviceBytes("test::buffer", (size / 256 + 1) * 512);
  }
  return DeviceBytes(kept[s].data() + kept[s].size() - size, size);
}

}  // namespace

Outcome outcome_of(int returned) {
  namespace status = batched_linalg::status;
  if (returned >= 0) return Outcome::success;
  if (returned == status::non_finite) return Outcome::non_finite;
  if (returned == status::singular) return Outcome::singular;
  if (returned == status::not_positive_definite) return Outcome::not_positive_definite;
  if (returned == status::not_converged) return Outcome::not_converged;
  return Outcome::unknown;
}

void call_on_device(const Caller &caller, Launch launch, std::span<Buffer> buffers) {
  const Kokkos::DefaultExecutionSpace device;
  std::vector<std::pair<HostBytes, DeviceBytes>> copies;
  for (int s = 0; s < slot::count; ++s) {
    auto &bytes = buffers[s].bytes;
    if (launch.way.on_host || bytes.empty()) continue;
    const auto &[original, copy] =
        copies.emplace_back(HostBytes(bytes.data(), bytes.size()), device_bytes(s, bytes.size()));
    Kokkos::deep_copy(device, copy, original);
    launch.slots[s].data = copy.data();
  }

  std::exception_ptr thrown;
  try {
    caller.call(launch);
  } catch (const std::exception &) {
    thrown = std::current_exception();
  }
  for (const auto &[original, copy] : copies) Kokkos::deep_copy(device, original, copy);
  Kokkos::fence();
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace test
