// Picking a mapping for a thread that has a matrix to itself.
#pragma once

#include <batched_linalg/core/heap_buffer.hpp>
#include <batched_linalg/core/operand.hpp>
#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/execution/in_row_stripes.hpp>
#include <batched_linalg/execution/in_stripes.hpp>
#include <batched_linalg/execution/register_mapping.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace batched_linalg::detail {

template <class M, class Tuning>
inline constexpr bool is_small_and_static =
    M::static_rows >= 0 && M::static_cols >= 0 && M::static_rows <= tuning::unrolled_extent &&
    M::static_cols <= tuning::unrolled_extent &&
    M::static_rows * M::static_cols <= Tuning::unrolled_entries;

template <class Algorithm, class... Ms>
concept AlwaysUnrolled = Algorithm::worth_a_copy && Algorithm::unrolls &&
                         (is_small_and_static<Ms, typename Algorithm::Tuning> && ...);

BATCHED_LINALG_INLINE constexpr std::size_t entries(const Shape &m) {
  return static_cast<std::size_t>(m.rows) * m.cols;
}

BATCHED_LINALG_INLINE constexpr std::size_t first_entries(const Shape &m, const auto &.../*rest*/) {
  return entries(m);
}

/// What the type of a small, static operand leaves open. It passes in two registers; a whole
/// operand would pass through memory, and keep a CPU from overlapping one matrix with the next.
template <class M>
struct StaticOperand {
  decltype(M::at) at;
  bool given;

  BATCHED_LINALG_INLINE M whole() const { return {{M::static_rows, M::static_cols, given}, at}; }
};

template <class Algorithm, class... Ms>
BATCHED_LINALG_FLAT auto run_unrolled(Algorithm algorithm, StaticOperand<Ms>... operands) {
  RegisterMapping<OwnTile> mapping;
  return algorithm.run(mapping, operands.whole()...);
}

/// Deep in a caller's branches GCC would take it for cold code, and call a function for each root.
template <class Algorithm, class... Ms>
BATCHED_LINALG_FLAT_OUT_OF_LINE auto run_unrolled_apart(Algorithm algorithm,
                                                        StaticOperand<Ms>... operands) {
  return run_unrolled(algorithm, operands...);
}

template <class Algorithm, Real T, class... Ms>
BATCHED_LINALG_FLAT_OUT_OF_LINE int run_in_stripes(Algorithm algorithm, T *__restrict buffer,
                                                   T *workspace, Ms... operands) {
  StripesFor<Algorithm, T> mapping(buffer, workspace);
  return as_int(algorithm.run(mapping, operands...));
}

/// The stripes in a row of a small system, whose loops along the rows are unrolled.
template <Real T>
inline constexpr int short_stripes = max(tuning::short_row / simd_width<T>, 1);

template <class Algorithm, Real T, class... Ms>
BATCHED_LINALG_FLAT_OUT_OF_LINE int run_in_short_rows(Algorithm algorithm, Ms... operands) {
  using Mapping = RowStripedMapping<T, StripedMapping<T>, short_stripes<T>>;
  constexpr int size = short_stripes<T> * simd_width<T>;
  alignas(64) T buffer[2 * Mapping::size_of({size, size})];
  Mapping mapping(buffer, nullptr);
  return as_int(algorithm.run(mapping, operands...));
}

template <Real T>
BATCHED_LINALG_INLINE bool has_short_rows(const Shape &a, const Shape &b) {
  constexpr int width = simd_width<T>;
  return InStripes<T>::padded(a.cols) == short_stripes<T> * width &&
         InStripes<T>::padded(b.cols) == width;
}

template <class Algorithm, Real T, class... Ms>
BATCHED_LINALG_FLAT_OUT_OF_LINE auto run_on_stack(Algorithm algorithm, T *workspace,
                                                  const Ms &...operands) {
  alignas(64) T buffer[tuning::striped_bytes / sizeof(T)];
  return run_in_stripes(algorithm, buffer, workspace, operands...);
}

