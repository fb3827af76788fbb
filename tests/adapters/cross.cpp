#include "adapters/adapt.hpp"
#include "adapters/cross_routines.hpp"

namespace test::adapters {

/// A matrix that has no entries to refer to, and counts those that it is asked for.
template <class M, std::floating_point T>
struct Counted {
  KOKKOS_FUNCTION T operator()(int r, int c) const {
    Kokkos::atomic_add(count, T(1));
    return bl::detail::entry(*matrix, r, c);
  }
  KOKKOS_FUNCTION int extent_int(int dim) const {
    return dim == 0 ? bl::detail::nrows(*matrix) : bl::detail::ncols(*matrix);
  }
  M *matrix;
  T *count;
};

template <class M, std::floating_point T>
KOKKOS_FUNCTION Counted<M, T> counted(M *matrix, T *count) {
  return {matrix, count};
}

KOKKOS_INLINE_FUNCTION int whole(double option) { return static_cast<int>(option); }

struct Maxvol {
  static Workspace workspace(Shape a, Shape) {
    return {bl::Maxvol::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    const double *o = x.options;
    return bl::Maxvol::execute(tm, *x.a, x.b, x.i, x.scratch, o[0] == 0, o[1], whole(o[2]));
  }
  static int host(const auto &x) {
    const double *o = x.options;
    return bl::Maxvol::execute(*x.a, x.b, x.i, o[0] == 0, o[1], whole(o[2]));
  }
  static void batch(const auto &exec, const auto &x) {
    const double *o = x.options;
    bl::batch::maxvol(exec, x.a, x.b, x.i, x.status, o[0] == 0, o[1], whole(o[2]));
  }
};

struct RectMaxvol {
  static Workspace workspace(Shape a, Shape b) {
    return {bl::RectMaxvol::Real_scratch_size(a.rows, b.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::RectMaxvol::execute(tm, *x.a, x.b, x.i, x.scratch, x.options[0]);
  }
  static int host(const auto &x) { return bl::RectMaxvol::execute(*x.a, x.b, x.i, x.options[0]); }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::rect_maxvol(exec, x.a, x.b, x.i, x.status, x.options[0]);
  }
};

struct MatrixCross {
  static Workspace workspace(Shape a, Shape c) {
    return {bl::MatrixCross::Real_scratch_size(a.rows, a.cols, c.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    const double *o = x.options;
    return bl::MatrixCross::execute(tm, counted(x.a, x.w), x.b, x.c, x.i, x.j, whole(o[3]),
                                    x.scratch, o[0] == 0, whole(o[2]), o[1]);
  }
  static int host(const auto &x) {
    const double *o = x.options;
    return bl::MatrixCross::execute(counted(x.a, x.w), x.b, x.c, x.i, x.j, whole(o[3]), o[0] == 0,
                                    whole(o[2]), o[1]);
  }
  static void batch(const auto &exec, const auto &x) {
    const double *o = x.options;
    x.optional(slot::c, [&](const auto &r) {
      bl::batch::matrix_cross(exec, x.a, x.b, r, x.i, x.j, x.status, whole(o[3]), o[0] == 0,
                              whole(o[2]), o[1]);
    });
  }
};

struct AdaptiveCross {
  static Workspace workspace(Shape a, Shape c) {
    return {bl::AdaptiveCross::Real_scratch_size(a.rows, a.cols, c.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::AdaptiveCross::execute(tm, counted(x.a, x.w), x.b, x.c, x.i, x.j, x.v,
                                      whole(x.options[1]), x.options[0], x.scratch);
  }
  static int host(const auto &x) {
    return bl::AdaptiveCross::execute(counted(x.a, x.w), x.b, x.c, x.i, x.j, x.v,
                                      whole(x.options[1]), x.options[0]);
  }
  static void batch(const auto &exec, const auto &x) {
    x.optional(slot::c, [&](const auto &r) {
      bl::batch::adaptive_cross(exec, x.a, x.b, r, x.i, x.j, Kokkos::subview(x.v, Kokkos::ALL, 0),
                                x.status, whole(x.options[1]), x.options[0]);
    });
  }
};

}  // namespace test::adapters

namespace test::routines {

const Routine maxvol = adapt<adapters::Maxvol>("Maxvol", "batch::maxvol");
const Routine rect_maxvol = adapt<adapters::RectMaxvol>("RectMaxvol", "batch::rect_maxvol");
const Routine matrix_cross = adapt<adapters::MatrixCross>("MatrixCross", "batch::matrix_cross");
const Routine adaptive_cross =
    adapt<adapters::AdaptiveCross>("AdaptiveCross", "batch::adaptive_cross");

}  // namespace test::routines
