#include "adapters/adapt.hpp"
#include "adapters/routines.hpp"

namespace test::adapters {

struct HouseholderQr {
  static Workspace workspace(Shape a, Shape) {
    return {bl::HouseholderQR::Real_scratch_size(a.rows, a.cols)};
  }
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return bl::HouseholderQR::execute(tm, x.a, x.v, x.scratch);
  }
  static int host(const auto &x) { return bl::HouseholderQR::execute(x.a, x.v); }
  static void batch(const auto &exec, const auto &x) {
    bl::batch::householder_qr(exec, x.a, x.v, x.status);
  }
};

template <class Product>
struct Apply {
  KOKKOS_FUNCTION static int execute(const auto &tm, const auto &x) {
    return Product::execute(tm, *x.a, x.v, x.b);
  }
  static int host(const auto &x) { return Product::execute(*x.a, x.v, x.b); }
};

struct ApplyQ : Apply<bl::ApplyQ> {
  static void batch(const auto &exec, const auto &x) {
    bl::batch::apply_q(exec, x.a, x.v, x.b, x.status);
  }
};

struct ApplyQTranspose : Apply<bl::ApplyQTranspose> {
  static void batch(const auto &exec, const auto &x) {
    bl::batch::apply_q_transpose(exec, x.a, x.v, x.b, x.status);
  }
};

}  // namespace test::adapters

namespace test::routines {

const Routine householder_qr =
    adapt<adapters::HouseholderQr>("HouseholderQR", "batch::householder_qr");
const Routine apply_q = adapt<adapters::ApplyQ>("ApplyQ", "batch::apply_q");
const Routine apply_q_transpose =
    adapt<adapters::ApplyQTranspose>("ApplyQTranspose", "batch::apply_q_transpose");

}  // namespace test::routines
