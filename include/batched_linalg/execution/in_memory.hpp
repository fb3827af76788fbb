// A matrix that is worked on where it lies, by one worker or by a group of GPU lanes.
#pragma once

#include <batched_linalg/core/bundle.hpp>
#include <batched_linalg/core/operand.hpp>
#include <batched_linalg/core/pack.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/execution/group.hpp>
#include <batched_linalg/execution/index_loops.hpp>
#include <cstddef>
#include <type_traits>

namespace batched_linalg::detail {

/// Rows first to last of a column in memory, and one more row with a value of its own.
template <class Access>
struct MemoryVector {
  using T = typename Access::value_type;
  Access at;
  int column, first, last, head_row;
  T head;

  BATCHED_LINALG_INLINE T operator[](int i) const { return at(i, column); }
  BATCHED_LINALG_INLINE void set_head(const T &x) { head = x; }
};

/// A Distributed matrix. GroupSize is the number of columns that a lone worker updates at once.
template <class Access, class Grid, int GroupSize = 1>
class InMemory : public IndexLoops<std::is_same_v<Grid, Solo>> {
  using T = typename Access::value_type;
  static constexpr bool alone = std::is_same_v<Grid, Solo>;
  using Loops = IndexLoops<alone>;
  using Loops::cols_, Loops::rows_;

 public:
  using value_type = T;
  static constexpr bool shared_by_lanes = !alone,
                        in_lock_step = std::is_same_v<Grid, LockStepGroup>;

  BATCHED_LINALG_INLINE InMemory(const Access &at, int rows, int cols, const Grid &grid)
      : Loops{rows, cols}, at_(at), grid_(grid) {}
  BATCHED_LINALG_INLINE const Access &access() const { return at_; }
  BATCHED_LINALG_INLINE InMemory leading_rows(int count) const {
    return {at_, count, cols_, grid_};
  }

  BATCHED_LINALG_INLINE void each_column(int first, const auto &f) const {
    each_column(first, cols_, f);
  }
  BATCHED_LINALG_INLINE void each_column(int first, int last, const auto &f) const {
    if constexpr (alone) {
      unrolled_if_constant(first, last, [&](int j) { f(Column{j}); });
    } else {
      BATCHED_LINALG_NO_UNROLL
      for (; first < last; first += grid_.column_lanes) {
        const int j = first + grid_.column_lane;
        f(Column{j < last ? j : first, j < last});
      }
    }
  }

  BATCHED_LINALG_INLINE void each_row(Column j, const auto &f) const {
    each_owned_row<1>(
        0, rows_, j.active, [](int i) { return i; }, [&](int i, int /*same*/) { f(i); });
  }

  BATCHED_LINALG_INLINE T sum(Column j, const auto &f) const {
    return grid_.column_total(sum_owned_rows(0, rows_, j.active, f));
  }

  BATCHED_LINALG_INLINE T operator()(int i, Column j) const { return at_(i, j.index); }
  BATCHED_LINALG_INLINE void set(int i, Column j, const T &x) const { at_(i, j.index) = x; }

  BATCHED_LINALG_INLINE T entry(int k, Column j) const {
    return grid_.from_row_owner(j.active && owns_row(k) ? shared(k, j.index) : T(0), k);
  }
  BATCHED_LINALG_INLINE T diagonal(Column j) const { return entry(j.index, j); }
  BATCHED_LINALG_INLINE void set_entry(int k, Column j, const T &x) const {
    if (j.active && owns_row(k)) set(k, j, x);
  }

  template <class V>
  BATCHED_LINALG_INLINE T dot(const V &v, Column j) const {
    if constexpr (GroupSize > 1) {
      // Toward the head: in a substitution the entry beside it is known last.
      return sum_owned_rows(0, v.last - v.first, true, [&](int step) {
        const int i = v.head_row < v.first ? v.last - 1 - step : v.first + step;
        return v[i] * shared(i, j.index);
      });
    } else {
      return grid_.column_total(owned_dot(v, j));
    }
  }

  template <class V>
  BATCHED_LINALG_INLINE void add_multiple(const V &v, const T &factor, Column j) const {
    const T factors[] = {factor};
    add_to_group(v, factors, Adjacent<1>{j.index, j.active});
  }

  template <class V>
  BATCHED_LINALG_INLINE void add_multiples(const V &v, const auto &factor_of, int first) const {
    if constexpr (GroupSize > 1) {
      each_group_of<GroupSize>(first, cols_, [&]<int Count>(Adjacent<Count> j) {
        T factors[Count];
        unrolled<Count>([&](int c) { factors[c] = factor_of(Column{j.index + c}); });
        add_to_group(v, factors, j);
      });
    } else {
      each_column(first, [&](Column j) { add_multiple(v, factor_of(j), j); });
    }
  }

  template <class V>
  BATCHED_LINALG_INLINE void add_projection(const V &v, const T &factor, Column j) const {
    project(v, factor, Adjacent<1>{j.index, j.active});
  }

