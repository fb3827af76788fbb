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

/// Count adjacent columns or rows, updated together so that what they share is loaded once.
template <int Count>
struct Adjacent {
  int index;
  bool active = true;
};

/// A matrix whose columns have owners. All its workers make every call, in the same order.
///
/// Loops                         | f is called with
/// ------------------------------|------------------------------------------------------------
/// each_step(count, f)           | k = 0 .. count-1, in every worker; each_step_back reverses it
/// each_column(first, [last,] f) | every Column of the caller's in that range
/// each_row(j, f), sum(j, f)     | the caller's rows i of j; one i may stand for several rows
///
/// On an owned column j          | Meaning
/// ------------------------------|------------------------------------------------------------
/// a(i, j), set(i, j, x)         | the entries at an i from each_row
/// entry(k, j), set_entry(k,j,x) | the entry in row k, the same value in all owners of j
/// diagonal(j)                   | likewise the entry in row j
/// dot(v, j)                     | v . a_j, without the head
/// add_multiple(v, s, j)         | a_j += s v
/// add_multiples(v, s, first)    | a_j += s(j) v, for every column j from first on
/// add_projection(v, s, j)       | a_j += s (v . a_j) v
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
/// Rows have owners too:
///
/// By rows                       | Meaning
/// ------------------------------|------------------------------------------------------------
/// each_row_group(first, f)      | f(rows) on the caller's rows from first on. A few earlier rows
///                               | may come along, and then in the last call
/// each_single_row(f)            | likewise on all rows, one at a time
/// each_along(f)                 | f(j) on the caller's columns of those rows
/// sum_along(last, f)            | the sum of f(j) over all columns before last
/// get(rows, j), put(rows, j, x) | their entries in column j
/// update_below(rows, k, f)      | x = f(x) on their entries in column k below the diagonal
/// row(k)                        | row k before the diagonal, indexed by such a j
/// padded_cols()                 | cols(), or a constant above it if the further columns are zero
///
/// The rest is missing where the registers of several lanes hold the matrix.
///
/// By single entries             | Meaning
/// ------------------------------|------------------------------------------------------------
/// spread(first, last, f)        | divides the calls f(i) on row indices among the workers
/// across(first, f)              | likewise f(j) on the column indices from first on
/// write(i, j, x)                | sets one entry
/// leads()                       | true in one worker
///
/// Loops of one worker           | They keep indices constant where the matrix is in registers
/// ------------------------------|------------------------------------------------------------
/// each_between(first, last, f)  | f(j) for the column indices first .. last-1
/// each_loaded(first, last, g, f)| likewise f(j, g(j)), where g may run a few indices ahead
/// each_row_index(f)             | f(i) for all row indices
/// each_down_while(last, f)      | f(j) for j = last .. 1, while it returns true
/// with_index(j, f)              | f(j)
/// each_match(first, last, j, f) | f(k, k == j) for each k in range that j equals, in any lane
///
/// Owners keep their entries between loops that begin at the same column; other loops, and shared
/// reads, need a sync() in between. Values kept per column have set(j, x) and [j] for owners, and
/// shared(k) and [k] for all. They need a sync() between a write and a read.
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

template <class A>
concept InThreadRegisters = A::in_thread_registers;
template <class A>
concept InSeveralLanes = A::in_tile;
template <class A>
concept SharedByLanes = A::shared_by_lanes;

template <class A>
concept InLockStep = A::in_lock_step;
template <class A>
concept AlongRows = A::in_row_stripes;
/// Such a matrix has largest_below, exchange_rows and entry_at.
template <class A>
concept ColumnsInLanes = InSeveralLanes<A> || AlongRows<A>;
template <class A>
concept PacksInMemory = !Real<NumberOf<A>> && requires(const A &a) { a.access(); };

/// A CPU that works on one matrix in memory. It mostly waits for earlier results. The pass that
/// compiles for a GPU also instantiates the host's stripes.
template <class A>
concept OneInCpuMemory = AlongRows<A> || (!on_device && !PacksInMemory<A> &&
                                          !InThreadRegisters<A> && !InSeveralLanes<A>);

/// A row that is read where it lies.
template <class A>
struct RowOf {
  const A &matrix;
  int index;
  BATCHED_LINALG_INLINE auto operator[](int j) const { return matrix.shared(index, j); }
};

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

/// Sets columns first to last - 1 to those of the identity matrix.
template <Distributed A>
BATCHED_LINALG_INLINE void set_identity(A &a, int first, int last) {
  a.each_column(first, last, [&](auto j) {
    a.each_row(j, [&](auto i) {
      using Entry = decltype(a(i, j));
      a.set(i, j, select(i == j.index, Entry(1), Entry(0)));
    });
  });
  a.sync();
}

/// One value for each column, in a workspace. Stride such arrays are interleaved, so that one
/// address serves them all.
template <class T, int Stride = 1>
struct ValuesInMemory {
  T *values;
  bool writer = true;  ///< Only one of a column's owners writes.

  BATCHED_LINALG_INLINE void set(Column j, const T &x) const {
    if (writer && j.active) (*this)[j.index] = x;
  }
  BATCHED_LINALG_INLINE T &operator[](int k) const { return values[k * Stride]; }
  BATCHED_LINALG_INLINE T operator[](Column j) const { return (*this)[j.index]; }
  BATCHED_LINALG_INLINE T shared(int k) const { return (*this)[k]; }

  /// Another of the interleaved arrays.
  BATCHED_LINALG_INLINE ValuesInMemory sibling(int which) const { return {values + which, writer}; }
};

/// Calls f on the indices from first to last, Count at a time while that many are left.
template <int Count>
BATCHED_LINALG_INLINE void each_group_of(int first, int last, const auto &f) {
  if constexpr (Count > 1) {
    for (; first + Count <= last; first += Count) f(Adjacent<Count>{first});
  }
  if constexpr (Count > 2) {
    if (first + 2 <= last) f(Adjacent<2>{first}), first += 2;
  }
  for (; first < last; ++first) f(Adjacent<1>{first});
}

}  // namespace batched_linalg::detail
