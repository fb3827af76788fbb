#pragma once

#include <cstddef>
#include <vector>

#include "harness/routine.hpp"
#include "oracle/matrix.hpp"

namespace test {

enum class Element { float32, float64, index, size };

/// The memory of one argument for a whole batch. It starts as bytes of all ones, which read as NaN
/// or as an impossible index, so that reading padding spoils the result and writing it shows.
class Buffer {
 public:
  Buffer() = default;
  Buffer(Element element, Layout layout, int count, Shape shape);

  void store(int problem, const Matrix &values);
  Matrix load(int problem) const;
  bool padding_is_intact() const;

  /// Points into `bytes`.
  Slot slot();

  std::vector<unsigned char> bytes;

 private:
  std::size_t position(int problem, int r, int c) const;

  Element element_ = Element::float64;
  int count_ = 0;
  Slot slot_;
};

}  // namespace test
