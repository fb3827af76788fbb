// Memory for all operands of a batch, and the moves between it and host matrices.
#pragma once

#include <Kokkos_Core.hpp>
#include <concepts>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "harness/matrix.hpp"
#include "harness/operand.hpp"
#include "harness/problem.hpp"

namespace bench {

/// The strides of an operand in a layout, with no memory yet.
template <std::floating_point T>
Batch<T> lay_out(const Operand &operand, int count, Layout layout) {
  const std::int64_t rows = operand.rows;
  const std::int64_t cols = operand.cols;
  const auto with_strides = [&](std::int64_t batch, std::int64_t row, std::int64_t col) {
    return Batch<T>{nullptr, count, operand.rows, operand.cols, batch, row, col};
  };
  if (layout == Layout::left) return with_strides(1, count, count * rows);
  if (layout == Layout::right) return with_strides(rows * cols, cols, 1);
  if (layout == Layout::columns) return with_strides(rows * cols, 1, rows);
  return with_strides((rows + 1) * (cols + 1), cols + 1, 1);
}

/// Matrix b of `to` becomes matrix b·step of `from`, wrapping around.
template <std::floating_point T>
void copy_matrices(const Batch<T> &to, const Batch<T> &from, double step) {
  const std::int64_t rows = std::int64_t{to.count} * to.rows;
  Kokkos::parallel_for(
      "bench::copy_matrices", Kokkos::RangePolicy<Exec>(0, rows), KOKKOS_LAMBDA(std::int64_t i) {
        const auto b = static_cast<int>(i / to.rows);
        const auto r = static_cast<int>(i % to.rows);
        const int source = static_cast<int>(Kokkos::round(b * step)) % from.count;
        for (int c = 0; c < to.cols; ++c) to(b, r, c) = from(source, r, c);
      });
}

/// One allocation holds every operand, so that one copy restores them all.
template <std::floating_point T>
class Workset {
 public:
  Workset(std::vector<Operand> operands, int count, Layout layout, bool contiguous_vectors = false)
      : operands_(std::move(operands)) {
    for (const Operand &operand : operands_) {
      const bool contiguous = operand.is_vector && contiguous_vectors;
      batches_.push_back(lay_out<T>(operand, count, contiguous ? Layout::right : layout));
    }
    allocate();
  }

  const std::vector<Operand> &operands() const { return operands_; }
  const Batches<T> &batches() const { return batches_; }

  /// The same arrangement in memory of its own.
  Workset twin() const {
    Workset copy = *this;
    copy.allocate();
    return copy;
  }

  void restore(const Workset &original) const {
    Kokkos::deep_copy(Exec(), memory_, original.memory_);
  }

  /// Sets the problems one by one, from the host.
  void generate(const std::function<Matrices()> &next_problem) const {
    const auto host = Kokkos::create_mirror_view(memory_);
    for (int b = 0; b < count(); ++b) {
      const Matrices problem = next_problem();
      for (std::size_t k = 0; k < batches_.size(); ++k) {
        const Batch<T> batch = rebased(batches_[k], host.data());
        for (int r = 0; r < batch.rows; ++r) {
          for (int c = 0; c < batch.cols; ++c) batch(b, r, c) = static_cast<T>(problem[k](r, c));
        }
      }
    }
    Kokkos::deep_copy(memory_, host);
  }

  /// Takes every `step`th problem of `source`, and starts again at its end.
  void fill_from(const Workset &source, double step = 1) const {
    for (std::size_t k = 0; k < batches_.size(); ++k) {
      copy_matrices(batches_[k], source.batches_[k], step);
    }
  }

  /// Evenly spaced problems on the host, the first and the last among them.
  std::vector<Matrices> sample(int size) const {
    const Workset picked(operands_, size, Layout::columns);
    picked.fill_from(*this, (count() - 1.0) / (size - 1));
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), picked.memory_);
    std::vector<Matrices> problems(size);
    for (const Batch<T> &on_device : picked.batches_) {
      const Batch<T> batch = picked.rebased(on_device, host.data());
      for (int b = 0; b < size; ++b) {
        problems[b].push_back(
            tabulate(batch.rows, batch.cols, [&](int r, int c) { return batch(b, r, c); }));
      }
    }
    return problems;
  }

 private:
  int count() const { return batches_.front().count; }

  /// Rounded up so that every operand is aligned as an allocation of its own would be.
  static std::int64_t span(const Batch<T> &batch) {
    constexpr std::int64_t alignment = 256 / sizeof(T);
    const std::int64_t last = (batch.count - 1) * batch.batch_stride +
                              (batch.rows - 1) * batch.row_stride +
                              (batch.cols - 1) * batch.col_stride;
    return (last / alignment + 1) * alignment;
  }

  void allocate() {
    std::int64_t size = 0;
    for (const Batch<T> &batch : batches_) size += span(batch);
    memory_ = Kokkos::View<T *, Exec>("bench::workset", size);
    T *next = memory_.data();
    for (Batch<T> &batch : batches_) batch.data = std::exchange(next, next + span(batch));
  }

  /// The same batch in a mirror of the memory.
  Batch<T> rebased(Batch<T> batch, T *mirror) const {
    batch.data = mirror + (batch.data - memory_.data());
    return batch;
  }

  std::vector<Operand> operands_;
  Batches<T> batches_;
  Kokkos::View<T *, Exec> memory_;
};

}  // namespace bench
