#include "harness/abort.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch_test_macros.hpp>
#include <csignal>
#include <cstdio>

namespace test {

std::string abort_message(const std::function<void()> &action) {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  std::fflush(stdout);  // Or the child prints what is buffered again.
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    std::signal(SIGABRT, _exit);  // No report from Catch2, and no core file.
    try {
      action();
    } catch (...) {
      _exit(1);
    }
    _exit(0);
  }
  close(ends[1]);
  std::string message;
  char chunk[1024];
  for (ssize_t size = 0; (size = read(ends[0], chunk, sizeof chunk)) > 0;) {
    message.append(chunk, size);
  }
  close(ends[0]);
  int exit_status = 0;
  waitpid(child, &exit_status, 0);
  REQUIRE(WEXITSTATUS(exit_status) == SIGABRT);
  return message;
}

}  // namespace test
