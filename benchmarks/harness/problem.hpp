// What is timed: the shapes, layouts and kinds of input that the command line chooses from.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace bench {

/// The size of A, and the number of right-hand sides.
struct Shape {
  int rows = 0;
  int cols = 0;
  int rhs = 1;

  bool operator==(const Shape &) const = default;
};

inline std::string to_string(Shape shape) {
  return std::to_string(shape.rows) + 'x' + std::to_string(shape.cols);
}

enum class Layout : std::uint8_t {
  left,     ///< Kokkos::LayoutLeft: the batch index is fastest.
  right,    ///< Kokkos::LayoutRight: row-major matrices, one after another.
  columns,  ///< Column-major matrices, one after another, as LAPACK wants them.
  strided,  ///< A subview of a LayoutRight batch with one more row and column.
};
inline constexpr std::array<std::string_view, 4> layout_names{"left", "right", "columns",
                                                              "strided"};

enum class Input : std::uint8_t {
  random,          ///< N(0,1) entries.
  clustered,       ///< Singular values in two tight clusters.
  rank_deficient,  ///< Half of the full rank.
};
inline constexpr std::array<std::string_view, 3> input_names{"random", "clustered",
                                                             "rank-deficient"};

struct Problem {
  Shape shape;
  Input input = Input::random;
  int count = 0;  ///< Matrices in the batch.
};

inline bool is_any(const Problem & /*problem*/) { return true; }
inline bool is_tall(const Problem &problem) { return problem.shape.rows >= problem.shape.cols; }
inline bool is_wide(const Problem &problem) { return problem.shape.rows <= problem.shape.cols; }
inline bool is_square(const Problem &problem) { return problem.shape.rows == problem.shape.cols; }
inline bool has_full_rank(const Problem &problem) { return problem.input != Input::rank_deficient; }
inline bool is_invertible(const Problem &problem) {
  return is_square(problem) && has_full_rank(problem);
}

}  // namespace bench
