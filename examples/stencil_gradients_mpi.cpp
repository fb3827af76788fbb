// The demo's job, split over MPI ranks. The matrices are independent, so each rank makes the same
// batch call on its share. Rank 0 gathers the gradients and compares them with those it finds
// alone.

#include <mpi.h>

#include <vector>

#include "example.hpp"
#include "stencils.hpp"

namespace {

std::vector<double> gradients_on_host(const Stencils &stencils) {
  const auto fitted =
      Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), stencils.differences);
  std::vector<double> gradients;
  for (int s = 0; s < fitted.extent_int(0); ++s) {
    for (int d = 0; d < Stencils::dimensions; ++d) gradients.push_back(fitted(s, d));
  }
  return gradients;
}

// Rank 0 gets all shares, one after the other.
std::vector<double> gather(const std::vector<double> &share, int ranks) {
  const int size = static_cast<int>(share.size());
  std::vector<int> sizes(ranks), starts(ranks + 1);
  MPI_Gather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
  for (int r = 0; r < ranks; ++r) starts[r + 1] = starts[r] + sizes[r];
  std::vector<double> all(starts[ranks]);
  MPI_Gatherv(share.data(), size, MPI_DOUBLE, all.data(), sizes.data(), starts.data(), MPI_DOUBLE,
              0, MPI_COMM_WORLD);
  return all;
}

int run(std::int64_t count) {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const auto first_of = [&](int r) { return static_cast<int>(count * r / ranks); };

  const Stencils share = random_stencils(first_of(rank), first_of(rank + 1));
  fit_gradients(share);
  const std::vector<double> together = gather(gradients_on_host(share), ranks);
  if (rank != 0) return EXIT_SUCCESS;

  const Stencils all = random_stencils(0, first_of(ranks));
  fit_gradients(all);
  const std::vector<double> alone = gradients_on_host(all);
  double difference = 0;
  for (std::size_t i = 0; i < alone.size(); ++i) {
    difference = example::worse(difference, together.at(i) - alone[i]);
  }

  std::printf("%d stencils on %d ranks\n", first_of(ranks), ranks);
  example::Checks checks;
  checks.at_most("largest error", gradient_error(all), Stencils::tolerance);
  // A matrix's place in its batch may change the rounding, and nothing else.
  checks.at_most("difference from one rank", difference, 1e-13);
  return checks.exit_code();
}

}  // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  Kokkos::initialize(argc, argv);
  const int exit_code = run(example::problem_size(argc, argv, "stencils", 1'000'000));
  Kokkos::finalize();
  MPI_Finalize();
  return exit_code;
}
