// One matrix on a CPU core, copied so that SIMD registers run along its rows. That suits
// elimination, which exchanges them.
#pragma once

#include <batched_linalg/execution/in_stripes.hpp>
#include <cstddef>
#include <type_traits>

namespace batched_linalg::detail {

/// The columns that one register holds.
template <Real T>
struct ColumnStripe {
  int first;
  Pack<T> index;
  typename Pack<T>::Mask active;
};

/// Rows first to last - 1 of a column. Its head acts on no row.
template <Real T>
struct SteppedVector {
  const T *column;
  std::ptrdiff_t stride;
  int first, last;
  Pack<T> head;

  BATCHED_LINALG_INLINE T operator[](int i) const { return column[i * stride]; }
  BATCHED_LINALG_INLINE static void set_head(const Pack<T> & /*zero*/) {}
};

/// The part of a Distributed matrix that elimination needs. The lanes of a register own the
/// columns, as those of a GPU would. If Stripes is not 0, a row has so many.
template <Real T, int Stripes>
class InRowStripes : public IndexLoops<true> {
  using P = Pack<T>;
  using Mask = typename P::Mask;
  using Columns = ColumnStripe<T>;
  using Vector = SteppedVector<T>;

 public:
  using value_type = P;
  static constexpr bool in_row_stripes = true;

  struct Values {
    T *values;
    BATCHED_LINALG_INLINE void set(const Columns &j, const P &x) const {
      x.store(values + j.first);
    }
    BATCHED_LINALG_INLINE P operator[](const Columns &j) const { return P::load(values + j.first); }
    BATCHED_LINALG_INLINE P shared(int k) const { return values[k]; }
  };

  /// It also takes one stripe of workspace.
  BATCHED_LINALG_INLINE InRowStripes(const InStripes<T> &transposed, T *workspace)
      : IndexLoops{transposed.cols(), transposed.rows()},
        data_(transposed.address(0, 0)),
        stride_(Stripes > 0 ? Stripes * P::width : transposed.stride()),
        scales_(workspace) {}
  BATCHED_LINALG_INLINE InStripes<T> transposed() const { return {data_, cols_, rows_, stride_}; }

  BATCHED_LINALG_INLINE void each_column(int first, const auto &f) const {
    each_column(first, cols_, f);
  }
  /// A few earlier columns may come along.
  BATCHED_LINALG_INLINE static void each_column(int first, int last, const auto &f) {
    if constexpr (Stripes > 0) {
      unrolled<Stripes>([&](int s) { f(columns(s * P::width, last)); });
    } else {
      for (int j = panel_of(first); j < last; j += P::width) f(columns(j, last));
    }
  }
  BATCHED_LINALG_INLINE void each_row(const Columns & /*j*/, const auto &f) const {
    each_single_row(f);
  }
  BATCHED_LINALG_INLINE P sum(const Columns &j, const auto &f) const {
    StripeSum<T> sum;
    each_row(j, [&](int i) { sum += f(i); });
    return sum.latest + sum.other;
  }

  BATCHED_LINALG_INLINE P operator()(int i, const Columns &j) const {
    return P::load(address(i, j.first));
  }
  BATCHED_LINALG_INLINE void set(int i, const Columns &j, const P &x) const {
    x.store(address(i, j.first));
  }
  BATCHED_LINALG_INLINE P entry(int k, const Columns &j) const { return (*this)(k, j); }
  BATCHED_LINALG_INLINE void set_entry(int k, const Columns &j, const P &x) const { set(k, j, x); }
  BATCHED_LINALG_INLINE P diagonal(const Columns &j) const {
    return P::generate([&](int c) { return shared(min(j.first + c, rows_ - 1), j.first + c); });
  }
  /// The entries of the first column in the rows that j numbers.
  BATCHED_LINALG_INLINE P entry_at(const Columns &j) const {
    return P::generate([&](int c) { return shared(min(j.first + c, rows_ - 1), 0); });
  }

  // From the bottom up, the order in which a back substitution needs the rows.
  BATCHED_LINALG_INLINE void add_multiple(const Vector &v, const P &factor,
                                          const Columns &j) const {
    for (int i = v.last - 1; i >= v.first; --i) set(i, j, (*this)(i, j) + factor * v[i]);
  }

