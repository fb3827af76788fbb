// How a batch SVD or EVD is divided among routines.
#pragma once

#include <batched_linalg/batch/band_iteration.hpp>
#include <batched_linalg/batch/band_reduction.hpp>
#include <batched_linalg/batch/driver.hpp>
#include <batched_linalg/jacobi_evd.hpp>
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

/// Finds V afterwards, as the Q of AᵀU. That product is V Σ to a rounding error of A, and since its
/// columns descend in size, R is Σ to the same error.
struct RightVectorsRoutine : RoutineBase<RightVectorsRoutine> {
  using Tuning = tuning::RightVectors;
  static constexpr bool reads_in_place(int position) { return position > 0; }

  BATCHED_LINALG_INLINE static int run(auto &mapping, const auto &V, const auto &A, const auto &U,
                                       const auto &sings) {
    auto w = mapping.create(V);
    using T = NumberOf<decltype(w)>;
    const auto a = mapping.own(A).at, u = mapping.own(U).at;
    const T largest = mapping.own(sings).at(0, 0), unit = normalizer(largest);
    w.add_outer_products(A.rows, a.transposed(), [&](int k, int j) { return u(k, j) * unit; });
    orthonormalize(mapping, w, w);
    poison(w, !is_finite(largest));
    mapping.store(w, V);
    return 0;
  }
};

/// Launches the reduction to a band and the iteration, if the matrices fit. A row of spare is
/// overwritten. q receives the left vectors, if it is given.
template <bool Symmetric, bool Vectors, class Call, Real T, Tiling... Each>
bool try_in_steps(const Call &call, const auto &status, const BatchOperand<T> &a,
                  const BatchOperand<T> &q, const BatchOperand<T> &values,
                  const BatchOperand<T> &spare, tuning::TilingList<Each...> /*tilings*/) {
  if (a.rows > tuning::stepwise_rows_per_column * a.cols || a.cols < 2) return false;
  // Lanes will own the rows, so between the steps those are adjacent if they can be.
  const auto start = q.rows == q.cols && q.at.col_stride < q.at.row_stride ? q.transposed() : q;
  auto reduced = start;
  if (Symmetric && q.given) reduced = start.rows_from(1).transposed().rows_from(1).transposed();
  const auto off = (Symmetric && q.given ? start : spare).transposed().leading_rows(1);
  if (!call.try_in_registers(BandReductionRoutine<Symmetric>{}, nullptr, a, reduced, values, off))
    return false;
  if constexpr (Vectors) {
    if (q.given)
      return (
          (a.cols <= Each.column_slots &&
           (launch_band_iteration<Symmetric, Each>(call, status, q, start, values, off), true)) ||
          ...);
  }
  launch_band_iteration<Symmetric, tuning::band_values>(call, status, q, start, values, off);
  return true;
}

/// Launches the SVD of matrices that are not wide.
template <bool Vectors, class Call, class T>
void launch_svd(const Call &call, const auto &status, const BatchOperand<T> &a,
                const BatchOperand<T> &u, const BatchOperand<T> &v, const BatchOperand<T> &sings) {
  const auto launch = [&](const auto &routine, const auto &...operands) {
    if (call.try_in_registers(routine, status, operands...)) return;
    if constexpr (Call::on_gpu) {
      // On-chip memory limits how many matrices iterate at once, so V is left out of that.
      const auto spare = (v.given ? v : a).leading_rows(a.cols);
      if (u.cols <= a.cols && (u.given || !v.given) &&
          try_in_steps<false, Vectors>(call, status, a, u, sings, spare, tuning::BandVectors{})) {
        if constexpr (Vectors) {
          if (v.given) call.try_in_registers(RightVectorsRoutine{}, nullptr, v, a, u, sings);
        }
        return;
      }
    }
    call.launch_checked(routine, status, operands...);
  };
  if constexpr (Vectors) {
    if (!call.try_in_registers(JacobiSVDRoutine<false>{}, status, a, u, v, sings))
      launch(TallSVDRoutine{}, a, u, v, sings);
  } else {
    launch(SingularValuesRoutine{}, a, sings);
  }
}

template <bool Vectors, class Call, class T>
void launch_evd(const Call &call, const auto &status, const BatchOperand<T> &a,
                const BatchOperand<T> &q, const BatchOperand<T> &eigs) {
  if (call.try_in_registers(JacobiEVDRoutine{}, status, a, q, eigs)) return;
  if constexpr (Call::on_gpu) {
    if (call.try_in_registers(SymmetricEVDRoutine{}, status, a, q, eigs) ||
        try_in_steps<true, Vectors>(call, status, a, q, eigs, a, tuning::BandVectors{}))
      return;
  }
  call.launch_checked(SymmetricEVDRoutine{}, status, a, q, eigs);
}

}  // namespace batched_linalg::detail
