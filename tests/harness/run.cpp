#include "harness/run.hpp"

#include <algorithm>
#include <catch2/catch_message.hpp>
#include <catch2/catch_test_macros.hpp>

#include <limits>

namespace test {
namespace {

using Buffers = std::array<Buffer, slot::count>;

Buffers allocate(const Call &call, const Arguments &shapes, int count) {
  const Element scalar =
      call.caller.precision == Precision::float32 ? Element::float32 : Element::float64;
  // Arrays that are passed as pointers are contiguous, with guards between them.
  const Layout guarded = Layout::padded_columns;
  const Layout arrays = call.way.form == Form::batch ? call.way.other_layout : guarded;

  Buffers buffers;
  for (int s = slot::a; s <= slot::j; ++s) {
    const Matrix &operand = shapes.*all_operands[s];
    if (!operand.present) continue;
    const Layout layout =
        s == slot::a ? call.way.layout : (s <= slot::c ? call.way.other_layout : arrays);
    buffers[s] = {s < slot::i ? scalar : Element::index, layout, count, operand.shape()};
  }
  if (call.way.form != Form::host && call.way.form != Form::batch) {
    const auto [scalars, indices] = call.routine.workspace(shapes.a.shape(), shapes.b.shape());
    if (scalars > 0) buffers[slot::scratch] = {scalar, guarded, count, {int(scalars), 1}};
    if (indices > 0) buffers[slot::iscratch] = {Element::size, guarded, count, {int(indices), 1}};
  }
  buffers[slot::least_return] = {Element::index, arrays, count, {1, 1}};
  if (call.way.form == Form::team || call.way.form == Form::lanes) {
    buffers[slot::greatest_return] = {Element::index, arrays, count, {1, 1}};
  }
  return buffers;
}

void fill(Buffers &buffers, int b, const Arguments &arguments) {
  for (int s = slot::a; s <= slot::j; ++s) buffers[s].store(b, arguments.*all_operands[s]);
  // No routine returns a value this far out, so one that is never written shows.
  buffers[slot::least_return].store(b, Matrix(1, 1, std::numeric_limits<int>::max()));
  buffers[slot::greatest_return].store(b, Matrix(1, 1, std::numeric_limits<int>::min()));
}

Result collect(const Buffers &buffers, int b) {
  Result result;
  for (int s = slot::a; s <= slot::j; ++s) result.arguments.*all_operands[s] = buffers[s].load(b);
  result.returned = static_cast<int>(buffers[slot::least_return].load(b)(0, 0));
  result.outcome = outcome_of(result.returned);
  const Matrix greatest = buffers[slot::greatest_return].load(b);
  if (greatest.present && greatest(0, 0) != result.returned) {
    FAIL("Threads returned both " << result.returned << " and " << greatest(0, 0));
  }
  return result;
}

/// A few GPU lanes would take seconds over a large matrix.
bool is_too_slow(const Way &way, const Matrix &a) {
  if (way.on_host || way.form == Form::batch) return false;
  const int threads =
      way.form != Form::team ? 1 : (way.team_size == auto_size ? 32 : way.team_size);
  const int lanes = threads * way.vector_length;
  return lanes < 32 && std::ssize(a.entries) > 300 * lanes;
}

bool fits(const std::optional<Shape> &fixed, const Matrix &operand) {
  return !fixed || *fixed == operand.shape();
}

}  // namespace

bool identical(const Result &x, const Result &y) {
  return x.returned == y.returned && std::ranges::all_of(all_operands, [&](auto operand) {
           return identical(x.arguments.*operand, y.arguments.*operand);
         });
}

std::vector<Result> Call::operator()(const std::vector<Problem> &problems, int count) const {
  const Arguments &first = problems.front().arguments;
  Buffers buffers = allocate(*this, first, count);
  for (int b = 0; b < count; ++b) fill(buffers, b, problems[b % problems.size()].arguments);

  Launch launch{.way = way, .count = count, .slots = {}};
  std::ranges::transform(buffers, launch.slots, &Buffer::slot);
  std::ranges::copy(first.options, launch.options);

  const Buffers before = buffers;
  try {
    call_on_device(caller, launch, buffers);
  } catch (const std::exception &) {
    CHECK(std::ranges::equal(buffers, before, {}, &Buffer::bytes, &Buffer::bytes));
    throw;
  }
  for (int s = 0; s < slot::count; ++s) {
    if (!buffers[s].padding_is_intact()) FAIL("Memory around slot " << s << " was written");
  }

  std::vector<Result> results(count);
  for (int b = 0; b < count; ++b) results[b] = collect(buffers, b);
  return results;
}

void for_each_call(const Routine &routine, Precision precision, const Arguments &shapes,
                   const std::function<void(const Call &)> &visit) {
  INFO(routine.name << " in " << limits(precision).name << " on " << shapes.a.rows << " x "
                    << shapes.a.cols << " and " << shapes.b.rows << " x " << shapes.b.cols);
  for (const Caller &caller : routine.callers) {
    if (caller.precision != precision) continue;
    if (!fits(caller.a_shape, shapes.a) || !fits(caller.b_shape, shapes.b)) continue;
    if (!fits(caller.c_shape, shapes.c)) continue;
    for (const Way &way : caller.ways) {
      if (is_too_slow(way, shapes.a)) continue;
      INFO(describe(way) << "; " << caller.types);
      visit({routine, caller, way});
    }
  }
}

}  // namespace test
