// Lists of row or column indices: the caller's, and those kept in a workspace.
#pragma once

#include <batched_linalg/execution/by_rows.hpp>
#include <batched_linalg/execution/routine.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace batched_linalg::detail {

/// The caller's array of int, or one for each matrix of a batch.
struct Indices {
  int *data = nullptr;
  std::ptrdiff_t stride = 1, batch_stride = 0;

  BATCHED_LINALG_INLINE int &operator[](int k) const { return data[k * stride]; }
  BATCHED_LINALG_INLINE Indices of_matrix(std::int64_t b) const {
    return {data + b * batch_stride, stride, batch_stride};
  }
};

template <class Mapping>
concept HoldsSeveralMatrices = Mapping::holds_several;

/// Sets list[k], where the list is that of the mapping's first matrix.
template <class Mapping, Distributed A>
BATCHED_LINALG_INLINE void write_index(Mapping &mapping, const A &a, const Indices &list, int k,
                                       const auto &index) {
  if constexpr (HoldsSeveralMatrices<Mapping>) {
    mapping.each_own(index, [&](int matrix, int value) { list.of_matrix(matrix)[k] = value; });
  } else {
    if (a.leads()) list[k] = index;
  }
}

/// Likewise reads it.
template <class Mapping>
BATCHED_LINALG_INLINE auto read_index(const Mapping &mapping, const Indices &list, int k) {
  if constexpr (HoldsSeveralMatrices<Mapping>) {
    return mapping.from_own([&](int matrix) { return list.of_matrix(matrix)[k]; });
  } else {
    return list[k];
  }
}

/// A routine that picks indices. It lays out its own workspace, so it takes only the workers from
/// its mapping.
template <class Self>
struct IndexRoutine : RoutineBase<Self> {
  static constexpr bool worth_a_copy = false;
  Indices I, J;
};

template <Real T>
struct IndicesInWorkspace {
  T *data;

  BATCHED_LINALG_INLINE int operator[](int k) const { return decode_index(data[k]); }
  BATCHED_LINALG_INLINE void set(int k, int index) const { data[k] = encode_index<T>(index); }
};

template <class L>
concept IndexList = requires(const L &list) {
  { list[0] } -> std::convertible_to<int>;
};

/// Where an index is among the first count of a list, or -1.
BATCHED_LINALG_INLINE int position_of(int index, const IndexList auto &list, int count) {
  BATCHED_LINALG_NO_UNROLL
  for (int k = 0; k < count; ++k) {
    if (list[k] == index) return k;
  }
  return -1;
}

BATCHED_LINALG_INLINE bool all_below(int limit, const Indices &list, int count) {
  bool good = true;
  for (int k = 0; k < count; ++k) good = good && list[k] >= 0 && list[k] < limit;
  return good;
}

/// A host call throws where a kernel would abort.
inline void require_in_range(const Indices &list, int count, int limit, const char *mistake) {
  if (list.data != nullptr && !all_below(limit, list, count)) throw std::invalid_argument(mistake);
}

/// Whether a warm start can be used. A repeated index only makes it singular, but one out of range
/// is the caller's bug.
template <Distributed A>
BATCHED_LINALG_INLINE bool is_usable_start(const A &a, const Indices &list, int count, int limit,
                                           const char *mistake) {
  if (!all_below(limit, list, count)) Kokkos::abort(mistake);
  bool repeats = false;
  a.spread(0, count, [&](int k) { repeats = repeats || position_of(list[k], list, k) >= 0; });
  a.sync();
  return !a.any(repeats);
}

/// Sets list[k] = k * limit / count.
template <Distributed A>
BATCHED_LINALG_INLINE void space_evenly(const A &a, const Indices &list, int count, int limit) {
  a.spread(0, count, [&](int k) { list[k] = static_cast<int>(std::int64_t{k} * limit / count); });
  a.sync();
}

/// Visits every index below a limit once before it repeats any. Steps near the golden section keep
/// the visited ones evenly spread at all times.
class SpreadIndices {
 public:
  BATCHED_LINALG_INLINE explicit SpreadIndices(int limit) : limit_(limit) {}

  /// The next one that is not among the first count of a list, where count is below the limit.
  BATCHED_LINALG_INLINE int next_outside(const IndexList auto &list, int count) {
    if (step_ == 0) step_ = coprime_from(static_cast<int>(0.618034F * static_cast<float>(limit_)));
    do {
      last_ += last_ < limit_ - step_ ? step_ : step_ - limit_;
    } while (position_of(last_, list, count) >= 0);
    return last_;
  }

 private:
  /// The search ends at limit - 1 at the latest.
  BATCHED_LINALG_INLINE int coprime_from(int step) const {
    for (;; ++step) {
      int x = limit_, y = step;
      while (y != 0) {
        x %= y;
        Kokkos::kokkos_swap(x, y);
      }
      if (x == 1) return step;
    }
  }

  int limit_, step_ = 0, last_ = 0;
};

}  // namespace batched_linalg::detail
