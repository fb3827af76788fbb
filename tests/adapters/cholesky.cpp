#include "adapters/adapt.hpp"
#include "adapters/routines.hpp"

namespace test::adapters {

struct Cholesky {
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::CholeskyDecomposition::execute(tm, x.a);
  }
  static int host(const auto &x) { return bl::CholeskyDecomposition::execute(x.a); }
  static void batch(const auto &exec, const auto &x) { bl::batch::cholesky(exec, x.a, x.status); }
};

struct CholeskySolve {
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::CholeskySolve::execute(tm, x.a, x.b);
  }
  static int host(const auto &x) { return bl::CholeskySolve::execute(x.a, x.b); }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::cholesky_solve(exec, x.a, x.b, x.status);
  }
};

struct CholeskySubstitute {
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::CholeskySubstitute::execute(tm, *x.a, x.b);
  }
  static int host(const auto &x) { return bl::CholeskySubstitute::execute(*x.a, x.b); }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::cholesky_substitute(exec, x.a, x.b, x.status);
  }
};

}  // namespace test::adapters

namespace test::routines {

const Routine cholesky = adapt<adapters::Cholesky>("CholeskyDecomposition", "batch::cholesky");
const Routine cholesky_solve =
    adapt<adapters::CholeskySolve>("CholeskySolve", "batch::cholesky_solve") +
    also<Form::thread, adapters::CholeskySolve, double, kind::FixedWrapper<3, 3>,
         kind::FixedWrapper<3, 1>>() +
    also<Form::thread, adapters::CholeskySolve, float, kind::StaticView<4, 4>,
         kind::StaticView<4, 1>>();
const Routine cholesky_substitute =
    adapt<adapters::CholeskySubstitute>("CholeskySubstitute", "batch::cholesky_substitute");

}  // namespace test::routines
