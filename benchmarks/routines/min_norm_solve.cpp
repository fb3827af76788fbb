// Least squares of least norm, for any shape and rank.
#include <algorithm>

#include "interfaces/add_routine.hpp"

namespace bench::timed_min_norm_solve {
namespace {

struct MinNormSolve {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{input(s.rows, s.cols),
                         Operand{s.rows + s.cols - order(s), s.rhs, true, s.cols, s.rhs}};
  }
  static void batch(AnyBatch auto a, AnyBatch auto b) {
    bl::batch::min_norm_solve(Exec(), a.matrices(), b.matrices());
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&a,
                                                  AnyMatrix auto &&b) {
    call(&a, &b);
  }
};

Matrix longest_row(const Matrix &a) {
  Matrix longest(1, a.cols);
  for (int r = 0; r < a.rows; ++r) {
    const Matrix row = tabulate(1, a.cols, [&](int, int c) { return a(r, c); });
    if (norm(row) > norm(longest)) longest = row;
  }
  return longest;
}

/// How far A is from a matrix whose rows span X, as they do if X has the least norm. Gram–Schmidt
/// tries every rank, so that the check needs no cut-off of its own.
double row_space_error(const Matrix &a, const Matrix &x) {
  Matrix rest_of_a = a;
  Matrix rest_of_x = x;
  double error = 1;
  for (int k = 0; k < order({a.rows, a.cols}) && norm(rest_of_a) > 0; ++k) {
    const Matrix row = longest_row(rest_of_a);
    const double length = norm(row);
    const Matrix unit = Matrix(1, 1, 1 / length) * row;
    rest_of_a = rest_of_a - rest_of_a * transpose(unit) * unit;
    rest_of_x = rest_of_x - transpose(unit) * (unit * rest_of_x);
    error = std::min(error, worse(norm(rest_of_a), length * norm(rest_of_x) / norm(x)) / norm(a));
  }
  return error;
}

double error(const Matrices &in, const Matrices &out) {
  const Matrix &a = in[0];
  return worse(least_squares_error(a, top_rows(in[1], a.rows), out[1]),
               row_space_error(a, top_rows(out[1], a.cols)));
}

const Registration registration([] {
  add_routine<BENCH_SCALAR, MinNormSolve>(
      {.name = "min_norm_solve", .has_rhs = true, .aspect = {2, 1}, .error = error},
      Using<bl::MinNormSolve>());
});

}  // namespace
}  // namespace bench::timed_min_norm_solve
