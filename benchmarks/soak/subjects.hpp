// The batch calls under test, and the relative error of one result of each.
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch.hpp>

namespace soak {

using Exec = Kokkos::DefaultExecutionSpace;
namespace batch = batched_linalg::batch;

/// The arguments of any of the calls. The vector is a right-hand side of ones, or takes values.
template <class T, class Layout>
struct Arguments {
  Kokkos::View<T ***, Layout> a, u, v;
  Kokkos::View<T **, Layout> vector;
  Kokkos::View<int *> status;
};

/// One result, beside the matrix that was given. The routine saw that matrix times scale.
template <class Args>
struct Result {
  const Args &out;
  const Kokkos::View<double ***> &given;
  int b;
  double scale;
  int n = given.extent_int(1);

  /// Of the matrix whose entries are Σ_k term(i, j, k), in the Frobenius norm.
  KOKKOS_FUNCTION double product_error(const auto &term) const {
    double error = 0, norm = 1e-300;
    for (int e = 0; e < n * n; ++e) {
      double rest = given(b, e / n, e % n);
      norm += rest * rest;
      for (int k = 0; k < n; ++k) rest -= term(e / n, e % n, k);
      error += rest * rest;
    }
    return Kokkos::sqrt(error / norm);
  }

  KOKKOS_FUNCTION double orthogonality_error(const auto &q) const {
    double worst = 0;
    for (int e = 0; e < n * n; ++e) {
      double rest = e / n == e % n ? 1 : 0;
      for (int k = 0; k < n; ++k) rest -= 1.0 * q(b, k, e / n) * q(b, k, e % n);
      worst = Kokkos::max(worst, Kokkos::abs(rest));
    }
    return worst;
  }

  /// Of U diag(vector) Vᵀ, which comes first so that a NaN in it survives the maximum.
  KOKKOS_FUNCTION double spectral_error(const auto &v) const {
    const double product = product_error([&](int i, int j, int k) {
      return out.u(b, i, k) * (out.vector(b, k) / scale) * v(b, j, k);
    });
    return Kokkos::max(product, Kokkos::max(orthogonality_error(out.u), orthogonality_error(v)));
  }

  /// The backward error of the solution: of the worst row, or of the whole matrix.
  KOKKOS_FUNCTION double solve_error(bool by_row) const {
    double worst = 0, largest_x = 0, largest_row = 0;
    for (int j = 0; j < n; ++j)
      largest_x = Kokkos::max(largest_x, Kokkos::abs(out.vector(b, j) * scale));
    for (int i = 0; i < n; ++i) {
      double rest = 1, row = 0;
      for (int j = 0; j < n; ++j) {
        rest -= given(b, i, j) * (out.vector(b, j) * scale);
        row += Kokkos::abs(given(b, i, j));
      }
      largest_row = Kokkos::max(largest_row, row);
      worst = Kokkos::max(Kokkos::abs(rest) / (by_row ? row : 1), worst);
    }
    return worst / (largest_x * (by_row ? 1 : largest_row));
  }
};

/// What a subject says unless it says otherwise.
struct Subject {
  static constexpr bool symmetric = false;
  /// The failure that some of the finite matrices deserve, if any.
  static constexpr int fair_failure = 0;
};

struct QR : Subject {
  static constexpr const char *name = "qr";
  static void call(const auto &x) { batch::qr(Exec(), x.a, x.u, x.status); }
  KOKKOS_FUNCTION static double error(const auto &r) {
    const auto term = [&](int i, int j, int k) {
      return r.out.u(r.b, i, k) * (r.out.a(r.b, k, j) / r.scale);
    };
    return Kokkos::max(r.product_error(term), r.orthogonality_error(r.out.u));
  }
};

struct SVD : Subject {
  static constexpr const char *name = "svd";
  static void call(const auto &x) { batch::svd(Exec(), x.a, x.u, x.v, x.vector, x.status); }
  KOKKOS_FUNCTION static double error(const auto &r) { return r.spectral_error(r.out.v); }
};

struct EVD : Subject {
  static constexpr const char *name = "symmetric_evd";
  static constexpr bool symmetric = true;
  static void call(const auto &x) { batch::symmetric_evd(Exec(), x.a, x.u, x.vector, x.status); }
  KOKKOS_FUNCTION static double error(const auto &r) { return r.spectral_error(r.out.u); }
};

struct LU : Subject {
  static constexpr const char *name = "lu_solve";
  static constexpr int fair_failure = batched_linalg::status::singular;
  static void call(const auto &x) { batch::lu_solve(Exec(), x.a, x.vector, x.status); }
  KOKKOS_FUNCTION static double error(const auto &r) { return r.solve_error(true); }
};

struct Cholesky : Subject {
  static constexpr const char *name = "cholesky_solve";
  static constexpr bool symmetric = true;
  static constexpr int fair_failure = batched_linalg::status::not_positive_definite;
  static void call(const auto &x) { batch::cholesky_solve(Exec(), x.a, x.vector, x.status); }
  KOKKOS_FUNCTION static double error(const auto &r) { return r.solve_error(false); }
};

}  // namespace soak
