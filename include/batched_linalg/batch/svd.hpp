// How a batch SVD is divided among routines.
#pragma once

#include <batched_linalg/batch/driver.hpp>
#include <batched_linalg/jacobi_svd.hpp>
#include <batched_linalg/svd.hpp>
#include <cstddef>

namespace batched_linalg::detail {

using TallSVDRoutine = GolubKahanRoutine<false>;

/// The SVD without vectors, whose kernels keep no registers or scratch for them.
struct SingularValuesRoutine : RoutineBase<SingularValuesRoutine> {
  using Tuning = tuning::SingularValues;
  static constexpr bool borrows_room(int position) { return position > 0; }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape /*sings*/) {
    return 2 * static_cast<std::size_t>(a.cols);
  }
  BATCHED_LINALG_INLINE static auto run(auto &mapping, const auto &A, const auto &sings) {
    return TallSVDRoutine::run(mapping, A, optional_output(nullptr), optional_output(nullptr),
                               sings);
  }
};

/// Likewise without V.
struct LeftSVDRoutine : RoutineBase<LeftSVDRoutine> {
  using Tuning = tuning::LeftSVD;
  static constexpr bool borrows_room(int position) { return position > 0; }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, const auto &.../*rest*/) {
    return 4 * static_cast<std::size_t>(a.cols);
  }
  BATCHED_LINALG_INLINE static auto run(auto &mapping, const auto &A, const auto &U,
                                        const auto &sings) {
    return TallSVDRoutine::run(mapping, A, U, optional_output(nullptr), sings);
  }
};

/// Finds V afterwards, as the Q of AᵀU. That product is V Σ to a rounding error of A, and since its
/// columns descend in size, R is Σ to the same error.
struct RightVectorsRoutine : RoutineBase<RightVectorsRoutine> {
  using Tuning = tuning::RightVectors;

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape v, const auto &.../*rest*/) {
    return 2 * static_cast<std::size_t>(v.cols);
  }
  BATCHED_LINALG_INLINE static int run(auto &mapping, const auto &V, const auto &A, const auto &U,
                                       const auto &sings) {
    auto w = mapping.create(V);
    using T = NumberOf<decltype(w)>;
    const auto a = mapping.own(A).at, u = mapping.own(U).at;
    const T largest = mapping.own(sings).at(0, 0), unit = normalizer(largest);
    each_entry(w, [&](auto i, auto j) { w.set(i, j, T(0)); });
    for (int k = 0; k < A.rows; ++k) {
      w.each_column(0, [&](auto j) {
        const T x = j.active ? u(k, j.index) * unit : T(0);
        // The test is for the padding of a tile.
        w.each_row(j, [&](auto i) { w.set(i, j, w(i, j) + (i < V.rows ? a(k, i) : T(0)) * x); });
      });
    }
    w.sync();
    orthonormalize(mapping, w, w);
    poison(w, !is_finite(largest));
    mapping.store(w, V);
    return 0;
  }
};

/// Launches the SVD of matrices that are not wide.
template <bool Vectors, class Call, class T>
void launch_svd(const Call &call, const auto &status, const BatchOperand<T> &a,
                const BatchOperand<T> &u, const BatchOperand<T> &v, const BatchOperand<T> &sings) {
  if constexpr (!Vectors) {
    call.launch_checked(SingularValuesRoutine{}, status, a, sings);
  } else {
    if (call.try_in_registers(JacobiSVDRoutine<false>{}, status, a, u, v, sings)) return;
    if constexpr (Call::on_gpu) {
      // On-chip memory limits how many matrices iterate at once, so V is left out of that.
      const bool split =
          u.given && v.given && a.cols >= tuning::split_svd_columns && a.rows <= 2 * a.cols;
      if (split && (call.try_in_registers(LeftSVDRoutine{}, status, a, u, sings) ||
                    call.try_in_lock_step(LeftSVDRoutine{}, status, a, u, sings))) {
        return call.launch_checked(RightVectorsRoutine{}, nullptr, v, a, u, sings);
      }
    }
    call.launch_checked(TallSVDRoutine{}, status, a, u, v, sings);
  }
}

}  // namespace batched_linalg::detail