  BATCHED_LINALG_INLINE Vector below(int i, int k) const {
    return {address(0, k), stride_, i + 1, rows_, shared(i, k)};
  }
  BATCHED_LINALG_INLINE Vector above(int i, int k) const {
    return {address(0, k), stride_, 0, i, shared(i, k)};
  }

  BATCHED_LINALG_INLINE T shared(int i, int k) const { return *address(i, k); }
  BATCHED_LINALG_INLINE static bool any(const Mask &mask) { return any_lane(mask); }
  BATCHED_LINALG_INLINE static bool anywhere(const Mask &mask) { return any_lane(mask); }
  BATCHED_LINALG_INLINE static void sync() {}
  BATCHED_LINALG_INLINE static bool leads() { return true; }
  BATCHED_LINALG_INLINE static Columns column(int k) { return columns(k & -P::width, k + 1); }

  BATCHED_LINALG_INLINE void each_single_row(const auto &f) const {
    for (int i = 0; i < rows_; ++i) f(i);
  }
  BATCHED_LINALG_INLINE void each_along(const auto &f) const { each_column(0, f); }
  BATCHED_LINALG_INLINE P sum_along(int last, const auto &f) const {
    P sum = empty_sum<T>;
    each_column(0, last, [&](const Columns &j) { sum += f(j); });
    return sum.total();
  }
  BATCHED_LINALG_INLINE P get(int i, const Columns &j) const { return (*this)(i, j); }
  BATCHED_LINALG_INLINE void put(int i, const Columns &j, const P &x) const { set(i, j, x); }

  // Step k of an elimination makes the next three calls, in order. Each keeps in registers what the
  // next needs first, as a step mostly waits for the one before.

  /// The row, from k on, of the largest entry of column k.
  BATCHED_LINALG_INLINE int largest_below(int k) {
    if (k == panel_of(k)) {
      largest_ = {-1, k};
      for (int i = k; i < rows_; ++i) largest_.consider(abs(shared(i, k)), i);
    }
    return largest_.row;
  }

  BATCHED_LINALG_INLINE T pivot_size() const { return largest_.size; }

  BATCHED_LINALG_INLINE void exchange_rows(int k, int p, int first) {
    if (panel_of(k) < cols_) pivot_row_ = Panel::load(address(p, panel_of(k)));
    if (k + 1 < cols_) beside_pivot_ = shared(p, k + 1);
    each_column(first, [&](const Columns &j) {
      const P x = entry(k, j), y = entry(p, j);
      set(p, j, x);
      set(k, j, y);
    });
  }

  /// a_j += scale a_kj v for the columns from first on, where v is below(k, k) of the matrix that
  /// is factored. If that is this one, first is k + 1, and otherwise 0.
  BATCHED_LINALG_INLINE void add_multiples_of_row(const Vector &v, T scale, int k, int first) {
    const bool own = first > 0;
    if (own || Stripes > 0) update_panel(v, scale, k, own);
    if constexpr (Stripes == 0) {
      // The stripes beyond the panel are not needed yet, so they take several steps at once.
      const int step = k & (depth - 1);
      scales_[step] = scale;
      if (step < depth - 1 && k + 2 < rows_) return;
      const int later = own ? panel_of(k) + P::width : 0, top = k - step;
      if (later < cols_)
        catch_up(address(top, later), stride_, rows_ - top, cols_ - later,
                 &v.column[top * v.stride - step], v.stride, scales_);
    }
  }

 private:
  /// The stripes that a step updates at once: that of its column, or all if their number is fixed.
  using Panel = Pack<T, max(Stripes, 1)>;
  static constexpr int depth = min(P::width, 4);

  struct Candidate {
    T size;
    int row;
    BATCHED_LINALG_INLINE void consider(T other, int other_row) {
      // Were both to use one comparison, GCC would make a branch that no CPU can predict.
      row = other <= size ? row : other_row;
      size = max(size, other);
    }
  };

