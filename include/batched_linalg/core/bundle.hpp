// The entries of a few rows in one column, which a kernel treats as one number.
#pragma once

#include <batched_linalg/core/scalar.hpp>

namespace batched_linalg::detail {

/// Working on Count numbers at once hides latency, and loads their common coefficients once.
template <class T, int Count>
struct Bundle {
  T at[Count];

  Bundle() = default;
  BATCHED_LINALG_INLINE explicit Bundle(const T &value) {
    unrolled<Count>([&](int k) { at[k] = value; });
  }

  BATCHED_LINALG_INLINE static Bundle generate(const auto &f) {
    Bundle result;
    unrolled<Count>([&](int k) { result.at[k] = f(k); });
    return result;
  }

  using Arg = const Bundle &;
  friend BATCHED_LINALG_INLINE Bundle operator+(Arg x, Arg y) {
    return generate([&](int k) { return x.at[k] + y.at[k]; });
  }
  friend BATCHED_LINALG_INLINE Bundle operator+(Arg x, const T &y) {
    return generate([&](int k) { return x.at[k] + y; });
  }
  friend BATCHED_LINALG_INLINE Bundle operator-(Arg x, Arg y) {
    return generate([&](int k) { return x.at[k] - y.at[k]; });
  }
  friend BATCHED_LINALG_INLINE Bundle operator*(const T &x, Arg y) {
    return generate([&](int k) { return x * y.at[k]; });
  }

  friend BATCHED_LINALG_INLINE Bundle select(const MaskOf<T> &mask, Arg yes, Arg no) {
    return generate([&](int k) { return select(mask, yes.at[k], no.at[k]); });
  }
};

template <class T, int Count>
struct NumberTraits<Bundle<T, Count>> : NumberTraits<T> {};

}  // namespace batched_linalg::detail
