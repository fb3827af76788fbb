// cuSOLVER's batched SVD, symmetric EVD and Cholesky solve.
#include <cusolverDn.h>

#include "harness/registry.hpp"
#include "harness/workset.hpp"
#include "peers/cuda.hpp"

namespace bench {
namespace {

using Real = BENCH_SCALAR;

/// The handle, on Kokkos's stream, and the default Jacobi settings, which sort the values.
struct Solver {
  cusolverDnHandle_t handle = nullptr;
  gesvdjInfo_t svd = nullptr;
  syevjInfo_t evd = nullptr;

  Solver() {
    require_success(cusolverDnCreate(&handle));
    require_success(cusolverDnSetStream(handle, Exec().cuda_stream()));
    require_success(cusolverDnCreateGesvdjInfo(&svd));
    require_success(cusolverDnCreateSyevjInfo(&evd));
  }
};

const Solver &solver() {
  static const Solver instance;
  return instance;
}

/// Asks query(length) for the workspace, and launches solve(work, length, statuses).
Launch with_workspace(int count, const auto &query, const auto &solve) {
  int length = 0;
  require_success(query(&length));
  const Kokkos::View<Real *, Exec> work("bench::work", length);
  const Kokkos::View<int *, Exec> statuses("bench::statuses", count);
  return [=] { require_success(solve(work.data(), length, statuses.data())); };
}

/// Both routines write U and V even if asked for values alone.
template <Launch (*Svd)(const Batches<Real> &, cusolverEigMode_t)>
Launch values_only(const Batches<Real> &batches) {
  const Batch<Real> a = batches[0];
  const Workset<Real> spare({output(a.rows, a.rows), output(a.cols, a.cols)}, a.count,
                            Layout::columns);
  const Batches<Real> all{a, spare.batches()[0], spare.batches()[1], batches[1]};
  return [spare, launch = Svd(all, CUSOLVER_EIG_MODE_NOVECTOR)] { launch(); };
}

template <Launch (*Svd)(const Batches<Real> &, cusolverEigMode_t)>
Launch with_vectors(const Batches<Real> &batches) {
  return Svd(batches, CUSOLVER_EIG_MODE_VECTOR);
}

Launch jacobi_svd(const Batches<Real> &batches, cusolverEigMode_t job) {
  const auto call = [job, a = batches[0], u = batches[1], v = batches[2], s = batches[3]](
                        auto routine, auto... work) {
    return routine(solver().handle, job, a.rows, a.cols, a.data, a.rows, s.data, u.data, a.rows,
                   v.data, a.cols, work..., solver().svd, a.count);
  };
  return with_workspace(
      batches[0].count,
      std::bind_front(call, in_precision<Real>(cusolverDnSgesvdjBatched_bufferSize,
                                               cusolverDnDgesvdjBatched_bufferSize)),
      std::bind_front(call,
                      in_precision<Real>(cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched)));
}

/// It works on AᵀA, so it loses small singular values.
Launch approximate_svd(const Batches<Real> &batches, cusolverEigMode_t job) {
  const auto call = [job, a = batches[0], u = batches[1], v = batches[2], s = batches[3]](
                        auto routine, auto... work) {
    return routine(solver().handle, job, a.cols, a.rows, a.cols, a.data, a.rows, a.batch_stride,
                   s.data, s.batch_stride, u.data, a.rows, u.batch_stride, v.data, a.cols,
                   v.batch_stride, work..., a.count);
  };
  return with_workspace(
      batches[0].count,
      std::bind_front(call, in_precision<Real>(cusolverDnSgesvdaStridedBatched_bufferSize,
                                               cusolverDnDgesvdaStridedBatched_bufferSize)),
      [call](Real *work, int length, int *statuses) {
        return call(
            in_precision<Real>(cusolverDnSgesvdaStridedBatched, cusolverDnDgesvdaStridedBatched),
            work, length, statuses, nullptr);
      });
}

Launch jacobi_evd(const Batches<Real> &batches) {
  const auto call = [a = batches[0], values = batches[2]](auto routine, auto... work) {
    return routine(solver().handle, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, a.rows,
                   a.data, a.rows, values.data, work..., solver().evd, a.count);
  };
  return with_workspace(
      batches[0].count,
      std::bind_front(call, in_precision<Real>(cusolverDnSsyevjBatched_bufferSize,
                                               cusolverDnDsyevjBatched_bufferSize)),
      std::bind_front(call, in_precision<Real>(cusolverDnSsyevjBatched, cusolverDnDsyevjBatched)));
}

Launch cholesky_solve(const Batches<Real> &batches) {
  const Batch<Real> a = batches[0];
  const Kokkos::View<int *, Exec> statuses("bench::statuses", a.count);
  return [=, matrices = Pointers(a), sides = Pointers(batches[1])] {
    const auto potrf = in_precision<Real>(cusolverDnSpotrfBatched, cusolverDnDpotrfBatched);
    const auto potrs = in_precision<Real>(cusolverDnSpotrsBatched, cusolverDnDpotrsBatched);
    require_success(potrf(solver().handle, CUBLAS_FILL_MODE_LOWER, a.rows, matrices.get(), a.rows,
                          statuses.data(), a.count));
    require_success(potrs(solver().handle, CUBLAS_FILL_MODE_LOWER, a.rows, 1, matrices.get(),
                          a.rows, sides.get(), a.rows, statuses.data(), a.count));
  };
}

const Registration registration([] {
  const auto add = [](const char *routine, const char *name, const Prepare<Real> &prepare,
                      bool (*accepts)(Shape), void (*rearrange)(Matrices &) = nullptr) {
    registry<Real>().peers.push_back(
        {"cusolver",
         routine,
         {.name = name, .prepare = prepare, .max_count = 8192, .rearrange = rearrange},
         accepts});
  };
  const auto small_square = [](Shape s) { return s.rows == s.cols && s.cols <= 32; };
  const auto tall = [](Shape s) { return s.rows >= s.cols; };
  add("svd", "gesvdjBatched", with_vectors<jacobi_svd>, small_square);
  add("svd", "gesvdaStridedBatched", with_vectors<approximate_svd>, tall);
  add("singular_values", "gesvdjBatched", values_only<jacobi_svd>, small_square);
  add("singular_values", "gesvdaStridedBatched", values_only<approximate_svd>, tall);
  add("evd", "syevjBatched", jacobi_evd, tall, take_vectors_from_a);
  // potrsBatched takes only one right-hand side.
  registry<Real>().peers.push_back(
      {"cusolver", "cholesky_solve", {"potrfBatched", cholesky_solve}, [](Shape s) {
         return s.rhs == 1;
       }});
});

}  // namespace
}  // namespace bench
