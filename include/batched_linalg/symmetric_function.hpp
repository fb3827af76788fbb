#pragma once

#include <batched_linalg/execution/nesting.hpp>
#include <batched_linalg/kernels/product.hpp>
#include <batched_linalg/symmetric_evd.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

/// With A = Q Λ Qᵀ, f(A) is Q f(Λ) Qᵀ.
template <Routine EVD, class Function>
struct FunctionRoutine : RoutineBase<FunctionRoutine<EVD, Function>> {
  using Tuning = typename EVD::Tuning;
  static constexpr int temporaries = 2;
  static constexpr const char *null_pointer = "SymmetricFunction: pA and scratch must not be null";
  Function f;

  BATCHED_LINALG_INLINE static constexpr const char *check(Shape a) {
    return a.rows == a.cols ? nullptr : "SymmetricFunction: A must be square";
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a) {
    return EVD::workspace(a) + temporary_size(a) + temporary_size({1, a.cols});
  }

  template <class Mapping, class MatrixA>
  BATCHED_LINALG_INLINE auto run(Mapping &mapping, const MatrixA &A) const {
    constexpr int size = MatrixA::static_cols;
    auto a = mapping.open(A);
    using T = NumberOf<decltype(a)>;
    auto q = temporary<size, size>(mapping, A, A.rows, A.cols);
    auto values = temporary<1, size>(mapping, A, 1, A.cols);
    auto result = run_nested<EVD>(mapping, hold(a), hold(q), hold(values));

    values.across(0, [&](int k) { values.write(0, k, each_lane(f, values.shared(0, k))); });
    values.sync();
    symmetric_product(a, q, [&](int k) { return values.shared(0, k); });
    auto judged = judge_solution(a, false, false);
    mapping.store(a, A);
    return select(result < CountOf<T>(0), result, judged);
  }
};

}  // namespace detail

/// Overwrites a symmetric matrix, of which it reads the lower triangle, with f(A): the matrix with
/// A's eigenvectors, and f(λ) for each eigenvalue. f takes and returns a scalar.
/// Returns 0, status::not_converged, or status::non_finite, also if some f(λ) is not finite.
struct SymmetricFunction
    : detail::SizedByMatrix<detail::FunctionRoutine<detail::SymmetricEVDRoutine, int>> {
  template <class Tm, class MatrixA, class Function, detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, Function f, T *scratch) {
    return call(Routine<Function>{{}, f}, tm, scratch, detail::output(pA));
  }

  template <class MatrixA, class Function>
  static int execute(MatrixA *pA, Function f) {
    return call_on_host(Routine<Function>{{}, f}, detail::output(pA));
  }

 private:
  template <class Function>
  using Routine = detail::FunctionRoutine<detail::SymmetricEVDRoutine, Function>;
};

}  // namespace batched_linalg