template <class Algorithm, Real T, class... Ms>
BATCHED_LINALG_FLAT auto run_in_place(Algorithm algorithm, T *workspace, Ms... operands) {
  InPlaceMapping<T, Solo> mapping({}, workspace);
  return algorithm.run(mapping, operands...);
}

template <class Algorithm, Real T, class... Ms>
BATCHED_LINALG_FLAT_OUT_OF_LINE int run_in_place_apart(Algorithm algorithm, T *workspace,
                                                       Ms... operands) {
  return run_in_place(algorithm, workspace, operands...);
}

/// The type of an operand that is known to be N × N, or one right-hand side.
template <class M, int N, bool RightHandSide>
using AsSquare =
    std::conditional_t<MaybeGiven<M>, Operand<decltype(M::at), N, RightHandSide ? 1 : N>, M>;

/// Runs unrolled code if the operands have those shapes, for this N or a smaller one.
template <int N, class Algorithm, class... Ms, int... Position>
BATCHED_LINALG_INLINE bool try_squares(int &result, const Algorithm &algorithm,
                                       std::integer_sequence<int, Position...> positions,
                                       const Ms &...operands) {
  if constexpr (N < 2) {
    return false;
  } else {
    constexpr int rhs = Algorithm::right_hand_sides;
    if (((operands.given && !operands.is(N, Position == rhs ? 1 : N)) || ...))
      return try_squares<N - 1>(result, algorithm, positions, operands...);
    result = run_unrolled_apart(
        algorithm, StaticOperand<AsSquare<Ms, N, Position == rhs>>{operands.at, operands.given}...);
    return true;
  }
}

template <class Algorithm, Real T, class... Ms>
BATCHED_LINALG_INLINE auto run_alone(const Algorithm &algorithm, T *workspace,
                                     const Ms &...operands) {
  if constexpr (AlwaysUnrolled<Algorithm, Ms...>) {
    return run_unrolled(algorithm, StaticOperand<Ms>{operands.at, operands.given}...);
  } else {
    if constexpr (constexpr int most = Algorithm::Tuning::unrolled_squares;
                  most > 0 && !on_device) {
      int result = 0;
      if (try_squares<most>(result, algorithm, std::make_integer_sequence<int, sizeof...(Ms)>(),
                            operands...))
        return result;
    }
    if constexpr (Algorithm::worth_a_copy && !on_device && simd_width<T> > 1) {
      if constexpr (Algorithm::Tuning::row_stripes && Algorithm::right_hand_sides >= 0) {
        if (has_short_rows<T>(operands...))
          return run_in_short_rows<Algorithm, T>(algorithm, operands...);
      }
      if (first_entries(operands...) >= Algorithm::Tuning::striped_entries &&
          striped_size<Algorithm, StripesFor<Algorithm, T>>(operands...) <=
              tuning::striped_bytes / sizeof(T)) {
        return run_on_stack(algorithm, workspace, operands...);
      }
    }
    if constexpr (!Algorithm::worth_a_copy && Algorithm::right_hand_sides >= 0 && !on_device) {
      // Beside the code for several right-hand sides, that for one would be slower by half.
      const int columns[] = {operands.cols...};
      if (columns[Algorithm::right_hand_sides] != 1)
        return run_in_place_apart(algorithm, workspace, operands...);
    }
    return run_in_place(algorithm, workspace, operands...);
  }
}

/// Likewise for a caller that may allocate what does not fit the stack.
template <class Algorithm, Real T, class... Ms>
auto run_with_heap(const Algorithm &algorithm, T *workspace, const Ms &...operands) {
  if constexpr (Algorithm::worth_a_copy && !AlwaysUnrolled<Algorithm, Ms...>) {
    const std::size_t size = striped_size<Algorithm, StripesFor<Algorithm, T>>(operands...);
    if (size * sizeof(T) > tuning::striped_bytes)
      return run_in_stripes(algorithm, HeapBuffer<T>(size).data(), workspace, operands...);
  }
  return run_alone(algorithm, workspace, operands...);
}

}  // namespace batched_linalg::detail
