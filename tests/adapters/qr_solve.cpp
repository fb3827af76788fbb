#include "adapters/adapt.hpp"
#include "adapters/routines.hpp"

namespace test::adapters {

template <class Solver>
struct LeastSquares {
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return Solver::execute(tm, x.a, x.b, x.scratch);
  }
  static int host(const auto &x) { return Solver::execute(x.a, x.b); }
};

struct QrSolve : LeastSquares<bl::QRSolve> {
  static Workspace workspace(Shape a, Shape b) {
    return {bl::QRSolve::Real_scratch_size(a.rows, a.cols, b.cols)};
  }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::qr_solve(exec, x.a, x.b, x.status);
  }
};

struct QrSolveRight : LeastSquares<bl::QRSolveRight> {
  static Workspace workspace(Shape a, Shape b) {
    return {bl::QRSolveRight::Real_scratch_size(a.rows, a.cols, b.rows)};
  }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::qr_solve_right(exec, x.a, x.b, x.status);
  }
};

struct TriangularSolve {
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::TriangularSolve::execute(tm, *x.a, x.b);
  }
  static int host(const auto &x) { return bl::TriangularSolve::execute(*x.a, x.b); }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::triangular_solve(exec, x.a, x.b, x.status);
  }
};

}  // namespace test::adapters

namespace test::routines {

const Routine qr_solve = adapt<adapters::QrSolve>("QRSolve", "batch::qr_solve");
const Routine qr_solve_right =
    adapt<adapters::QrSolveRight>("QRSolveRight", "batch::qr_solve_right");
const Routine triangular_solve =
    adapt<adapters::TriangularSolve>("TriangularSolve", "batch::triangular_solve");

}  // namespace test::routines
