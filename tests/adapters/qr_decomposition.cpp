#include "adapters/adapt.hpp"
#include "adapters/routines.hpp"

namespace test::adapters {

template <class Decomposition>
struct Factorization {
  static Workspace workspace(Shape a, Shape) {
    return {Decomposition::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return Decomposition::execute(tm, x.a, x.b, x.scratch);
  }
  static int host(const auto &x) { return Decomposition::execute(x.a, x.b); }
};

struct Qr : Factorization<bl::QRDecomposition> {
  static void batch(const auto &exec, const auto &x) {
    x.optional(slot::b, [&](const auto &q) { bl::batch::qr(exec, x.a, q, x.status); });
  }
};

struct Lq : Factorization<bl::LQDecomposition> {
  static void batch(const auto &exec, const auto &x) {
    x.optional(slot::b, [&](const auto &q) { bl::batch::lq(exec, x.a, q, x.status); });
  }
};

/// Skips Q by leaving it out, or with a plain nullptr; the adapters above pass a typed one.
template <class Decomposition>
struct WithoutQ {
  KOKKOS_FUNCTION static int execute(bl::serial_tm_t tm, const auto &x) {
    return Decomposition::execute(tm, x.a, nullptr, x.scratch);
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return Decomposition::execute(tm, x.a, x.scratch);
  }
  static int host(const auto &x) { return Decomposition::execute(x.a); }
};

template <class Decomposition>
std::vector<Caller> callers_without_q() {
  using A = WithoutQ<Decomposition>;
  std::vector<Caller> callers{caller<Form::host, A, double>(), caller<Form::thread, A, double>(),
                              caller<Form::team, A, float>()};
  for (Caller &each : callers) each.b_shape = Shape{};
  return callers;
}

struct QrOnOwnedMatrices {
  KOKKOS_FUNCTION static int execute(bl::serial_tm_t tm, const auto &x) {
    bl::fixed_matrix_t<double, 4, 4> a;
    bl::fixed_matrix_t<double, 4, 4> q;
    double scratch[bl::QRDecomposition::Real_scratch_size(4)];
    for (int k = 0; k < 16; ++k) a(k / 4, k % 4) = (*x.a)(k / 4, k % 4);
    const int returned = bl::QRDecomposition::execute(tm, &a, &q, scratch);
    for (int k = 0; k < 16; ++k) {
      (*x.a)(k / 4, k % 4) = a(k / 4, k % 4);
      (*x.b)(k / 4, k % 4) = q(k / 4, k % 4);
    }
    return returned;
  }
};

struct SolveWithQr {
  KOKKOS_FUNCTION static int execute(bl::serial_tm_t, const auto &x) {
    return bl::QRDecomposition::solve(*x.a, *x.b, x.v, x.w);
  }
};

/// The batch call on Views of a dense layout, whose extents may be static.
template <class Data, class ArrayLayout>
Caller dense_batch_qr(const char *types, std::optional<Shape> shape = {}) {
  using View = Kokkos::View<Data, ArrayLayout, Device, Kokkos::MemoryUnmanaged>;
  using T = typename View::value_type;
  const auto call_dense = [](const Launch &launch) {
    const Views<T, Device> x(launch);
    const auto dense = [](const auto &strided) {
      return View(strided.data(),
                  ArrayLayout(strided.extent(0), strided.extent(1), strided.extent(2)));
    };
    x.has(slot::b) ? bl::batch::qr(Device(), dense(x.a), dense(x.b), x.status)
                   : bl::batch::qr(Device(), dense(x.a), nullptr, x.status);
  };
  const Layout layout =
      std::same_as<ArrayLayout, Kokkos::LayoutLeft> ? Layout::batch_fastest : Layout::row_major;
  const Way way{.form = Form::batch, .layout = layout, .on_host = is_host<Device>};
  return {types, precision_of<T>, {way}, call_dense, shape, shape};
}

/// What only QR is built for: static extents throughout, dense batches, and the CPU beside a GPU.
std::vector<Caller> more_qr_callers() {
  using Kokkos::LayoutLeft, Kokkos::LayoutRight;
  std::vector<Caller> callers{
      caller<Form::thread, Qr, double, kind::FixedWrapper<6, 3>>(),
      caller<Form::lanes, Qr, float, kind::StaticView<6, 3>>(),
      caller<Form::thread, QrOnOwnedMatrices, double, kind::StaticView<4, 4>>(),
      dense_batch_qr<double ***, LayoutLeft>("LayoutLeft Views"),
      dense_batch_qr<float ***, LayoutRight>("LayoutRight Views"),
      dense_batch_qr<float *[3][3], LayoutLeft>("static LayoutLeft Views", Shape{3, 3}),
      dense_batch_qr<double *[6][3], LayoutRight>("static LayoutRight Views", Shape{6, 3})};
  if (!is_host<Device>) {
    callers.push_back(caller<Form::team, Qr, double, kind::Strided, kind::Strided, Host>());
    callers.push_back(caller<Form::batch, Qr, double, kind::Strided, kind::Strided, Host>());
  }
  return callers;
}

}  // namespace test::adapters

namespace test::routines {

const Routine qr = adapt<adapters::Qr, true>("QRDecomposition", "batch::qr") +
                   adapters::more_qr_callers() + adapters::callers_without_q<bl::QRDecomposition>();
const Routine lq = adapt<adapters::Lq>("LQDecomposition", "batch::lq") +
                   adapters::callers_without_q<bl::LQDecomposition>();
const Routine solve_with_qr{"QRDecomposition::solve",
                            "",
                            workspace_of<adapters::SolveWithQr>,
                            {caller<Form::thread, adapters::SolveWithQr, double>(),
                             caller<Form::thread, adapters::SolveWithQr, float>()}};

}  // namespace test::routines
