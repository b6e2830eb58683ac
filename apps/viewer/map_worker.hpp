#pragma once

#include <condition_variable>
#include <thread>

#include "sweep/engine.hpp"

namespace dpchaos::viewer {

/// Lowers the priority of this thread, and of those that it starts.
void yield_to_window();

/// Computes maps in the background, at a lower priority than the window.
class MapWorker {
 public:
  struct Patch {
    std::size_t level;  ///< Which of the runs it belongs to.
    std::unique_ptr<detail::Tile> tile;
  };

  MapWorker();

  /// Drops all earlier work, finished or not, and computes these runs in order.
  void submit(std::vector<detail::Run> runs);
  /// What has been finished since the last call. Throws what the work has thrown.
  std::vector<Patch> take();

 private:
  void work(const std::stop_token& leaving);
  void compute(const detail::Run& run, std::size_t level, std::size_t order,
               const std::stop_token& leaving);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<detail::Run> waiting_;
  std::vector<Patch> finished_;
  std::exception_ptr error_;
  std::atomic<std::size_t> latest_order_ = 0;
  std::jthread thread_;
};

}  // namespace dpchaos::viewer
