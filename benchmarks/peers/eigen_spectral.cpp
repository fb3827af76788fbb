// Eigen's SVD and symmetric EVD.
#include <Eigen/Eigenvalues>
#include <Eigen/SVD>

#include "peers/eigen.hpp"

namespace bench {
namespace {

using Real = BENCH_SCALAR;

template <class Solver, int Rows, int Cols, bool Vectors>
struct Svd {
  // Fixed sizes allow only full factors; they are square here.
  static constexpr unsigned thin = Eigen::ComputeThinU | Eigen::ComputeThinV;
  static constexpr unsigned full = Eigen::ComputeFullU | Eigen::ComputeFullV;
  static constexpr unsigned options = Vectors ? (Rows == Eigen::Dynamic ? thin : full) : 0;
  Solver svd;

  explicit Svd(const Batches<Real> &batches) : svd(batches[0].rows, batches[0].cols, options) {}

  void operator()(const Batches<Real> &batches, int b) {
    svd.compute(eigen_map<Rows, Cols>(batches[0], b), options);
    eigen_map<Cols, 1>(batches.back(), b) = svd.singularValues();
    if constexpr (Vectors) {
      eigen_map<Rows, Cols>(batches[1], b) = svd.matrixU();
      eigen_map<Cols, Cols>(batches[2], b) = svd.matrixV();
    }
  }
};

template <std::floating_point T, int Rows, int Cols>
using Jacobi = Svd<Eigen::JacobiSVD<Eigen::Matrix<T, Rows, Cols>>, Rows, Cols, true>;
template <std::floating_point T, int Rows, int Cols>
using JacobiValues = Svd<Eigen::JacobiSVD<Eigen::Matrix<T, Rows, Cols>>, Rows, Cols, false>;
template <std::floating_point T, int Rows, int Cols>
using Divided = Svd<Eigen::BDCSVD<Eigen::Matrix<T, Rows, Cols>>, Rows, Cols, true>;
template <std::floating_point T, int Rows, int Cols>
using DividedValues = Svd<Eigen::BDCSVD<Eigen::Matrix<T, Rows, Cols>>, Rows, Cols, false>;

template <std::floating_point T, int Rows, int Cols>
struct SymmetricEvd {
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix<T, Rows, Cols>> evd;

  explicit SymmetricEvd(const Batches<T> &batches) : evd(batches[0].rows) {}

  void operator()(const Batches<T> &batches, int b) {
    evd.compute(eigen_map<Rows, Cols>(batches[0], b));
    eigen_map<Rows, Cols>(batches[1], b) = evd.eigenvectors();
    eigen_map<Cols, 1>(batches[2], b) = evd.eigenvalues();
  }
};

const Registration registration([] {
  add_dynamic_eigen<Real, Jacobi>("svd", "JacobiSVD");
  add_dynamic_eigen<Real, Divided>("svd", "BDCSVD");
  add_fixed_eigen<Real, Jacobi, 1, 2, 3, 4, 6, 8>("svd", "JacobiSVD");
  add_dynamic_eigen<Real, JacobiValues>("singular_values", "JacobiSVD");
  add_dynamic_eigen<Real, DividedValues>("singular_values", "BDCSVD");
  add_fixed_eigen<Real, JacobiValues, 1, 2, 3, 4, 6, 8>("singular_values", "JacobiSVD");
  add_dynamic_eigen<Real, SymmetricEvd>("evd", "SelfAdjointEigenSolver");
  add_fixed_eigen<Real, SymmetricEvd, 1, 2, 3, 4, 6, 8>("evd", "SelfAdjointEigenSolver");
});

}  // namespace
}  // namespace bench
