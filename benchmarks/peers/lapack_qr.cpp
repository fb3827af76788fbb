// LAPACK's QR, least squares and triangular solve, in every library found.
#include <algorithm>
#include <concepts>
#include <functional>

#include "peers/dynamic_lapack.hpp"
#include "peers/host_loop.hpp"

namespace bench {
namespace {

using Real = BENCH_SCALAR;

/// The three steps of QR. The unblocked forms skip the block-size queries, which can cost more
/// than a small matrix does; they take the same arguments, less the workspace length.
class Steps {
 public:
  Steps(const LapackLibrary &library, bool blocked)
      : blocked_(blocked),
        factor_(library.routine<Real>(blocked ? "geqrf" : "geqr2")),
        form_q_(library.routine<Real>(blocked ? "orgqr" : "org2r")),
        apply_q_(library.routine<Real>(blocked ? "ormqr" : "orm2r")) {}

  void factor(const Batch<Real> &a, int b, Real *taus, Real *work) const {
    call(factor_, blocked_work_size(a), a.rows, a.cols, a.matrix(b), a.rows, taus, work);
  }

  void form_q(const Batch<Real> &q, int b, Real *taus, Real *work) const {
    call(form_q_, blocked_work_size(q), q.rows, q.cols, q.cols, q.matrix(b), q.rows, taus, work);
  }

  void apply_q(char transpose, const Batch<Real> &a, const Batch<Real> &rhs, int b, Real *taus,
               Real *work) const {
    call(apply_q_, blocked_work_size(a, rhs.cols), 'L', transpose, a.rows, rhs.cols, a.cols,
         a.matrix(b), a.rows, taus, rhs.matrix(b), a.rows, work);
  }

 private:
  void call(FortranRoutine routine, int work_length, ScalarOrPointer auto... arguments) const {
    if (blocked_) {
      routine(arguments..., work_length);
    } else {
      routine(arguments...);
    }
  }

  bool blocked_;
  FortranRoutine factor_;
  FortranRoutine form_q_;
  FortranRoutine apply_q_;
};

void back_substitute(FortranRoutine trtrs, const Batch<Real> &r, const Batch<Real> &rhs, int b) {
  trtrs('U', 'N', 'N', r.cols, rhs.cols, r.matrix(b), r.rows, rhs.matrix(b), rhs.rows);
}

/// Calls `solve(b, taus, work)` for each matrix.
Launch with_taus(const Batches<Real> &batches,
                 const std::invocable<int, Real *, Real *> auto &solve) {
  const Batch<Real> a = batches[0];
  return for_each_matrix<Real>(a.count, a.cols + blocked_work_size(a, batches.back().cols),
                               [=](int b, Real *work) { solve(b, work, work + a.cols); });
}

Launch qr_r(const LapackLibrary &library, bool blocked, const Batches<Real> &batches) {
  return with_taus(batches, [steps = Steps(library, blocked), a = batches[0]](
                                int b, Real *taus, Real *work) { steps.factor(a, b, taus, work); });
}

Launch householder_qr(const LapackLibrary &library, bool blocked, const Batches<Real> &batches) {
  return with_taus(batches, [steps = Steps(library, blocked), batches](int b, Real *, Real *work) {
    steps.factor(batches[0], b, batches[1].matrix(b), work);
  });
}

Launch qr(const LapackLibrary &library, bool blocked, const Batches<Real> &batches) {
  const Steps steps(library, blocked);
  return with_taus(batches, [steps, a = batches[0], q = batches[1]](int b, Real *taus, Real *work) {
    steps.factor(a, b, taus, work);
    std::copy_n(a.matrix(b), a.rows * a.cols, q.matrix(b));
    steps.form_q(q, b, taus, work);
  });
}

Launch apply_q(const LapackLibrary &library, bool blocked, const Batches<Real> &batches) {
  return with_taus(batches, [steps = Steps(library, blocked), batches](int b, Real *, Real *work) {
    steps.apply_q('N', batches[0], batches[2], b, batches[1].matrix(b), work);
  });
}

Launch solve_in_steps(const LapackLibrary &library, bool blocked, const Batches<Real> &batches) {
  const Steps steps(library, blocked);
  const FortranRoutine trtrs = library.routine<Real>("trtrs");
  return with_taus(batches, [=, a = batches[0], rhs = batches[1]](int b, Real *taus, Real *work) {
    steps.factor(a, b, taus, work);
    steps.apply_q('T', a, rhs, b, taus, work);
    back_substitute(trtrs, a, rhs, b);
  });
}

Launch solve_by_gels(const LapackLibrary &library, const Batches<Real> &batches) {
  const FortranRoutine gels = library.routine<Real>("gels");
  const int length = blocked_work_size(batches[0], batches[1].cols);
  return for_each_matrix<Real>(batches[0].count, length,
                               [=, a = batches[0], rhs = batches[1]](int b, Real *work) {
                                 gels('N', a.rows, a.cols, rhs.cols, a.matrix(b), a.rows,
                                      rhs.matrix(b), a.rows, work, length);
                               });
}

Launch triangular_solve(const LapackLibrary &library, const Batches<Real> &batches) {
  const FortranRoutine trtrs = library.routine<Real>("trtrs");
  return for_each_matrix<Real>(batches[0].count, 0, [=](int b, Real *) {
    back_substitute(trtrs, batches[0], batches[1], b);
  });
}

const Registration registration([] {
  for (const LapackLibrary &library : lapack_libraries()) {
    const auto add = [&](const char *routine, const char *name, auto prepare, auto... choices) {
      registry<Real>().peers.push_back(
          {library.name, routine, {name, std::bind_front(prepare, library, choices...)}});
    };
    for (const bool blocked : {true, false}) {
      const char *const factor = blocked ? "geqrf" : "geqr2";
      add("qr_r", factor, qr_r, blocked);
      add("qr", factor, qr, blocked);
      add("householder_qr", factor, householder_qr, blocked);
      add("qr_solve", factor, solve_in_steps, blocked);
      add("apply_q", blocked ? "ormqr" : "orm2r", apply_q, blocked);
    }
    add("qr_solve", "gels", solve_by_gels);
    add("triangular_solve", "trtrs", triangular_solve);
  }
});

}  // namespace
}  // namespace bench
