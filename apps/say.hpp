#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>

namespace dpchaos::command {

/// Prints what accompanies a program's work. It never throws, and a stream that is closed or that
/// nobody reads any more is no error.
template <class... Values>
void say(std::FILE* stream, fmt::format_string<Values...> format, Values&&... values) {
  const std::string text = fmt::format(format, std::forward<Values>(values)...);
  const bool said =
      std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
  if (!said && (errno == EPIPE || errno == EBADF)) std::clearerr(stream);
}

}  // namespace dpchaos::command
