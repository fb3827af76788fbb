// What the cuBLAS and cuSOLVER peers share.
#pragma once

#include <Kokkos_Core.hpp>
#include <concepts>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "harness/operand.hpp"

namespace bench {

template <class Status>
  requires std::is_enum_v<Status>
void require_success(Status status) {
  if (status != Status{}) {
    throw std::runtime_error("a CUDA library failed with status " +
                             std::to_string(static_cast<int>(status)));
  }
}

/// The single- or double-precision form of a routine.
template <std::floating_point T, class ForFloat, class ForDouble>
  requires std::is_function_v<ForFloat> && std::is_function_v<ForDouble>
constexpr auto in_precision([[maybe_unused]] ForFloat *for_float,
                            [[maybe_unused]] ForDouble *for_double) {
  if constexpr (std::same_as<T, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

/// A View would take a bare pointer type for one more dimension.
template <std::floating_point T>
struct Address {
  T *value;
};

/// The device array of pointers by which the batched routines find their matrices.
template <std::floating_point T>
class Pointers {
 public:
  explicit Pointers(const Batch<T> &batch)
      : batch_(batch), addresses_("bench::pointers", batch.count) {
    Kokkos::parallel_for("bench::pointers", Kokkos::RangePolicy<Exec>(0, batch.count), *this);
  }

  KOKKOS_FUNCTION void operator()(int b) const { addresses_(b).value = batch_.matrix(b); }

  T **get() const { return reinterpret_cast<T **>(addresses_.data()); }

 private:
  Batch<T> batch_;
  Kokkos::View<Address<T> *, Exec> addresses_;
};

}  // namespace bench
