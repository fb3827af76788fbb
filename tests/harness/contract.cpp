#include "harness/contract.hpp"

#include <algorithm>
#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_message.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cstdlib>

namespace test {
namespace {

Arguments transpose(Arguments arguments) {
  arguments.a = transpose(arguments.a);
  arguments.b = transpose(arguments.b);
  return arguments;
}

Check transposed(const Check &check) {
  return [check](const Arguments &given, Result got, const Bounds &bounds) {
    got.arguments = transpose(got.arguments);
    check(transpose(given), got, bounds);
  };
}

std::vector<Contract> &contracts() {
  static std::vector<Contract> all;
  return all;
}

std::vector<Contract> &contracts_with_wrong_calls() {
  static std::vector<Contract> all;
  return all;
}

std::string environment(const char *name) {
  const char *value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void add_selected(std::vector<Contract> &all, const std::vector<Contract> &more) {
  for (const Contract &contract : more) {
    if (contract.name.starts_with(environment("BATCHED_LINALG_CONTRACT"))) all.push_back(contract);
  }
}

const Contract &each_of(const std::vector<Contract> &all) {
  REQUIRE(!all.empty());
  const std::size_t count = all.size();
  return all[GENERATE_COPY(range(std::size_t{0}, count))];
}

}  // namespace

bool add_contracts(const std::vector<Contract> &more) {
  add_selected(contracts(), more);
  return add_wrong_calls(more);
}

bool add_wrong_calls(const std::vector<Contract> &more) {
  add_selected(contracts_with_wrong_calls(), more);
  return true;
}

Contract transposed(std::string name, const Routine &routine, const Contract &contract) {
  const auto pose = [pose_tall = contract.pose](const Sample &sample) {
    Problem problem = pose_tall(sample);
    problem.arguments = transpose(problem.arguments);
    return problem;
  };
  auto wrong_calls = contract.wrong_calls;
  for (Arguments &arguments : wrong_calls) arguments = transpose(arguments);
  return {std::move(name),
          &routine,
          pose,
          transposed(contract.check_success),
          transposed(contract.check_failure),
          wrong_calls};
}

Contract briefly(Contract contract) {
  contract.brief = true;
  return contract;
}

std::set<Outcome> solver_outcomes(Rank rank) {
  if (rank == Rank::unclear) return {Outcome::success, Outcome::singular};
  return {rank == Rank::full ? Outcome::success : Outcome::singular};
}

std::vector<Problem> pose_all(const Contract &contract, const std::vector<Sample> &samples) {
  std::vector<Problem> problems(samples.size());
  std::ranges::transform(samples, problems.begin(), contract.pose);
  return problems;
}

Judge::Judge(const Contract &contract, Precision precision, std::vector<Problem> problems)
    : contract_(contract),
      precision_(precision),
      problems_(std::move(problems)),
      accepted_(problems_.size()) {
  for (Problem &problem : problems_) {
    for (const auto operand : scalar_operands) {
      problem.arguments.*operand = rounded(problem.arguments.*operand, precision);
    }
  }
}

void Judge::operator()(const std::vector<Result> &results) {
  for (std::size_t b = 0; b < results.size(); ++b) {
    const Result &result = results[b];
    const Problem &problem = problems_[b % problems_.size()];
    auto &accepted = accepted_[b % problems_.size()];
    if (std::ranges::any_of(accepted, [&](const Result &r) { return identical(r, result); })) {
      continue;
    }
    INFO(contract_.name << ": matrix " << b << " of " << results.size() << ", \"" << problem.name
                        << "\", returned " << result.returned);
    REQUIRE(problem.allowed.contains(result.outcome));
    const Check &check =
        result.outcome == Outcome::success ? contract_.check_success : contract_.check_failure;
    check(problem.arguments, result, Bounds(problem.arguments.a.shape(), precision_));
    accepted.push_back(result);
  }
}

void check_every_way(const Contract &contract, Precision precision,
                     const std::vector<Problem> &problems) {
  Judge judge(contract, precision, problems);
  for_each_call(*contract.routine, precision, problems.front().arguments,
                [&](const Call &call) { judge(call(problems)); });
}

void check_crowd(const Contract &contract, Precision precision,
                 const std::vector<Problem> &problems, int count, bool on_host) {
  Judge judge(contract, precision, problems);
  for_each_call(*contract.routine, precision, problems.front().arguments, [&](const Call &call) {
    const Way &way = call.way;
    if (way.form == Form::batch && way.on_host == on_host && way.layout == Layout::batch_fastest)
      judge(call(problems, count));
  });
}

const Contract &each_contract() { return each_of(contracts()); }
const Contract &each_contract_with_wrong_calls() { return each_of(contracts_with_wrong_calls()); }

Precision each_precision() {
#ifdef BATCHED_LINALG_ONLY_SCALAR
  const Precision precision =
      sizeof(BATCHED_LINALG_ONLY_SCALAR) == sizeof(float) ? Precision::float32 : Precision::float64;
#else
  const Precision precision = GENERATE(Precision::float64, Precision::float32);
#endif
  reseed(Catch::getSeed());  // A test sees the same matrices whichever tests ran before it.
  return precision;
}

std::vector<CaseFile> case_files() {
  const std::string folder = environment("BATCHED_LINALG_CASES_DIR");
  if (folder.empty()) SKIP("BATCHED_LINALG_CASES_DIR is not set");
  auto files = read_case_files(folder);
  REQUIRE(!files.empty());
  return files;
}

}  // namespace test
