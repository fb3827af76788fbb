// MatrixCross of a Hilbert matrix that is computed on demand. Shape n × r means n × n at rank r.
// "cross" runs to convergence, and "cross_sweep" stops after one sweep.
#include <algorithm>
#include <cmath>
#include <concepts>
#include <vector>

#include "interfaces/add_routine.hpp"
#include "interfaces/indices.hpp"

namespace bench::timed_cross {
namespace {

template <std::floating_point T>
struct Hilbert {
  int n;
  KOKKOS_FUNCTION T operator()(int i, int j) const { return 1 / static_cast<T>(i + j + 1); }
  KOKKOS_FUNCTION T operator()(int /*b*/, int i, int j) const { return (*this)(i, j); }
  KOKKOS_FUNCTION int extent_int(int /*dimension*/) const { return n; }
};

using Entries = Hilbert<BENCH_SCALAR>;

template <int Sweeps>
struct Cross {
  KOKKOS_FUNCTION static constexpr auto operands(Shape s) {
    return Kokkos::Array{output(s.rows, s.cols), output(s.cols, s.rows)};
  }
  static void batch(AnyBatch auto c, AnyBatch auto r) {
    bl::batch::matrix_cross(Exec(), Entries{c.rows}, c.matrices(), r.matrices(),
                            batch_indices(0, c.count, c.cols), batch_indices(1, c.count, c.cols),
                            c.cols, true, Sweeps);
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(AnyCall auto call, AnyMatrix auto &&c,
                                                  AnyMatrix auto &&r) {
    call(&c, &r, Sweeps);
  }
};

struct CrossCalls : WithIndices {
  KOKKOS_FUNCTION static constexpr std::size_t Real_scratch_size(int n, int rank) {
    return bl::MatrixCross::Real_scratch_size(n, n, rank);
  }
  KOKKOS_FORCEINLINE_FUNCTION static void execute(const auto &tm, auto *c, auto *r, int sweeps,
                                                  auto *scratch, std::size_t *iscratch) {
    const int rank = bl::GetNcols(*c);
    int *const rows = as_indices(iscratch);
    bl::MatrixCross::execute(tm, Entries{bl::GetNrows(*c)}, c, r, rows, rows + rank, rank, scratch,
                             true, sweeps);
  }
  static void execute(auto *c, auto *r, int sweeps) {
    const int rank = bl::GetNcols(*c);
    std::vector<int> rows(rank), cols(rank);
    bl::MatrixCross::execute(Entries{bl::GetNrows(*c)}, c, r, rows.data(), cols.data(), rank, true,
                             sweeps);
  }
};

/// C is dominant, R holds its rows, and C R is exact on as many columns as the rank.
double error(const Matrices & /*in*/, const Matrices &out) {
  const Matrix &c = out[0], &r = out[1];
  const Hilbert<double> a{c.rows};
  const std::vector<int> rows = dominant_rows(c);
  if (rows.empty()) return std::nan("");
  std::vector<double> column_errors(r.cols);
  for (int j = 0; j < r.cols; ++j) {
    for (int i = 0; i < c.rows; i += 1 + i / 4) {
      double x = -a(i, j);
      for (int k = 0; k < c.cols; ++k) x += c(i, k) * r(k, j);
      column_errors[j] = worse(column_errors[j], std::abs(x));
    }
  }
  const double of_r =
      distance(tabulate(r.rows, r.cols, [&](int k, int j) { return a(rows[k], j); }), r);
  if (std::isnan(of_r)) return of_r;
  std::ranges::sort(column_errors);
  return worse(of_r, column_errors[c.cols - 1]);
}

template <int Sweeps>
void add_cross(const char *name) {
  add_routine<BENCH_SCALAR, Cross<Sweeps>>(
      {.name = name,
       .aspect = {32, 1},
       .accepts = [](const Problem &p) { return is_tall(p) && p.input == Input::random; },
       .make_inputs = [](const Problem &, Random &) { return Matrices(); },
       .error = error},
      Using<CrossCalls>());
}

const Registration registration([] {
  add_cross<10>("cross");
  add_cross<1>("cross_sweep");
});

}  // namespace
}  // namespace bench::timed_cross
