// What the tests of the two cross approximations share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <vector>

#include "contracts/indices.hpp"

namespace test {

/// The outputs start as numbers, so that a failure has to write its NaN.
inline Arguments cross_operands(const Matrix &a, int rank) {
  return {.a = a,
          .b = Matrix(a.rows, rank, 7),
          .c = Matrix(rank, a.cols, 7),
          .w = Matrix(1, 1),
          .i = unset_indices(rank),
          .j = unset_indices(rank)};
}

/// The largest entry of A − C A(I,:).
inline Real cross_error(const Matrix &a, const Arguments &got, int rank) {
  return largest_entry(a - first_columns(got.b, rank) * rows_at(a, rows_of(got.i, 0, rank)));
}

inline Real cross_rounding(const Matrix &a, const Bounds &bounds) {
  return bounds.relative * largest_entry(a) + bounds.absolute;
}

/// C A(I,:) equals A on the rows I and the columns J.
inline void require_interpolation(const Matrix &a, const Arguments &got, int rank,
                                  const Bounds &bounds) {
  const Matrix c = first_columns(got.b, rank);
  const Matrix rows = rows_of(got.i, 0, rank), cols = rows_of(got.j, 0, rank);
  require_distinct_below(rows, a.rows);
  require_distinct_below(cols, a.cols);
  REQUIRE(largest_entry(rows_at(c, rows) - identity({rank, rank})) == 0);
  const Matrix fibre = transpose(rows_at(transpose(a), cols));
  REQUIRE(largest_entry(c * rows_at(fibre, rows) - fibre) <= cross_rounding(a, bounds));
  if (got.c.present) REQUIRE(identical(rows_of(got.c, 0, rank), rows_at(a, rows)));
}

inline void require_failed_cross(const Arguments &given, const Result &got,
                                 const Bounds & /*bounds*/) {
  REQUIRE((all_nan(got.arguments.b) && all_nan(got.arguments.c) && all_nan(got.arguments.v)));
  require_distinct_below(got.arguments.i, given.a.rows);
  require_distinct_below(got.arguments.j, given.a.cols);
}

inline Arguments with_operand(Arguments call, Matrix Arguments::*operand, const Matrix &value) {
  call.*operand = value;
  return call;
}

inline Matrix hilbert_matrix(Shape shape) {
  return tabulate(shape, [](int r, int c) { return 1.0L / (r + c + 1); });
}

inline Matrix matrix_of_rank(Shape shape, int rank) {
  return conditioned_matrix({shape.rows, rank}, 2) *
         transpose(conditioned_matrix({shape.cols, rank}, 2));
}

using PoseCross = std::function<Arguments(const Matrix &)>;

/// Fills a row or a column, which every fibre of the other direction crosses, with NaN or Inf.
inline void check_non_finite_lines(const Contract &contract, Precision precision,
                                   const PoseCross &pose) {
  const Matrix a = random_matrix({37, 14});
  std::vector<Problem> problems{{"finite", pose(a)}};
  for (const Real value : {not_a_number, infinity, -infinity}) {
    const Matrix in_row =
        tabulate(a.shape(), [&](int r, int c) { return r == 36 ? value : a(r, c); });
    const Matrix in_col =
        tabulate(a.shape(), [&](int r, int c) { return c == 1 ? value : a(r, c); });
    problems.push_back({"row", pose(in_row), {Outcome::non_finite}});
    problems.push_back({"column", pose(in_col), {Outcome::non_finite}});
  }
  // Enough problems that a batch call takes several at a time.
  while (problems.size() < 51) problems.push_back({"finite", pose(random_matrix(a.shape()))});
  check_every_way(contract, precision, problems);
}

/// Few launches that still take every branch with a barrier, for tools that slow kernels down.
inline void check_cooperation(const Contract &contract, const PoseCross &pose) {
  reseed(1);
  const Shape shape{38, 11};
  check_every_way(contract, Precision::float64,
                  {{"random", pose(random_matrix(shape))},
                   {"rank 2", pose(matrix_of_rank(shape, 2))},
                   {"NaN", pose({shape.rows, shape.cols, not_a_number}), {Outcome::non_finite}}});
}

}  // namespace test
