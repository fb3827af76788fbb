// The spellings and side effects of batch calls. Their results are judged in common/.

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "interface/batches.hpp"

namespace test {
namespace {

namespace tools = Kokkos::Tools::Experimental;

TEST_CASE("A batch call may leave out Q and the status", "[batch]") {
  const Kokkos::View<int *> status("status", batch_count);
  const auto r =
      after(matrices(4, 3), [&](const auto &a) { batch::qr(Exec(), a, nullptr, status); });
  CHECK(after(matrices(4, 3), [](const auto &a) { batch::qr(Exec(), a, nullptr); }) == r);
  CHECK(after(matrices(4, 3), [](const auto &a) { batch::qr(Exec(), a); }) == r);

  const auto l =
      after(matrices(3, 4), [&](const auto &a) { batch::lq(Exec(), a, nullptr, status); });
  CHECK(after(matrices(3, 4), [](const auto &a) { batch::lq(Exec(), a); }) == l);
}

TEST_CASE("One right-hand side may be a rank-2 View, and inputs may be const", "[batch]") {
  const Kokkos::View<double **> taus("taus", batch_count, 3);
  const Matrices factors = matrices(4, 3);
  batch::householder_qr(Exec(), factors, taus);
  const Matrices::const_type const_factors = factors;
  const Kokkos::View<const double **> const_taus = taus;

  check_rank_two(4, [](const auto &b) { batch::qr_solve(Exec(), matrices(4, 3), b); });
  check_rank_two(4, [&](const auto &b) { batch::triangular_solve(Exec(), const_factors, b); });
  check_rank_two(4, [&](const auto &b) { batch::apply_q(Exec(), const_factors, const_taus, b); });
  check_rank_two(
      4, [&](const auto &b) { batch::apply_q_transpose(Exec(), const_factors, const_taus, b); });
}

TEST_CASE("The Views of a batch call must agree in count and length", "[batch][errors]") {
  const Matrices a = matrices(4, 3);
  const Kokkos::View<int *> short_status("status", batch_count - 1);
  const Kokkos::View<double **> short_taus("taus", batch_count, 2);
  check_throws("batch::qr", [&] { batch::qr(Exec(), a, matrices(4, 3, batch_count - 1)); });
  check_throws("batch::qr", [&] { batch::qr(Exec(), a, nullptr, short_status); });
  check_throws("batch::qr_solve",
               [&] { batch::qr_solve(Exec(), a, matrices(4, 1, batch_count + 1)); });
  check_throws("batch::householder_qr", [&] { batch::householder_qr(Exec(), a, short_taus); });
}

TEST_CASE("Batch calls label their launches and do not fence", "[batch]") {
  static std::vector<std::string> events;
  const auto record = [](const char *name, std::uint32_t, std::uint64_t *) {
    events.emplace_back(name);
  };
  for (const int n : {3, 12, 40}) {
    const Matrices a = matrices(n, n);
    const Matrices b = matrices(n, n);
    const auto calls = [&] {
      batch::qr(Exec(), a, b);
      batch::qr_solve(Exec(), a, b);
    };

    events.clear();
    tools::set_begin_parallel_for_callback(record);
    calls();
    tools::set_begin_parallel_for_callback(nullptr);
    CHECK(events.size() >= 2);
    for (const std::string &label : events) {
      CHECK_THAT(label, Catch::Matchers::StartsWith("batched_linalg::"));
    }

    // The calls above have made Kokkos grow its own scratch memory, which does fence.
    events.clear();
    tools::set_begin_fence_callback(record);
    calls();
    tools::set_begin_fence_callback(nullptr);
    CAPTURE(events);
    CHECK(events.empty());
  }
}

/// Fills a batch with copies of a few matrices, or counts the entries that are not those of their
/// R.
template <class Layout>
struct Copies {
  static constexpr int period = 7;
  Kokkos::View<float ***, Layout> a;

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    for (int i = 0; i < a.extent_int(1); ++i) {
      for (int j = 0; j < a.extent_int(2); ++j)
        a(b, i, j) = static_cast<float>((b % period + 1) * (i == j ? 99 : 1));
    }
  }
  KOKKOS_FUNCTION void operator()(std::int64_t b, std::int64_t &wrong) const {
    for (int i = 0; i < a.extent_int(1); ++i) {
      for (int j = 0; j < a.extent_int(2); ++j)
        wrong += a(b, i, j) == (i > j ? 0 : a(b % period, i, j)) ? 0 : 1;
    }
  }
};

template <class Layout>
std::int64_t wrong_entries_of_huge_qr(int n) {
  const std::int64_t count = (std::int64_t{1} << 31U) / (n * n) + 1001;
  const Copies<Layout> copies{Kokkos::View<float ***, Layout>("a", count, n, n)};
  const Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>> all(0, count);
  Kokkos::parallel_for(all, copies);
  batch::qr(Exec(), copies.a);
  std::int64_t wrong = 0;
  Kokkos::parallel_reduce(all, copies, wrong);
  return wrong;
}

TEST_CASE("A batch may have more entries than an int can count", "[.huge]") {
  for (const int n : {3, 12, 40}) {
    CAPTURE(n);
    CHECK(wrong_entries_of_huge_qr<Kokkos::LayoutLeft>(n) == 0);
    CHECK(wrong_entries_of_huge_qr<Kokkos::LayoutRight>(n) == 0);
  }
}

TEST_CASE("The SIMD width follows the architecture that Kokkos is told of", "[batch]") {
#if defined(KOKKOS_ARCH_AVX2) || defined(KOKKOS_ARCH_AVX512XEON) || defined(KOKKOS_ARCH_ARM_NEON)
  STATIC_REQUIRE(batched_linalg::simd_width<double> > 1);
#endif
  STATIC_REQUIRE(batched_linalg::simd_width<float> >= batched_linalg::simd_width<double>);
}

}  // namespace
}  // namespace test
