// One matrix on a CPU core, copied so that SIMD registers run down its columns.
#pragma once

#include <batched_linalg/core/operand.hpp>
#include <batched_linalg/core/pack.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/execution/index_loops.hpp>
#include <cstddef>
#include <type_traits>

namespace batched_linalg::detail {

/// The rows that one register holds.
template <Real T>
struct Stripe {
  int first;

  BATCHED_LINALG_INLINE Pack<T> rows() const {
    return Pack<T>::generate([](int lane) { return static_cast<T>(lane); }) + Pack<T>(first);
  }
  BATCHED_LINALG_INLINE auto operator==(int i) const { return rows() == Pack<T>(i); }
  BATCHED_LINALG_INLINE auto operator>(int i) const { return rows() > Pack<T>(i); }
  BATCHED_LINALG_INLINE auto operator<(int i) const { return rows() < Pack<T>(i); }
};

/// A sum of stripes. One register would wait for each addition, so two take turns.
template <Real T>
struct StripeSum {
  Pack<T> latest = 0, other = 0;

  BATCHED_LINALG_INLINE void operator+=(const Pack<T> &x) {
    Pack<T> next = other + x;
    other = latest, latest = next;
  }
  /// In every lane.
  BATCHED_LINALG_INLINE Pack<T> total() const { return (latest + other).total(); }
};

/// Whole stripes of a column, from row first to row last, and the partial one that has the head.
template <Real T>
struct StripedVector {
  Pack<T> edge;
  typename Pack<T>::Mask at_head;
  const T *column;
  int first, last, edge_row;
  T head;

  BATCHED_LINALG_INLINE void set_head(T x) {
    head = x;
    edge = select(at_head, Pack<T>(x), edge);
  }

  // The edge comes last: the head is often the end of a long chain.
  BATCHED_LINALG_INLINE void each_stripe(const auto &f) const {
    for (int i = first; i < last; i += Pack<T>::width) f(i, Pack<T>::load(column + i));
    f(edge_row, edge);
  }
};

/// A Distributed matrix, column-major, with each column padded by zeros to whole stripes.
template <Real T>
class InStripes : public IndexLoops<true> {
  using P = Pack<T>;
  using Vector = StripedVector<T>;

 public:
  using value_type = T;

  BATCHED_LINALG_INLINE static constexpr int padded(int rows) {
    return stripe_of(rows + P::width - 1);
  }

  BATCHED_LINALG_INLINE InStripes(T *data, int rows, int cols, std::ptrdiff_t stride)
      : IndexLoops{rows, cols}, data_(data), stride_(stride) {}
  BATCHED_LINALG_INLINE std::ptrdiff_t stride() const { return stride_; }

  BATCHED_LINALG_INLINE void each_column(int first, const auto &f) const {
    each_column(first, cols_, f);
  }
  BATCHED_LINALG_INLINE static void each_column(int first, int last, const auto &f) {
    for (int j = first; j < last; ++j) f(Column{j});
  }
  BATCHED_LINALG_INLINE void each_row(Column /*j*/, const auto &f) const {
    for (int i = 0; i < rows_; i += P::width) f(Stripe<T>{i});
  }
  BATCHED_LINALG_INLINE T sum(Column j, const auto &f) const {
    StripeSum<T> sum;
    each_row(j, [&](Stripe<T> i) { sum += f(i); });
    return sum.total()[0];
  }

  BATCHED_LINALG_INLINE P operator()(Stripe<T> i, Column j) const {
    return P::load(address(i.first, j.index));
  }
  BATCHED_LINALG_INLINE void set(Stripe<T> i, Column j, const P &x) const {
    x.store(address(i.first, j.index));
  }

  BATCHED_LINALG_INLINE T entry(int k, Column j) const { return shared(k, j.index); }
  BATCHED_LINALG_INLINE T diagonal(Column j) const { return entry(j.index, j); }

  // A whole stripe is written, because loading one right after a scalar store would stall.
  BATCHED_LINALG_INLINE void set_entry(int k, Column j, T x) const {
    const Stripe<T> i{stripe_of(k)};
    set(i, j, select(i == k, P(x), (*this)(i, j)));
  }

  BATCHED_LINALG_INLINE T dot(const Vector &v, Column j) const {
    StripeSum<T> sum;
    v.each_stripe([&](int i, const P &x) { sum += x * (*this)({i}, j); });
    return sum.total()[0];
  }

  BATCHED_LINALG_INLINE void add_multiple(const Vector &v, T factor, Column j) const {
    const P factors[] = {factor};
    add_to_group(v, factors, j.index);
  }

