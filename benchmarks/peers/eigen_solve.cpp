// Eigen's LU, Cholesky and complete orthogonal decomposition, each with its solve, and its product.
#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <Eigen/QR>
#include <limits>
#include <type_traits>

#include "peers/eigen.hpp"

namespace bench {
namespace {

using Real = BENCH_SCALAR;

/// Holds a solution until it can replace B, so that Eigen need not allocate one.
template <std::floating_point T, int Rows>
struct Solution {
  Eigen::Matrix<T, Rows, 1> one;
  Eigen::Matrix<T, Rows, Eigen::Dynamic> many;

  void replace(auto &rhs, const auto &solved) {
    if constexpr (std::remove_cvref_t<decltype(rhs)>::ColsAtCompileTime == 1) {
      one = solved;
      rhs.template topRows<Rows>(one.rows()) = one;
    } else {
      many = solved;
      rhs.template topRows<Rows>(many.rows()) = many;
    }
  }
};

template <std::floating_point T, int Rows, int Cols>
struct LuSolve {
  Eigen::PartialPivLU<Eigen::Matrix<T, Rows, Cols>> lu;
  Solution<T, Cols> x;

  explicit LuSolve(const Batches<T> &batches) : lu(batches[0].rows) {}

  void operator()(const Batches<T> &batches, int b) {
    lu.compute(eigen_map<Rows, Cols>(batches[0], b));
    with_rhs<Rows>(batches[1], b, [&](auto &&rhs) { x.replace(rhs, lu.solve(rhs)); });
  }
};

template <std::floating_point T, int Rows, int Cols>
struct CholeskySolve {
  Eigen::LLT<Eigen::Matrix<T, Rows, Cols>> llt;

  explicit CholeskySolve(const Batches<T> &batches) : llt(batches[0].rows) {}

  void operator()(const Batches<T> &batches, int b) {
    auto a = eigen_map<Rows, Cols>(batches[0], b);
    a = llt.compute(a).matrixLLT();
    with_rhs<Rows>(batches[1], b, [&](auto &&rhs) { llt.solveInPlace(rhs); });
  }
};

template <std::floating_point T, int Rows, int Cols>
struct MinNormSolve {
  Eigen::CompleteOrthogonalDecomposition<Eigen::Matrix<T, Rows, Cols>> cod;
  Solution<T, Cols> x;

  explicit MinNormSolve(const Batches<T> &batches) : cod(batches[0].rows, batches[0].cols) {
    cod.setThreshold(batches[1].rows * std::numeric_limits<T>::epsilon());
  }

  void operator()(const Batches<T> &batches, int b) {
    cod.compute(eigen_map<Rows, Cols>(batches[0], b));
    with_rhs<Rows>(batches[1], b, [&](auto &&rhs) {
      x.replace(rhs, cod.solve(rhs.template topRows<Rows>(cod.rows())));
    });
  }
};

template <std::floating_point T, int Rows, int Cols>
struct Product {
  explicit Product(const Batches<T> & /*batches*/) {}

  void operator()(const Batches<T> &batches, int b) {
    eigen_map<Rows, Cols>(batches[2], b).noalias() =
        eigen_map<Rows, Cols>(batches[0], b) * eigen_map<Cols, Cols>(batches[1], b);
  }
};

const Registration registration([] {
  add_dynamic_eigen<Real, Product>("matmul", "product");
  add_fixed_eigen<Real, Product, 1, 3, 4, 8>("matmul", "product");
  add_dynamic_eigen<Real, LuSolve>("lu_solve", "PartialPivLU");
  add_fixed_eigen<Real, LuSolve, 1, 2, 3, 4, 5, 6, 7, 8>("lu_solve", "PartialPivLU");
  add_dynamic_eigen<Real, CholeskySolve>("cholesky_solve", "LLT");
  add_fixed_eigen<Real, CholeskySolve, 1, 2, 3, 4, 5, 6, 7, 8>("cholesky_solve", "LLT");
  add_dynamic_eigen<Real, MinNormSolve>("min_norm_solve", "CompleteOrthogonalDecomposition");
  add_fixed_eigen<Real, MinNormSolve, 2, 3, 4, 8>("min_norm_solve",
                                                  "CompleteOrthogonalDecomposition");
});

}  // namespace
}  // namespace bench
