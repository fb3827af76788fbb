#pragma once

#include <batched_linalg/kernels/growing_cross.hpp>
#include <batched_linalg/matrix_cross.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

struct AdaptiveCrossRoutine : IndexRoutine<AdaptiveCrossRoutine> {
  static constexpr const char *null_pointer =
      "AdaptiveCross: pC, I, J, error and scratch must not be null";
  int max_rank;
  double tolerance;

  BATCHED_LINALG_INLINE constexpr const char *check(Shape a, Shape c, Shape r,
                                                    Shape /*error*/) const {
    if (max_rank < 0 || max_rank > a.rows || max_rank > a.cols) {
      return "AdaptiveCross: for an n x m A, max_rank must be between 0 and min(n, m)";
    }
    if (!c.is(a.rows, max_rank)) return "AdaptiveCross: for an n x m A, C must be n x max_rank";
    if (r.given && !r.is(max_rank, a.cols)) {
      return "AdaptiveCross: for an n x m A, R must be max_rank x m";
    }
    if (!(tolerance >= 0)) return "AdaptiveCross: the tolerance must not be negative";
    return (I.data == nullptr || J.data == nullptr) && max_rank > 0 ? null_pointer : nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, Shape c, Shape /*r*/ = {},
                                                               Shape /*error*/ = {}) {
    return growing_cross_size(a, c.cols);
  }

  template <class Mapping, class MatrixA, class MatrixC, class MatrixR, class Error>
  BATCHED_LINALG_INLINE int run(Mapping &mapping, const MatrixA &A, const MatrixC &C,
                                const MatrixR &R, const Error &error) const {
    using T = typename MatrixC::value_type;
    GrowingCross cross(mapping, A, max_rank);
    T estimate = 0;
    while (cross.rank() < min(A.rows, A.cols)) {
      estimate = cross.find_pivot();
      if (!(estimate > static_cast<T>(tolerance)) || cross.rank() == max_rank) break;
      cross.add_pivot();
      estimate = 0;  // Stands if every row or column is in the cross now.
    }

    const auto &workers = cross.columns.b;
    if (!cross.is_finite_so_far() || !cross.columns.all_finite()) {
      poison_operand(workers, C);
      poison_operand(workers, R.transposed());
      poison_operand(workers, error);
      space_evenly(workers, I, max_rank, A.rows);
      space_evenly(workers, J, max_rank, A.cols);
      return status::non_finite;
    }
    cross.columns.store(C);
    cross.columns.store_chosen(I);
    cross.rows.store_chosen(J);
    if constexpr (MaybeGiven<MatrixR>) {
      if (R.given) cross.rows.store(R.transposed());
    }
    if (workers.leads()) error.at(0, 0) = estimate;
    return cross.rank();
  }
};

}  // namespace detail

/// Approximates an n × m matrix as A ≈ C A(I,:), and adds rows I and columns J until the largest
/// entry of the error is at most the tolerance times the largest entry of A.
///
/// *error receives an estimate of that ratio, from entries outside the cross. It exceeds the
/// tolerance if max_rank was not enough. C is n × max_rank, and R, which may be null, max_rank × m.
/// Beyond the rank they are zero, and I and J are not written. It evaluates at most
/// (3 rank + 4)(n + m) entries. Returns the rank or status::non_finite.
struct AdaptiveCross : detail::SizedByRank<detail::AdaptiveCrossRoutine> {
  template <class Tm, class MatrixA, class MatrixC, detail::OptionalPointer PointerR,
            detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA &&A, MatrixC *pC, PointerR pR,
                                           int *I, int *J, T *error, int max_rank, double tolerance,
                                           detail::Real auto *scratch) {
    return detail::call(detail::AdaptiveCrossRoutine{{{}, {I}, {J}}, max_rank, tolerance}, tm,
                        scratch, detail::input(A), detail::output(pC), detail::optional_output(pR),
                        one_value(error));
  }

  template <class MatrixA, class MatrixC, detail::OptionalPointer PointerR, detail::Real T>
  static int execute(MatrixA &&A, MatrixC *pC, PointerR pR, int *I, int *J, T *error, int max_rank,
                     double tolerance) {
    return detail::call_on_host(detail::AdaptiveCrossRoutine{{{}, {I}, {J}}, max_rank, tolerance},
                                detail::input(A), detail::output(pC), detail::optional_output(pR),
                                one_value(error));
  }

 private:
  template <detail::Real T>
  BATCHED_LINALG_INLINE static auto one_value(T *value) {
    return detail::Operand<detail::StridedAccess<T>>{{1, 1, value != nullptr}, {value, 0, 0}};
  }
};

}  // namespace batched_linalg