  BATCHED_LINALG_INLINE static int panel_of(int k) { return Stripes > 0 ? 0 : k & -P::width; }
  BATCHED_LINALG_INLINE T *address(int i, int j) const { return data_ + i * stride_ + j; }
  BATCHED_LINALG_INLINE static Columns columns(int first, int last) {
    const Stripe<T> j{first};
    return {first, j.rows(), j < last};
  }

  BATCHED_LINALG_INLINE void update_panel(const Vector &v, T scale, int k, bool own) {
    const int j = panel_of(k);
    const Panel places = Panel::generate([](int c) { return static_cast<T>(c); });
    const Panel factors =
        scale * (own ? select(places > Panel(k - j), pivot_row_, Panel(0)) : pivot_row_);
    const T next_factor = scale * beside_pivot_;
    largest_ = {-1, k + 1};
    for (int i = v.first; i < v.last; ++i) {
      if (own) largest_.consider(abs(shared(i, k + 1) + next_factor * v[i]), i);
      (Panel::load(address(i, j)) + factors * v[i]).store(address(i, j));
    }
  }

  /// Makes depth steps on a block, or one for each row but the last. Their vectors are the columns
  /// of l.
  BATCHED_LINALG_INLINE static void catch_up(T *block, std::ptrdiff_t stride, int rows, int cols,
                                             const T *l, std::ptrdiff_t l_stride, const T *scales) {
    each_group_of<2>(0, InStripes<T>::padded(cols) / P::width,
                     [&]<int Count>(Adjacent<Count> stripes) {
                       using Group = Pack<T, Count>;
                       Group factors[depth];
                       const auto update = [&](int i, int steps) {
                         T *const row = block + i * stride + stripes.index * P::width;
                         Group x = Group::load(row);
                         unrolled<depth>([&](int s) {
                           if (s < steps) x += factors[s] * l[i * l_stride + s];
                         });
                         x.store(row);
                         return x;
                       };
                       unrolled<depth>([&](int s) {
                         const Group x = s < rows ? update(s, s) : 0;
                         factors[s] = s + 1 < rows ? x * scales[s] : 0;
                       });
                       for (int i = depth; i < rows; ++i) update(i, depth);
                     });
  }

  T *data_;
  std::ptrdiff_t stride_;
  T *scales_;
  Candidate largest_{};
  Panel pivot_row_ = 0;
  T beside_pivot_ = 0;
};

/// The mapping that has Base copy the transposes of the operands. If Stripes is not 0, the matrix
/// that is opened has so many, and its right-hand sides have one.
template <Real T, class Base = StripedMapping<T>, int Stripes = 0>
class RowStripedMapping : Base {
 public:
  /// The scalars of buffer that an operand takes, with its workspace and three arrays of values.
  BATCHED_LINALG_INLINE static constexpr std::size_t size_of(const Shape &m) {
    return Base::size_of({max(m.cols, 1), m.rows + 4});
  }

  using Base::Base;

  BATCHED_LINALG_INLINE InRowStripes<T, Stripes> open(const auto &m) {
    return {Base::open(m.transposed()), take_row(1)};
  }
  BATCHED_LINALG_INLINE InRowStripes<T, min(Stripes, 1)> open_right_hand_sides(const auto &m) {
    return {Base::open(m.transposed()), take_row(1)};
  }
  BATCHED_LINALG_INLINE InRowStripes<T, 0> create(const Shape &m) {
    return {Base::create(m.transposed()), take_row(1)};
  }
  BATCHED_LINALG_INLINE void store(const auto &a, const auto &m) const {
    Base::store(a.transposed(), m.transposed());
  }

  template <Distributed A>
  BATCHED_LINALG_INLINE typename A::Values per_column(const A &a) {
    return {take_row(a.cols())};
  }

 private:
  BATCHED_LINALG_INLINE T *take_row(int cols) { return this->take({cols, 1}).address(0, 0); }
};

/// The stripes that suit an algorithm.
template <class Algorithm, Real T, class Base = StripedMapping<T>>
using StripesFor =
    std::conditional_t<Algorithm::Tuning::row_stripes, RowStripedMapping<T, Base>, Base>;

}  // namespace batched_linalg::detail
