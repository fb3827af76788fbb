#pragma once

#include <batched_linalg/execution/call.hpp>
#include <batched_linalg/kernels/outcome.hpp>
#include <batched_linalg/kernels/product.hpp>

namespace batched_linalg {
namespace detail {

struct MatMulRoutine : RoutineBase<MatMulRoutine> {
  using Tuning = tuning::Product;
  static constexpr bool reads_in_place(int position) { return position < 2; }
  static constexpr const char *null_pointer = "MatMul: pC must not be null";
  double alpha, beta;

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a, Shape b, Shape c) {
    if (a.cols == b.rows && c.is(a.rows, b.cols)) return nullptr;
    return "MatMul: A must be m x k, B k x n, and C m x n";
  }

  BATCHED_LINALG_INLINE auto run(auto &mapping, const auto &A, const auto &B, const auto &C) const {
    using Tile = decltype(mapping.create(C));
    using T = NumberOf<Tile>;
    T of_product = static_cast<ScalarOf<T>>(alpha), of_old = static_cast<ScalarOf<T>>(beta);
    const auto finish = [&](const auto &sum, const auto &old) {
      return beta == 0 ? of_product * sum : of_product * sum + of_old * old();
    };
    auto c = beta == 0 || InSeveralLanes<Tile> ? mapping.create(C) : mapping.open(C);
    if constexpr (InSeveralLanes<Tile>) {
      c.add_outer_products(A.cols, mapping.own(A).at, mapping.own(B).at);
      const auto old = mapping.own(C).at;
      each_entry(c, [&](auto i, auto j) {
        c.set(i, j, i < C.rows ? finish(c(i, j), [&] { return old(i, j.index); }) : T(0));
      });
    } else {
      auto a = mapping.open(A);
      auto b = mapping.open(B);
      combine_columns(
          c, a, [&](int k, int j, const auto &x) { return b.shared(k, j) * x; }, finish);
    }
    auto result = judge_solution(c, false, false);
    mapping.store(c, C);
    return result;
  }
};

}  // namespace detail

/// C = alpha A B + beta C. With beta = 0, C is not read. It must not overlap A or B.
/// Returns 0, or status::non_finite if an entry of the result is not finite.
struct MatMul {
  template <class Tm, class MatrixA, class MatrixB, class MatrixC>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA &&A, MatrixB &&B, MatrixC *pC,
                                           double alpha = 1, double beta = 0) {
    return call_without_workspace(detail::MatMulRoutine{{}, alpha, beta}, tm, detail::input(A),
                                  detail::input(B), detail::output(pC));
  }

  template <class MatrixA, class MatrixB, class MatrixC>
  static int execute(MatrixA &&A, MatrixB &&B, MatrixC *pC, double alpha = 1, double beta = 0) {
    return call_on_host(detail::MatMulRoutine{{}, alpha, beta}, detail::input(A), detail::input(B),
                        detail::output(pC));
  }
};

}  // namespace batched_linalg