  BATCHED_LINALG_INLINE void add_multiples(const Vector &v, const auto &factor_of,
                                           int first) const {
    each_group_of<4>(first, cols_, [&]<int Count>(Adjacent<Count> j) {
      P factors[Count];
      unrolled<Count>([&](int c) { factors[c] = factor_of(Column{j.index + c}); });
      add_to_group(v, factors, j.index);
    });
  }

  BATCHED_LINALG_INLINE void add_projections(const Vector &v, const auto &make_factor,
                                             int first) const {
    const P factor = make_factor();
    each_group_of<4>(first, cols_, [&](auto group) { project(v, factor, group); });
  }

  BATCHED_LINALG_INLINE Vector below(int i, int k) const {
    const Stripe<T> edge{stripe_of(i)};
    return share(i, k, edge.first + P::width, rows_, edge > i);
  }
  BATCHED_LINALG_INLINE Vector above(int i, int k) const {
    const Stripe<T> edge{stripe_of(i)};
    return share(i, k, 0, edge.first, edge < i);
  }

  BATCHED_LINALG_INLINE T squared_tail_norm(const Vector &v) const {
    StripeSum<T> sum;
    v.each_stripe([&](int, const P &x) { sum += x * x; });
    return sum.total()[0];
  }

  BATCHED_LINALG_INLINE T shared(int i, int k) const { return *address(i, k); }
  BATCHED_LINALG_INLINE static Column column(int k) { return {k}; }
  BATCHED_LINALG_INLINE static bool any(bool condition) { return condition; }
  BATCHED_LINALG_INLINE static bool anywhere(bool condition) { return condition; }
  BATCHED_LINALG_INLINE static void sync() {}

  BATCHED_LINALG_INLINE void each_row_group(int first, const auto &f) const {
    constexpr int group = 4 * P::width;
    const int top = stripe_of(first);
    int i = padded(rows_);
    for (; i - group >= top; i -= group) f(Adjacent<4>{i - group});
    if (i - group / 2 >= top) f(Adjacent<2>{i -= group / 2});
    if (i > top) f(Adjacent<1>{top});
  }
  template <int Count>
  BATCHED_LINALG_INLINE Pack<T, Count> get(Adjacent<Count> stripes, int j) const {
    return Pack<T, Count>::load(address(stripes.index, j));
  }
  template <int Count>
  BATCHED_LINALG_INLINE void put(Adjacent<Count> stripes, int j, const Pack<T, Count> &x) const {
    x.store(address(stripes.index, j));
  }

  // One chain of additions would wait for each.
  BATCHED_LINALG_INLINE static auto sum_along(int last, const auto &f) {
    decltype(f(0)) even(empty_sum<T>), odd(empty_sum<T>);
    if (last % 2 != 0) odd = f(0);
    for (int j = last % 2; j < last; j += 2)
      keep_scalar(), even = even + f(j), odd = odd + f(j + 1);
    return even + odd;
  }
  template <int Count>
  BATCHED_LINALG_INLINE void update_below(Adjacent<Count> stripes, int k, const auto &f) const {
    using Group = Pack<T, Count>;
    Group x = get(stripes, k),
          rows = Group::generate([](int lane) { return static_cast<T>(lane); });
    put(stripes, k, select(rows > Group(k - stripes.index), f(x), x));
  }
  BATCHED_LINALG_INLINE auto row(int k) const { return RowOf<InStripes>{*this, k}; }

  BATCHED_LINALG_INLINE void across(int first, const auto &f) const { spread(first, cols_, f); }
  BATCHED_LINALG_INLINE static void spread(int first, int last, const auto &f) {
    for (int i = first; i < last; ++i) f(i);
  }
  BATCHED_LINALG_INLINE void write(int i, int j, T x) const { *address(i, j) = x; }
  BATCHED_LINALG_INLINE static bool leads() { return true; }

  BATCHED_LINALG_INLINE T *address(int i, int j) const { return data_ + j * stride_ + i; }

  /// For a matrix that is filled entry by entry. It clears the last stripe.
  BATCHED_LINALG_INLINE void clear_padding() const {
    if (rows_ > 0) each_column(0, [&](Column j) { set({stripe_of(rows_ - 1)}, j, 0); });
  }

 private:
  BATCHED_LINALG_INLINE static constexpr int stripe_of(int i) { return i & -P::width; }

  BATCHED_LINALG_INLINE Vector share(int i, int k, int first, int last,
                                     const typename P::Mask &inside) const {
    const Stripe<T> edge{stripe_of(i)};
    const P kept = select(inside, (*this)(edge, column(k)), P(0));
    return {kept, edge == i, address(0, k), first, last, edge.first, shared(i, k)};
  }