  template <class V>
  BATCHED_LINALG_INLINE void add_projections(const V &v, const auto &make_factor, int first) const {
    const T factor = make_factor();
    if constexpr (GroupSize > 1) {
      each_group_of<GroupSize>(first, cols_, [&](auto group) { project(v, factor, group); });
    } else {
      each_column(first, [&](Column j) { add_projection(v, factor, j); });
    }
  }

  BATCHED_LINALG_INLINE MemoryVector<Access> below(int i, int k) const {
    return {at_, k, i + 1, rows_, i, shared(i, k)};
  }
  BATCHED_LINALG_INLINE MemoryVector<Access> above(int i, int k) const {
    return {at_, k, 0, i, i, shared(i, k)};
  }

  template <class V>
  BATCHED_LINALG_INLINE T squared_tail_norm(const V &v) const {
    return grid_.column_total(
        sum_owned_rows(v.first, v.last, true, [&](int i) { return square(v[i]); }));
  }

  BATCHED_LINALG_INLINE T shared(int i, int k) const { return at_(i, k); }
  BATCHED_LINALG_INLINE Column column(int k) const { return {k, grid_.column_lane == 0}; }
  BATCHED_LINALG_INLINE MaskOf<T> any(const MaskOf<T> &mask) const { return grid_.any(mask); }
  BATCHED_LINALG_INLINE bool anywhere(const MaskOf<T> &mask) const { return grid_.anywhere(mask); }
  BATCHED_LINALG_INLINE void sync() const { grid_.sync(); }

  BATCHED_LINALG_INLINE void each_row_group(int first, const auto &f) const {
    if constexpr (NarrowPack<T>) {
      each_group_of<GroupSize>(first, rows_, f);
    } else {
      spread(first, rows_, [&](int i) { f(Adjacent<1>{i}); });
    }
  }

  BATCHED_LINALG_INLINE void each_single_row(const auto &f) const {
    spread(0, rows_, [&](int i) { f(Adjacent<1>{i}); });
  }

  BATCHED_LINALG_INLINE void update_below(auto rows, int k, const auto &f) const {
    put(rows, k, f(get(rows, k)));
  }
  BATCHED_LINALG_INLINE auto row(int k) const { return RowOf<InMemory>{*this, k}; }

  BATCHED_LINALG_INLINE T get(Adjacent<1> i, int j) const { return at_(i.index, j); }
  BATCHED_LINALG_INLINE void put(Adjacent<1> i, int j, const T &x) const { at_(i.index, j) = x; }
  template <int Count>
  BATCHED_LINALG_INLINE Bundle<T, Count> get(Adjacent<Count> i, int j) const {
    return Bundle<T, Count>::generate([&](int r) { return at_(i.index + r, j); });
  }
  template <int Count>
  BATCHED_LINALG_INLINE void put(Adjacent<Count> i, int j, const Bundle<T, Count> &x) const {
    unrolled<Count>([&](int r) { at_(i.index + r, j) = x.at[r]; });
  }

  BATCHED_LINALG_INLINE void spread(int first, int last, const auto &f) const {
    if constexpr (alone) {
      unrolled_if_constant(first, last, f);
    } else {
      BATCHED_LINALG_NO_UNROLL
      for (int i = first + grid_.rank; i < last; i += grid_.size) f(i);
    }
  }
  BATCHED_LINALG_INLINE void across(int first, const auto &f) const { spread(first, cols_, f); }
  BATCHED_LINALG_INLINE void write(int i, int j, const T &x) const { at_(i, j) = x; }
  BATCHED_LINALG_INLINE bool leads() const { return grid_.rank == 0; }

  template <int Stride>
  BATCHED_LINALG_INLINE ValuesInMemory<T, Stride> values_in(T *workspace) const {
    return {workspace, grid_.row_lane == 0};
  }

 private:
  BATCHED_LINALG_INLINE bool owns_row(int i) const {
    return (i & ((1 << grid_.row_shift) - 1)) == grid_.row_lane;
  }

  /// Calls use(i, load(i)) on the caller's rows.
  template <int Depth = 4>
  BATCHED_LINALG_INLINE void each_owned_row(int first, int last, bool active, const auto &load,
                                            const auto &use) const {
    if constexpr (alone) {
      unrolled_if_constant(first, last, [&](int i) { use(i, load(i)); });
    } else {
      const int step = 1 << grid_.row_shift, i = first + ((grid_.row_lane - first) & (step - 1));
      pipelined<Depth>(i, active ? (last - i + step - 1) >> grid_.row_shift : 0, step, load, use);
    }
  }

  BATCHED_LINALG_INLINE T sum_owned_rows(int first, int last, bool active, const auto &f) const {
    T total = empty_sum<T>;
    if constexpr (GroupSize >= 4 || NarrowPack<T>) {
      // So few registers would wait for each addition, so there are two chains.
      T other = empty_sum<T>;
      for (; first + 1 < last; first += 2) keep_scalar(), total += f(first), other += f(first + 1);
      total += other;
    }
    each_owned_row(first, last, active, f, [&](int /*i*/, const T &x) { total += x; });
    return total;
  }

