// Eigen's QR, least squares and triangular solve.
#include <Eigen/Householder>
#include <Eigen/QR>

#include "peers/eigen.hpp"

namespace bench {
namespace {

using Real = BENCH_SCALAR;

/// Factors A, and writes back R and the reflectors.
template <std::floating_point T, int Rows, int Cols>
struct Factor {
  Eigen::HouseholderQR<Eigen::Matrix<T, Rows, Cols>> qr;

  explicit Factor(const Batches<T> &batches) : qr(batches[0].rows, batches[0].cols) {}

  void operator()(const Batches<T> &batches, int b) {
    auto a = eigen_map<Rows, Cols>(batches[0], b);
    a = qr.compute(a).matrixQR();
  }
};

template <std::floating_point T, int Rows, int Cols>
struct FactorWithTaus : Factor<T, Rows, Cols> {
  using Factor<T, Rows, Cols>::Factor;

  void operator()(const Batches<T> &batches, int b) {
    Factor<T, Rows, Cols>::operator()(batches, b);
    eigen_map<Cols, 1>(batches[1], b) = this->qr.hCoeffs();
  }
};

template <std::floating_point T, int Rows, int Cols>
struct FactorWithQ : Factor<T, Rows, Cols> {
  Eigen::Matrix<T, Rows, Cols> q;
  Eigen::Matrix<T, Rows, 1> work;

  explicit FactorWithQ(const Batches<T> &batches) : Factor<T, Rows, Cols>(batches) {
    q.setZero(batches[0].rows, batches[0].cols);
    work.setZero(batches[0].rows);
  }

  void operator()(const Batches<T> &batches, int b) {
    Factor<T, Rows, Cols>::operator()(batches, b);
    form_q();
    eigen_map<Rows, Cols>(batches[1], b) = q;
  }

  /// Only for a square Q can Eigen skip the zeros of the identity.
  void form_q() {
    if constexpr (Rows == Cols) {
      if (q.rows() == q.cols()) return this->qr.householderQ().evalTo(q, work);
    }
    this->qr.householderQ().applyThisOnTheLeft(q.setIdentity(), work);
  }
};

template <std::floating_point T, int Rows, int Cols>
struct LeastSquares : Factor<T, Rows, Cols> {
  using Factor<T, Rows, Cols>::Factor;

  /// The steps of HouseholderQR::solve, without its copy of B.
  void operator()(const Batches<T> &batches, int b) {
    const auto &factored = this->qr.compute(eigen_map<Rows, Cols>(batches[0], b)).matrixQR();
    const Eigen::Index n = factored.cols();
    with_rhs<Rows>(batches[1], b, [&](auto &&rhs) {
      rhs.applyOnTheLeft(this->qr.householderQ().adjoint());
      factored.template topRows<Cols>(n).template triangularView<Eigen::Upper>().solveInPlace(
          rhs.template topRows<Cols>(n));
    });
  }
};

template <std::floating_point T, int Rows, int Cols>
struct BackSubstitute {
  explicit BackSubstitute(const Batches<T> & /*batches*/) {}

  void operator()(const Batches<T> &batches, int b) const {
    const auto r = eigen_map<Rows, Cols>(batches[0], b);
    with_rhs<Rows>(batches[1], b, [&](auto &&rhs) {
      r.template triangularView<Eigen::Upper>().solveInPlace(rhs);
    });
  }
};

template <std::floating_point T, int Rows, int Cols>
struct ApplyQ {
  explicit ApplyQ(const Batches<T> & /*batches*/) {}

  void operator()(const Batches<T> &batches, int b) const {
    const auto reflectors = eigen_map<Rows, Cols>(batches[0], b);
    const auto taus = eigen_map<Cols, 1>(batches[1], b);
    with_rhs<Rows>(batches[2], b, [&](auto &&rhs) {
      rhs.applyOnTheLeft(Eigen::householderSequence(reflectors, taus));
    });
  }
};

/// Fixed sizes are slow to compile, so only the headline routines get more than these.
template <template <std::floating_point, int, int> class Method>
void add(const char *routine, const char *name) {
  add_dynamic_eigen<Real, Method>(routine, name);
  add_fixed_eigen<Real, Method, 1, 3, 4, 8>(routine, name);
}

const Registration registration([] {
  add<Factor>("qr_r", "HouseholderQR");
  add_fixed_eigen<Real, Factor, 1, 2, 5, 6, 7>("qr_r", "HouseholderQR");
  add_fixed_eigen<Real, Factor, 2, 3, 4, 6, 8>("qr_r", "HouseholderQR");
  add<FactorWithQ>("qr", "HouseholderQR");
  add_fixed_eigen<Real, FactorWithQ, 1, 2, 5, 6, 7>("qr", "HouseholderQR");
  add_fixed_eigen<Real, FactorWithQ, 2, 3, 6>("qr", "HouseholderQR");
  add_dynamic_eigen<Real, LeastSquares>("qr_solve", "HouseholderQR");
  add_fixed_eigen<Real, LeastSquares, 2, 3, 4, 6, 8>("qr_solve", "HouseholderQR");
  add<FactorWithTaus>("householder_qr", "HouseholderQR");
  add<BackSubstitute>("triangular_solve", "solveInPlace");
  add<ApplyQ>("apply_q", "HouseholderSequence");
});

}  // namespace
}  // namespace bench
