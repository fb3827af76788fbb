// Finding a failure, and making it impossible to miss.
#pragma once

#include <batched_linalg/core/status.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/execution/outputs.hpp>

namespace batched_linalg::detail {

/// Whether an active column holds NaN or Inf.
template <Distributed A>
BATCHED_LINALG_INLINE auto is_non_finite(const A &a, auto j) {
  using T = NumberOf<A>;
  return !is_finite(a.sum(j, [&](auto i) { return a(i, j) * T(0); })) && j.active;
}

template <Distributed A>
BATCHED_LINALG_INLINE auto has_non_finite(const A &a) {
  MaskOf<NumberOf<A>> found = false;
  a.each_column(0, [&](auto j) { found = is_non_finite(a, j) || found; });
  return a.any(found);
}

/// Fills a failed matrix with NaN.
template <Distributed A>
BATCHED_LINALG_INLINE void poison(A &a, const MaskOf<NumberOf<A>> &failed) {
  using T = NumberOf<A>;
  if (!a.anywhere(failed)) return;
  a.sync();
  each_entry(a, [&](auto i, auto j) { set_if(a, failed, i, j, ScalarOf<T>{not_a_number<T>}); });
}

/// Whether the lower triangle holds NaN or Inf.
template <Distributed A>
BATCHED_LINALG_INLINE auto has_non_finite_lower(const A &a) {
  using T = NumberOf<A>;
  MaskOf<T> found = false;
  a.each_column(0, [&](auto j) {
    T total = a.sum(j, [&](auto i) {
      using Entry = decltype(a(i, j));
      return select(i < j.index, Entry(0), a(i, j) * T(0));
    });
    found = (!is_finite(total) && j.active) || found;
  });
  return a.any(found);
}

/// Writes one value per column to an operand of one row, or NaN if the matrix failed.
template <class Mapping, class Values, class Row, class Mask>
BATCHED_LINALG_INLINE void store_values(Mapping &mapping, const Values &values, const Row &out,
                                        const Mask &failed) {
  const auto fill = [&](auto &row) {
    using T = NumberOf<std::remove_reference_t<decltype(row)>>;
    row.each_column(0, [&](auto j) {
      T value = select(failed, T(not_a_number<T>), values[j]);
      row.each_row(j, [&](auto i) { row.set(i, j, value); });
    });
  };
  if constexpr (ShortOfMemory<Mapping>) {
    auto row = mapping.create_row(out);
    fill(row);
  } else {
    auto row = mapping.create(out);
    fill(row);
    mapping.store(row, out);
  }
}

/// The return value: the given status if the matrix failed, and otherwise the given one.
template <class T>
BATCHED_LINALG_INLINE CountOf<T> status_if(const MaskOf<T> &failed, int code,
                                           const CountOf<T> &otherwise = 0) {
  return select(failed, CountOf<T>(code), otherwise);
}

/// The return value of a solver, whose solution it fills with NaN on a failure. Bad input is named
/// before a singular matrix, and that before a solution that overflows.
template <Distributed B>
BATCHED_LINALG_INLINE auto judge_solution(B &x, const MaskOf<NumberOf<B>> &bad_input,
                                          const MaskOf<NumberOf<B>> &singular) {
  using T = NumberOf<B>;
  auto failed = has_non_finite(x) || singular || bad_input;
  poison(x, failed);
  return status_if<T>(singular && !bad_input, status::singular,
                      status_if<T>(failed, status::non_finite));
}

}  // namespace batched_linalg::detail
