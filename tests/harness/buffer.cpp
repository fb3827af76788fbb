#include "harness/buffer.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace test {
namespace {

constexpr unsigned char guard = 0xff;

/// Calls f with a value of the element's type.
template <class F>
  requires std::is_invocable_v<F, float>
void with_type(Element element, F f) {
  switch (element) {
    case Element::float32:
      return f(float{});
    case Element::float64:
      return f(double{});
    case Element::index:
      return f(int{});
    case Element::size:
      return f(std::size_t{});
  }
}

struct Placement {
  int offset;
  int batch_stride;
  int row_stride;
  int col_stride;
};

// Dense layouts have no guard at their ends, so that a sanitizer sees a read past them.
Placement place(Layout layout, int count, int m, int n) {
  switch (layout) {
    case Layout::row_major:
      return {0, m * n, n, 1};
    case Layout::column_major:
      return {0, m * n, 1, m};
    case Layout::padded_rows:
      return {1, m * (n + 1) + 2, n + 1, 1};
    case Layout::padded_columns:
      return {3, (m + 3) * n + 4, 1, m + 3};
    case Layout::scattered:
      return {1, (2 * m + 1) * n + 2, 2, 2 * m + 1};
    case Layout::batch_fastest:
      return {0, 1, count, count * m};
    case Layout::padded_batch_fastest:
      break;
  }
  return {1, 1, count + 3, (count + 3) * m};
}

}  // namespace

Buffer::Buffer(Element element, Layout layout, int count, Shape shape)
    : element_(element), count_(count) {
  const auto [offset, batch_stride, row_stride, col_stride] =
      place(layout, count, shape.rows, shape.cols);
  slot_ = {.present = true,
           .rows = shape.rows,
           .cols = shape.cols,
           .offset = offset,
           .batch_stride = batch_stride,
           .row_stride = row_stride,
           .col_stride = col_stride};
  with_type(element, [&](auto x) { slot_.element_bytes = sizeof x; });
  const std::size_t elements = std::max(count * batch_stride, shape.cols * col_stride) + offset;
  bytes.assign(elements * slot_.element_bytes, guard);
}

std::size_t Buffer::position(int problem, int r, int c) const {
  const std::size_t element =
      slot_.offset + problem * slot_.batch_stride + r * slot_.row_stride + c * slot_.col_stride;
  return element * slot_.element_bytes;
}

void Buffer::store(int problem, const Matrix &values) {
  with_type(element_, [&](auto x) {
    for (int c = 0; c < slot_.cols; ++c) {
      for (int r = 0; r < slot_.rows; ++r) {
        x = static_cast<decltype(x)>(values(r, c));
        std::memcpy(&bytes[position(problem, r, c)], &x, sizeof x);
      }
    }
  });
}

Matrix Buffer::load(int problem) const {
  Matrix values;
  if (!slot_.present) return values;
  with_type(element_, [&](auto x) {
    values = tabulate({slot_.rows, slot_.cols}, [&](int r, int c) {
      std::memcpy(&x, &bytes[position(problem, r, c)], sizeof x);
      return x;
    });
  });
  return values;
}

bool Buffer::padding_is_intact() const {
  auto padding = bytes;
  with_type(element_, [&](auto x) {
    for (int problem = 0; problem < count_; ++problem) {
      for (int c = 0; c < slot_.cols; ++c) {
        for (int r = 0; r < slot_.rows; ++r) {
          std::fill_n(&padding[position(problem, r, c)], sizeof x, guard);
        }
      }
    }
  });
  return padding == std::vector(bytes.size(), guard);
}

Slot Buffer::slot() {
  slot_.data = bytes.data();
  return slot_;
}

}  // namespace test
