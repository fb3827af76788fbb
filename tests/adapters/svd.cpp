#include "adapters/adapt.hpp"
#include "adapters/routines.hpp"

namespace test::adapters {

template <class Decomposition>
struct Svd {
  static Workspace workspace(Shape a, Shape) {
    return {Decomposition::Real_scratch_size(a.rows, a.cols),
            Decomposition::sizet_scratch_size(a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return Decomposition::execute(tm, x.a, x.b, x.c, x.v, x.scratch, x.iscratch);
  }
  static int host(const auto &x) { return Decomposition::execute(x.a, x.b, x.c, x.v); }
};

struct SquareSvd : Svd<bl::SquareSVD> {
  static void batch(const auto &exec, const auto &x) {
    x.optional(slot::b, [&](const auto &u) {
      x.optional(slot::c, [&](const auto &v) { bl::batch::svd(exec, x.a, u, v, x.v, x.status); });
    });
  }
};

/// Every size is known at compile time, V's too.
template <class Decomposition, int Rows, int Cols>
struct SvdOnOwnedMatrices {
  KOKKOS_FUNCTION static int execute(bl::serial_tm_t tm, const auto &x) {
    constexpr int count = Rows < Cols ? Rows : Cols;
    bl::fixed_matrix_t<double, Cols, count> v;
    double scratch[Decomposition::Real_scratch_size(Rows, Cols)];
    std::size_t iscratch[Decomposition::sizet_scratch_size(Cols)];
    const int returned = Decomposition::execute(tm, x.a, x.b, &v, x.v, scratch, iscratch);
    for (int r = 0; r < Cols && x.c != nullptr; ++r) {
      for (int c = 0; c < count; ++c) (*x.c)(r, c) = v(r, c);
    }
    return returned;
  }
};

template <class Decomposition>
struct ValuesOnly {
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return Decomposition::execute(tm, x.a, x.v, x.scratch, x.iscratch);
  }
  static int host(const auto &x) { return Decomposition::execute(x.a, x.v); }
};

template <class Decomposition>
std::vector<Caller> more_svd_callers() {
  using kind::FixedWrapper;
  std::vector<Caller> callers{
      caller<Form::thread, SvdOnOwnedMatrices<Decomposition, 3, 3>, double, FixedWrapper<3, 3>>(),
      caller<Form::thread, SvdOnOwnedMatrices<Decomposition, 2, 3>, double, FixedWrapper<2, 3>,
             FixedWrapper<2, 2>>(),
      caller<Form::host, ValuesOnly<Decomposition>, double>()};
  callers[1].c_shape = Shape{3, 2};
  callers[0].c_shape = Shape{3, 3};
  callers[2].b_shape = callers[2].c_shape = Shape{};
  return callers;
}

struct RotateColumns {
  KOKKOS_FUNCTION static int keep(const auto &rotation, const auto &x) {
    // Every thread of a team has the rotation, and an exchange lets them all store it.
    Kokkos::atomic_exchange(&x.v[0], rotation.c);
    Kokkos::atomic_exchange(&x.v[1], rotation.s);
    return 0;
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    const int p = static_cast<int>(x.options[0]), q = static_cast<int>(x.options[1]);
    return keep(bl::JacobiSVD::rotate_columns(tm, x.a, p, q), x);
  }
  static int host(const auto &x) {
    const int p = static_cast<int>(x.options[0]), q = static_cast<int>(x.options[1]);
    return keep(bl::JacobiSVD::rotate_columns(x.a, p, q), x);
  }
};

}  // namespace test::adapters

namespace test::routines {

const Routine square_svd = adapt<adapters::SquareSvd>("SquareSVD", "batch::svd") +
                           adapters::more_svd_callers<bl::SquareSVD>();
const Routine jacobi_svd =
    adapt<adapters::Svd<bl::JacobiSVD>>("JacobiSVD") + adapters::more_svd_callers<bl::JacobiSVD>();
const Routine rotate_columns = adapt<adapters::RotateColumns>("JacobiSVD::rotate_columns");

}  // namespace test::routines