  template <int Count>
  BATCHED_LINALG_INLINE void project(const Vector &v, const P &factor, Adjacent<Count> j) const {
    std::conditional_t<(Count > 2), P, StripeSum<T>> dots[Count];
    if constexpr (Count > 2) unrolled<Count>([&](int c) { dots[c] = 0; });
    v.each_stripe([&](int i, const P &x) {
      BATCHED_LINALG_UNROLL
      for (int c = 0; c < Count; ++c) dots[c] += x * P::load(address(i, j.index + c));
    });
    P w[Count];
    unrolled<Count>([&](int c) { w[c] = dots[c].total() * factor; });
    add_to_group(v, w, j.index);
  }

  template <int Count>
  BATCHED_LINALG_INLINE void add_to_group(const Vector &v, const P (&w)[Count], int j) const {
    v.each_stripe([&](int i, const P &x) {
      BATCHED_LINALG_UNROLL
      for (int c = 0; c < Count; ++c)
        (P::load(address(i, j + c)) + w[c] * x).store(address(i, j + c));
    });
  }

  T *data_;
  std::ptrdiff_t stride_;
};

/// The mapping that copies each operand into a buffer, whatever its layout.
template <Real T>
class StripedMapping {
  using P = Pack<T>;

 public:
  /// The scalars of buffer that an operand takes.
  BATCHED_LINALG_INLINE static constexpr std::size_t size_of(const Shape &m) {
    return static_cast<std::size_t>(stride_for(m.rows)) * m.cols;
  }

  BATCHED_LINALG_INLINE StripedMapping(T *buffer, T *workspace)
      : buffer_(buffer), workspace_(workspace) {}

  template <class M>
  BATCHED_LINALG_INLINE InStripes<T> open(const M &m) {
    InStripes<T> a = take(m);
    a.each_row({}, [&](Stripe<T> i) {
      const auto fill = [&](const auto &row_of) {
        a.each_column(0, is_lower<M> ? min(i.first + P::width, m.cols) : m.cols, [&](Column j) {
          const P x = P::generate([&](int lane) -> T { return m.at(row_of(lane), j.index); });
          a.set(i, j, select(i < m.rows, x, P(0)));
        });
      };
      if (i.first + P::width <= m.rows) return fill([&](int lane) { return i.first + lane; });
      if (i.first + 1 == m.rows) return fill([&](int /*lane*/) { return i.first; });
      fill([&](int lane) { return min(i.first + lane, m.rows - 1); });
    });
    return a;
  }
  BATCHED_LINALG_INLINE InStripes<T> open_right_hand_sides(const auto &m) { return open(m); }

  BATCHED_LINALG_INLINE InStripes<T> create(const Shape &m) {
    InStripes<T> a = take(m);
    a.clear_padding();
    return a;
  }

  template <class M>
  BATCHED_LINALG_INLINE static void store(const InStripes<T> &a, const M &m) {
    a.each_row({}, [&](Stripe<T> i) {
      const int rows = m.rows - i.first;
      // A stripe needs no tests left of the diagonal.
      const int plain = rows < P::width ? 0 : (is_lower<M> ? min(i.first, m.cols) : m.cols);
      a.each_column(0, plain, [&](Column j) {
        unrolled<P::width>(
            [&](int r) { m.at(i.first + r, j.index) = a.shared(i.first + r, j.index); });
      });
      for (int r = i.first; r < min(i.first + P::width, m.rows); ++r) {
        for (int j = plain; j < (is_lower<M> ? min(r + 1, m.cols) : m.cols); ++j)
          keep_scalar(), m.at(r, j) = a.shared(r, j);
      }
    });
  }

  template <int Arrays = 1>
  BATCHED_LINALG_INLINE ValuesInMemory<T, Arrays> per_column(const InStripes<T> &a) {
    workspace_ += Arrays * a.cols();
    return {workspace_ - Arrays * a.cols(), true};
  }

 protected:
  BATCHED_LINALG_INLINE InStripes<T> take(const Shape &m) {
    buffer_ += size_of(m);
    return {buffer_ - size_of(m), m.rows, m.cols, stride_for(m.rows)};
  }

 private:
  /// A large power of two would put a row in few of the cache's sets.
  BATCHED_LINALG_INLINE static constexpr int stride_for(int rows) {
    const int padded = InStripes<T>::padded(rows);
    return padded + (padded * sizeof(T) % 512 == 0 ? P::width : 0);
  }
  T *buffer_;
  T *workspace_;
};

/// The scalars of buffer that a routine's operands and temporaries take.
template <class Algorithm, class Mapping>
BATCHED_LINALG_INLINE constexpr std::size_t striped_size(const Shape &a, const auto &...rest) {
  const std::size_t temporary = max(Mapping::size_of(a), Mapping::size_of(a.transposed()));
  return (Mapping::size_of(a) + ... + Mapping::size_of(rest)) + Algorithm::temporaries * temporary +
         Mapping::size_of({a.rows, 1});
}

}  // namespace batched_linalg::detail
