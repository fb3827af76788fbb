#pragma once

#include <functional>
#include <string>

namespace test {

/// Runs `action` in a child process, requires that it aborts, and returns what it printed.
std::string abort_message(const std::function<void()> &action);

}  // namespace test
