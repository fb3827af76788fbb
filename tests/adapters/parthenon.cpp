// Only this header of the library: it alone must be enough for a program written for Parthenon.
#include <batched_linalg/parthenon.hpp>

#include "adapters/routines.hpp"

namespace test::parthenon_forms {

using namespace parthenon::batched_linear_algebra;
using Batch = Kokkos::View<double ***, Kokkos::LayoutRight, Kokkos::AnonymousSpace>;

constexpr int height = 6;
constexpr int width = 3;

struct Data {
  explicit Data(const Launch &launch)
      : a(reinterpret_cast<double *>(launch.slots[slot::a].data), launch.count, height, width),
        q(reinterpret_cast<double *>(launch.slots[slot::b].data), launch.count, height, width),
        returned(launch.slots[slot::least_return]) {}

  KOKKOS_FUNCTION void record(int cell, int value) const {
    reinterpret_cast<int *>(returned.data)[returned.offset + cell * returned.batch_stride] = value;
  }

  Batch a;
  Batch q;
  Slot returned;
};

void on_the_host(const Launch &launch) {
  const Data data(launch);
  for (int cell = 0; cell < launch.count; ++cell) {
    auto a = Kokkos::subview(data.a, cell, Kokkos::ALL, Kokkos::ALL);
    auto q = Kokkos::subview(data.q, cell, Kokkos::ALL, Kokkos::ALL);
    data.record(cell, QRDecomposition::execute(&a, &q));
  }
}

void in_local_arrays(const Launch &launch) {
  const Data data(launch);
  parthenon::par_for(
      "local arrays", 0, launch.count - 1, KOKKOS_LAMBDA(const int cell) {
        double a_entries[height * width];
        double q_entries[height * width];
        double workspace[QRDecomposition::Real_scratch_size(height, width)];
        matrix_wrapper_t<double> a(a_entries, height, width);
        matrix_wrapper_t<double> q(q_entries, height, width);
        for (int k = 0; k < height * width; ++k) a_entries[k] = data.a(cell, k / width, k % width);

        data.record(cell, QRDecomposition::execute(serial_tm_t(), &a, &q, workspace));

        for (int k = 0; k < GetNrows(a) * GetNcols(a); ++k) {
          data.a(cell, k / width, k % width) = a_entries[k];
          data.q(cell, k / width, k % width) = q_entries[k];
        }
      });
}

template <int level>
void in_scratch_pads(const Launch &launch) {
  using Pad = parthenon::ScratchPad2D<double>;
  const Data data(launch);
  const std::size_t bytes =
      2 * Pad::shmem_size(height, width) + QRDecomposition::total_shmem_scratch_size(height, width);
  parthenon::par_for_outer(
      "scratch pads", bytes, level, 0, launch.count - 1,
      KOKKOS_LAMBDA(parthenon::team_mbr_t team, const int cell) {
        Pad a(team.team_scratch(level), height, width);
        Pad q(team.team_scratch(level), height, width);
        const parthenon::ScratchPad1D<double> workspace(
            team.team_scratch(level), QRDecomposition::Real_scratch_size(height, width));
        parthenon::par_for_inner(team, 0, height - 1, 0, width - 1,
                                 [&](const int i, const int j) { a(i, j) = data.a(cell, i, j); });
        team.team_barrier();

        const int returned = QRDecomposition::execute(team, &a, &q, workspace.data());
        team.team_barrier();

        parthenon::par_for_inner(team, 0, height * width - 1, [&](const int k) {
          data.a(cell, k / width, k % width) = a(k / width, k % width);
          data.q(cell, k / width, k % width) = q(k / width, k % width);
          if (k == 0) data.record(cell, returned);
        });
      });
}

/// To the harness these are all plain calls: they bring their own workspace and teams.
Caller form(const char *name, void (*call)(const Launch &),
            bool on_host =
                std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>) {
  return {name, Precision::float64, {{.on_host = on_host}}, call};
}

}  // namespace test::parthenon_forms

const test::Routine test::routines::parthenon_qr{
    "QRDecomposition",
    "",
    nullptr,
    {parthenon_forms::form("the host form", parthenon_forms::on_the_host, true),
     parthenon_forms::form("par_for", parthenon_forms::in_local_arrays),
     parthenon_forms::form("par_for_outer, level 0", parthenon_forms::in_scratch_pads<0>),
     parthenon_forms::form("par_for_outer, level 1", parthenon_forms::in_scratch_pads<1>)}};
