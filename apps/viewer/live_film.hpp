// The map's view as a film in time, in which every cell is a pendulum.
#pragma once

#include <deque>

#include "viewer/background.hpp"

namespace dpchaos::viewer {

/// Computes a little ahead of what is shown. If it cannot keep up, the film slows down.
class LiveFilm {
 public:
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
  Frame shown_;
  double clock_ = 0;
  double count_ = 0;  ///< Of the frames that have come.
  std::deque<Frame> ready_;
  std::unique_ptr<FilmWorker> worker_;
};

}  // namespace dpchaos::viewer
