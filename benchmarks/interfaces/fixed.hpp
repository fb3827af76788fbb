// One thread per matrix with compile-time sizes.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <batched_linalg/batched_linalg.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "harness/registry.hpp"
#include "interfaces/call.hpp"

namespace bench {

/// The library sees the matrix where it lies, or a local copy: as a fixed_matrix_t, or as a
/// matrix_wrapper_t, whose sizes only the optimizer knows to be constant.
enum class Storage : char { row_major, strided, fixed, wrapped };
inline constexpr const char *storage_names[] = {"static", "static", "fixed", "wrapper"};

template <std::floating_point T, int Rows, int Cols, Storage Kind>
struct Local {
  batched_linalg::fixed_matrix_t<T, Rows, Cols> storage;

  KOKKOS_FORCEINLINE_FUNCTION auto &matrix() { return storage; }
};

template <std::floating_point T, int Rows, int Cols>
struct Local<T, Rows, Cols, Storage::wrapped> {
  Kokkos::Array<T, std::size_t{Rows} * Cols> storage;

  KOKKOS_FORCEINLINE_FUNCTION auto matrix() {
    return batched_linalg::matrix_wrapper_t<T>(storage.data(), Rows, Cols);
  }
};

template <std::floating_point T, Signature S, Algorithm A, Storage Kind, int Rows, int Cols>
struct FixedKernel {
  KernelBatches<T, S> batches;

  KOKKOS_FUNCTION void operator()(int b) const { stage<0>(b); }

  /// Declares and loads operand K, goes on to the next one, and stores K on the way back.
  template <std::size_t K>
  KOKKOS_FORCEINLINE_FUNCTION void stage(int b, AnyMatrix auto &...locals) const {
    if constexpr (K == arity<S>) {
      solve(locals...);
    } else if constexpr (Kind < Storage::fixed) {
      constexpr Operand operand = S::operands({Rows, Cols})[K];
      using Extents = Kokkos::extents<std::int64_t, operand.rows, operand.cols>;
      if constexpr (Kind == Storage::row_major) {
        Kokkos::mdspan matrix(batches[K].matrix(b), Extents());
        stage<K + 1>(b, locals..., matrix);
      } else {
        const std::array strides{batches[K].row_stride, batches[K].col_stride};
        Kokkos::mdspan matrix(batches[K].matrix(b),
                              Kokkos::layout_stride::mapping(Extents(), strides));
        stage<K + 1>(b, locals..., matrix);
      }
    } else {
      constexpr Operand operand = S::operands({Rows, Cols})[K];
      constexpr int loads = operand.read ? operand.size() : 0;
      constexpr int stores = operand.written_rows * operand.written_cols;
      Local<T, operand.rows, operand.cols, Kind> local;
      auto &&matrix = local.matrix();
      load<operand.cols>(matrix, batches[K], b, std::make_integer_sequence<int, loads>());
      stage<K + 1>(b, locals..., matrix);
      store<operand.written_cols>(matrix, batches[K], b, std::make_integer_sequence<int, stores>());
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void solve(AnyMatrix auto &...matrices) {
    constexpr std::size_t scalars = scalar_workspace<A>({Rows, Cols});
    constexpr std::size_t indices = index_workspace<A>({Rows, Cols});
    Kokkos::Array<T, scalars> scratch;
    Kokkos::Array<std::size_t, indices> iscratch;
    const batched_linalg::serial_tm_t handle;
    S::execute(
        KernelCall<A, batched_linalg::serial_tm_t, T>{handle, scratch.data(), iscratch.data()},
        matrices...);
  }

  // Folds, because a loop that the compiler left rolled would push the matrix out of registers.
  template <int Width, int... I>
  KOKKOS_FORCEINLINE_FUNCTION static void load(AnyMatrix auto &matrix, const Batch<T> &batch,
                                               [[maybe_unused]] int b,
                                               std::integer_sequence<int, I...> /*entries*/) {
    ((matrix(I / Width, I % Width) = batch(b, I / Width, I % Width)), ...);
  }

  template <int Width, int... I>
  KOKKOS_FORCEINLINE_FUNCTION static void store(AnyMatrix auto &matrix, const Batch<T> &batch,
                                                [[maybe_unused]] int b,
                                                std::integer_sequence<int, I...> /*entries*/) {
    ((batch(b, I / Width, I % Width) = matrix(I / Width, I % Width)), ...);
  }
};

template <std::floating_point T, Signature S, Algorithm A, Storage Kind, int Rows, int Cols>
Launch prepare_fixed(const Batches<T> &batches) {
  if constexpr (Kind == Storage::row_major) {
    if (!std::ranges::all_of(batches, &Batch<T>::is_row_major))
      return prepare_fixed<T, S, A, Storage::strided, Rows, Cols>(batches);
  }
  const FixedKernel<T, S, A, Kind, Rows, Cols> kernel{for_kernel<S>(batches)};
  return [kernel] {
    Kokkos::parallel_for("bench::fixed", Kokkos::RangePolicy<Exec>(0, kernel.batches[0].count),
                         kernel);
  };
}

/// Looks for the shape among the routine's `fixed_shapes`, from the Kth on.
template <std::floating_point T, Signature S, Algorithm A, Storage Kind, std::size_t K = 0>
std::vector<Contender<T>> fixed_contenders([[maybe_unused]] Shape shape,
                                           [[maybe_unused]] const Options &options) {
  if constexpr (K == S::fixed_shapes.size()) {
    return {};
  } else {
    constexpr Shape fixed = S::fixed_shapes[K];
    if (shape.rows != fixed.rows || shape.cols != fixed.cols || shape.rhs > 1) {
      return fixed_contenders<T, S, A, Kind, K + 1>(shape, options);
    }
    return {{.name = storage_names[static_cast<int>(Kind)],
             .prepare = prepare_fixed<T, S, A, Kind, fixed.rows, fixed.cols>,
             .contiguous_vectors = Kind < Storage::fixed}};
  }
}

}  // namespace bench
