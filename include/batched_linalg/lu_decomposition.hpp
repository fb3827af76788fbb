#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/elimination.hpp>
#include <batched_linalg/kernels/indices.hpp>
#include <batched_linalg/kernels/substitution.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

struct LURoutine : RoutineBase<LURoutine> {
  using Tuning = tuning::LU;
  static constexpr const char *null_pointer =
      "LUDecomposition: pA, pivots and scratch must not be null";
  Indices I;

  BATCHED_LINALG_INLINE constexpr const char *check(Shape a) const {
    if (a.rows != a.cols) return "LUDecomposition: A must be square";
    return I.data == nullptr && a.cols > 0 ? null_pointer : nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a) {
    return 2 * static_cast<std::size_t>(a.cols) + temporary_size({a.rows, 1});
  }

  BATCHED_LINALG_INLINE auto run(auto &mapping, const auto &A) const {
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    auto weights = row_weights(mapping, a);
    T lift = equilibrate_rows(a, weights);
    auto scaling = scale_for_pivots(mapping, a);
    eliminate<true>(
        a,
        [&](int k, const auto &p, const auto & /*subtract*/) { write_index(mapping, a, I, k, p); },
        weights);
    if (a.cols() > 0) write_index(mapping, a, I, a.cols() - 1, a.cols() - 1);

    auto singular = test_pivots(a, scaling, [](auto /*j*/, const T & /*pivot*/) {});
    unscale(a, weights, scaling, T(1) / lift);
    auto result = judge_solution(a, scaling.non_finite, singular);
    mapping.store(a, A);
    return result;
  }

 private:
  template <Distributed W>
  BATCHED_LINALG_INLINE static NumberOf<W> weight_of_row(const W &weights, auto j) {
    if constexpr (ColumnsInLanes<W>) {
      return weights.entry_at(j);
    } else {
      return weights.shared(j.index, 0);
    }
  }

  /// Leaves the factors of A itself. A multiplier that would underflow becomes NaN.
  template <Distributed A, class T>
  BATCHED_LINALG_INLINE static void unscale(A &a, const auto &weights, const auto &scaling,
                                            const T &drop) {
    MaskOf<T> extreme = !(drop == T(1 / ordinary_lift<T>));
    a.each_column(0, [&](auto j) {
      T weight = weight_of_row(weights, j), factor = scaling.factors[j];
      extreme = (!(is_safe_square(weight) && factor == T(1)) && j.active) || extreme;
    });
    extreme = a.any(extreme);

    // An entry is multiplied by the size of its row, and by a factor of its column.
    const auto replace_if = [&](const MaskOf<T> &wanted, const T &of_u, const auto &multiply) {
      a.each_column(0, [&](auto j) {
        T per_pivot = T(1) / a.diagonal(j), weight = weight_of_row(weights, j),
          per_factor = of_u * normalizer(scaling.factors[j]);
        a.each_row(j, [&](auto i) {
          using Entry = decltype(a(i, j));
          auto in_l = i > j.index;
          Entry x = select(in_l, a(i, j) * per_pivot, a(i, j)),
                size = normalizer(weights(i, weights.column(0)));
          set_if(a, i < a.rows() && wanted, i, j,
                 multiply(x, size, select(in_l, Entry(weight), Entry(per_factor)), in_l));
        });
      });
    };
    if (a.anywhere(extreme)) [[unlikely]] {
      replace_if(extreme, 1,
                 [&]<class E>(const E &x, const E &size, const E &factor, const auto &in_l) {
                   auto lost = in_l && size * factor < E(smallest_normal<T>) && abs(x) > E(0);
                   return select(lost, E(not_a_number<T>),
                                 times_three(x, size, factor, select(in_l, E(1), E(drop))));
                 });
    }
    replace_if(!extreme, drop,
               [](const auto &x, const auto &size, const auto &factor, const auto & /*in_l*/) {
                 return x * (size * factor);
               });
  }
};

