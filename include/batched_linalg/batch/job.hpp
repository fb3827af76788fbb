// A batch call with its Views reduced to pointers and strides, so that one kernel serves all
// layouts.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/core/operand.hpp>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace batched_linalg::detail {

/// The same operand of every matrix of a batch.
template <Real T>
struct BatchOperand : Operand<StridedAccess<T>> {
  std::ptrdiff_t batch_stride;

  /// The operand of matrix b.
  BATCHED_LINALG_INLINE BatchOperand operator[](std::int64_t b) const {
    BatchOperand result = *this;
    result.at.data += b * batch_stride;
    return result;
  }
  BATCHED_LINALG_INLINE BatchOperand transposed() const {
    return {Operand<StridedAccess<T>>::transposed(), batch_stride};
  }
  BATCHED_LINALG_INLINE BatchOperand leading_rows(int count) const {
    return {Operand<StridedAccess<T>>::leading_rows(count), batch_stride};
  }
  BATCHED_LINALG_INLINE BatchOperand rows_from(int first) const {
    BatchOperand result = leading_rows(this->rows - first);
    result.at.data += first * this->at.row_stride;
    return result;
  }
};

template <class Exec>
concept OnHost = Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible != 0;

/// Where the return values go, if anywhere.
struct StatusArray {
  int *data = nullptr;
  std::ptrdiff_t stride = 0;

  BATCHED_LINALG_INLINE void set(std::int64_t b, int value) const {
    if (data != nullptr) data[b * stride] = value;
  }
};

template <class Algorithm>
concept HasIndices = requires(Algorithm algorithm) { algorithm.I; };

template <class AlgorithmType, Real T, int Operands>
struct Job {
  using Algorithm = AlgorithmType;
  using Tuning = typename Algorithm::Tuning;
  using Scalar = T;

  Algorithm algorithm;
  BatchOperand<T> operands[Operands];
  StatusArray status;
  std::int64_t count;
  std::size_t workspace;  ///< In scalars, for one matrix.

  /// The algorithm, with the indices of matrix b.
  BATCHED_LINALG_INLINE Algorithm routine([[maybe_unused]] std::int64_t b) const {
    Algorithm result = algorithm;
    if constexpr (HasIndices<Algorithm>) result.I = result.I.of_matrix(b);
    return result;
  }

  /// Calls f on the operands of matrix b.
  BATCHED_LINALG_INLINE auto with_operands(std::int64_t b, const auto &f) const {
    return expand(b, f, std::make_index_sequence<Operands>());
  }

  template <class Mapping>
  BATCHED_LINALG_INLINE auto run(Mapping &mapping, std::int64_t b) const {
    return with_operands(b, [&](const auto &...each) { return routine(b).run(mapping, each...); });
  }

  /// The scalars that one matrix takes, with its workspace, if an operand takes size_of(operand).
  std::size_t footprint(const auto &size_of) const {
    std::size_t total = workspace;
    for (const auto &operand : operands) total += size_of(operand);
    return total;
  }

 private:
  template <std::size_t... Index>
  BATCHED_LINALG_INLINE auto expand(std::int64_t b, const auto &f,
                                    std::index_sequence<Index...> /*indices*/) const {
    return f(operands[Index][b]...);
  }
};

BATCHED_LINALG_INLINE constexpr std::int64_t divide_up(std::int64_t x, std::int64_t y) {
  return (x + y - 1) / y;
}

/// Takes an aligned array from a team's scratch, which must have room for one more item.
template <class T, class Member>
BATCHED_LINALG_INLINE T *take_scratch(const Member &member, int level, std::size_t count) {
  return static_cast<T *>(
      member.team_scratch(level).get_shmem_aligned(count * sizeof(T), alignof(T), level));
}

/// The start of a team's level-0 scratch, for a kernel that uses it as one array.
template <class T, class Member>
BATCHED_LINALG_INLINE T *scratch_start(const Member &member) {
  return static_cast<T *>(member.team_shmem().get_shmem(0));
}

/// Has Kokkos pass the job as a kernel argument; constant memory would serialize launches.
template <class Policy>
auto light_weight(const Policy &policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

}  // namespace batched_linalg::detail
