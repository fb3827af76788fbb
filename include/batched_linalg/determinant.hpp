#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/elimination.hpp>
#include <cstddef>
#include <limits>

namespace batched_linalg {
namespace detail {

/// A product with an exponent of its own, so that no partial product leaves the range.
template <class T>
struct LongProduct {
  T mantissa, exponent = 0;

  BATCHED_LINALG_INLINE void divide_by_power(const T &power, int times = 1) {
    exponent = exponent - T(times) * each_lane([](auto x) { return exponent_of(x); }, power);
  }

  BATCHED_LINALG_INLINE void multiply(const T &x) {
    mantissa = mantissa * x;
    T unit = normalizer(abs(mantissa));
    mantissa = mantissa * unit;
    divide_by_power(unit);
  }

  BATCHED_LINALG_INLINE T value() const {
    using Scalar = ScalarOf<T>;
    const auto join = [](Scalar x, Scalar e) {
      constexpr Scalar limit = 2 * (std::numeric_limits<Scalar>::max_exponent - 2);
      const int whole = static_cast<int>(min(max(e, -limit), limit));
      return (x * power_of_two<Scalar>(whole / 2)) * power_of_two<Scalar>(whole - whole / 2);
    };
    return each_lane(join, mantissa, exponent) + T(0);
  }
};

struct DeterminantRoutine : RoutineBase<DeterminantRoutine> {
  using Tuning = tuning::LU;
  static constexpr const char *null_pointer = "Determinant: pA, det and scratch must not be null";

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape /*det*/) {
    return a.rows == a.cols ? nullptr : "Determinant: A must be square";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape /*det*/ = {}) {
    return static_cast<std::size_t>(a.cols) + temporary_size({a.rows, 1});
  }

  BATCHED_LINALG_INLINE static auto run(auto &mapping, const auto &A, const auto &det) {
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    auto weights = row_weights(mapping, a);
    T lift = equilibrate_rows(a, weights);
    auto scaling = scale_columns(mapping, a);

    LongProduct<T> product{eliminate_counting_exchanges(a)};
    a.each_step(a.cols(), [&](auto k) {
      product.multiply(a.shared(k, k));
      product.divide_by_power(weights.shared(k, 0));
      if (scaling.applied) product.divide_by_power(scaling.factors.shared(k));
    });
    product.divide_by_power(lift, a.cols());

    SameValue<T> value{product.value()};
    auto failed = scaling.non_finite || !is_finite(value.x);
    store_values(mapping, value, det, failed);
    return status_if<T>(failed, status::non_finite);
  }

 private:
  template <class T>
  struct SameValue {
    T x;
    BATCHED_LINALG_INLINE T operator[](const auto & /*j*/) const { return x; }
  };
};

}  // namespace detail

/// Sets *det to the determinant of a square matrix, by LUSolve's elimination, and destroys A. That
/// of a singular matrix is 0, or a rounding error. Returns 0 or status::non_finite.
struct Determinant : detail::SizedByMatrix<detail::DeterminantRoutine> {
  template <class Tm, class MatrixA, detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, T *det,
                                           detail::Real auto *scratch) {
    return call(detail::DeterminantRoutine{}, tm, scratch, detail::output(pA),
                detail::one_value(det));
  }

  template <class MatrixA, detail::Real T>
  static int execute(MatrixA *pA, T *det) {
    return call_on_host(detail::DeterminantRoutine{}, detail::output(pA), detail::one_value(det));
  }
};

}  // namespace batched_linalg
