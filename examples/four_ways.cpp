// The same QR factorizations from the host, by thread, by team and as a batch.

#include <batched_linalg/batch.hpp>

#include "example.hpp"

namespace {

using namespace batched_linalg;
using Matrices = Kokkos::View<double ***>;  // (matrix, row, column)
using Kokkos::ALL;

// In each of the four, A becomes R.

void from_the_host(const Matrices &A, const Matrices &Q) {
  const auto host_A = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), A);
  const auto host_Q = Kokkos::create_mirror_view(Q);
  for (int b = 0; b < A.extent_int(0); ++b) {
    auto a = Kokkos::subview(host_A, b, ALL, ALL);
    auto q = Kokkos::subview(host_Q, b, ALL, ALL);
    QRDecomposition::execute(&a, &q);
  }
  Kokkos::deep_copy(A, host_A);
  Kokkos::deep_copy(Q, host_Q);
}

void by_thread(const Matrices &A, const Matrices &Q) {
  Kokkos::parallel_for(
      "by_thread", A.extent(0), KOKKOS_LAMBDA(int b) {
        auto a = Kokkos::subview(A, b, ALL, ALL), q = Kokkos::subview(Q, b, ALL, ALL);
        double work[QRDecomposition::Real_scratch_size(3, 3)];
        QRDecomposition::execute(serial_tm_t(), &a, &q, work);
      });
}

void by_team(const Matrices &A, const Matrices &Q) {
  using Policy = Kokkos::TeamPolicy<>;
  using Scratch = Kokkos::View<double *, example::Exec::scratch_memory_space>;
  Policy policy(A.extent_int(0), Kokkos::AUTO);
  policy.set_scratch_size(0, Kokkos::PerTeam(QRDecomposition::total_shmem_scratch_size(3, 3)));
  Kokkos::parallel_for(
      "by_team", policy, KOKKOS_LAMBDA(const Policy::member_type &member) {
        const int b = member.league_rank();
        auto a = Kokkos::subview(A, b, ALL, ALL), q = Kokkos::subview(Q, b, ALL, ALL);
        const Scratch work(member.team_scratch(0), QRDecomposition::Real_scratch_size(3, 3));
        QRDecomposition::execute(member, &a, &q, work.data());
      });
}

void as_a_batch(const Matrices &A, const Matrices &Q) { batch::qr(example::Exec(), A, Q); }

// Factors multiples of a textbook matrix. Its factors are unique but for the signs of R's rows.
double error_of(void (*factor)(const Matrices &, const Matrices &), int count) {
  const fixed_matrix_t<double, 3, 3> a{{{12, -51, 4}, {6, 167, -68}, {-4, 24, -41}}},
      r{{{14, 21, -14}, {0, 175, -70}, {0, 0, 35}}},
      q_times_175{{{150, -69, -58}, {75, 158, 6}, {-50, 30, -165}}};
  const Matrices A("A", count, 3, 3), Q("Q", count, 3, 3);
  Kokkos::parallel_for(
      "fill", Kokkos::MDRangePolicy({0, 0, 0}, {count, 3, 3}),
      KOKKOS_LAMBDA(int b, int i, int j) { A(b, i, j) = (b + 1) * a(i, j); });

  factor(A, Q);

  return example::largest_error(
      count, KOKKOS_LAMBDA(int b) {
        double error = 0;
        for (int i = 0; i < 3; ++i) {
          const double sign = Kokkos::copysign(1.0, A(b, i, i));
          for (int j = 0; j < 3; ++j) {
            error = example::worse(error, (sign * A(b, i, j) / (b + 1) - r(i, j)) / 175);
            error = example::worse(error, sign * Q(b, j, i) - q_times_175(j, i) / 175);
          }
        }
        return error;
      });
}

}  // namespace

int main(int argc, char **argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int count = example::problem_size(argc, argv, "matrices", 100'000);

  constexpr double tolerance = 1e-14;
  example::Checks checks;
  checks.at_most("error from the host", error_of(from_the_host, count), tolerance);
  checks.at_most("error by thread", error_of(by_thread, count), tolerance);
  checks.at_most("error by team", error_of(by_team, count), tolerance);
  checks.at_most("error as a batch", error_of(as_a_batch, count), tolerance);
  return checks.exit_code();
}
