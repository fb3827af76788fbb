// What counts as a matrix, and how its shape and scalar are found.
#pragma once

#include <batched_linalg/core/scalar.hpp>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace batched_linalg::detail {

// These hide the library's own GetNrows and GetNcols, leaving only argument-dependent lookup.
void GetNrows() = delete;
void GetNcols() = delete;

template <class M>
concept SizedByLookup = requires(M &m) {
  GetNrows(m);
  GetNcols(m);
};

template <class M>
concept SizedByExtentInt = requires(M &m) { m.extent_int(0); };

template <class M>
concept SizedByExtent = SizedByExtentInt<M> || requires(M &m) { m.extent(0); };

template <class M>
concept HasOtherRankThanTwo = requires { requires(M::rank() != 2); };

/// It counts as one column.
template <class M>
concept VectorView = Kokkos::is_view_v<M> && M::rank() == 1;

template <int Dimension, SizedByExtent M>
BATCHED_LINALG_INLINE constexpr int extent(const M &m) {
  if constexpr (SizedByExtentInt<const M>) {
    return m.extent_int(Dimension);
  } else {
    return static_cast<int>(m.extent(Dimension));
  }
}

template <class M>
BATCHED_LINALG_INLINE constexpr int nrows(M &m) {
  if constexpr (SizedByLookup<M>) {
    return static_cast<int>(GetNrows(m));
  } else {
    return extent<0>(m);
  }
}

template <class M>
BATCHED_LINALG_INLINE constexpr int ncols(M &m) {
  if constexpr (VectorView<M>) {
    return 1;
  } else if constexpr (SizedByLookup<M>) {
    return static_cast<int>(GetNcols(m));
  } else {
    return extent<1>(m);
  }
}

// Kokkos::mdspan has operator() only before C++23, and operator[] from then on.
template <class M>
concept IndexedByCall = requires(M &m) { m(0, 0); };

template <class M>
concept IndexedByMapping = requires(M &m) { m.accessor().access(m.data_handle(), 0); };

template <class M>
BATCHED_LINALG_INLINE constexpr decltype(auto) entry(M &m, int i, int j) {
  if constexpr (VectorView<M>) {
    return m(i);
  } else if constexpr (IndexedByCall<M>) {
    return m(i, j);
  } else {
    return m.accessor().access(m.data_handle(), m.mapping()(i, j));
  }
}

template <class M>
concept Matrix =
    VectorView<M> || (!HasOtherRankThanTwo<M> && (SizedByLookup<M> || SizedByExtent<M>) &&
                      (IndexedByCall<M> || IndexedByMapping<M>));

template <class M>
using EntryOf = decltype(entry(std::declval<M &>(), 0, 0));

template <class M>
struct ValueTraits {
  using type = std::remove_cvref_t<EntryOf<M>>;
};

// An entry may be a proxy, as in an atomic View.
template <class M>
  requires std::is_class_v<std::remove_cvref_t<EntryOf<M>>> && Real<typename M::value_type>
struct ValueTraits<M> {
  using type = typename M::value_type;
};

template <class M>
using ValueOf = typename ValueTraits<M>::type;

template <class M>
concept WritableMatrix = Matrix<M> && std::is_assignable_v<EntryOf<M>, ValueOf<M>>;

/// Stands for a size that is known only at run time.
inline constexpr int dynamic = -1;

template <class M, int Dimension>
inline constexpr int static_size = dynamic;

// A run-time extent is 0 in a View and the largest size_t in an mdspan; neither passes.
template <class M, int Dimension>
  requires(!VectorView<M> && M::static_extent(Dimension) > 0 &&
           M::static_extent(Dimension) < (1U << 30U))
inline constexpr int static_size<M, Dimension> = static_cast<int>(M::static_extent(Dimension));

}  // namespace batched_linalg::detail

namespace batched_linalg {

/// The rows of a View, an mdspan, a wrapper, or any type with extent_int.
template <detail::SizedByExtent M>
BATCHED_LINALG_INLINE constexpr int GetNrows(const M &m) {
  return detail::extent<0>(m);
}

/// Its columns.
template <detail::SizedByExtent M>
BATCHED_LINALG_INLINE constexpr int GetNcols(const M &m) {
  return detail::extent<1>(m);
}

}  // namespace batched_linalg
