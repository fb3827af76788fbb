// cuBLAS's batched QR, least squares, triangular and LU solves. None forms or applies Q.
#include <cublas_v2.h>

#include "harness/registry.hpp"
#include "harness/workset.hpp"
#include "peers/cuda.hpp"

namespace bench {
namespace {

using Real = BENCH_SCALAR;

/// On Kokkos's stream, so that the timer's fences cover it.
cublasHandle_t handle() {
  static const cublasHandle_t instance = [] {
    cublasHandle_t created = nullptr;
    require_success(cublasCreate(&created));
    require_success(cublasSetStream(created, Exec().cuda_stream()));
    return created;
  }();
  return instance;
}

Launch householder_qr(const Batches<Real> &batches) {
  return [a = batches[0], matrices = Pointers(batches[0]), taus = Pointers(batches[1])] {
    const auto geqrf = in_precision<Real>(cublasSgeqrfBatched, cublasDgeqrfBatched);
    int info = 0;
    require_success(
        geqrf(handle(), a.rows, a.cols, matrices.get(), a.rows, taus.get(), &info, a.count));
  };
}

Launch qr_r(const Batches<Real> &batches) {
  const Batch<Real> a = batches[0];
  const Workset<Real> taus({output(a.cols, 1)}, a.count, Layout::columns);
  // The copy of the taus keeps their memory alive.
  return [taus, launch = householder_qr({a, taus.batches()[0]})] { launch(); };
}

Launch least_squares(const Batches<Real> &batches) {
  const Batch<Real> a = batches[0];
  const Kokkos::View<int *, Exec> statuses("bench::statuses", a.count);
  return [=, rhs = batches[1].cols, matrices = Pointers(a), sides = Pointers(batches[1])] {
    const auto gels = in_precision<Real>(cublasSgelsBatched, cublasDgelsBatched);
    int info = 0;
    require_success(gels(handle(), CUBLAS_OP_N, a.rows, a.cols, rhs, matrices.get(), a.rows,
                         sides.get(), a.rows, &info, statuses.data(), a.count));
  };
}

Launch triangular_solve(const Batches<Real> &batches) {
  return [b = batches[1], matrices = Pointers(batches[0]), sides = Pointers(batches[1])] {
    const auto trsm = in_precision<Real>(cublasStrsmBatched, cublasDtrsmBatched);
    const Real one = 1;
    require_success(trsm(handle(), CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N,
                         CUBLAS_DIAG_NON_UNIT, b.rows, b.cols, &one, matrices.get(), b.rows,
                         sides.get(), b.rows, b.count));
  };
}

Launch lu_solve(const Batches<Real> &batches) {
  const Batch<Real> a = batches[0];
  const Kokkos::View<int **, Exec> pivots("bench::pivots", a.count, a.rows);
  const Kokkos::View<int *, Exec> statuses("bench::statuses", a.count);
  return [=, rhs = batches[1].cols, matrices = Pointers(a), sides = Pointers(batches[1])] {
    const auto getrf = in_precision<Real>(cublasSgetrfBatched, cublasDgetrfBatched);
    const auto getrs = in_precision<Real>(cublasSgetrsBatched, cublasDgetrsBatched);
    int info = 0;
    require_success(
        getrf(handle(), a.rows, matrices.get(), a.rows, pivots.data(), statuses.data(), a.count));
    require_success(getrs(handle(), CUBLAS_OP_N, a.rows, rhs, matrices.get(), a.rows, pivots.data(),
                          sides.get(), a.rows, &info, a.count));
  };
}

const Registration registration([] {
  auto &peers = registry<Real>().peers;
  peers.push_back({"cublas", "qr_r", {"geqrfBatched", qr_r}});
  peers.push_back({"cublas", "householder_qr", {"geqrfBatched", householder_qr}});
  peers.push_back({"cublas", "qr_solve", {"gelsBatched", least_squares}});
  peers.push_back({"cublas", "triangular_solve", {"trsmBatched", triangular_solve}});
  peers.push_back({"cublas", "lu_solve", {"getrfBatched", lu_solve}});
});

}  // namespace
}  // namespace bench
