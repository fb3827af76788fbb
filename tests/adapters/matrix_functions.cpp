#include "adapters/adapt.hpp"
#include "adapters/routines.hpp"

namespace test::adapters {

/// Chosen at run time, so that one kernel serves all.
struct ChosenFunction {
  template <std::floating_point T>
  KOKKOS_FUNCTION T operator()(T x) const {
    using routines::Function;
    const auto choice = static_cast<Function>(static_cast<int>(option));
    if (choice == Function::sqrt) return Kokkos::sqrt(x);
    if (choice == Function::log) return Kokkos::log(x);
    return choice == Function::exp ? Kokkos::exp(x) : Kokkos::abs(x);
  }
  double option;
};

struct SymmetricFunction {
  static Workspace workspace(Shape a, Shape) {
    return {bl::SymmetricFunction::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::SymmetricFunction::execute(tm, x.a, ChosenFunction{x.options[0]}, x.scratch);
  }
  static int host(const auto &x) {
    return bl::SymmetricFunction::execute(x.a, ChosenFunction{x.options[0]});
  }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::symmetric_function(exec, x.a, ChosenFunction{x.options[0]}, x.status);
  }
};

struct Polar {
  static Workspace workspace(Shape a, Shape) {
    return {bl::PolarDecomposition::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::PolarDecomposition::execute(tm, x.a, x.b, x.c, x.scratch, x.options[0] != 0);
  }
  static int host(const auto &x) {
    return bl::PolarDecomposition::execute(x.a, x.b, x.c, x.options[0] != 0);
  }
  static void batch(const auto &exec, const auto &x) {
    x.optional(slot::b, [&](const auto &r) {
      x.optional(slot::c, [&](const auto &s) {
        bl::batch::polar(exec, x.a, r, s, x.status, x.options[0] != 0);
      });
    });
  }
};

struct GeneralizedEvd {
  static Workspace workspace(Shape a, Shape) {
    return {bl::GeneralizedEVD::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::GeneralizedEVD::execute(tm, x.a, x.b, x.c, x.v, x.scratch);
  }
  static int host(const auto &x) { return bl::GeneralizedEVD::execute(x.a, x.b, x.c, x.v); }
  static void batch(const auto &exec, const auto &x) {
    x.optional(slot::c, [&](const auto &q) {
      bl::batch::generalized_evd(exec, x.a, x.b, q, x.v, x.status);
    });
  }
};

struct MatMul {
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::MatMul::execute(tm, *x.a, *x.b, x.c, x.options[0], x.options[1]);
  }
  static int host(const auto &x) {
    return bl::MatMul::execute(*x.a, *x.b, x.c, x.options[0], x.options[1]);
  }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::matmul(exec, x.a, x.b, x.c, x.status, x.options[0], x.options[1]);
  }
};

}  // namespace test::adapters

namespace test::routines {

const Routine symmetric_function =
    adapt<adapters::SymmetricFunction>("SymmetricFunction", "batch::symmetric_function") +
    also<Form::thread, adapters::SymmetricFunction, double, kind::FixedWrapper<3, 3>>();
const Routine polar = adapt<adapters::Polar>("PolarDecomposition", "batch::polar") +
                      also<Form::thread, adapters::Polar, double, kind::FixedWrapper<3, 3>,
                           kind::FixedWrapper<3, 3>, kind::FixedWrapper<3, 3>>();
const Routine generalized_evd =
    adapt<adapters::GeneralizedEvd>("GeneralizedEVD", "batch::generalized_evd");
const Routine matmul =
    adapt<adapters::MatMul>("MatMul", "batch::matmul") +
    also<Form::thread, adapters::MatMul, float, kind::FixedWrapper<3, 3>, kind::FixedWrapper<3, 3>,
         kind::FixedWrapper<3, 3>>() +
    also<Form::team, adapters::MatMul, double, kind::TransposeView, kind::UserType>();

}  // namespace test::routines
