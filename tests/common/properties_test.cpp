// What holds for every routine. BATCHED_LINALG_CONTRACT=<start of a name> selects contracts.

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdlib>

#include "harness/contract.hpp"

namespace test {
namespace {

/// A build without optimization leaves out large matrices.
bool is_too_large(Shape shape) {
  const char *const limit = std::getenv("BATCHED_LINALG_MOST_ENTRIES");
  return limit != nullptr && shape.rows * shape.cols > std::stoi(limit);
}

Shape suited(const Contract &contract, Shape shape) {
  return contract.square ? Shape{shape.cols, shape.cols} : shape;
}

/// What the contract makes of these shapes, each once.
std::vector<Shape> all_suited(const Contract &contract, const std::vector<Shape> &shapes) {
  std::vector<Shape> result;
  for (const Shape wanted : shapes) {
    const Shape shape = suited(contract, wanted);
    if (!is_too_large(shape) && std::ranges::count(result, shape) == 0) result.push_back(shape);
  }
  return result;
}

/// One shape for each mapping of a batch to a GPU: threads, lanes, a team, and a team on a tall
/// one.
std::vector<Shape> shape_per_mapping(const Contract &contract) {
  if (contract.brief) return all_suited(contract, {{3, 3}, {12, 9}});
  return all_suited(contract, {{3, 3}, {6, 3}, {20, 13}, {36, 33}, {131, 4}});
}

void check_easy_samples(const Contract &contract, Precision precision,
                        const std::vector<Shape> &shapes, int count) {
  for (const Shape shape : all_suited(contract, shapes)) {
    check_every_way(contract, precision, pose_all(contract, easy_samples(shape, count)));
  }
}

/// Copies of a problem, each with NaN or an infinity in one entry that the routine has to read.
std::vector<Problem> spoiled(const Problem &problem) {
  // A failure must put NaN in the outputs, so they may not start as NaN.
  Problem clean = problem;
  clean.allowed = {Outcome::non_finite};
  for (const auto operand : scalar_operands) {
    for (Real &x : (clean.arguments.*operand).entries) x = std::isnan(x) ? 7 : x;
  }

  std::vector<Problem> copies;
  for (const auto operand : scalar_operands) {
    std::vector<std::size_t> read;
    const auto &entries = (problem.arguments.*operand).entries;
    for (std::size_t k = 0; k < entries.size(); ++k) {
      if (!std::isnan(entries[k])) read.push_back(k);
    }
    if (read.empty()) continue;
    for (const std::size_t k : {read.front(), read[read.size() / 3], read.back()}) {
      for (const Real value : {not_a_number, infinity, -infinity}) {
        copies.push_back(clean);
        copies.back().name = std::to_string(value) + " in entry " + std::to_string(k);
        (copies.back().arguments.*operand).entries[k] = value;
      }
    }
  }
  return copies;
}

/// Hard problems, then non-finite ones.
std::vector<Problem> troublesome(const Contract &contract, Precision precision, Shape shape) {
  auto problems = pose_all(contract, hard_samples(shape, precision));
  const auto more = spoiled(contract.pose(easy_samples(shape, 1).front()));
  problems.insert(problems.end(), more.begin(), more.end());
  return problems;
}

TEST_CASE("Random matrices of every size class meet the contract", "[shapes]") {
  const Contract &contract = each_contract();
  const Precision precision = each_precision();
  std::vector<Shape> small, edges;
  for (int n = 1; n <= 9; ++n) small.insert(small.end(), {{n, n}, {n + 1, n}, {2 * n + 1, n}});
  check_easy_samples(contract, precision, small, 9);
  if (contract.brief) {
    check_easy_samples(contract, precision, {{16, 16}, {24, 17}, {32, 32}, {70, 35}}, 2);
    return;
  }
  // Each edge of a class of sizes, and one beyond, in both dimensions.
  for (const int n : {12, 16, 20, 24, 32}) {
    edges.insert(edges.end(), {{n, n}, {n + 1, n}, {n + 1, n + 1}, {2 * n, n}});
  }
  check_easy_samples(contract, precision, edges, 5);
  const std::vector<Shape> large{{48, 2},   {49, 8},  {64, 1},   {65, 17}, {128, 32},
                                 {129, 3},  {40, 40}, {47, 47},  {49, 49}, {64, 64},
                                 {128, 64}, {70, 33}, {300, 12}, {90, 90}, {130, 130}};
  check_easy_samples(contract, precision, large, 2);
  if (precision == Precision::float64) check_easy_samples(contract, precision, {{128, 127}}, 1);
}

TEST_CASE("Empty matrices succeed", "[shapes]") {
  const Contract &contract = each_contract();
  const Precision precision = each_precision();
  check_easy_samples(contract, precision, {{0, 0}, {3, 0}, {40, 0}}, 3);
}

TEST_CASE("Hard matrices meet the contract, and NaN or Inf gives non_finite", "[faults]") {
  const Contract &contract = each_contract();
  const Precision precision = each_precision();
  const auto check = [&](Shape shape) {
    check_every_way(contract, precision, troublesome(contract, precision, shape));
  };
  for (const Shape shape : all_suited(contract, {{1, 1}, {2, 1}, {2, 2}, {8, 8}})) check(shape);
  for (const Shape shape : shape_per_mapping(contract)) check(shape);
}

TEST_CASE("A result is the same, bit for bit, whatever its neighbours hold", "[neighbours]") {
  const Contract &contract = each_contract();
  const Precision precision = each_precision();
  for (const Shape shape : shape_per_mapping(contract)) {
    const auto easy = pose_all(contract, easy_samples(shape, 1));
    auto mixed = troublesome(contract, precision, shape);
    if (shape.rows > 32) {  // Large matrices are slow to compare, so a quarter of them will do.
      std::erase_if(mixed, [b = 0](const Problem &) mutable { return b++ % 4 != 0; });
    }
    for (std::size_t b = 0; b < mixed.size(); b += 5) mixed[b] = easy.front();

    for_each_call(*contract.routine, precision, easy.front().arguments, [&](const Call &call) {
      const auto together = call(mixed);
      // Each problem keeps its place in one of two batches, where every other one is replaced.
      for (const std::size_t kept : {0, 1}) {
        auto calmer = mixed;
        for (std::size_t b = 1 - kept; b < mixed.size(); b += 2) calmer[b] = easy.front();
        const auto apart = call(calmer);
        for (std::size_t b = kept; b < mixed.size(); b += 2) {
          INFO("matrix " << b << ", " << mixed[b].name);
          REQUIRE(identical(together[b], apart[b]));
        }
      }
    });
  }
}

TEST_CASE("A batch may have any count", "[batch]") {
  const Contract &contract = each_contract();
  const Precision precision = each_precision();
  for (const Shape shape : shape_per_mapping(contract)) {
    const auto problems = pose_all(contract, easy_samples(shape, 7));
    const int many = shape.rows < 8 ? 531 : 35;
    Judge judge(contract, precision, problems);
    for_each_call(*contract.routine, precision, problems.front().arguments, [&](const Call &call) {
      if (call.way.form != Form::batch && call.way.form != Form::thread) return;
      for (const int count : {0, 1, 2, 16, 17, many}) judge(call(problems, count));
    });
  }
}

// Matrices share a GPU's warp, or a CPU's cache lines, only if there are enough to keep it busy.
TEST_CASE("A batch that fills the device meets the contract", "[batch]") {
  const Contract &contract = each_contract();
  const Precision precision = each_precision();
  const Shape small = suited(contract, {10, 9}), large = suited(contract, {45, 41});
  if (!is_too_large(small))
    check_crowd(contract, precision, troublesome(contract, precision, small), 9001);
  if (!is_too_large(large))
    check_crowd(contract, precision, pose_all(contract, easy_samples(large, 3)), 67, true);
}

// Few launches that still take every branch with a barrier, for tools that slow kernels down.
TEST_CASE("Threads cooperate on easy, singular, extreme and non-finite matrices", "[races]") {
  const Contract &contract = each_contract();
  const Precision precision = each_precision();
  for (const Shape wanted : {Shape{4, 3}, {14, 9}, {35, 33}}) {
    const Shape shape = suited(contract, wanted);
    if (precision == Precision::float32 && shape.cols != 9) continue;
    auto samples = easy_samples(shape, 3);
    for (int r = 0; r < shape.rows; ++r) {
      samples[1].a(r, 1) = 0;
      samples[2].a(r, 1) *= limits(precision).max / 4096;
    }
    samples[1].rank = Rank::deficient;
    auto problems = pose_all(contract, samples);
    problems.push_back(spoiled(problems.front()).back());
    check_every_way(contract, precision, problems);
  }
}

}  // namespace
}  // namespace test
