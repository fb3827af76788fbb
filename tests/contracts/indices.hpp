// What the tests of the routines that pick rows and columns share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <initializer_list>
#include <set>

#include "harness/contract.hpp"

namespace test {

inline constexpr double usual_tau = 1.05;

/// An index output before the call.
inline Matrix unset_indices(int count) { return {count, 1, -1}; }

inline Matrix index_list(std::initializer_list<Real> indices) {
  Matrix list(static_cast<int>(indices.size()), 1);
  list.entries = indices;
  return list;
}

inline std::set<Real> index_set(const Matrix &list) {
  return {list.entries.begin(), list.entries.end()};
}

inline void require_distinct_below(const Matrix &list, int limit) {
  REQUIRE(index_set(list).size() == list.entries.size());
  for (const Real index : list.entries) REQUIRE((index >= 0 && index < limit));
}

/// A(I,:).
inline Matrix rows_at(const Matrix &a, const Matrix &list) {
  return tabulate({list.rows, a.cols},
                  [&](int k, int c) { return a(static_cast<int>(list(k, 0)), c); });
}

inline Matrix first_columns(const Matrix &a, int count) {
  return tabulate({a.rows, count}, [&](int r, int c) { return a(r, c); });
}

/// The results of a problem in every way of calling, each of which meets the contract.
inline std::vector<Result> solve_every_way(const Contract &contract, Precision precision,
                                           const Arguments &arguments) {
  const std::vector<Problem> problems{{"posed", arguments}};
  Judge judge(contract, precision, problems);
  std::vector<Result> results;
  for_each_call(*contract.routine, precision, arguments, [&](const Call &call) {
    results.push_back(call(problems).front());
    judge({results.back()});
  });
  REQUIRE(!results.empty());
  return results;
}

}  // namespace test
