// The window's background work, as tasks for a page's workers. Each of those has its own engine.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace dpchaos::page {

struct Task {
  int order = 0;  ///< Of the map or the film that it belongs to.
  int level = 0;  ///< Among the map's grids, or -1 for the next frames of a film.
  int tile = 0;
  std::string config;
};

/// A film keeps its state in one worker, so only that `may_film`.
std::optional<Task> next_task(bool may_film);
bool is_wanted(int order);
void deliver(const Task& task, const std::string& bytes);

/// In a worker. The bytes last until the next call.
std::span<const std::uint8_t> perform(const Task& task);

}  // namespace dpchaos::page
