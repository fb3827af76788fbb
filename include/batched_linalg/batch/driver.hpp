// What every batch call does: check the Views, then pick a mapping for the execution space.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch/job.hpp>
#include <batched_linalg/batch/packs.hpp>
#include <batched_linalg/batch/square_packs.hpp>
#include <batched_linalg/batch/teams.hpp>
#include <batched_linalg/batch/tiles.hpp>
#include <batched_linalg/batch/warps.hpp>
#include <batched_linalg/execution/routine.hpp>
#include <batched_linalg/kernels/indices.hpp>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace batched_linalg::detail {

template <class V, std::size_t Rank>
concept ViewOfRank = Kokkos::is_view_v<V> && V::rank() == Rank;

/// View(b, i, j).
template <class V>
concept Matrices = ViewOfRank<V, 3>;

template <class V>
concept OptionalMatrices = Matrices<V> || std::is_null_pointer_v<V>;

/// View(b, i, j), or View(b, i) for one right-hand side.
template <class V>
concept RightHandSides = Matrices<V> || ViewOfRank<V, 2>;

/// View(b, k).
template <class V>
concept Vectors = ViewOfRank<V, 2>;

/// View(b, k) of int.
template <class V>
concept IndexInputs = ViewOfRank<V, 2> && std::is_same_v<typename V::non_const_value_type, int>;
template <class V>
concept IndexLists = IndexInputs<V> && std::is_same_v<typename V::value_type, int>;

/// A trailing argument that is not a View.
template <class X>
concept Option = std::is_arithmetic_v<X>;

/// View(b) of int.
template <class V>
concept OptionalStatus =
    std::is_null_pointer_v<V> || (ViewOfRank<V, 1> && std::is_same_v<typename V::value_type, int>);

template <class Exec>
concept ExecutionSpace = Kokkos::is_execution_space_v<Exec>;

/// Gathers the arguments of one batch call, and launches it.
template <ExecutionSpace Exec, class T>
class BatchCall {
  static_assert(Real<T>, "BatchedLinalg: a matrix must hold float or double");

 public:
  static constexpr bool on_gpu = HasWarps<Exec>;

  BatchCall(const char *label, const Exec &exec, std::size_t count)
      : label_(label), exec_(exec), count_(static_cast<std::int64_t>(count)) {}

  /// A View that is only read. One of rank 2 gives matrices of one column.
  template <class V>
  BatchOperand<T> input(const V &view) const {
    static_assert(std::is_same_v<typename V::non_const_value_type, T>,
                  "BatchedLinalg: the Views of a call must have one scalar type");
    check_view(view);
    constexpr bool matrices = V::rank() == 3;
    const auto stride = [&](int d) { return static_cast<std::ptrdiff_t>(view.stride(d)); };
    const Shape shape{view.extent_int(1), matrices ? view.extent_int(2) : 1, true};
    // One operand type keeps a job simple. An algorithm never stores to an input.
    T *const data = const_cast<T *>(view.data());
    return {{shape, {data, stride(1), matrices ? stride(2) : 0}}, stride(0)};
  }

  template <class V>
  BatchOperand<T> output(const V &view) const {
    static_assert(!std::is_const_v<typename V::value_type>,
                  "BatchedLinalg: this View is written, so its entries must not be const");
    return input(view);
  }
  BatchOperand<T> output(std::nullptr_t) const { return {}; }

  /// One value for each matrix.
  template <ViewOfRank<1> V>
  BatchOperand<T> values(const V &view) const {
    check_view(view);
    return {{{1, 1, true}, {view.data(), 0, 0}}, static_cast<std::ptrdiff_t>(view.stride(0))};
  }

  template <IndexInputs V>
  Indices indices(const V &view, int length) const {
    check_view(view);
    if (view.extent_int(1) != length) {
      throw std::invalid_argument(std::string(name()) + ": expected " + std::to_string(length) +
                                  " indices for each matrix (got " +
                                  std::to_string(view.extent(1)) + ")");
    }
    return {const_cast<int *>(view.data()), static_cast<std::ptrdiff_t>(view.stride(1)),
            static_cast<std::ptrdiff_t>(view.stride(0))};
  }

