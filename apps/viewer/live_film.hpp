// The map's view as a film in time, in which every cell is a pendulum.
#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "sweep/run.hpp"

namespace dpchaos::viewer {

/// Computes a little ahead of what is shown. If it cannot keep up, the film slows down.
class LiveFilm {
 public:
  static constexpr double frames_per_second = 30;
  struct Frame {
    double time = 0;
    std::vector<std::uint8_t> rgb{};  ///< From the top row down; empty until the first has come.
  };

  /// Of the first two axes of this run, which are equally long.
  explicit LiveFilm(detail::Run view);

  /// Throws what the work has thrown.
  void advance(double seconds);
  [[nodiscard]] const Frame& frame() const { return shown_; }

  const std::size_t side;

 private:
  void work(detail::Run view, const std::stop_token& leaving);

  Frame shown_;
  double clock_ = 0;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<Frame> ready_;
  std::exception_ptr error_;
  std::jthread thread_;
};

}  // namespace dpchaos::viewer