  template <class V>
  BATCHED_LINALG_INLINE T owned_dot(const V &v, Column j) const {
    return sum_owned_rows(v.first, v.last, j.active,
                          [&](int i) { return v[i] * shared(i, j.index); });
  }

  // The head comes last: it is often the end of a long chain that the other terms need not await.
  template <class V>
  BATCHED_LINALG_INLINE void each_entry_of(const V &v, bool active, const auto &f) const {
    each_owned_row(v.first, v.last, active, [&](int i) { return v[i]; }, f);
    if (active && owns_row(v.head_row)) f(v.head_row, v.head);
  }

  template <class V, int Count>
  BATCHED_LINALG_INLINE void project(const V &v, const T &factor, Adjacent<Count> j) const {
    T w[Count];
    if constexpr (Count == 1) {
      w[0] = owned_dot(v, {j.index, j.active});
      if (j.active && owns_row(v.head_row)) w[0] += v.head * shared(v.head_row, j.index);
    } else {
      BATCHED_LINALG_UNROLL
      for (T &x : w) x = empty_sum<T>;
      each_entry_of(v, j.active, [&](int i, const T &x) {
        BATCHED_LINALG_UNROLL
        for (int c = 0; c < Count; ++c) w[c] += x * shared(i, j.index + c);
      });
    }
    BATCHED_LINALG_UNROLL
    for (T &x : w) x = factor * grid_.column_total(x);
    add_to_group(v, w, j);
  }

  template <class V, int Count>
  BATCHED_LINALG_INLINE void add_to_group(const V &v, const T (&w)[Count],
                                          Adjacent<Count> j) const {
    if constexpr (Count == 1) {
      const auto put = [&](int i, const T &x) { at_(i, j.index) = x; };
      each_owned_row(
          v.first, v.last, j.active, [&](int i) { return shared(i, j.index) + w[0] * v[i]; }, put);
      if (j.active && owns_row(v.head_row))
        put(v.head_row, shared(v.head_row, j.index) + w[0] * v.head);
    } else {
      each_entry_of(v, j.active, [&](int i, const T &x) {
        BATCHED_LINALG_UNROLL
        for (int c = 0; c < Count; ++c) at_(i, j.index + c) = shared(i, j.index + c) + w[c] * x;
      });
    }
  }

  Access at_;
  Grid grid_;
};

/// Reads the entries of a Distributed matrix, or of its transpose.
template <Distributed A, bool Transposed>
struct SharedAccess {
  using value_type = NumberOf<A>;
  A matrix;
  BATCHED_LINALG_INLINE value_type operator()(int i, int j) const {
    return Transposed ? matrix.shared(j, i) : matrix.shared(i, j);
  }
};

/// The leading square of a matrix that is not wide, for one worker to read.
template <bool Transposed, Distributed A>
BATCHED_LINALG_INLINE auto view_of(const A &a) {
  return InMemory(SharedAccess<A, Transposed>{a}, a.cols(), a.cols(), Solo{});
}

/// The mapping that leaves every operand where it is.
template <class T, class Group>
class InPlaceMapping {
 public:
  static constexpr bool makes_temporaries = true;
  BATCHED_LINALG_INLINE InPlaceMapping(const Group &group, T *workspace)
      : group_(group), workspace_(workspace) {}

  template <class M>
  BATCHED_LINALG_INLINE auto open(const M &m) const {
    constexpr bool alone = std::is_same_v<Group, Solo>;
    const auto grid = group_.grid(m.rows, m.cols, !alone && is_column_major(m));
    constexpr bool narrow = M::static_cols >= 0 && M::static_cols < 4;
    constexpr int group_size = alone && !on_device && !narrow ? 4 : 1;
    return InMemory<decltype(m.at), std::remove_const_t<decltype(grid)>, group_size>(m.at, m.rows,
                                                                                     m.cols, grid);
  }
  BATCHED_LINALG_INLINE auto open_right_hand_sides(const auto &m) const { return open(m); }
  BATCHED_LINALG_INLINE auto create(const auto &m) const { return open(m); }
  BATCHED_LINALG_INLINE void store(const auto & /*a*/, const auto & /*m*/) const {}

  /// An odd stride avoids bank conflicts.
  BATCHED_LINALG_INLINE auto create_temporary(const Shape &m) {
    return open(Operand<StridedAccess<T, int>>{m, {take(temporary_size(m)), m.cols | 1, 1}});
  }

  template <int Arrays = 1, Distributed A>
  BATCHED_LINALG_INLINE auto per_column(const A &a) {
    return a.template values_in<Arrays>(take(Arrays * a.cols()));
  }

  /// For an algorithm that lays out its own workspace.
  BATCHED_LINALG_INLINE const Group &group() const { return group_; }
  BATCHED_LINALG_INLINE T *take(std::size_t count) {
    workspace_ += count;
    return workspace_ - count;
  }

 private:
  Group group_;
  T *workspace_;
};

}  // namespace batched_linalg::detail
