// One thread per matrix with run-time sizes, working in place: the serial handle and the host form.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batched_linalg.hpp>
#include <concepts>
#include <cstddef>
#include <utility>
#include <vector>

#include "harness/registry.hpp"
#include "harness/shares.hpp"
#include "interfaces/call.hpp"

namespace bench {

template <std::floating_point T, Signature S, Algorithm A, bool HostForm>
class ThreadKernel {
 public:
  ThreadKernel(Shape shape, const Batches<T> &batches)
      : batches_(for_kernel<S>(batches)),
        shares_(batches[0].count),
        scratch_("bench::scratch", shares_.size(), scalar_workspace<A>(shape)),
        iscratch_("bench::iscratch", shares_.size(), index_workspace<A>(shape)) {}

  void launch() const { shares_.run(*this); }

  KOKKOS_FUNCTION void operator()(int share) const {
    const batched_linalg::serial_tm_t handle;
    for (int b = shares_.begin(share); b < shares_.end(share); ++b) {
      if constexpr (HostForm) {
        solve(HostCall<A>(), b, std::make_index_sequence<arity<S>>());
      } else {
        const KernelCall<A, batched_linalg::serial_tm_t, T> call{
            handle, scratch_.data() + share * scratch_.extent(1),
            iscratch_.data() + share * iscratch_.extent(1)};
        solve(call, b, std::make_index_sequence<arity<S>>());
      }
    }
  }

 private:
  /// A row-major batch gets the wrapper that tells the library so at compile time.
  template <std::size_t... K>
  KOKKOS_FUNCTION void solve(AnyCall auto call, int b,
                             std::index_sequence<K...> /*operands*/) const {
    if ((batches_[K].is_row_major() && ...)) {
      S::execute(call, row_major(batches_[K], b)...);
    } else {
      S::execute(call, strided(batches_[K], b)...);
    }
  }

  KOKKOS_FUNCTION static batched_linalg::matrix_wrapper_t<T> row_major(const Batch<T> &batch,
                                                                       int b) {
    return batched_linalg::matrix_wrapper_t<T>(batch.matrix(b), batch.rows, batch.cols);
  }

  KOKKOS_FUNCTION static batched_linalg::matrix_strided_wrapper_t<T> strided(const Batch<T> &batch,
                                                                             int b) {
    return batched_linalg::matrix_strided_wrapper_t<T>(batch.matrix(b), batch.rows, batch.cols,
                                                       batch.row_stride, batch.col_stride);
  }

  KernelBatches<T, S> batches_;
  Shares shares_;
  Kokkos::View<T **, Kokkos::LayoutRight, Exec> scratch_;
  Kokkos::View<std::size_t **, Kokkos::LayoutRight, Exec> iscratch_;
};

template <std::floating_point T, Signature S, Algorithm A, bool HostForm>
std::vector<Contender<T>> thread_contenders(Shape shape, const Options & /*options*/) {
  const auto prepare = [shape](const Batches<T> &batches) -> Launch {
    return [kernel = ThreadKernel<T, S, A, HostForm>(shape, batches)] { kernel.launch(); };
  };
  return {{.name = HostForm ? "host" : "thread", .prepare = prepare, .contiguous_vectors = true}};
}

}  // namespace bench
