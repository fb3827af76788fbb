#include "adapters/adapt.hpp"
#include "adapters/routines.hpp"

namespace test::adapters {

struct LuSolve {
  static Workspace workspace(Shape a, Shape b) {
    return {bl::LUSolve::Real_scratch_size(a.rows, a.cols, b.cols),
            bl::LUSolve::sizet_scratch_size(a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::LUSolve::execute(tm, x.a, x.b, x.scratch, x.iscratch);
  }
  static int host(const auto &x) { return bl::LUSolve::execute(x.a, x.b); }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::lu_solve(exec, x.a, x.b, x.status);
  }
};

struct Inverse {
  static Workspace workspace(Shape a, Shape) {
    return {bl::MatrixInverse::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::MatrixInverse::execute(tm, x.a, x.b, x.scratch);
  }
  static int host(const auto &x) { return bl::MatrixInverse::execute(x.a, x.b); }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::inverse(exec, x.a, x.b, x.status);
  }
};

struct Determinant {
  static Workspace workspace(Shape a, Shape) {
    return {bl::Determinant::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::Determinant::execute(tm, x.a, x.v, x.scratch);
  }
  static int host(const auto &x) { return bl::Determinant::execute(x.a, x.v); }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::determinant(exec, x.a, Kokkos::subview(x.v, Kokkos::ALL, 0), x.status);
  }
};

struct Lu {
  static Workspace workspace(Shape a, Shape) {
    return {bl::LUDecomposition::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::LUDecomposition::execute(tm, x.a, x.i, x.scratch);
  }
  static int host(const auto &x) { return bl::LUDecomposition::execute(x.a, x.i); }
  static void batch(const auto &exec, const auto &x) { bl::batch::lu(exec, x.a, x.i, x.status); }
};

struct LuSubstitute {
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::LUSubstitute::execute(tm, *x.a, x.i, x.b);
  }
  static int host(const auto &x) { return bl::LUSubstitute::execute(*x.a, x.i, x.b); }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::lu_substitute(exec, x.a, x.i, x.b, x.status);
  }
};

}  // namespace test::adapters

namespace test::routines {

const Routine lu_solve =
    adapt<adapters::LuSolve>("LUSolve", "batch::lu_solve") +
    also<Form::thread, adapters::LuSolve, double, kind::FixedWrapper<3, 3>,
         kind::FixedWrapper<3, 1>>() +
    also<Form::thread, adapters::LuSolve, float, kind::StaticView<4, 4>, kind::StaticView<4, 1>>();
const Routine inverse = adapt<adapters::Inverse>("MatrixInverse", "batch::inverse") +
                        also<Form::thread, adapters::Inverse, float, kind::FixedWrapper<3, 3>,
                             kind::FixedWrapper<3, 3>>();
const Routine determinant =
    adapt<adapters::Determinant>("Determinant", "batch::determinant") +
    also<Form::thread, adapters::Determinant, double, kind::FixedWrapper<2, 2>>();
const Routine lu = adapt<adapters::Lu>("LUDecomposition", "batch::lu") +
                   also<Form::thread, adapters::Lu, double, kind::FixedWrapper<3, 3>>();
const Routine lu_substitute = adapt<adapters::LuSubstitute>("LUSubstitute", "batch::lu_substitute");

}  // namespace test::routines
