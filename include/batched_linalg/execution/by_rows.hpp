// Tall matrices whose rows have owners: where they lie, and how their workers find a largest value.
#pragma once

#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/execution/in_stripes.hpp>
#include <concepts>
#include <cstddef>

namespace batched_linalg::detail {

/// An index as a scalar of workspace, and the way back. A float would round a large one.
template <Real T>
BATCHED_LINALG_INLINE T encode_index(int index) {
  if constexpr (std::same_as<T, float>) {
    return Kokkos::bit_cast<float>(index);
  } else {
    return index;
  }
}
BATCHED_LINALG_INLINE int decode_index(float x) { return Kokkos::bit_cast<int>(x); }
BATCHED_LINALG_INLINE int decode_index(double x) { return static_cast<int>(x); }

/// The largest of some sizes, and the lowest row that has it.
template <Real T>
struct Largest {
  T size = 0;
  int row = 0;

  BATCHED_LINALG_INLINE void consider(T other, int other_row) {
    const bool better = other > size || (other == size && other_row < row);
    size = better ? other : size;
    row = better ? other_row : row;
  }

  template <int Count>
  BATCHED_LINALG_INLINE void consider(const Pack<T, Count> &sizes, int first_row) {
    using P = Pack<T, Count>;
    Pack<T> folded = 0;
    unrolled<Count>([&](int r) { folded.at[0] = Kokkos::max(folded.at[0], sizes.at[r]); });
    T top = 0;
    unrolled<Pack<T>::width>([&](int lane) { top = max(top, folded[lane]); });
    if (top < size) return;
    T lanes[P::width];
    sizes.store(lanes);
    int first = 0;
    while (first < P::width - 1 && lanes[first] != top) ++first;
    consider(top, first_row + first);
  }
};

/// The scalars that largest_in needs: two for each warp that owns a row.
BATCHED_LINALG_INLINE constexpr int search_slots(int rows) { return 2 * min(rows / 32 + 1, 32); }

template <Real T>
BATCHED_LINALG_INLINE Largest<T> largest_in(Solo /*group*/, Largest<T> own, int /*rows*/,
                                            T * /*slots*/) {
  return own;
}

/// The largest that any lane has found. The slots may be written again after a sync.
template <Real T>
BATCHED_LINALG_INLINE Largest<T> largest_in(const LaneGroup &group, Largest<T> own, int rows,
                                            T *slots) {
  BATCHED_LINALG_NO_UNROLL
  for (int bit = 1; bit < group.size && bit < warp_size; bit *= 2) {
    own.consider(shuffle_xor(own.size, bit, group.mask), shuffle_xor(own.row, bit, group.mask));
  }
  if (group.size <= warp_size) return own;
  if (group.rank % warp_size == 0 && group.rank < rows) {
    slots[2 * (group.rank / warp_size)] = own.size;
    slots[2 * (group.rank / warp_size) + 1] = encode_index<T>(own.row);
  }
  group.sync();
  BATCHED_LINALG_NO_UNROLL
  for (int warp = 0; warp * warp_size < min(rows, group.size); ++warp) {
    own.consider(slots[2 * warp], decode_index(slots[2 * warp + 1]));
  }
  return own;
}

/// The column at which a worker starts along its rows. In a row-major matrix with an even number
/// of columns, lanes that all started at the first would meet in the same banks of scratch.
template <class M>
BATCHED_LINALG_INLINE int staggered_start(const auto &group, const M &m) {
  constexpr int banks = 128 / sizeof(typename M::value_type);
  const int period = min(m.cols & -m.cols, banks);
  return is_column_major(m) ? 0 : (group.rank * period / banks) & (period - 1);
}

/// The room of a column in work_matrix. It is padded for the widest SIMD register, and once more
/// where a row would fall in one or two of the cache's sets.
BATCHED_LINALG_INLINE constexpr std::size_t work_column_size(int rows) {
  const std::size_t padded = (static_cast<std::size_t>(rows) + 15) / 16 * 16;
  return padded + (padded > 128 && padded % 128 == 0 ? 16 : 0);
}

/// The scalars that work_matrix takes.
BATCHED_LINALG_INLINE constexpr std::size_t work_matrix_size(int rows, int cols) {
  return work_column_size(rows) * cols;
}

/// A column-major Distributed matrix over a buffer: in SIMD stripes on a CPU.
template <class Group, Real T>
BATCHED_LINALG_INLINE auto work_matrix(const Group &group, T *buffer, int rows, int cols) {
  if constexpr (std::same_as<Group, Solo> && !on_device) {
    const InStripes<T> a(buffer, rows, cols, static_cast<std::ptrdiff_t>(work_column_size(rows)));
    a.clear_padding();
    return a;
  } else {
    auto grid = group.grid(rows, cols, true);
    return InMemory<StridedAccess<T, int>, decltype(grid)>({buffer, 1, rows}, rows, cols, grid);
  }
}

}  // namespace batched_linalg::detail
