// LAPACK's LU, Cholesky and minimum-norm solves, its inverse and BLAS's product, in every library
// found.
#include <algorithm>
#include <cstring>
#include <functional>
#include <limits>

#include "peers/dynamic_lapack.hpp"
#include "peers/host_loop.hpp"

namespace bench {
namespace {

using Real = BENCH_SCALAR;

// Indices lie in the scalar workspace, since a scalar is at least as large as an int.

Launch lu_solve(const LapackLibrary &library, const Batches<Real> &batches) {
  const FortranRoutine gesv = library.routine<Real>("gesv");
  const Batch<Real> a = batches[0], rhs = batches[1];
  return for_each_matrix<Real>(a.count, a.rows, [=](int b, Real *pivots) {
    gesv(a.rows, rhs.cols, a.matrix(b), a.rows, pivots, rhs.matrix(b), a.rows);
  });
}

Launch inverse(const LapackLibrary &library, const Batches<Real> &batches) {
  const FortranRoutine getrf = library.routine<Real>("getrf"),
                       getri = library.routine<Real>("getri");
  const Batch<Real> a = batches[0], x = batches[1];
  const int n = a.rows, length = blocked_work_size(a);
  return for_each_matrix<Real>(a.count, length + n, [=](int b, Real *work) {
    std::copy_n(a.matrix(b), n * n, x.matrix(b));
    getrf(n, n, x.matrix(b), n, work + length);
    getri(n, x.matrix(b), n, work + length, work, length);
  });
}

Launch matmul(const LapackLibrary &library, const Batches<Real> &batches) {
  const FortranRoutine gemm = library.routine<Real>("gemm");
  const Batch<Real> a = batches[0], x = batches[1], c = batches[2];
  return for_each_matrix<Real>(a.count, 0, [=](int b, Real *) {
    gemm('N', 'N', c.rows, c.cols, a.cols, Real(1), a.matrix(b), a.rows, x.matrix(b), x.rows,
         Real(0), c.matrix(b), c.rows);
  });
}

Launch cholesky_solve(const LapackLibrary &library, const Batches<Real> &batches) {
  const FortranRoutine posv = library.routine<Real>("posv");
  const Batch<Real> a = batches[0], rhs = batches[1];
  return for_each_matrix<Real>(a.count, 0, [=](int b, Real *) {
    posv('L', a.rows, rhs.cols, a.matrix(b), a.rows, rhs.matrix(b), a.rows);
  });
}

Launch min_norm_solve(const LapackLibrary &library, const Batches<Real> &batches) {
  const FortranRoutine gelsy = library.routine<Real>("gelsy");
  const Batch<Real> a = batches[0], rhs = batches[1];
  const Real cutoff = static_cast<Real>(rhs.rows) * std::numeric_limits<Real>::epsilon();
  const int length = blocked_work_size(a, rhs.cols);
  return for_each_matrix<Real>(a.count, length + a.cols, [=](int b, Real *work) {
    Real *const columns = work + length;
    std::memset(columns, 0, a.cols * sizeof(int));  // Leaves every column free to move
    int rank = 0;
    gelsy(a.rows, a.cols, rhs.cols, a.matrix(b), a.rows, rhs.matrix(b), rhs.rows, columns, cutoff,
          &rank, work, length);
  });
}

const Registration registration([] {
  auto &peers = registry<Real>().peers;
  for (const LapackLibrary &library : lapack_libraries()) {
    peers.push_back({library.name, "lu_solve", {"gesv", std::bind_front(lu_solve, library)}});
    peers.push_back({library.name, "inverse", {"getri", std::bind_front(inverse, library)}});
    peers.push_back({library.name, "matmul", {"gemm", std::bind_front(matmul, library)}});
    peers.push_back(
        {library.name, "cholesky_solve", {"posv", std::bind_front(cholesky_solve, library)}});
    peers.push_back(
        {library.name, "min_norm_solve", {"gelsy", std::bind_front(min_norm_solve, library)}});
  }
});

}  // namespace
}  // namespace bench
