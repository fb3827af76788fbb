#include "adapters/adapt.hpp"
#include "adapters/routines.hpp"

namespace test::adapters {

KOKKOS_FUNCTION bool has_cutoff(const auto &x) { return x.options[0] != 0; }

struct PivotedQr {
  static Workspace workspace(Shape a, Shape) {
    return {bl::PivotedQR::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return has_cutoff(x) ? bl::PivotedQR::execute(tm, x.a, x.b, x.i, x.scratch, x.options[1])
                         : bl::PivotedQR::execute(tm, x.a, x.b, x.i, x.scratch);
  }
  static int host(const auto &x) {
    return has_cutoff(x) ? bl::PivotedQR::execute(x.a, x.b, x.i, x.options[1])
                         : bl::PivotedQR::execute(x.a, x.b, x.i);
  }
  static void batch(const auto &exec, const auto &x) {
    x.optional(slot::b, [&](const auto &q) {
      has_cutoff(x) ? bl::batch::pivoted_qr(exec, x.a, q, x.i, x.status, x.options[1])
                    : bl::batch::pivoted_qr(exec, x.a, q, x.i, x.status);
    });
  }
};

struct MinNormSolve {
  static Workspace workspace(Shape a, Shape b) {
    return {bl::MinNormSolve::Real_scratch_size(a.rows, a.cols, b.cols),
            bl::MinNormSolve::sizet_scratch_size(a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return has_cutoff(x)
               ? bl::MinNormSolve::execute(tm, x.a, x.b, x.scratch, x.iscratch, x.options[1])
               : bl::MinNormSolve::execute(tm, x.a, x.b, x.scratch, x.iscratch);
  }
  static int host(const auto &x) {
    return has_cutoff(x) ? bl::MinNormSolve::execute(x.a, x.b, x.options[1])
                         : bl::MinNormSolve::execute(x.a, x.b);
  }
  static void batch(const auto &exec, const auto &x) {
    has_cutoff(x) ? bl::batch::min_norm_solve(exec, x.a, x.b, x.status, x.options[1])
                  : bl::batch::min_norm_solve(exec, x.a, x.b, x.status);
  }
};

struct PseudoInverse {
  static Workspace workspace(Shape a, Shape) {
    return {bl::PseudoInverse::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return has_cutoff(x) ? bl::PseudoInverse::execute(tm, x.a, x.b, x.scratch, x.options[1])
                         : bl::PseudoInverse::execute(tm, x.a, x.b, x.scratch);
  }
  static int host(const auto &x) {
    return has_cutoff(x) ? bl::PseudoInverse::execute(x.a, x.b, x.options[1])
                         : bl::PseudoInverse::execute(x.a, x.b);
  }
  static void batch(const auto &exec, const auto &x) {
    has_cutoff(x) ? bl::batch::pseudo_inverse(exec, x.a, x.b, x.status, x.options[1])
                  : bl::batch::pseudo_inverse(exec, x.a, x.b, x.status);
  }
};

}  // namespace test::adapters

namespace test::routines {

const Routine pivoted_qr = adapt<adapters::PivotedQr>("PivotedQR", "batch::pivoted_qr");
const Routine min_norm_solve =
    adapt<adapters::MinNormSolve>("MinNormSolve", "batch::min_norm_solve") +
    also<Form::thread, adapters::MinNormSolve, double, kind::FixedWrapper<3, 3>,
         kind::FixedWrapper<3, 1>>();
const Routine pseudo_inverse =
    adapt<adapters::PseudoInverse>("PseudoInverse", "batch::pseudo_inverse");

}  // namespace test::routines
