#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <functional>

#include "say.hpp"
#include "text/text.hpp"

namespace dpchaos::command {

/// One line on stderr, if that is a terminal. It is gone once the bar is.
class ProgressBar {
 public:
  explicit ProgressBar(bool wanted) : visible_(wanted && isatty(STDERR_FILENO) != 0) {}
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() { reset(); }

  /// Clears the line, and starts the clock again.
  void reset() {
    if (visible_) std::fputs("\r\033[K", stderr);
    began_ = Clock::now();
    next_ = 0.3;
  }

  void show(double done) {
    const double elapsed = std::chrono::duration<double>(Clock::now() - began_).count();
    if (!visible_ || elapsed < next_) return;
    next_ = elapsed + 0.1;
    constexpr std::size_t width = 30;
    const std::string bar(static_cast<std::size_t>(done * width), '#');
    const std::string left =
        done > 0 ? ", about " + detail::rough_duration(elapsed / done - elapsed) + " left" : "";
    say(stderr, "\r[{:-<{}}] {:.0f}%{}\033[K", bar, width, 100 * done, left);
  }

  [[nodiscard]] std::function<void(double)> callback() {
    return [this](double done) { show(done); };
  }

 private:
  using Clock = std::chrono::steady_clock;
  bool visible_;
  double next_ = 0.3;  ///< When it may be drawn again.
  Clock::time_point began_ = Clock::now();
};

}  // namespace dpchaos::command
