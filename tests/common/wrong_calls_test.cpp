#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <stdexcept>
#include <string>

#include "harness/abort.hpp"
#include "harness/contract.hpp"

namespace test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::MessageMatches;

using Expectation = std::function<void(const Call &, const std::function<void()> &make_call)>;

void for_each_wrong_call(const Expectation &expect) {
  const Contract &contract = each_contract_with_wrong_calls();
  const Precision precision = each_precision();
  for (const Arguments &arguments : contract.wrong_calls) {
    for_each_call(*contract.routine, precision, arguments, [&](const Call &call) {
      // Views cannot be null, and a missing one reaches the batch call as an empty one.
      if (call.way.form == Form::batch && !arguments.a.present) return;
      expect(call, [&] { call({{"wrong call", arguments}}); });
    });
  }
}

bool throws(Form form) { return form == Form::host || form == Form::batch; }

TEST_CASE("A wrong host or batch call throws, naming the routine, before it writes", "[errors]") {
  for_each_wrong_call([](const Call &call, const auto &make_call) {
    if (!throws(call.way.form)) return;
    const std::string name =
        call.way.form == Form::batch ? call.routine.batch_name : call.routine.name + ": ";
    REQUIRE_THROWS_MATCHES(make_call(), std::invalid_argument,
                           MessageMatches(ContainsSubstring(name)));
  });
}

/// A kernel finds a bad index, so a batch call aborts on one too.
void for_each_bad_index(bool on_host,
                        const std::function<void(const std::string &message,
                                                 const std::function<void()> &make_call)> &expect) {
  const Contract &contract = each_contract_with_wrong_calls();
  for (const Arguments &arguments : contract.bad_indices) {
    for_each_call(*contract.routine, Precision::float64, arguments, [&](const Call &call) {
      if ((call.way.form == Form::host) != on_host || &call.way != &call.caller.ways.front())
        return;
      expect(call.routine.name + ": " + contract.bad_index_words,
             [&] { call({{"bad index", arguments}}); });
    });
  }
}

TEST_CASE("A host call with a bad index throws before it writes", "[errors]") {
  for_each_bad_index(true, [](const std::string &message, const auto &make_call) {
    REQUIRE_THROWS_MATCHES(make_call(), std::invalid_argument,
                           MessageMatches(ContainsSubstring(message)));
  });
}

// Hidden, because it needs a CPU backend and OMP_NUM_THREADS=1: a thread pool does not survive
// fork.
TEST_CASE("A wrong in-kernel call aborts, naming the routine", "[.aborts]") {
  for_each_wrong_call([](const Call &call, const auto &make_call) {
    if (throws(call.way.form) || &call.way != &call.caller.ways.front()) return;
    REQUIRE_THAT(abort_message(make_call), ContainsSubstring(call.routine.name + ": "));
  });
}

TEST_CASE("A bad index aborts a kernel, naming the routine", "[.aborts]") {
  for_each_bad_index(false, [](const std::string &message, const auto &make_call) {
    REQUIRE_THAT(abort_message(make_call), ContainsSubstring(message));
  });
}

}  // namespace
}  // namespace test
