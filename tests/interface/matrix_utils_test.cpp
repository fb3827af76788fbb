#include <batched_linalg/matrix_utils.hpp>
#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <vector>

namespace test {
namespace {

namespace bl = batched_linalg;
using Rows = std::vector<std::vector<double>>;

struct Rotation {
  KOKKOS_FUNCTION int operator()(int k) const { return (k + 2) % 3; }
};

Rows rows_in(const auto &matrix) {
  Rows rows(GetNrows(matrix), std::vector<double>(GetNcols(matrix)));
  for (int r = 0; r < GetNrows(matrix); ++r) {
    for (int c = 0; c < GetNcols(matrix); ++c) rows[r][c] = matrix(r, c);
  }
  return rows;
}

TEST_CASE("Wrappers show the entries that their names say", "[matrices]") {
  double data[8];
  std::iota(data, data + 8, 0);
  const bl::matrix_wrapper_t<double> a(data, 2, 3);
  const Rows a_transposed{{0, 3}, {1, 4}, {2, 5}};

  CHECK(rows_in(a) == Rows{{0, 1, 2}, {3, 4, 5}});
  CHECK(rows_in(a.GetTranspose()) == a_transposed);
  CHECK(rows_in(bl::matrix_transpose_wrapper_t<double>(data, 2, 3)) == a_transposed);
  CHECK(rows_in(bl::matrix_transpose_view_t(a)) == a_transposed);
  CHECK(rows_in(bl::matrix_strided_wrapper_t<double>(data, 2, 3, 1, 3)) ==
        Rows{{0, 3, 6}, {1, 4, 7}});
}

TEST_CASE("Permuted wrappers take a functor or an int pointer, and only active indices",
          "[matrices]") {
  double data[] = {0, 1, 2, 3, 4, 5};
  const bl::matrix_wrapper_t<double> a(data, 2, 3);
  int order[] = {2, 0, 1};
  int *pointer = order;
  const Rotation functor;
  const Rows columns{{2, 0}, {5, 3}};
  const Rows rows{{2, 5}, {0, 3}};

  CHECK(rows_in(a.GetPermutedCols(pointer, 2)) == columns);
  CHECK(rows_in(a.GetPermutedCols(functor, 2)) == columns);
  CHECK(rows_in(bl::matrix_permuted_cols_wrapper_t(a, order, 2)) == columns);
  CHECK(rows_in(a.GetTranspose().GetPermutedRows(pointer, 2)) == rows);
  CHECK(rows_in(a.GetTranspose().GetPermutedRows(functor, 2)) == rows);
  CHECK(rows_in(bl::matrix_permuted_rows_wrapper_t(a.GetTranspose(), pointer, 2)) == rows);
}

TEST_CASE("A fixed-size wrapper shares its entries, and a fixed-size matrix owns them",
          "[matrices]") {
  double data[2][3] = {{0, 1, 2}, {3, 4, 5}};
  const bl::fixed_matrix_wrapper_t<double, 2, 3> wrapper(data);
  wrapper(1, 0) = 9;
  CHECK(data[1][0] == 9);
  CHECK(rows_in(wrapper) == Rows{{0, 1, 2}, {9, 4, 5}});

  bl::fixed_matrix_t<double, 1, 2> owner{};
  owner(0, 0) = 1;
  owner(0, 1) = 2;
  auto copy = owner;
  copy(0, 1) = 3;
  CHECK(rows_in(owner) == Rows{{1, 2}});
  CHECK(rows_in(copy) == Rows{{1, 3}});
}

}  // namespace
}  // namespace test
