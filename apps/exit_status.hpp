#pragma once

#include <csignal>
#include <cstdio>

#include "dpchaos/errors.hpp"
#include "numeric/default_arithmetic.hpp"
#include "process/signals.hpp"
#include "process/system.hpp"
#include "store/replacement.hpp"

namespace dpchaos::command {

/// Runs a program, and turns an error into one line and its exit status.
template <class Program>
int exit_status(const Program& program) {
  const detail::DefaultArithmetic arithmetic;
  detail::reserve_standard_streams();
  detail::leave_on_signals();
  // A file size limit then fails the write, which gets a message, and does not kill the process.
  std::signal(SIGXFSZ, SIG_IGN);
  // Tiles and bands come and go by the thousand, and should not get fresh pages each time.
  detail::keep_freed_memory(32 << 20);
  const auto report = [](const char* message, int status) {
    std::fprintf(stderr, "%s\n", message);
    return status;
  };
  try {
    const int status = program();
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    std::perror("cannot write to standard output");
    return 1;
  } catch (const InputError& error) {
    return report(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return report("out of memory", 1);
  } catch (const std::exception& error) {
    return report(error.what(), 1);
  }
}

}  // namespace dpchaos::command
