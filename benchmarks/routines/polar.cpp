// The polar decomposition A = R S, with R a proper rotation.
#include <array>
#include <cmath>

#include "interfaces/add_routine.hpp"

namespace bench::timed_polar {
namespace {

struct Polar {
  static constexpr std::array<Shape, 1> fixed_shapes{{{3, 3}}};

  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols), output(s.rows, s.cols), output(s.cols, s.cols)};
  }
  static void batch(AnyBatch auto a, AnyBatch auto r, AnyBatch auto s) {
    bl::batch::polar(Exec(), a.matrices(), r.matrices(), s.matrices(), nullptr, true);
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&r, AnyMatrix auto &&s) {
    call(&a, &r, &s);
  }
};

struct ProperPolar : bl::PolarDecomposition {
  KOKKOS_FORCEINLINE_FUNCTION static void execute(const auto &tm, auto *a, auto *r, auto *s,
                                                  auto *scratch) {
    bl::PolarDecomposition::execute(tm, a, r, s, scratch, true);
  }
  static void execute(auto *a, auto *r, auto *s) { bl::PolarDecomposition::execute(a, r, s, true); }
};

double error(const Matrices &in, const Matrices &out) {
  const Matrix &r = out[1];
  const Matrix &s = out[2];
  if (determinant(r) < 0) return std::nan("");
  return worse(worse(distance(in[0], r * s), distance(s, transpose(s))), orthogonality_error(r));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, Polar>({.name = "polar", .accepts = is_square, .error = error},
                                   Using<ProperPolar>());
});

}  // namespace
}  // namespace bench::timed_polar
