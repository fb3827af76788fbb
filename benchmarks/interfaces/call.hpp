// Lets a routine state its arguments once, and adds the handle and workspace that each way of
// calling needs.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <concepts>
#include <cstddef>
#include <type_traits>

#include "harness/operand.hpp"
#include "harness/problem.hpp"

namespace bench {

/// The arguments of a routine. Besides `operands(shape)` it has
///   batch(batches...)            which makes the whole-batch call,
///   execute(call, matrices...)   which hands `call` the arguments of the host form, and optionally
///   fixed_shapes                 the shapes to compile with constant sizes.
template <class S>
concept Signature = requires(Shape shape) {
  { S::operands(shape)[0] } -> std::convertible_to<Operand>;
};

template <class S>
concept HasFixedShapes = Signature<S> && requires { S::fixed_shapes; };

/// A class of the library with `execute` functions, such as QRDecomposition.
template <class A>
concept Algorithm = std::is_class_v<A>;

/// A KernelCall or a HostCall.
template <class C>
concept AnyCall = Algorithm<typename C::algorithm>;

template <class M>
concept AnyMatrix = requires(M matrix) { matrix(0, 0); };

template <class B>
concept AnyBatch = requires(B batch) { batch.matrices(); };

template <Signature S>
inline constexpr std::size_t arity = decltype(S::operands({}))::size();

/// The batches of a routine in a form that a kernel can capture.
template <std::floating_point T, Signature S>
using KernelBatches = Kokkos::Array<Batch<T>, arity<S>>;

template <Signature S, std::floating_point T>
KernelBatches<T, S> for_kernel(const Batches<T> &batches) {
  KernelBatches<T, S> array{};
  std::copy_n(batches.begin(), array.size(), array.data());
  return array;
}

/// The length of `scratch`, or 0 for an algorithm that takes none.
template <Algorithm A>
KOKKOS_FUNCTION constexpr std::size_t scalar_workspace([[maybe_unused]] Shape shape) {
  if constexpr (requires { A::Real_scratch_size(1, 1, 1); }) {
    return A::Real_scratch_size(shape.rows, shape.cols, shape.rhs);
  } else if constexpr (requires { A::Real_scratch_size(1, 1); }) {
    return A::Real_scratch_size(shape.rows, shape.cols);
  } else if constexpr (requires { A::Real_scratch_size(1); }) {
    return A::Real_scratch_size(shape.cols);
  } else {
    return 0;
  }
}

/// The length of `iscratch`, or 0 for an algorithm that takes none.
template <Algorithm A>
KOKKOS_FUNCTION constexpr std::size_t index_workspace([[maybe_unused]] Shape shape) {
  if constexpr (requires { A::sizet_scratch_size(1); }) {
    return A::sizet_scratch_size(shape.cols);
  } else {
    return 0;
  }
}

template <Algorithm A, std::copy_constructible Handle, std::floating_point T>
struct KernelCall {
  using algorithm = A;

  const Handle &handle;
  T *scratch;
  std::size_t *iscratch;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const auto &...arguments) const {
    if constexpr (index_workspace<A>({1, 1}) > 0) {
      A::execute(handle, arguments..., scratch, iscratch);
    } else if constexpr (scalar_workspace<A>({1, 1}) > 0) {
      A::execute(handle, arguments..., scratch);
    } else {
      A::execute(handle, arguments...);
    }
  }
};

template <Algorithm A>
struct HostCall {
  using algorithm = A;

  void operator()(const auto &...arguments) const { A::execute(arguments...); }
};

}  // namespace bench
