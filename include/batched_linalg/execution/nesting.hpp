// Temporaries, and running one routine inside another on matrices that stay where the mapping has
// put them.
#pragma once

#include <batched_linalg/core/operand.hpp>
#include <batched_linalg/execution/distributed.hpp>
#include <batched_linalg/execution/outputs.hpp>

namespace batched_linalg::detail {

template <class Mapping>
concept MakesTemporaries = Mapping::makes_temporaries;

template <class Mapping>
BATCHED_LINALG_INLINE auto create_temporary(Mapping &mapping, const auto &shape) {
  if constexpr (MakesTemporaries<Mapping>) {
    return mapping.create_temporary(shape);
  } else {
    return mapping.create(shape);
  }
}

/// A matrix with no operand behind it, of the scalar of like. Rows and Cols give its shape if the
/// types do.
template <int Rows, int Cols, class M>
BATCHED_LINALG_INLINE auto temporary(auto &mapping, const M & /*like*/, int rows, int cols) {
  return create_temporary(mapping,
                          Temporary<typename M::value_type, Rows, Cols>{{rows, cols, true}});
}

/// One column with the rows of a.
template <Distributed A>
BATCHED_LINALG_INLINE auto temporary_column(auto &mapping, const A &a) {
  if constexpr (InThreadRegisters<A>) {
    return A(a.rows(), 1, 0);
  } else if constexpr (InSeveralLanes<A>) {
    return mapping.create_column(a.rows());
  } else {
    return create_temporary(mapping, Shape{a.rows(), 1, true});
  }
}

/// A Distributed matrix as an operand of the inner routine.
template <Distributed A>
struct Held : Shape {
  static constexpr int static_rows = dynamic, static_cols = dynamic;
  A *matrix;
};

template <Distributed A>
BATCHED_LINALG_INLINE Held<A> hold(A &a, bool given = true) {
  return {{a.rows(), a.cols(), given}, &a};
}
template <Distributed A>
BATCHED_LINALG_INLINE Held<A> hold(Optional<A> &a) {
  return hold(a.matrix, a.given);
}
BATCHED_LINALG_INLINE Skipped hold(Absent /*a*/) { return optional_output(nullptr); }

/// The mapping of the inner routine. A copy of a matrix in memory shares its entries, and one in
/// registers costs nothing.
template <class Mapping>
struct Nested {
  static constexpr bool makes_temporaries = true;
  Mapping &outer;

  template <Distributed A>
  BATCHED_LINALG_INLINE static A open(const Held<A> &m) {
    return *m.matrix;
  }
  BATCHED_LINALG_INLINE static auto create(const auto &m) { return open(m); }
  BATCHED_LINALG_INLINE auto create_temporary(const auto &m) {
    return detail::create_temporary(outer, m);
  }

  template <Distributed A>
  BATCHED_LINALG_INLINE static void store(const A &a, const Held<A> &m) {
    *m.matrix = a;
    a.sync();
  }

  template <int Arrays = 1>
  BATCHED_LINALG_INLINE auto per_column(const auto &a) {
    return outer.template per_column<Arrays>(a);
  }
};

template <class Inner, class Mapping>
BATCHED_LINALG_INLINE auto run_nested(Mapping &mapping, const auto &...operands) {
  Nested<Mapping> nested{mapping};
  return Inner::run(nested, operands...);
}

}  // namespace batched_linalg::detail
