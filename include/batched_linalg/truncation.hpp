#pragma once

#include <batched_linalg/core/scalar.hpp>
#include <batched_linalg/core/status.hpp>

namespace batched_linalg {

/// The least rank at which a truncated SVD is within tolerance ‖A‖_F of A, in that norm, from the
/// count singular values in descending order. Any thread may call it, on the host or on a device.
/// Returns status::non_finite if a value is not finite or the tolerance is NaN.
template <detail::Real T>
BATCHED_LINALG_INLINE int truncation_rank(const T *sings, int count, double tolerance) {
  using detail::square;
  if (count <= 0) return 0;
  const double unit = detail::normalizer<double>(sings[0]);
  double total = 0;
  for (int k = 0; k < count; ++k) total += square(sings[k] * unit);
  if (!detail::is_finite(total) || Kokkos::isnan(tolerance)) return status::non_finite;

  // The tail is measured against the error allowed, since its own squares may underflow.
  const double allowed = detail::max(tolerance, 0.0) * Kokkos::sqrt(total);
  for (double used = 0; count > 0; --count) {
    if (sings[count - 1] == 0) continue;
    used += square(sings[count - 1] * unit / allowed);
    if (!(used <= 1) && tolerance < 1) break;
  }
  return count;
}

}  // namespace batched_linalg
