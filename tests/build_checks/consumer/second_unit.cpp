// Includes everything that main.cpp does.

#include <batched_linalg/batch.hpp>

// This compiles only while the headers above leave the name free.
namespace other {
constexpr int parthenon = 1;
}
using namespace other;
static_assert(parthenon == 1);

#include <batched_linalg/parthenon.hpp>
