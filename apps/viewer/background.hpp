// What is computed beside the window. threads.cpp does it on threads, and the page in workers.
#pragma once

#include "report/history_frames.hpp"

namespace dpchaos::viewer {

class MapWorker {
 public:
  struct Patch {
    std::size_t level;  ///< Which of the runs it belongs to.
    std::unique_ptr<detail::Tile> tile;
  };

  virtual ~MapWorker() = default;
  /// Drops all earlier work, finished or not, and computes these runs in order.
  virtual void submit(std::vector<detail::Run> runs) = 0;
  /// What has been finished since the last call. Throws what the work has thrown.
  virtual std::vector<Patch> take() = 0;
};

/// Both angles of each cell of a square map, as colours, a few frames at a time.
class FilmReel {
 public:
  static constexpr std::size_t batch = 10;
  static constexpr double frames_per_second = 30;

  explicit FilmReel(const detail::Run& view);
  /// The next batch, frame after frame. It is empty if `options` has stopped it.
  std::vector<std::uint8_t> next(const detail::EngineOptions& options);

 private:
  detail::HistoryFrames frames_;
  double count_ = 0;
};

class FilmWorker {
 public:
  virtual ~FilmWorker() = default;
  /// The reel's next batch, or nothing if that is not ready. Throws what the work has thrown.
  virtual std::vector<std::uint8_t> take() = 0;
};

std::unique_ptr<MapWorker> make_map_worker();
std::unique_ptr<FilmWorker> make_film_worker(const detail::Run& view);
/// The most cells on a side that such a worker can keep moving.
std::size_t largest_film();

}  // namespace dpchaos::viewer
