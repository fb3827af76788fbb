// Multi-species diffusion: one linear solve at each cell face, of a size known only at run time.
//
// The Stefan-Maxwell equations  Σ_j x_i x_j (v_j − v_i) / D_ij = d_i  give the diffusion velocities
// v from the driving forces d. They sum to zero, so the carrier gas's equation gives way to
// Σ_j x_j v_j = 0. Trace species make the rows differ widely in scale, which LUSolve does not mind.

#include <batched_linalg/batched_linalg.hpp>

#include "example.hpp"

namespace {

using namespace batched_linalg;

constexpr int max_species = 20;

struct Faces {
  Kokkos::View<int *> species;
  Kokkos::View<double *[max_species]> fractions, forces, velocities;
  Kokkos::View<int *> results;
};

KOKKOS_FUNCTION double friction(const Faces &faces, int f, int i, int j) {
  const double diffusivity = 1 + 0.1 * (i + j);
  return faces.fractions(f, i) * faces.fractions(f, j) / diffusivity;
}

void solve(const Faces &faces) {
  Kokkos::parallel_for(
      "solve", faces.species.size(), KOKKOS_LAMBDA(int f) {
        // Workspace for the largest size serves all smaller ones.
        double entries[max_species * max_species], v[max_species];
        double work[LUSolve::Real_scratch_size(max_species, max_species, 1)];
        std::size_t iwork[LUSolve::sizet_scratch_size(max_species)];

        const int n = faces.species(f);
        matrix_wrapper_t<double> a(entries, n, n), b(v, n, 1);
        for (int j = 0; j < n; ++j) a(0, j) = faces.fractions(f, j);
        v[0] = 0;
        for (int i = 1; i < n; ++i) {
          a(i, i) = 0;
          for (int j = 0; j < n; ++j) {
            if (j == i) continue;
            a(i, j) = friction(faces, f, i, j);
            a(i, i) -= a(i, j);
          }
          v[i] = faces.forces(f, i);
        }
        faces.results(f) = LUSolve::execute(serial_tm_t(), &a, &b, work, iwork);
        for (int i = 0; i < n; ++i) faces.velocities(f, i) = v[i];
      });
}

// The known answer: a few faces are spoilt, and the others have these velocities.

KOKKOS_FUNCTION int planted_failure(int f) {
  if (f % 101 == 50) return status::singular;
  return f % 103 == 70 ? status::non_finite : 0;
}

KOKKOS_FUNCTION double exact_velocity(const Faces &faces, int f, int i) {
  double mean = 0;
  for (int j = 0; j < faces.species(f); ++j) mean += faces.fractions(f, j) * Kokkos::sin(f + j);
  return Kokkos::sin(f + i) - mean;
}

Faces make_faces(int count) {
  using Values = decltype(Faces::fractions);
  const Faces faces{Kokkos::View<int *>("species", count), Values("fractions", count),
                    Values("forces", count), Values("velocities", count),
                    Kokkos::View<int *>("results", count)};
  Kokkos::parallel_for(
      "make_faces", count, KOKKOS_LAMBDA(int f) {
        auto random = example::random_for(f);
        const int n = faces.species(f) = random.rand(2, max_species + 1);
        faces.fractions(f, 0) = 1;
        for (int i = 1; i < n; ++i) {
          faces.fractions(f, i) = 0.04 * Kokkos::pow(10.0, random.drand(-30.0, 0.0));
          faces.fractions(f, 0) -= faces.fractions(f, i);
        }
        for (int i = 0; i < n; ++i) {
          for (int j = 0; j < n; ++j) {
            const double slip = Kokkos::sin(f + j) - Kokkos::sin(f + i);
            faces.forces(f, i) += friction(faces, f, i, j) * slip;
          }
        }
        // A species that is absent has no velocity.
        if (planted_failure(f) == status::singular) faces.fractions(f, n - 1) = 0;
        if (planted_failure(f) == status::non_finite) faces.forces(f, n - 1) = NAN;
      });
  return faces;
}

int check(const Faces &faces) {
  const int count = faces.species.extent_int(0);
  int flagged = 0, misjudged = 0;
  Kokkos::parallel_reduce(
      "count_flags", count,
      KOKKOS_LAMBDA(int f, int &failures, int &surprises) {
        failures += faces.results(f) < 0;
        surprises += faces.results(f) != planted_failure(f);
      },
      flagged, misjudged);
  const double error = example::largest_error(
      count, KOKKOS_LAMBDA(int f) {
        double worst = 0;
        for (int i = 0; i < faces.species(f); ++i) {
          worst = example::worse(worst, faces.velocities(f, i) - exact_velocity(faces, f, i));
        }
        return planted_failure(f) == 0 ? worst : 0;
      });

  std::printf("%d faces of 2 to %d species, %d of them flagged\n", count, max_species, flagged);
  example::Checks checks;
  checks.at_most("faces with a wrong status", misjudged, 0);
  checks.at_most("largest velocity error", error, 1e-13);
  return checks.exit_code();
}

}  // namespace

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Faces faces = make_faces(example::problem_size(argc, argv, "faces", 200'000));
  solve(faces);
  return check(faces);
}
