// What an adapter receives: the slots of a launch, as the types that the library takes.
#pragma once

#include <Kokkos_Core.hpp>
#include <concepts>
#include <cstddef>

#include "adapters/matrix_kinds.hpp"
#include "harness/routine.hpp"

namespace test {

/// Null if the argument is left out.
template <class T>
KOKKOS_FUNCTION T *first_entry(const Slot &s, int problem) {
  if (!s.present) return nullptr;
  return reinterpret_cast<T *>(s.data) + s.offset + problem * s.batch_stride;
}

/// The arguments of one problem, as pointers, for the host and in-kernel forms.
template <std::floating_point T, MatrixKind KindA, MatrixKind KindB,
          MatrixKind KindC = kind::Strided>
class Pointers {
  template <MatrixKind Kind>
  using MatrixOf = decltype(Kind::make(static_cast<T *>(nullptr), Slot{}));

  MatrixOf<KindA> matrix_a_;
  MatrixOf<KindB> matrix_b_;
  MatrixOf<KindC> matrix_c_;

 public:
  KOKKOS_FUNCTION Pointers(const Launch &launch, int problem)
      : matrix_a_(
            KindA::make(first_entry<T>(launch.slots[slot::a], problem), launch.slots[slot::a])),
        matrix_b_(
            KindB::make(first_entry<T>(launch.slots[slot::b], problem), launch.slots[slot::b])),
        matrix_c_(
            KindC::make(first_entry<T>(launch.slots[slot::c], problem), launch.slots[slot::c])),
        a(launch.slots[slot::a].present ? &matrix_a_ : nullptr),
        b(launch.slots[slot::b].present ? &matrix_b_ : nullptr),
        c(launch.slots[slot::c].present ? &matrix_c_ : nullptr),
        v(first_entry<T>(launch.slots[slot::v], problem)),
        w(first_entry<T>(launch.slots[slot::w], problem)),
        i(first_entry<int>(launch.slots[slot::i], problem)),
        j(first_entry<int>(launch.slots[slot::j], problem)),
        scratch(first_entry<T>(launch.slots[slot::scratch], problem)),
        iscratch(first_entry<std::size_t>(launch.slots[slot::iscratch], problem)),
        options(launch.options) {}
  Pointers(const Pointers &) = delete;
  Pointers &operator=(const Pointers &) = delete;

  MatrixOf<KindA> *a;
  MatrixOf<KindB> *b;
  MatrixOf<KindC> *c;
  T *v, *w;
  int *i, *j;
  T *scratch;
  std::size_t *iscratch;
  const double *options;
};

/// The arguments of all problems, as Views, for the batch form.
template <std::floating_point T, class Space>
struct Views {
  template <class Data>
  using View = Kokkos::View<Data, Kokkos::LayoutStride, Space, Kokkos::MemoryUnmanaged>;

  explicit Views(const Launch &whole) : launch(whole) {}
  bool has(int s) const { return launch.slots[s].present; }

  /// Calls f with the matrices of a slot, or with nullptr if they are left out.
  void optional(int s, const auto &f) const { has(s) ? f(view<T ***>(s)) : f(nullptr); }

  template <class Data>
  View<Data> view(int index) const {
    const Slot &s = launch.slots[index];
    const int extents[] = {launch.count, s.rows, s.cols};
    const int strides[] = {s.batch_stride, s.row_stride, s.col_stride};
    Kokkos::LayoutStride layout;
    for (std::size_t dim = 0; dim < View<Data>::rank(); ++dim) {
      layout.dimension[dim] = extents[dim];
      layout.stride[dim] = strides[dim];
    }
    return View<Data>(first_entry<typename View<Data>::value_type>(s, 0), layout);
  }

  const Launch &launch;
  View<T ***> a = view<T ***>(slot::a), b = view<T ***>(slot::b), c = view<T ***>(slot::c);
  View<T **> v = view<T **>(slot::v), w = view<T **>(slot::w);
  View<int **> i = view<int **>(slot::i), j = view<int **>(slot::j);
  View<int *> status = view<int *>(slot::least_return);
  const double *options = launch.options;
};

}  // namespace test
