// Turns an adapter into a Routine. An adapter is a struct that spells a routine's calls once:
//
//   workspace(a, b)    its workspace for these shapes of a and b, if it has one
//   execute(tm, x)     the in-kernel call, where x is a Pointers
//   host(x)            the host call
//   batch(exec, x)     the batch call, if it has one, where x is a Views
#pragma once

#include <Kokkos_Core.hpp>
#include <batched_linalg/batch.hpp>
#include <batched_linalg/batched_linalg.hpp>
#include <concepts>
#include <string>
#include <vector>

#include "adapters/arguments.hpp"
#include "adapters/kernels.hpp"
#include "adapters/matrix_kinds.hpp"
#include "harness/routine.hpp"

namespace test {

using Device = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;

template <class A>
concept Adapter = requires(const Pointers<double, kind::Strided, kind::Strided> &x) {
  { A::execute(bl::serial_tm_t(), x) } -> std::same_as<int>;
};

template <std::floating_point T>
inline constexpr Precision precision_of =
    std::same_as<T, float> ? Precision::float32 : Precision::float64;

template <class Space>
inline constexpr bool is_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;

template <Form form, Adapter A, std::floating_point T, MatrixKind KindA, MatrixKind KindB,
          class Space, MatrixKind KindC>
void call(const Launch &launch) {
  using Args = Pointers<T, KindA, KindB, KindC>;
  if constexpr (form == Form::host) {
    for (int problem = 0; problem < launch.count; ++problem) {
      *return_value(launch, slot::least_return, problem) = A::host(Args(launch, problem));
    }
  } else if constexpr (form == Form::thread) {
    Kokkos::parallel_for("test::thread", Kokkos::RangePolicy<Space>(0, launch.count),
                         ThreadKernel<A, Args>{launch});
  } else if constexpr (form == Form::batch) {
    A::batch(Space(), Views<T, Space>(launch));
  } else {
    TeamKernel<A, Args, Space, form == Form::lanes>{launch}.run();
  }
}

/// Instantiates one form of the routine, to be called in all the ways of that form.
template <Form form, Adapter A, std::floating_point T, MatrixKind KindA = kind::Strided,
          MatrixKind KindB = KindA, class Space = Device, MatrixKind KindC = kind::Strided>
Caller caller() {
  auto ways = ways_of(form, form == Form::host || is_host<Space>);
  for (Way &way : ways) {
    way.layout = KindA::layout.value_or(way.layout);
    way.other_layout = KindB::layout.value_or(way.other_layout);
  }
  return {
      form == Form::batch ? "LayoutStride Views" : std::string(KindA::name) + " and " + KindB::name,
      precision_of<T>,
      ways,
      call<form, A, T, KindA, KindB, Space, KindC>,
      KindA::shape,
      KindB::shape,
      KindC::shape};
}

template <std::floating_point T>
inline constexpr bool is_built =
#ifdef BATCHED_LINALG_ONLY_SCALAR  // For checks that would take too long with both.
    std::same_as<T, BATCHED_LINALG_ONLY_SCALAR>;
#else
    true;
#endif

/// One more caller, unless the build leaves out its scalar. Argument c has the layout of b.
template <Form form, Adapter A, std::floating_point T, MatrixKind KindA,
          MatrixKind KindB = kind::Strided, MatrixKind KindC = kind::Strided>
std::vector<Caller> also() {
  if constexpr (is_built<T>) {
    return {caller<form, A, T, KindA, KindB, Device, KindC>()};
  } else {
    return {};
  }
}

/// Every matrix type, by thread and by team or lanes. Two share each call, to halve the build.
template <Adapter A>
std::vector<Caller> matrix_type_callers() {
  using enum Form;
  using namespace kind;
  return {caller<thread, A, double, Wrapper, ViewLeft>(),
          caller<team, A, float, ViewLeft, Wrapper>(),
          caller<thread, A, float, TransposeWrapper, UserType>(),
          caller<team, A, double, UserType, TransposeWrapper>(),
          caller<thread, A, double, PermutedRows, Mdspan>(),
          caller<lanes, A, float, Mdspan, PermutedRows>(),
          caller<thread, A, float, PaddedSubview, PermutedCols>(),
          caller<team, A, double, PermutedCols, PaddedSubview>(),
          caller<host, A, double, ExtentInt, ViewStride>(),
          caller<lanes, A, double, TransposeView, ExtentInt>(),
          caller<thread, A, float, StaticView<3, 3>, TransposeView>(),
          caller<team, A, double, FixedWrapper<3, 3>, ViewStride>()};
}

template <Adapter A>
Workspace workspace_of(Shape a, Shape b) {
  if constexpr (requires { A::workspace(a, b); }) {
    return A::workspace(a, b);
  } else {
    return {};
  }
}

inline Routine operator+(Routine routine, const std::vector<Caller> &more) {
  routine.callers.insert(routine.callers.end(), more.begin(), more.end());
  return routine;
}

template <Adapter A, std::floating_point T>
std::vector<Caller> every_form() {
  using enum Form;
  std::vector<Caller> callers{caller<host, A, T>(), caller<thread, A, T>(), caller<team, A, T>(),
                              caller<lanes, A, T>()};
  if constexpr (requires(const Views<T, Device> &x) { A::batch(Device(), x); }) {
    callers.push_back(caller<batch, A, T>());
  }
  return callers;
}

/// The routine in every form and both precisions.
template <Adapter A, bool every_matrix_type = BATCHED_LINALG_FULL_TESTS>
Routine adapt(const char *name, const char *batch_name = "") {
  Routine routine{name, batch_name, workspace_of<A>, {}};
  if constexpr (is_built<double>) routine = routine + every_form<A, double>();
  if constexpr (is_built<float>) routine = routine + every_form<A, float>();
  if constexpr (every_matrix_type) routine = routine + matrix_type_callers<A>();
  return routine;
}

}  // namespace test
