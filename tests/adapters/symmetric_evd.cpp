#include "adapters/adapt.hpp"
#include "adapters/routines.hpp"

namespace test::adapters {

template <class Decomposition>
struct Evd {
  static Workspace workspace(Shape a, Shape) {
    return {Decomposition::Real_scratch_size(a.cols), Decomposition::sizet_scratch_size(a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return Decomposition::execute(tm, x.a, x.b, x.v, x.scratch, x.iscratch);
  }
  static int host(const auto &x) { return Decomposition::execute(x.a, x.b, x.v); }
};

struct SymmetricEvd : Evd<bl::SymmetricEVD> {
  static void batch(const auto &exec, const auto &x) {
    x.optional(slot::b,
               [&](const auto &q) { bl::batch::symmetric_evd(exec, x.a, q, x.v, x.status); });
  }
};

template <class Decomposition>
struct EigenvaluesOnly : Evd<Decomposition> {
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return Decomposition::execute(tm, x.a, x.v, x.scratch, x.iscratch);
  }
  static int host(const auto &x) { return Decomposition::execute(x.a, x.v); }
};

template <class Decomposition>
std::vector<Caller> more_evd_callers() {
  using Only = EigenvaluesOnly<Decomposition>;
  std::vector<Caller> callers{
      caller<Form::host, Only, float, kind::FixedWrapper<2, 2>, kind::Strided>(),
      caller<Form::thread, Only, double, kind::StaticView<4, 4>>(),
      caller<Form::thread, Evd<Decomposition>, double, kind::FixedWrapper<3, 3>>()};
  callers[0].b_shape = callers[1].b_shape = Shape{};
  return callers;
}

}  // namespace test::adapters

namespace test::routines {

const Routine symmetric_evd =
    adapt<adapters::SymmetricEvd>("SymmetricEVD", "batch::symmetric_evd") +
    adapters::more_evd_callers<bl::SymmetricEVD>();
const Routine jacobi_evd =
    adapt<adapters::Evd<bl::JacobiEVD>>("JacobiEVD") + adapters::more_evd_callers<bl::JacobiEVD>();

}  // namespace test::routines