struct LUSubstituteRoutine : RoutineBase<LUSubstituteRoutine> {
  using Tuning = tuning::LUSubstitution;
  static constexpr bool worth_a_copy = false;
  static constexpr int right_hand_sides = 1;
  static constexpr const char *null_pointer = "LUSubstitute: pivots and pB must not be null";
  static constexpr const char *bad_index = "LUSubstitute: pivots[k] must be from k to n - 1";
  Indices I;

  BATCHED_LINALG_INLINE constexpr const char *check(Shape lu, Shape b) const {
    if (!lu.is(b.rows, b.rows)) return "LUSubstitute: LU must be n x n, and B have n rows";
    return I.data == nullptr && lu.cols > 0 ? null_pointer : nullptr;
  }

  /// Whether an index, as the mapping reads them, is out of range.
  BATCHED_LINALG_INLINE bool has_bad_index(const auto &mapping, int n) const {
    bool bad = false;
    for (int k = 0; k < n; ++k) {
      const auto p = read_index(mapping, I, k);
      bad = any_lane(p < k || p >= n) || bad;
    }
    return bad;
  }

  BATCHED_LINALG_INLINE auto run(auto &mapping, const auto &LU, const auto &B) const {
    auto lu = mapping.open(LU);
    auto b = mapping.open_right_hand_sides(B);
    if (has_bad_index(mapping, LU.cols)) Kokkos::abort(bad_index);
    lu.each_step(lu.cols(), [&](auto k) {
      exchange_rows(lu, k, read_index(mapping, I, k),
                    [&](const auto &exchange) { exchange(b, 0); });
    });
    auto result = solve_checked(b, [&](auto &y, auto j, const auto &divide) {
      forward_substitute(lu, y, j,
                         [](const auto &x, int /*k*/, const auto & /*pivot*/) { return x; });
      back_substitute(lu, y, j, divide);
    });
    mapping.store(b, B);
    return result;
  }
};

}  // namespace detail

/// Factors a square matrix as P A = L U, with LUSolve's pivots, for LUSubstitute.
///
/// On exit A holds U, and L without its unit diagonal. Step k exchanged rows k and pivots[k].
/// Returns 0, status::singular or status::non_finite. Rows that differ in scale by more than the
/// range of the scalar have no such L, and give the last.
struct LUDecomposition : detail::SizedByMatrix<detail::LURoutine> {
  template <class Tm, class MatrixA, detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, int *pivots, T *scratch) {
    return call(detail::LURoutine{{}, {pivots}}, tm, scratch, detail::output(pA));
  }

  template <class MatrixA>
  static int execute(MatrixA *pA, int *pivots) {
    return call_on_host(detail::LURoutine{{}, {pivots}}, detail::output(pA));
  }
};

/// Overwrites an n × k B with the solution of A X = B, from what LUDecomposition left.
/// Returns 0, status::singular for a zero on the diagonal, or status::non_finite.
struct LUSubstitute {
  template <class Tm, class MatrixLU, class MatrixB>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixLU &&LU, const int *pivots,
                                           MatrixB *pB) {
    return call_without_workspace(reading(pivots), tm, detail::input(LU), detail::output(pB));
  }

  template <class MatrixLU, class MatrixB>
  static int execute(MatrixLU &&LU, const int *pivots, MatrixB *pB) {
    const auto routine = reading(pivots);
    const auto lu = detail::input(LU);
    const auto b = detail::output(pB);
    if (routine.check(lu, b) == nullptr && routine.has_bad_index(detail::Solo{}, lu.cols)) {
      detail::throw_wrong_call(routine.bad_index, {lu, b});
    }
    return call_on_host(routine, lu, b);
  }

 private:
  BATCHED_LINALG_INLINE static detail::LUSubstituteRoutine reading(const int *pivots) {
    return {{}, {const_cast<int *>(pivots)}};
  }
};

}  // namespace batched_linalg
