// What a routine promises, in a form that the tests in common/ can put to it.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "harness/run.hpp"
#include "oracle/case_files.hpp"
#include "oracle/samples.hpp"

namespace test {

using Check = std::function<void(const Arguments &given, const Result &got, const Bounds &)>;

struct Contract {
  std::string name;
  const Routine *routine;
  /// Makes a call out of a sample. Outputs, and entries that must not be read, are NaN.
  std::function<Problem(const Sample &)> pose;
  Check check_success;
  Check check_failure;
  /// The caller's bugs: each must throw or abort.
  std::vector<Arguments> wrong_calls{};
  /// Warm starts with an index out of range.
  std::vector<Arguments> bad_indices{};
  /// How the message about those goes on after the routine's name.
  std::string bad_index_words = "a warm start";
  /// Whether it must be given square samples.
  bool square = false;
  /// Whether a few shapes will do, because another contract takes its kernels through all.
  bool brief = false;
};

/// Call this from a static initializer to give a routine all the common tests.
bool add_contracts(const std::vector<Contract> &more);

/// Likewise gives it only the tests of wrong calls, for a routine that the samples do not suit.
bool add_wrong_calls(const std::vector<Contract> &more);

/// The contract of the routine that does the same to the transposes of a and b.
Contract transposed(std::string name, const Routine &routine, const Contract &contract);

/// The same contract, for fewer shapes.
Contract briefly(Contract contract);

/// What a solver may return for a matrix of this rank.
std::set<Outcome> solver_outcomes(Rank rank);

std::vector<Problem> pose_all(const Contract &contract, const std::vector<Sample> &samples);

/// Checks results against the contract; result b belongs to problem b modulo their number.
class Judge {
 public:
  Judge(const Contract &contract, Precision precision, std::vector<Problem> problems);
  void operator()(const std::vector<Result> &results);

 private:
  const Contract &contract_;
  Precision precision_;
  std::vector<Problem> problems_;
  std::vector<std::vector<Result>> accepted_;  // Many ways give the same bits; judge those once.
};

/// Requires the contract of problems of one shape, in every way of calling.
void check_every_way(const Contract &contract, Precision precision,
                     const std::vector<Problem> &problems);

/// Likewise in one batch whose index runs fastest, on a GPU or else on the host. It repeats the
/// problems to the given count.
void check_crowd(const Contract &contract, Precision precision,
                 const std::vector<Problem> &problems, int count, bool on_host = false);

// Catch2 generators: the rest of the test case runs once for each contract or precision.
const Contract &each_contract();
const Contract &each_contract_with_wrong_calls();
Precision each_precision();

/// The files in $BATCHED_LINALG_CASES_DIR. Skips the test case if that is not set.
std::vector<CaseFile> case_files();

}  // namespace test
