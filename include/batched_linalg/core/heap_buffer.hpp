// Memory on the host's heap for copies that SIMD registers work on.
#pragma once

#include <cstddef>
#include <memory>

namespace batched_linalg::detail {

/// It is not initialized, and starts at a cache line.
template <class T>
class HeapBuffer {
 public:
  explicit HeapBuffer(std::size_t count)
      : lines_(std::make_unique_for_overwrite<Line[]>(count * sizeof(T) / sizeof(Line) + 1)) {}

  T *data() const { return reinterpret_cast<T *>(lines_.get()); }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  std::unique_ptr<Line[]> lines_;
};

}  // namespace batched_linalg::detail
