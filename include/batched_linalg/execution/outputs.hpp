// Outputs that a caller may skip.
#pragma once

#include <batched_linalg/core/operand.hpp>
#include <batched_linalg/execution/distributed.hpp>

namespace batched_linalg::detail {

/// One that may have been skipped at run time.
template <class A>
struct Optional {
  A matrix;
  bool given;

  BATCHED_LINALG_INLINE void if_given(const auto &f) {
    if (given) f(matrix);
  }
};

/// One whose type says that it is skipped.
struct Absent {
  BATCHED_LINALG_INLINE static void if_given(const auto & /*f*/) {}
};

template <class M>
BATCHED_LINALG_INLINE auto make_optional(const M &operand, const auto &create) {
  if constexpr (MaybeGiven<M>) {
    return Optional<decltype(create(operand))>{create(operand), operand.given};
  } else {
    return Absent{};
  }
}

BATCHED_LINALG_INLINE auto create_optional(auto &mapping, const auto &operand) {
  return make_optional(operand, [&](const auto &m) { return mapping.create(m); });
}

/// One that starts as the identity matrix.
BATCHED_LINALG_INLINE auto create_identity(auto &mapping, const auto &operand) {
  auto result = create_optional(mapping, operand);
  result.if_given([](auto &q) { set_identity(q, 0, q.cols()); });
  return result;
}

/// Opens a triangular factor that is only read.
BATCHED_LINALG_INLINE auto open_factor(auto &mapping, const auto &operand) {
  if constexpr (requires { mapping.open_factor(operand); }) {
    return mapping.open_factor(operand);
  } else {
    return mapping.open(operand);
  }
}

/// Such a mapping also has create_over and create_row.
template <class Mapping>
concept ShortOfMemory = Mapping::short_of_memory;

/// One whose column k + lag is first written when column k of a is done with. Where memory is
/// short, it takes that column's place.
template <class Mapping, Distributed A>
BATCHED_LINALG_INLINE auto create_over(Mapping &mapping, const auto &operand, const A &a, int lag) {
  if constexpr (ShortOfMemory<Mapping>) {
    return make_optional(operand, [&](const auto &m) { return mapping.create_over(m, a, lag); });
  } else {
    return create_optional(mapping, operand);
  }
}

}  // namespace batched_linalg::detail
