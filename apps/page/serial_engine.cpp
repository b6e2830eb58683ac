// A page that is opened from disk can share no memory, so each of its engines has one thread.
#include "sweep/engine.hpp"
#include "sweep/worker.hpp"

namespace dpchaos::detail {

EngineReport compute(const Plan& plan, const EngineOptions& options, const TileSink& consume) {
  Dispatcher* dispatching = nullptr;
  const auto finish = [&](Tile& tile, const std::atomic<bool>& stopped) {
    if (options.on_computed) options.on_computed(tile, stopped);
    consume(tile);
    dispatching->take_finished({});  // The one before, so that there is always room.
  };
  Dispatcher dispatcher(plan, options.tiles ? options.tiles : all_tiles(plan), 1, finish);
  dispatching = &dispatcher;
  Worker().work(plan, find_isa(options.isa), dispatcher);
  return {.complete = true};
}

}  // namespace dpchaos::detail
