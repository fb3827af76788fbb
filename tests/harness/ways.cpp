#include <string>
#include <vector>

#include "harness/routine.hpp"

namespace test {
namespace {

// Team sizes are wishes: a launch takes the largest that the backend allows, if that is smaller.
std::vector<Way> cooperative_ways(bool lanes, bool on_host) {
  using enum Layout;
  const Form form = lanes ? Form::lanes : Form::team;
  // Form, the two layouts, team size, vector length, scratch level.
  if (lanes && on_host) {
    return {{form, padded_rows, padded_columns, 2, 4, 0}, {form, scattered, row_major, 1, 1}};
  }
  if (lanes) {
    return {
        {form, padded_rows, padded_columns, 6, 8, 0}, {form, scattered, row_major, 5, 1},
        {form, column_major, column_major, 19, 2, 1}, {form, batch_fastest, batch_fastest, 8, 4},
        {form, row_major, row_major, 3, 16, 0},       {form, row_major, padded_rows, 2, 32, 0}};
  }
  if (on_host) {
    return {{form, row_major, row_major, auto_size, 1, 0},
            {form, padded_columns, padded_rows, 2, 4, 1},
            {form, scattered, column_major, 3, 1}};
  }
  return {{form, row_major, row_major, auto_size, 1, 0},
          {form, padded_columns, padded_rows, auto_size, 8, 1},
          {form, row_major, row_major, 32, 1, 0},
          {form, scattered, column_major, 1, 1},
          {form, padded_rows, scattered, 3, 1, 0},
          {form, column_major, column_major, 1, 32, 0},
          {form, padded_rows, padded_rows, 7, 4, 0},
          {form, batch_fastest, row_major, 45, 1},
          {form, padded_columns, row_major, 37, 2, 0},
          {form, row_major, padded_columns, 5, 32, 0}};
}

std::vector<Way> plain_ways(Form form) {
  using enum Layout;
  if (form == Form::host) return {{form, row_major}, {form, padded_columns}};
  if (form == Form::thread) return {{form, padded_rows, column_major}, {form, batch_fastest}};
  return {{form, row_major},
          {form, batch_fastest},
          {form, scattered, padded_batch_fastest},
          {form, padded_batch_fastest, padded_rows},
          {form, column_major, padded_columns}};
}

std::string describe(Layout layout) {
  const char *const names[] = {"row-major",           "column-major", "padded rows",
                               "padded columns",      "scattered",    "batch fastest",
                               "padded batch fastest"};
  return names[static_cast<int>(layout)];
}

}  // namespace

std::vector<Way> ways_of(Form form, bool on_host) {
  auto ways = form == Form::team || form == Form::lanes
                  ? cooperative_ways(form == Form::lanes, on_host)
                  : plain_ways(form);
  for (Way &way : ways) way.on_host = on_host;
  return ways;
}

std::string describe(const Way &way) {
  const char *const forms[] = {"host", "thread", "team", "lanes", "batch"};
  std::string text = forms[static_cast<int>(way.form)];
  text += way.on_host ? " call on the CPU, " : " call on the GPU, ";
  text += describe(way.layout) + " and " + describe(way.other_layout);
  if (way.form == Form::team || way.form == Form::lanes) {
    text += ", team size " + (way.team_size == auto_size ? "AUTO" : std::to_string(way.team_size));
    text += ", vector length " + std::to_string(way.vector_length);
  }
  if (way.scratch_level != global_memory) {
    text += ", scratch level " + std::to_string(way.scratch_level);
  }
  return text;
}

}  // namespace test
