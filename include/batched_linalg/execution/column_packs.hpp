// Several right-hand sides on a CPU as one column of wide packs. They then share each load of the
// matrix, whatever its layout.
#pragma once

#include <batched_linalg/core/pack.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <concepts>
#include <cstdint>

namespace batched_linalg::detail {

template <class A>
concept ScalarColumns =
    OneInCpuMemory<A> && Real<NumberOf<A>> && !SharedByLanes<A> && (simd_width<NumberOf<A>> > 1);
template <class A>
concept NarrowColumns = PacksInMemory<A> && NarrowPack<NumberOf<A>>;

template <class P>
struct ColumnAccess {
  using value_type = P;
  P *data;
  BATCHED_LINALG_INLINE P &operator()(int i, int /*j*/) const { return data[i]; }
};

/// The pack whose parts are f(0), f(1) and so on: scalars, or narrow packs.
template <class P>
BATCHED_LINALG_INLINE P join(const auto &f) {
  if constexpr (Real<decltype(f(0))>) {
    return P::generate(f);
  } else {
    P whole;
    unrolled<P::width / P::register_width>(
        [&](int r) { whole.at[r] = f(r / narrow_registers).at[r % narrow_registers]; });
    return whole;
  }
}
template <class T>
BATCHED_LINALG_INLINE T part(const auto &whole, int c) {
  if constexpr (Real<T>) {
    return whole[c];
  } else {
    T x;
    unrolled<narrow_registers>([&](int r) { x.at[r] = whole.at[c * narrow_registers + r]; });
    return x;
  }
}

/// Calls f(b, j) on a copy of the columns from first on, and returns how many that has taken. If
/// there is room for more, the last is repeated.
template <int Registers, Distributed A>
BATCHED_LINALG_INLINE int with_packed_columns(const A &a, int first, const auto &f) {
  using T = NumberOf<A>;
  using P = Pack<ScalarOf<T>, Registers>;
  constexpr int room = sizeof(P) / sizeof(T);
  P packs[tuning::packed_rows];
  const int count = min(a.cols() - first, room);
  const auto each_row = [&](const auto &move) {
    // With a constant count, the columns need no tests.
    if (count == room) return a.each_row_index([&](int i) { move(i, room); });
    a.each_row_index([&](int i) { move(i, count); });
  };
  each_row([&](int i, int columns) {
    packs[i] = join<P>([&](int c) { return a.shared(i, first + min(c, columns - 1)); });
  });
  InMemory<ColumnAccess<P>, Solo, 2> b({packs}, a.rows(), 1, {});
  f(b, Column{0});
  each_row([&](int i, int columns) {
    unrolled<room>([&](int c) {
      if (c < columns) a.write(i, first + c, part<T>(packs[i], c));
    });
  });
  return count;
}

/// Its large stack frame stays out of a call with one column.
template <ScalarColumns A>
BATCHED_LINALG_FLAT_OUT_OF_LINE void pack_all_columns(const A a, const auto f) {
  constexpr int width = simd_width<NumberOf<A>>;
  for (int j = 0; j < a.cols();) {
    const int left = a.cols() - j;
    j += left > 2 * width
             ? with_packed_columns<4>(a, j, f)
             : (left > width ? with_packed_columns<2>(a, j, f) : with_packed_columns<1>(a, j, f));
  }
}

/// Calls f(b, j) so that it meets each column of a once, as column j of b. That is a itself, or a
/// copy with several columns in each number.
template <Distributed A>
BATCHED_LINALG_INLINE void each_column_or_pack(A &a, const auto &f) {
  int first = 0;
  if constexpr (ScalarColumns<A>) {
    if (a.cols() > 1 && a.rows() <= tuning::packed_rows &&
        std::int64_t{a.rows()} * a.cols() >= tuning::packed_entries)
      return pack_all_columns(a, f);
  } else if constexpr (NarrowColumns<A>) {
    while (first + 1 < a.cols() && a.rows() <= tuning::packed_rows)
      first += with_packed_columns<2 * narrow_registers>(a, first, f);
  }
  a.each_column(first, [&](auto j) { f(a, j); });
}

/// Whether a condition on such a number holds in one of its columns.
template <class T, class Mask>
BATCHED_LINALG_INLINE MaskOf<T> in_some_column(const Mask &mask) {
  if constexpr (std::same_as<Mask, MaskOf<T>>) {
    return mask;
  } else if constexpr (Real<T>) {
    return any_lane(mask);
  } else {
    MaskOf<T> found;
    unrolled<narrow_registers>(
        [&](int r) { found.at[r] = mask.at[r] || mask.at[r + narrow_registers]; });
    return found;
  }
}

}  // namespace batched_linalg::detail
