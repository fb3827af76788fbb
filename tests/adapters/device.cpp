#include <Kokkos_Core.hpp>
#include <batched_linalg/batched_linalg.hpp>
#include <exception>
#include <map>

#include "harness/run.hpp"

namespace test {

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
  if (launch.way.on_host) {
    caller.call(launch);
    Kokkos::fence();
    return;
  }

  const auto on_host = [&](int s) {
    return Kokkos::View<unsigned char *, Kokkos::HostSpace>(buffers[s].bytes.data(),
                                                            buffers[s].bytes.size());
  };
  using DeviceBytes = Kokkos::View<unsigned char *>;
  std::map<int, DeviceBytes> copies;
  for (int s = 0; s < slot::count; ++s) {
    if (buffers[s].bytes.empty()) continue;
    copies[s] = DeviceBytes(Kokkos::view_alloc("test::buffer", Kokkos::WithoutInitializing),
                            buffers[s].bytes.size());
    Kokkos::deep_copy(copies[s], on_host(s));
    launch.slots[s].data = copies[s].data();
  }
  std::exception_ptr thrown;
  try {
    caller.call(launch);
  } catch (const std::exception &) {
    thrown = std::current_exception();
  }
  for (const auto &[s, copy] : copies) Kokkos::deep_copy(on_host(s), copy);
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace test
