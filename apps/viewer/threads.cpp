// The background work of the native window. It has a lower priority than the window itself.
#include <condition_variable>
#include <thread>
#include <utility>

#include "process/system.hpp"
#include "viewer/background.hpp"

namespace dpchaos::viewer {
namespace {

class MapThread final : public MapWorker {
 public:
  void submit(std::vector<detail::Run> runs) override {
    const std::lock_guard lock(mutex_);
    waiting_ = std::move(runs);
    finished_.clear();
    ++latest_order_;
    wake_.notify_one();
  }

  std::vector<Patch> take() override {
    const std::lock_guard lock(mutex_);
    if (error_) std::rethrow_exception(error_);
    return std::exchange(finished_, {});
  }

 private:
  void work(const std::stop_token& leaving) {
    detail::lower_priority();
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

  void compute(const detail::Run& run, std::size_t level, std::size_t order,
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

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<detail::Run> waiting_;
  std::vector<Patch> finished_;
  std::exception_ptr error_;
  std::atomic<std::size_t> latest_order_ = 0;
  std::jthread thread_{[this](const std::stop_token& leaving) { work(leaving); }};
};

class FilmThread final : public FilmWorker {
 public:
  explicit FilmThread(const detail::Run& view)
      : thread_([this, view](const std::stop_token& leaving) {
          try {
            work(view, leaving);
          } catch (...) {
            const std::lock_guard lock(mutex_);
            error_ = std::current_exception();
          }
        }) {}

  std::vector<std::uint8_t> take() override {
    const std::lock_guard lock(mutex_);
    if (error_) std::rethrow_exception(error_);
    wake_.notify_one();
    return std::exchange(ready_, {});
  }

 private:
  void work(const detail::Run& view, const std::stop_token& leaving) {
    detail::lower_priority();
    for (FilmReel reel(view); !leaving.stop_requested();) {
      std::vector<std::uint8_t> batch =
          reel.next({.on_progress = [&](double /*done*/) { return !leaving.stop_requested(); }});
      std::unique_lock lock(mutex_);
      wake_.wait(lock, leaving, [this] { return ready_.empty(); });
      ready_ = std::move(batch);
    }
  }

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<std::uint8_t> ready_;
  std::exception_ptr error_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<MapWorker> make_map_worker() { return std::make_unique<MapThread>(); }

std::unique_ptr<FilmWorker> make_film_worker(const detail::Run& view) {
  return std::make_unique<FilmThread>(view);
}

std::size_t largest_film() { return 384; }

}  // namespace dpchaos::viewer
