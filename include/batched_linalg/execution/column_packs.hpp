// Several right-hand sides on a CPU as one column of packs. They then share each load of the
// matrix, whatever its layout.
#pragma once

#include <batched_linalg/core/pack.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/execution/in_memory.hpp>
#include <batched_linalg/execution/tuning.hpp>
#include <concepts>
#include <cstdint>

namespace batched_linalg::detail {

/// The number that holds an entry of several columns, and the ways into and out of it.
template <class T>
struct Joined;

template <Real T>
struct Joined<T> {
  using Number = Pack<T, narrow_registers>;
  static constexpr int columns = Number::width;

  BATCHED_LINALG_INLINE static Number join(const auto &f) { return Number::generate(f); }
  BATCHED_LINALG_INLINE static T part(const Number &x, int c) { return x[c]; }
  BATCHED_LINALG_INLINE static bool any(const MaskOf<Number> &mask) { return any_lane(mask); }
};

template <Real T, int R>
struct Joined<Pack<T, R>> {
  using Number = Pack<T, 2 * R>;
  static constexpr int columns = 2;

  BATCHED_LINALG_INLINE static Number join(const auto &f) {
    Number x;
    unrolled<2 * R>([&](int r) { x.at[r] = f(r / R).at[r % R]; });
    return x;
  }
  BATCHED_LINALG_INLINE static Pack<T, R> part(const Number &x, int c) {
    Pack<T, R> y;
    unrolled<R>([&](int r) { y.at[r] = x.at[c * R + r]; });
    return y;
  }
  BATCHED_LINALG_INLINE static PackMask<T, R> any(const MaskOf<Number> &mask) {
    PackMask<T, R> found;
    unrolled<R>([&](int r) { found.at[r] = mask.at[r] || mask.at[R + r]; });
    return found;
  }
};

/// Whether a condition holds in some column of a number, which is a T or joins several.
template <class T, class Mask>
BATCHED_LINALG_INLINE MaskOf<T> in_some_column(const Mask &mask) {
  if constexpr (std::same_as<Mask, MaskOf<T>>) {
    return mask;
  } else {
    return Joined<T>::any(mask);
  }
}

template <class P>
struct ColumnAccess {
  using value_type = P;
  P *data;
  BATCHED_LINALG_INLINE P &operator()(int i, int /*j*/) const { return data[i]; }
};

/// Copies the columns from first on to the numbers, or back. The last is repeated to fill them.
/// Inlined, this would take the registers of the loops in between.
template <bool Back, Distributed A, class Number>
BATCHED_LINALG_FLAT_OUT_OF_LINE void move_columns(const A &matrix, int first, Number *numbers) {
  using J = Joined<NumberOf<A>>;
  const A a = matrix;
  const auto move = [&](int count) {
    a.each_row_index([&](int i) {
      if constexpr (Back) {
        unrolled<J::columns>([&](int c) {
          if (c < count) a.write(i, first + c, J::part(numbers[i], c));
        });
      } else {
        numbers[i] = J::join([&](int c) { return a.shared(i, first + min(c, count - 1)); });
      }
    });
  };
  // A constant count needs no tests.
  if (a.cols() - first >= J::columns) return move(J::columns);
  move(a.cols() - first);
}

template <Distributed A>
BATCHED_LINALG_FLAT_OUT_OF_LINE void each_joined_column(const A a, const auto f) {
  using J = Joined<NumberOf<A>>;
  typename J::Number numbers[tuning::joined_rows];
  InMemory<ColumnAccess<typename J::Number>, Solo, 2> b({numbers}, a.rows(), 1, {});
  for (int first = 0; first < a.cols(); first += J::columns) {
    move_columns<false>(a, first, numbers);
    f(b, Column{0});
    move_columns<true>(a, first, numbers);
  }
}

template <class A>
concept JoinsColumns = (PacksInMemory<A> && NarrowPack<NumberOf<A>>) ||
                       (OneInCpuMemory<A> && Real<NumberOf<A>> && !SharedByLanes<A>);

/// Calls f(b, j) so that it meets each column of a once, as column j of b. That is a itself, or a
/// copy with several columns in each number.
template <Distributed A>
BATCHED_LINALG_INLINE void each_column_or_pack(A &a, const auto &f) {
  if constexpr (JoinsColumns<A>) {
    if (a.cols() > 1 && a.rows() <= tuning::joined_rows &&
        std::int64_t{a.rows()} * a.cols() >= tuning::joined_entries)
      return each_joined_column(a, f);
  }
  a.each_column(0, [&](auto j) { f(a, j); });
}

}  // namespace batched_linalg::detail
