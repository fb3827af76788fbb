// A routine with its types erased. Everything that poses problems and judges results works on
// these plain structs; only adapters/ instantiates the library.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "oracle/accuracy.hpp"

namespace test {

enum class Form { host, thread, team, lanes, batch };

enum class Layout {
  row_major,  // As a LayoutRight batch.
  column_major,
  padded_rows,
  padded_columns,
  scattered,      // No stride is 1.
  batch_fastest,  // As a LayoutLeft batch.
  padded_batch_fastest,
};

inline constexpr int auto_size = 0;
inline constexpr int global_memory = -1;

/// One way of calling a routine.
struct Way {
  Form form = Form::host;
  Layout layout = Layout::row_major;  // Of the first matrix.
  Layout other_layout = layout;
  int team_size = auto_size;
  int vector_length = 1;
  int scratch_level = global_memory;  // Where the arguments and workspace are during the call.
  bool on_host = form == Form::host;
};

/// Where one argument of every problem is. The offset and strides count elements.
struct Slot {
  unsigned char *data = nullptr;
  bool present = false;
  int element_bytes = 0;
  int rows = 0;
  int cols = 0;
  int offset = 0;
  int batch_stride = 0;
  int row_stride = 0;
  int col_stride = 0;
};

namespace slot {
enum : int { a, b, c, v, w, i, j, scratch, iscratch, least_return, greatest_return, count };
}

inline constexpr int max_options = 4;

/// All that a kernel needs to call a routine on `count` problems.
struct Launch {
  Way way;
  int count = 0;
  Slot slots[slot::count];
  double options[max_options] = {};
};

/// The routine compiled for one form of call, one scalar and one set of matrix types.
struct Caller {
  std::string types;
  Precision precision;
  std::vector<Way> ways;
  void (*call)(const Launch &);
  std::optional<Shape> a_shape{};  // Set when the type of that argument fixes its shape.
  std::optional<Shape> b_shape{};
  std::optional<Shape> c_shape{};
};

struct Workspace {
  std::size_t scalars = 0;
  std::size_t indices = 0;
};

struct Routine {
  std::string name;        // As error messages spell it.
  std::string batch_name;  // Likewise.
  Workspace (*workspace)(Shape a, Shape b);
  std::vector<Caller> callers;
};

/// The ways in which every routine is called in this form, on the host or on a GPU.
std::vector<Way> ways_of(Form form, bool on_host);
std::string describe(const Way &way);

}  // namespace test
