#pragma once

#include <batched_linalg/execution/nesting.hpp>
#include <batched_linalg/kernels/elimination.hpp>
#include <batched_linalg/kernels/product.hpp>
#include <batched_linalg/svd.hpp>
#include <cstddef>

namespace batched_linalg {
namespace detail {

/// With A = U Σ Vᵀ, R is U Vᵀ and S is V Σ Vᵀ.
template <Routine SVD>
struct PolarRoutine : RoutineBase<PolarRoutine<SVD>> {
  using Tuning = typename SVD::Tuning;
  static constexpr int temporaries = 3;
  static constexpr bool borrows_room(int position) { return position > 0; }
  static constexpr const char *null_pointer = "PolarDecomposition: pA and scratch must not be null";
  bool proper;

  BATCHED_LINALG_INLINE constexpr const char *check(Shape a, Shape r, Shape s) const {
    if (a.rows < a.cols) return "PolarDecomposition: A must have at least as many rows as columns";
    if (proper && a.rows != a.cols) return "PolarDecomposition: a proper rotation needs a square A";
    if ((r.given && !r.is(a.rows, a.cols)) || (s.given && !s.is(a.cols, a.cols))) {
      return "PolarDecomposition: for an m x n A, R must be m x n and S n x n";
    }
    return nullptr;
  }

  BATCHED_LINALG_INLINE static constexpr std::size_t workspace(Shape a, const auto &.../*rest*/) {
    return SVD::workspace(a) + temporary_size(a) + temporary_size({a.cols, a.cols}) +
           temporary_size({1, a.cols});
  }

  template <class Mapping, class MatrixA>
  BATCHED_LINALG_INLINE auto run(Mapping &mapping, const MatrixA &A, const auto &R,
                                 const auto &S) const {
    constexpr int rows = MatrixA::static_rows, cols = MatrixA::static_cols;
    auto a = mapping.open(A);
    const int n = a.cols();
    using T = NumberOf<decltype(a)>;
    auto u = temporary<rows, cols>(mapping, A, A.rows, n);
    auto v = temporary<cols, cols>(mapping, A, n, n);
    auto sings = temporary<1, cols>(mapping, A, 1, n);

    // The true largest singular value may overflow where S does not.
    T factor = 1;
    ScaledValues<Held<decltype(sings)>, T> values{hold(sings), &factor};
    auto result = min(run_nested<SVD>(mapping, hold(a), hold(u), hold(v), values), CountOf<T>(0));

    // A reflection becomes a rotation at the cost of the smallest value's sign.
    T last_sign = proper ? orientation(a, u, v) : T(1);
    const auto sign = [&](int k) { return select(k == n - 1, last_sign, T(1)); };

    // If the SVD has failed, its NaN fills both products.
    MaskOf<T> overflow = false;
    a.sync();
    create_over(mapping, S, a, 0).if_given([&](auto &s) {
      symmetric_product(s, v, [&](int k) { return sign(k) * sings.shared(0, k); });
      if (s.anywhere(!(factor == T(1)))) [[unlikely]] {
        s.each_column(0, [&](auto j) { multiply_column(s, j, T(1) / factor); });
        overflow = has_non_finite(s) && result == CountOf<T>(0);
        poison(s, overflow);
      }
      mapping.store(s, S);
    });
    create_over(mapping, R, a, 0).if_given([&](auto &r) {
      weighted_product(r, u, sign, v);
      poison(r, overflow);
      mapping.store(r, R);
    });
    return status_if<T>(overflow, status::non_finite, result);
  }

 private:
  /// The determinant of a 3 × 3 matrix, which for an orthogonal one needs no pivots.
  template <Distributed Q>
  BATCHED_LINALG_INLINE static NumberOf<Q> triple_product(const Q &q) {
    NumberOf<Q> volume = 0;
    q.each_step(3, [&](int k) {
      const int next = (k + 1) % 3, last = (k + 2) % 3;
      volume += q.shared(0, k) *
                (q.shared(1, next) * q.shared(2, last) - q.shared(1, last) * q.shared(2, next));
    });
    return volume;
  }

  /// The determinant of U Vᵀ, which is 1 or −1.
  template <Distributed A>
  BATCHED_LINALG_INLINE static NumberOf<A> orientation(A &work, const auto &u, const auto &v) {
    using T = NumberOf<A>;
    if (work.cols() == 3) return copysign(T(1), triple_product(u) * triple_product(v));
    weighted_product(work, u, [](int /*k*/) { return T(1); }, v);
    T sign = eliminate_counting_exchanges(work);
    work.each_step(work.cols(),
                   [&](int k) { sign = select(work.shared(k, k) < T(0), -sign, sign); });
    return sign;
  }
};

using DefaultPolarRoutine = PolarRoutine<GolubKahanRoutine<false>>;

}  // namespace detail

/// Factors an m × n matrix, m ≥ n, as A = R S. R is the nearest matrix with orthonormal columns,
/// and S is symmetric and positive semidefinite. Either may be null. A is destroyed.
///
/// With proper = true, for a square A, R is the nearest rotation: det R = +1. If det A < 0, the
/// smallest eigenvalue of S is then negative. Returns 0, status::non_finite or
/// status::not_converged.
struct PolarDecomposition : detail::SizedByMatrix<detail::DefaultPolarRoutine> {
  template <detail::InHandlePosition Tm, class MatrixA, detail::OptionalPointer PointerR,
            detail::OptionalPointer PointerS, detail::Real T>
  BATCHED_LINALG_INLINE static int execute(const Tm &tm, MatrixA *pA, PointerR pR, PointerS pS,
                                           T *scratch, bool proper = false) {
    return call(detail::DefaultPolarRoutine{{}, proper}, tm, scratch, detail::output(pA),
                detail::optional_output(pR), detail::optional_output(pS));
  }

  template <class MatrixA, detail::OptionalPointer PointerR, detail::OptionalPointer PointerS>
  static int execute(MatrixA *pA, PointerR pR, PointerS pS, bool proper = false) {
    return call_on_host(detail::DefaultPolarRoutine{{}, proper}, detail::output(pA),
                        detail::optional_output(pR), detail::optional_output(pS));
  }
};

}  // namespace batched_linalg
