// LAPACK's LU, Cholesky and minimum-norm solves, in every library found.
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
    peers.push_back(
        {library.name, "cholesky_solve", {"posv", std::bind_front(cholesky_solve, library)}});
    peers.push_back(
        {library.name, "min_norm_solve", {"gelsy", std::bind_front(min_norm_solve, library)}});
  }
});

}  // namespace
}  // namespace bench
