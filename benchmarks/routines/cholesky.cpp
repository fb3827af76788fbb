// The Cholesky factor.
#include "interfaces/add_routine.hpp"

namespace bench::timed_cholesky {
namespace {

struct Cholesky {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{updated(s.rows, s.cols)};
  }
  static void batch(AnyBatch auto a) { bl::batch::cholesky(Exec(), a.matrices()); }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a) {
    call(&a);
  }
};

double error(const Matrices &in, const Matrices &out) { return cholesky_error(in[0], out[0]); }

const Registration registration([] {
  add_routine<BENCH_SCALAR, Cholesky>(
      {.name = "cholesky", .accepts = is_invertible, .make_inputs = definite_input, .error = error},
      Using<bl::CholeskyDecomposition>());
});

}  // namespace
}  // namespace bench::timed_cholesky
