// LAPACK's SVD and symmetric EVD, in every library found.
#include <algorithm>
#include <functional>

#include "peers/dynamic_lapack.hpp"
#include "peers/host_loop.hpp"

namespace bench {
namespace {

using Real = BENCH_SCALAR;

/// More than any of these routines asks for. The same length again serves as the integer workspace.
int spectral_work(const Batch<Real> &a) {
  const int d = std::max(a.rows, a.cols);
  return 6 * d * d + 200 * d + 5000;
}

/// gesvd, or gesdd if it divides and conquers. Both leave Vᵀ.
Launch svd(const LapackLibrary &library, bool divides, const Batches<Real> &batches) {
  const FortranRoutine routine = library.routine<Real>(divides ? "gesdd" : "gesvd");
  const Batch<Real> a = batches[0], values = batches.back();
  const bool vectors = batches.size() > 2;
  const Batch<Real> u = batches[vectors ? 1 : 0], v = batches[vectors ? 2 : 0];
  const char job = vectors ? 'S' : 'N';
  const int length = spectral_work(a);
  return for_each_matrix<Real>(a.count, 2 * length, [=](int b, Real *work) {
    if (divides) {
      routine(job, a.rows, a.cols, a.matrix(b), a.rows, values.matrix(b), u.matrix(b), a.rows,
              v.matrix(b), values.rows, work, length, work + length);
    } else {
      routine(job, job, a.rows, a.cols, a.matrix(b), a.rows, values.matrix(b), u.matrix(b), a.rows,
              v.matrix(b), values.rows, work, length);
    }
  });
}

void transpose_v(Matrices &out) {
  std::swap(out[2].rows, out[2].cols);
  out[2] = transpose(out[2]);
}

/// syev, or syevd if it divides and conquers. Both leave the vectors in A.
Launch evd(const LapackLibrary &library, bool divides, const Batches<Real> &batches) {
  const FortranRoutine routine = library.routine<Real>(divides ? "syevd" : "syev");
  const Batch<Real> a = batches[0], values = batches[2];
  const int length = spectral_work(a);
  return for_each_matrix<Real>(a.count, 2 * length, [=](int b, Real *work) {
    if (divides) {
      routine('V', 'L', a.rows, a.matrix(b), a.rows, values.matrix(b), work, length, work + length,
              length);
    } else {
      routine('V', 'L', a.rows, a.matrix(b), a.rows, values.matrix(b), work, length);
    }
  });
}

const Registration registration([] {
  for (const LapackLibrary &library : lapack_libraries()) {
    for (const bool divides : {false, true}) {
      const auto add = [&](const char *routine, const char *name, auto prepare,
                           void (*rearrange)(Matrices &)) {
        registry<Real>().peers.push_back({library.name,
                                          routine,
                                          {.name = name,
                                           .prepare = std::bind_front(prepare, library, divides),
                                           .rearrange = rearrange}});
      };
      add("svd", divides ? "gesdd" : "gesvd", svd, transpose_v);
      add("singular_values", divides ? "gesdd" : "gesvd", svd, nullptr);
      add("evd", divides ? "syevd" : "syev", evd, take_vectors_from_a);
    }
  }
});

}  // namespace
}  // namespace bench
