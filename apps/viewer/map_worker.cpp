#include "viewer/map_worker.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <utility>

namespace dpchaos::viewer {

void yield_to_window() { setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 15); }

MapWorker::MapWorker() : thread_([this](const std::stop_token& leaving) { work(leaving); }) {}

void MapWorker::submit(std::vector<detail::Run> runs) {
  const std::lock_guard lock(mutex_);
  waiting_ = std::move(runs);
  finished_.clear();
  ++latest_order_;
  wake_.notify_one();
}

std::vector<MapWorker::Patch> MapWorker::take() {
  const std::lock_guard lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  return std::exchange(finished_, {});
}

void MapWorker::work(const std::stop_token& leaving) {
  yield_to_window();
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, leaving, [this] { return !waiting_.empty(); }) &&
         !leaving.stop_requested()) {
    const std::vector<detail::Run> runs = std::exchange(waiting_, {});
    const std::size_t order = latest_order_;
    lock.unlock();
    std::exception_ptr error;
    try {
      for (std::size_t level = 0; level < runs.size(); ++level)
        compute(runs[level], level, order, leaving);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    if (error) error_ = error;
  }
}

void MapWorker::compute(const detail::Run& run, std::size_t level, std::size_t order,
                        const std::stop_token& leaving) {
  const auto wanted = [&](double /*progress*/ = 0) {
    return order == latest_order_ && !leaving.stop_requested();
  };
  if (!wanted()) return;
  const detail::Plan plan(run);
  detail::compute(plan, {.on_progress = wanted}, [&](const detail::Tile& tile) {
    std::unique_ptr<detail::Tile> copy = plan.make_tile(tile.number, tile.box);
    copy->table.columns = tile.table.columns;
    std::unique_ptr<detail::Tile> mirror = plan.mirror(tile);
    const std::lock_guard lock(mutex_);
    if (!wanted()) return;
    finished_.push_back({level, std::move(copy)});
    if (mirror) finished_.push_back({level, std::move(mirror)});
  });
}

}  // namespace dpchaos::viewer
