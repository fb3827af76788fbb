// Compresses a drifting distribution f(x, v) to low rank, with one team for each block of cells.
//
// A cross approximation A ≈ C R reads only a few rows and columns of the block. Each time step
// starts from the rows and columns of the last, which are nearly right. Rounding then finds the
// least rank that meets the tolerance: C = Q T and T R = U Σ Vᵀ give A ≈ (Q U) Σ Vᵀ.

#include <algorithm>
#include <batched_linalg/batched_linalg.hpp>

#include "example.hpp"

namespace {

using namespace batched_linalg;
using Kokkos::ALL;
using Policy = Kokkos::TeamPolicy<>;
template <class Data>
using Scratch = Kokkos::View<Data, example::Exec::scratch_memory_space>;

constexpr int cells = 256, speeds = 256, cross_rank = 8, steps = 5;
constexpr double tolerance = 1e-5;

// A Maxwellian whose density and mean speed travel through the cells.
KOKKOS_FUNCTION double distribution(int block, int step, int cell, int speed) {
  const double phase = block + (cell + 0.5) / cells - 0.002 * step;
  const double v = 12 * (speed + 0.5) / speeds - 6 - 0.5 * Kokkos::sin(phase);
  return (1 + 0.3 * Kokkos::cos(phase)) * Kokkos::exp(-v * v / 2);
}

// One block, as a matrix that computes its entries on demand and counts them.
struct Block {
  int block, step;
  int *evaluated;

  KOKKOS_FUNCTION double operator()(int cell, int speed) const {
    Kokkos::atomic_inc(evaluated);
    return distribution(block, step, cell, speed);
  }
  KOKKOS_FUNCTION int extent_int(int dimension) const { return dimension == 0 ? cells : speeds; }
};

// Block b is the sum of sings(b, k) left(b, :, k) right(b, :, k)ᵀ over k < ranks(b).
struct Compressed {
  Kokkos::View<double ***, Kokkos::LayoutRight> left, right;
  Kokkos::View<double **, Kokkos::LayoutRight> sings;
  Kokkos::View<int **, Kokkos::LayoutRight> rows, cols;  // Of the cross.
  Kokkos::View<int *> ranks, evaluated;

  explicit Compressed(int blocks)
      : left("left", blocks, cells, cross_rank),
        right("right", blocks, speeds, cross_rank),
        sings("sings", blocks, cross_rank),
        rows("rows", blocks, cross_rank),
        cols("cols", blocks, cross_rank),
        ranks("ranks", blocks),
        evaluated("evaluated", blocks) {}
};

void compress(const Compressed &out, int step) {
  constexpr int n = cells, m = speeds, r = cross_rank;
  // The calls take turns with one workspace.
  const std::size_t work_size =
      std::max({MatrixCross::Real_scratch_size(n, m, r), QRDecomposition::Real_scratch_size(n, r),
                SquareSVD::Real_scratch_size(r, m)});
  const std::size_t iwork_size = SquareSVD::sizet_scratch_size(m);
  using Matrix = Scratch<double **>;
  const std::size_t bytes = 2 * Matrix::shmem_size(n, r) + 2 * Matrix::shmem_size(r, m) +
                            Matrix::shmem_size(r, r) + Scratch<double *>::shmem_size(work_size) +
                            Scratch<std::size_t *>::shmem_size(iwork_size);

  Kokkos::deep_copy(out.evaluated, 0);
  Kokkos::parallel_for(
      "compress",
      Policy(out.ranks.extent_int(0), Kokkos::AUTO).set_scratch_size(1, Kokkos::PerTeam(bytes)),
      KOKKOS_LAMBDA(const Policy::member_type &member) {
        const int b = member.league_rank();
        const auto &scratch = member.team_scratch(1);
        Matrix C(scratch, n, r), Q(scratch, n, r), R(scratch, r, m), core(scratch, r, m),
            U(scratch, r, r);
        double *const work = Scratch<double *>(scratch, work_size).data();
        std::size_t *const iwork = Scratch<std::size_t *>(scratch, iwork_size).data();
        auto left = Kokkos::subview(out.left, b, ALL, ALL);
        auto right = Kokkos::subview(out.right, b, ALL, ALL);

        MatrixCross::execute(member, Block{b, step, &out.evaluated(b)}, &C, &R, &out.rows(b, 0),
                             &out.cols(b, 0), r, work, /*initialize_indices=*/step == 0);
        member.team_barrier();
        QRDecomposition::execute(member, &C, &Q, work);
        member.team_barrier();
        MatMul::execute(member, Kokkos::subview(C, Kokkos::pair(0, r), ALL), R, &core);
        member.team_barrier();
        SquareSVD::execute(member, &core, &U, &right, &out.sings(b, 0), work, iwork);
        member.team_barrier();
        MatMul::execute(member, Q, U, &left);
        // A failure on the way has left NaN, and gives a negative rank. The other half of the
        // tolerance is for the cross.
        Kokkos::single(Kokkos::PerTeam(member),
                       [&] { out.ranks(b) = truncation_rank(&out.sings(b, 0), r, tolerance / 2); });
      });
}

// The worst block's relative error in the Frobenius norm, from all its entries.
double compression_error(const Compressed &f, int step) {
  return example::largest_error(
      f.ranks.extent_int(0), KOKKOS_LAMBDA(int b) {
        double error2 = 0, norm2 = 0;
        for (int i = 0; i < cells; ++i) {
          for (int j = 0; j < speeds; ++j) {
            double rest = distribution(b, step, i, j);
            norm2 += rest * rest;
            for (int k = 0; k < f.ranks(b); ++k) {
              rest -= f.left(b, i, k) * f.sings(b, k) * f.right(b, j, k);
            }
            error2 += rest * rest;
          }
        }
        return Kokkos::sqrt(error2 / norm2);
      });
}

double mean(const Kokkos::View<int *> &values) {
  double sum = 0;
  Kokkos::parallel_reduce(
      "mean", values.size(), KOKKOS_LAMBDA(int b, double &part) { part += values(b); }, sum);
  return sum / values.extent_int(0);
}

}  // namespace

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int blocks = example::problem_size(argc, argv, "blocks", 500);
  std::printf("%d blocks of %d x %d entries\n", blocks, cells, speeds);
  std::printf("step  mean rank  entries evaluated  error\n");

  const Compressed compressed(blocks);
  double worst = 0, cold_share = 0, warm_share = 0;
  for (int step = 0; step < steps; ++step) {
    compress(compressed, step);
    const double error = compression_error(compressed, step);
    const double share = mean(compressed.evaluated) / (cells * speeds);
    std::printf("%4d  %9.2f  %16.1f%%  %.2e\n", step, mean(compressed.ranks), 100 * share, error);
    worst = example::worse(worst, error);
    if (step == 0) {
      cold_share = share;
    } else {
      warm_share += share / (steps - 1);
    }
  }

  example::Checks checks;
  checks.at_most("largest error", worst, tolerance);
  checks.at_most("entries read, warm over cold", warm_share / cold_share, 0.75);
  return checks.exit_code();
}
