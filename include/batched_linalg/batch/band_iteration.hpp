// The second step of a large batch SVD or EVD on a GPU: the QR iteration on what
// batch/band_reduction.hpp has left.
//
// A sweep mostly waits, so what counts is how many matrices a multiprocessor holds. Their vectors
// fill its registers, and then its scratch.
#pragma once

#include <batched_linalg/batch/warps.hpp>
#include <batched_linalg/execution/in_own_registers.hpp>
#include <batched_linalg/execution/routine.hpp>
#include <batched_linalg/kernels/qr_iteration.hpp>
#include <batched_linalg/kernels/spectrum.hpp>
#include <cstddef>

namespace batched_linalg::detail {

/// Vectors of up to C columns in lock-step. Each lane has R rows in its registers, and the rest are
/// in scratch.
template <Real T, int R, int C>
class SplitRows {
  using Mapping = WarpMapping<T>;
  using Copy = typename Mapping::Copy;

 public:
  static constexpr int columns = C;
  InOwnRegisters<T, R, C> held{R, C, 0};
  Copy rest;

  /// The rows of scratch that it takes. The registers are stored through them.
  BATCHED_LINALG_INLINE static int scratch_rows(int rows, int lanes) {
    return max(rows - R * lanes, lanes);
  }

  /// With bordered, the first row and column are taken to be those of the identity matrix.
  BATCHED_LINALG_INLINE SplitRows(Mapping &mapping, const BatchOperand<T> &m, bool bordered)
      : rest(mapping.create({scratch_rows(m.rows, mapping.lanes()), m.cols})
                 .leading_rows(max(m.rows - R * mapping.lanes(), 0))) {
    const auto at = mapping.own(m).at;
    unrolled<R>([&](int r) {
      const int i = r * mapping.lanes() + mapping.rank();
      unrolled<C>([&](int j) {
        if (i < m.rows && j < m.cols)
          held.put(r, j, bordered && (i == 0 || j == 0) ? T(i == j) : at(i, j));
      });
    });
    mapping.load(rest, m.rows_from(R * mapping.lanes()).leading_rows(rest.rows()));
    if (bordered) rest.spread(0, rest.rows(), [&](int i) { rest.write(i, 0, 0); });
  }

  /// Stores the columns in the order of their values. places takes a value for each.
  template <class Values>
  BATCHED_LINALG_INLINE void store(Mapping &mapping, const BatchOperand<T> &m, Values &order,
                                   Values &places, bool failed) {
    const int lanes = mapping.lanes(), n = m.cols;
    rest.across(0, [&](int j) { places[j] = as_number<T>(j); });
    rest.sync();
    if (rest.leads()) {
      rest.each_step_back(n - 1,
                          [&](int k) { exchange_values(rest, k, as_count(order[k]), places); });
    }
    if (rest.rows() > 0) sort_columns(rest, n, order);
    BATCHED_LINALG_NO_UNROLL
    for (int r = rest.rows() > 0 ? R : (m.rows - 1) / lanes; r >= 0; --r) {
      Copy part = r == R ? rest : rest.leading_rows(min(m.rows - r * lanes, lanes));
      rest.sync();
      unrolled<C>([&](int j) {
        T x = 0;
        unrolled<R>([&](int slot) { x = slot == r ? held.get(slot, j) : x; });
        if (r < R && j < n) part.write(mapping.rank(), as_count(places[j]), x);
      });
      store_vectors(mapping, part, m.rows_from(r * lanes).leading_rows(part.rows()), failed);
    }
  }
};

/// Rotates the vectors in Start, which may be in another order in the same memory, to Q. They are
/// as SplitRows<T, R, C> says, or missing if R is 0.
template <bool Symmetric, int R, int C>
struct BandIterationRoutine : RoutineBase<BandIterationRoutine<Symmetric, R, C>> {
  static constexpr int arrays = R > 0 ? 4 : 2;

  /// The scalars of scratch for one matrix.
  template <Real T>
  static std::size_t scratch_size(const Shape &q, int count, int lanes) {
    std::size_t size = static_cast<std::size_t>(arrays) * count;
    if constexpr (R > 0) size += SplitRows<T, R, C>::scratch_rows(q.rows, lanes) * (count | 1);
    return size;
  }

  template <Real T>
  BATCHED_LINALG_INLINE static int run(WarpMapping<T> &mapping, const BatchOperand<T> &Q,
                                       const BatchOperand<T> &Start, const BatchOperand<T> &values,
                                       const BatchOperand<T> &spare) {
    const int n = values.cols;
    const auto a = mapping.create({0, n});
    auto first = mapping.template per_column<arrays>(a);
    Band<decltype(first)> band{first, first.sibling(1)};
    const auto diagonal = mapping.own(values).at, off = mapping.own(spare).at;
    pipelined<8>(
        mapping.rank(), (n - mapping.rank() + mapping.lanes() - 1) / mapping.lanes(),
        mapping.lanes(), [&](int j) { return Band<T>{diagonal(0, j), off(0, j)}; },
        [&](int j, const Band<T> &x) { band.d[j] = x.d, band.e[j] = x.e; });
    auto vectors = open(mapping, Start);
    a.sync();

    const T norm2 = a.sum_along(n, [&](int k) {
      return square(band.d[k]) + (k + 1 < n ? (Symmetric ? 2 : 1) * square(band.e[k]) : 0);
    });
    const MatrixScaling<T> scaling{band.e[n - 1], positive_sqrt(norm2 + smallest_normal<T>)};
    const T unit = iteration_unit(scaling.norm);
    a.sync();
    a.across(0, [&](int k) { band.d[k] *= unit, band.e[k] *= unit; });
    a.sync();

    int result = 0;
    if constexpr (Symmetric) {
      result = diagonalize_tridiagonal(a, band, scaling.norm * unit, vectors);
    } else {
      Absent none;
      result = diagonalize_bidiagonal(a, band, n, false, scaling.norm * unit, vectors, none);
    }
    // A factor that is NaN spoils the values, and so the result.
    result = store_spectrum<!Symmetric>(mapping, a, band.d, band.e, scaling, unit, result, values);
    auto places = first.sibling(2);
    vectors.if_given([&](auto &q) { q.store(mapping, Q, band.e, places, result < 0); });
    return result;
  }

 private:
  template <Real T>
  BATCHED_LINALG_INLINE static auto open(WarpMapping<T> &mapping, const BatchOperand<T> &Start) {
    if constexpr (R > 0) {
      return Optional<SplitRows<T, R, C>>{{mapping, Start, Symmetric}, true};
    } else {
      return Absent{};
    }
  }
};

/// Launches with the registers of the tiling, and at least its lanes. The columns must fit.
template <bool Symmetric, Tiling Each, class Call, Real T>
void launch_band_iteration(const Call &call, const auto &status, const BatchOperand<T> &q,
                           const BatchOperand<T> &start, const BatchOperand<T> &values,
                           const BatchOperand<T> &spare) {
  using R = BandIterationRoutine<Symmetric, Each.row_slots, Each.column_slots>;
  const auto launch = [&](const char *label, const auto &exec, const auto &job) {
    int shift =
        with_spare_lanes(exec, job.count, floor_log2(Each.row_lanes), max(q.rows, values.cols));
    // Tall matrices may need more lanes. With a whole warp, all that the first step takes fit.
    while (!try_warps<Each.resident_teams>(label, exec, job, shift,
                                           R::template scratch_size<T>(q, values.cols, 1 << shift)))
      ++shift;
  };
  call.launch_by(launch, R{}, status, q, start, values, spare);
}

}  // namespace batched_linalg::detail
