#include "page/workers.hpp"

#include <cstring>
#include <deque>
#include <utility>

#include "config/config.hpp"
#include "viewer/background.hpp"

namespace dpchaos::page {
namespace {

using namespace detail;

int last_order = 0;

/// The tiles are small, because a worker that is busy hears of no new view.
Plan plan_of(Run run) {
  const auto size = static_cast<std::size_t>(std::clamp(run.start_count() / 16, 16.0, 2048.0));
  return Plan(std::move(run), {.tile_size = size});
}

class MapTasks final : public viewer::MapWorker {
 public:
  static inline MapTasks* current = nullptr;

  MapTasks() { current = this; }
  MapTasks(const MapTasks&) = delete;
  ~MapTasks() override { current = nullptr; }

  void submit(std::vector<Run> runs) override {
    order = ++last_order;
    levels_.clear();
    finished_.clear();
    for (Run& run : runs) {
      Level& level = levels_.emplace_back(Level{resolved_yaml(run), plan_of(std::move(run))});
      level.tiles = all_tiles(level.plan);
    }
  }

  std::vector<Patch> take() override { return std::exchange(finished_, {}); }

  std::optional<Task> next() {
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      if (const auto tile = levels_[i].tiles())
        return Task{order, static_cast<int>(i), static_cast<int>(*tile), levels_[i].config};
    }
    return std::nullopt;
  }

  void add(const Task& task, std::string_view bytes) {
    const auto level = static_cast<std::size_t>(task.level);
    const Plan& plan = levels_[level].plan;
    std::unique_ptr<Tile> tile = plan.make_tile(task.tile, plan.box(task.tile));
    for (Table::Column& column : tile->table.columns)
      bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(column.values.data()),
                                     column.values.size() * sizeof(double)));
    if (std::unique_ptr<Tile> mirror = plan.mirror(*tile))
      finished_.push_back({level, std::move(mirror)});
    finished_.push_back({level, std::move(tile)});
  }

  int order = 0;

 private:
  struct Level {
    std::string config;
    Plan plan;
    TileSource tiles{};
  };
  std::deque<Level> levels_;
  std::vector<Patch> finished_;
};

class FilmTasks final : public viewer::FilmWorker {
 public:
  static inline FilmTasks* current = nullptr;

  explicit FilmTasks(const Run& view) : task{++last_order, -1, 0, resolved_yaml(view)} {
    current = this;
  }
  FilmTasks(const FilmTasks&) = delete;
  ~FilmTasks() override { current = current == this ? nullptr : current; }

  std::vector<std::uint8_t> take() override {
    is_due = is_due || !ready.empty();
    return std::exchange(ready, {});
  }

  Task task;
  bool is_due = true;
  std::vector<std::uint8_t> ready;
};

}  // namespace

std::optional<Task> next_task(bool may_film) {
  if (FilmTasks* film = FilmTasks::current)
    return may_film && std::exchange(film->is_due, false) ? std::optional(film->task)
                                                          : std::nullopt;
  return MapTasks::current->next();
}

bool is_wanted(int order) {
  return order == MapTasks::current->order ||
         (FilmTasks::current != nullptr && order == FilmTasks::current->task.order);
}

void deliver(const Task& task, const std::string& bytes) {
  if (!is_wanted(task.order)) return;
  task.level < 0 ? FilmTasks::current->ready.assign(bytes.begin(), bytes.end())
                 : MapTasks::current->add(task, bytes);
}

std::span<const std::uint8_t> perform(const Task& task) {
  static std::pair<int, int> known;
  static std::optional<Plan> plan;
  static std::optional<viewer::FilmReel> reel;
  static std::vector<std::uint8_t> bytes;
  if (const std::pair own{task.order, task.level}; std::exchange(known, own) != own) {
    const Run run = parse_config(task.config, "the page", {}, {.resolved = true}).run;
    task.level < 0 ? void(reel.emplace(run)) : void(plan.emplace(plan_of(run)));
  }
  if (task.level < 0) return bytes = reel->next({});
  bytes.clear();
  const auto only = [tile = std::optional<std::size_t>(task.tile)]() mutable {
    return std::exchange(tile, {});
  };
  compute(*plan, {.tiles = only}, [](const Tile& tile) {
    for (const Table::Column& column : tile.table.columns) {
      const auto* first = reinterpret_cast<const std::uint8_t*>(column.values.data());
      bytes.insert(bytes.end(), first, first + column.values.size() * sizeof(double));
    }
  });
  return bytes;
}

}  // namespace dpchaos::page

namespace dpchaos::viewer {

std::unique_ptr<MapWorker> make_map_worker() { return std::make_unique<page::MapTasks>(); }

std::unique_ptr<FilmWorker> make_film_worker(const detail::Run& view) {
  return std::make_unique<page::FilmTasks>(view);
}

std::size_t largest_film() { return 160; }

}  // namespace dpchaos::viewer
