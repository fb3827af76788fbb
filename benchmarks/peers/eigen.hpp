// Runs an Eigen solver over a batch, with dynamic sizes and with fixed ones.
#pragma once

#include <Eigen/Core>
#include <concepts>
#include <string>

#include "harness/registry.hpp"
#include "harness/shares.hpp"

namespace bench {

/// Matrix b of a column-major batch, in place.
template <int Rows, int Cols, std::floating_point T>
auto eigen_map(const Batch<T> &batch, int b) {
  return Eigen::Map<Eigen::Matrix<T, Rows, Cols>>(batch.matrix(b), batch.rows, batch.cols);
}

/// Fixed sizes have one right-hand side, and dynamic ones are quicker if told when that is so.
template <int Rows, std::floating_point T>
void with_rhs(const Batch<T> &rhs, int b, const auto &use) {
  if constexpr (Rows == Eigen::Dynamic) {
    if (rhs.cols > 1) return use(eigen_map<Rows, Eigen::Dynamic>(rhs, b));
  }
  use(eigen_map<Rows, 1>(rhs, b));
}

/// Built once per thread, so that Eigen need not allocate for each matrix.
template <class M, class T>
concept EigenMethod =
    std::constructible_from<M, const Batches<T> &> && std::invocable<M &, const Batches<T> &, int>;

template <std::floating_point T, EigenMethod<T> Method>
Launch prepare_eigen(const Batches<T> &batches) {
  return [batches, shares = Shares(batches[0].count)] {
    shares.run([&](int share) {
      Method method(batches);
      for (int b = shares.begin(share); b < shares.end(share); ++b) method(batches, b);
    });
  };
}

template <std::floating_point T, template <std::floating_point, int, int> class Method>
void add_dynamic_eigen(const std::string &routine, const std::string &name) {
  registry<T>().peers.push_back(
      {"eigen", routine, {name, prepare_eigen<T, Method<T, Eigen::Dynamic, Eigen::Dynamic>>}});
}

/// Adds the shapes (Aspect·N) x N, with one right-hand side.
template <std::floating_point T, template <std::floating_point, int, int> class Method, int Aspect,
          int... N>
void add_fixed_eigen(const std::string &routine, const std::string &name) {
  const auto add = [&](int cols, const Prepare<T> &prepare) {
    const auto accepts = [cols](Shape s) {
      return s.rows == Aspect * cols && s.cols == cols && s.rhs <= 1;
    };
    registry<T>().peers.push_back({"eigen-fixed", routine, {name, prepare}, accepts, true});
  };
  (add(N, prepare_eigen<T, Method<T, Aspect * N, N>>), ...);
}

}  // namespace bench
