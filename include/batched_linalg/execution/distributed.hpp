// The interface between the kernels and the ways of laying a matrix out over workers.
#pragma once

#include <batched_linalg/core/scalar.hpp>
#include <concepts>

namespace batched_linalg::detail {

/// A column that the caller owns, alone or with other lanes. Lanes that must keep in step with
/// their neighbours but have no column get an inactive one, on which every write is ignored.
struct Column {
  int index;
  bool active = true;
};

/// Count adjacent columns, updated together so that a shared vector is loaded once for all.
template <int Count>
struct ColumnGroup {
  int index;
  bool active = true;
};

/// A matrix whose columns have owners. All its workers make every call, in the same order.
///
/// Loops                         | f is called with
/// ------------------------------|------------------------------------------------------------
/// each_step(count, f)           | k = 0 .. count-1, in every worker; each_step_back reverses it
/// each_column(first, f)         | every Column of the caller's from first on

/// each_row(j, f), sum(j, f)     | the caller's rows i of j; one i may stand for several rows
///
/// On an owned column j          | Meaning
/// ------------------------------|------------------------------------------------------------
/// a(i, j), set(i, j, x)         | the entries at an i from each_row
/// entry(k, j), set_entry(k,j,x) | the entry in row k, the same value in all owners of j
/// diagonal(j)                   | likewise the entry in row j
/// add_multiple(v, s, j)         | a_j += s v
/// add_projections(v, s, first)  | a_j += s() (v . a_j) v, for every column j from first on
///
/// Shared by all workers         | Meaning
/// ------------------------------|------------------------------------------------------------
/// below(i, k), above(i, k)      | a vector v: column k below or above row i, and zero elsewhere.
///                               | v.head is entry i, which counts once v.set_head(x) has set it
/// squared_tail_norm(v)          | v . v without the head, until set_head
/// shared(i, k)                  | one entry
/// column(k)                     | column k, active in one set of owners
/// any(mask), anywhere(mask)     | whether it holds in a worker of this matrix; and whether it
///                               | holds for any matrix that runs in lock-step, as a plain bool
/// sync()                        | orders one worker's writes before the others' reads
///
/// Owners keep their entries between loops that begin at the same column; other loops, and shared
/// reads, need a sync() in between. Values kept per column have set(j, x), [j] and shared(k), and
/// need a sync() between a write and a read.
template <class A>
concept Distributed = requires(A &a) {
  typename A::value_type;
  { a.rows() } -> std::same_as<int>;
  { a.cols() } -> std::same_as<int>;
  a.column(0);
  a.sync();
};

template <Distributed A>
using NumberOf = typename A::value_type;

/// Calls f(i, j) on each of the caller's entries.
template <Distributed A>
BATCHED_LINALG_INLINE void each_entry(const A &a, const auto &f) {
  a.each_column(0, [&](auto j) { a.each_row(j, [&](auto i) { f(i, j); }); });
}

/// Sets the entries at i for which the condition holds.
template <Distributed A, class Mask>
BATCHED_LINALG_INLINE void set_if(A &a, const Mask &condition, auto i, auto j, const auto &x) {
  using Entry = decltype(a(i, j));
  if constexpr (std::same_as<Mask, bool>) {
    if (condition) a.set(i, j, Entry(x));
  } else {
    a.set(i, j, select(condition, Entry(x), a(i, j)));
  }
}

/// One value for each column, in a workspace.
template <class T>
struct ValuesInMemory {
  T *values;
  bool writer = true;  ///< Only one of a column's owners writes.

  BATCHED_LINALG_INLINE void set(Column j, const T &x) const {
    if (writer && j.active) values[j.index] = x;
  }
  BATCHED_LINALG_INLINE T operator[](Column j) const { return values[j.index]; }
  BATCHED_LINALG_INLINE T shared(int k) const { return values[k]; }
};

/// The loops over steps, for matrices that are indexed at run time.
template <bool Alone>
struct PlainSteps {
  BATCHED_LINALG_INLINE static void each_step(int count, const auto &f) {
    if constexpr (Alone) {
      unrolled_if_constant(0, count, f);
    } else {
      BATCHED_LINALG_NO_UNROLL
      for (int k = 0; k < count; ++k) f(k);
    }
  }
  BATCHED_LINALG_INLINE static void each_step_back(int count, const auto &f) {
    each_step(count, [&](int step) { f(count - 1 - step); });
  }
};

/// Calls f on the columns from first to last, Count at a time while that many are left.
template <int Count>
BATCHED_LINALG_INLINE void each_group_of(int first, int last, const auto &f) {
  if constexpr (Count > 1) {
    for (; first + Count <= last; first += Count) f(ColumnGroup<Count>{first});
  }
  for (; first < last; ++first) f(ColumnGroup<1>{first});
}

}  // namespace batched_linalg::detail