  template <Routine R, class... Operands>
  void check(const R &routine, const Operands &...operands) const {
    // The Views of an empty batch have no data, which is no mistake.
    const char *const mistake = routine.check(operands...);
    if (mistake != nullptr && mistake != R::null_pointer)
      throw_wrong_call(mistake, {operands...}, name());
  }

  template <Routine R, OptionalStatus Status, class... Operands>
  void launch(const R &routine, const Status &status, const Operands &...operands) const {
    check(routine, operands...);
    launch_checked(routine, status, operands...);
  }

  void launch_checked(const auto &routine, const auto &status, const auto &...operands) const {
    const auto job = make_job(routine, status, operands...);
    if (count_ > 0) dispatch(job);
  }

  /// Launches the first routine if the matrices fit its registers, and otherwise the second.
  void launch_either(const auto &tiny, const auto &routine, const auto &status,
                     const auto &...operands) const {
    check(routine, operands...);
    if (!try_in_registers(tiny, status, operands...)) launch_checked(routine, status, operands...);
  }

  // These two launch only if the matrices fit. They work on copies of the inputs.

  template <Routine R>
  bool try_in_registers(const R &routine, const auto &status, const auto &...operands) const {
    if constexpr (on_gpu) {
      const auto job = make_job(routine, status, operands...);
      return count_ > 0 && try_tiles(label_, exec_, job, typename R::Tuning::Tilings{});
    } else if constexpr (OnHost<Exec>) {
      return try_square_packs<R::Tuning::square_pack_size>(label_, exec_,
                                                           make_job(routine, status, operands...));
    } else {
      return false;
    }
  }

  /// Calls launch(label, exec, job).
  void launch_by(const auto &launch, const auto &routine, const auto &status,
                 const auto &...operands) const {
    launch(label_, exec_, make_job(routine, status, operands...));
  }

 protected:
  template <Routine R, OptionalStatus Status, class... Operands>
  Job<typename R::Algorithm, T, sizeof...(Operands)> make_job(const R &routine,
                                                              const Status &status,
                                                              const Operands &...operands) const {
    return {routine,
            {oriented<R>(operands)...},
            status_array(status),
            count_,
            workspace_size(routine, operands...)};
  }

  /// The label without the library's namespace.
  const char *name() const { return label_ + sizeof("batched_linalg::") - 1; }

  template <class V>
  void check_view(const V &view) const {
    static_assert(Kokkos::SpaceAccessibility<Exec, typename V::memory_space>::accessible,
                  "BatchedLinalg: the execution space cannot reach this View's memory space");
    if (static_cast<std::int64_t>(view.extent(0)) != count_) {
      throw std::invalid_argument(
          std::string(name()) + ": every View must have the same batch count (got " +
          std::to_string(count_) + " and " + std::to_string(view.extent(0)) + ")");
    }
  }

  static StatusArray status_array(std::nullptr_t) { return {}; }
  template <ViewOfRank<1> V>
  StatusArray status_array(const V &view) const {
    check_view(view);
    return {view.data(), static_cast<std::ptrdiff_t>(view.stride(0))};
  }

  template <class Job>
  void dispatch(const Job &job) const {
    if constexpr (on_gpu) {
      if (try_tiles(label_, exec_, job, typename Job::Tuning::Tilings{})) return;
      if constexpr (Job::Tuning::lock_step) {
        if (try_warps(label_, exec_, job)) return;
      }
      launch_teams(label_, exec_, job);
    } else if constexpr (OnHost<Exec>) {
      if (try_square_packs<Job::Tuning::square_pack_size>(label_, exec_, job)) return;
      launch_on_cpu(label_, exec_, job);
    } else {
      launch_one_at_a_time(label_, exec_, job);
    }
  }

  const char *label_;
  const Exec &exec_;
  std::int64_t count_;
};

/// Starts a call whose scalar and batch count are those of the given View.
template <ExecutionSpace Exec, class V>
auto batch_call(const char *label, const Exec &exec, const V &first) {
  return BatchCall<Exec, typename V::non_const_value_type>(label, exec, first.extent(0));
}

}  // namespace batched_linalg::detail

namespace batched_linalg::batch {

using detail::ExecutionSpace;
using detail::IndexInputs;
using detail::IndexLists;
using detail::Matrices;
using detail::Option;
using detail::OptionalMatrices;
using detail::OptionalStatus;
using detail::RightHandSides;
using detail::Vectors;

}  // namespace batched_linalg::batch
