#include "viewer/scene.hpp"

#include "measures/registry.hpp"
#include "sweep/engine.hpp"
#include "text/text.hpp"

namespace dpchaos::viewer {
namespace {

using namespace detail;

constexpr std::size_t twin_count = 1000;
constexpr double twin_spread = 1e-4;  // rad
constexpr int steps_per_frame = 400;

/// Each frame is a short run of the engine, from where the last one ended.
void advance_twins(std::vector<State>& twins, const Setup& setup, double began, double seconds) {
  if (twins.empty() || seconds <= 0) return;
  Run run{.base = {setup.pendulum, {}, drive_after(setup.drive, began)},
          .table = StartTable::of(twins),
          .integrator = {.method = taylor_method_for(forces_of(setup)),
                         .tolerance = 1e-10,
                         .max_steps = steps_per_frame},
          .requests = {default_request("trajectory", seconds)}};
  run.requests[0].times = {seconds};
  run.requests[0].options["variables"] = Names{"theta1", "theta2", "omega1", "omega2"};
  const Plan plan(std::move(run));
  compute(plan, {.threads = 1}, [&](const Tile& tile) {
    for (std::size_t row = 0; row < tile.box.size(); ++row) {
      const auto end = [&](std::size_t column) { return tile.table.columns[column].values[row]; };
      twins[tile.box.offset[0] + row] = {end(0), end(1), end(2), end(3)};
    }
  });
  std::erase_if(twins, [](const State& twin) { return std::isnan(twin.theta1); });
}

}  // namespace

void Scene::restart() {
  swings_.clear();
  for (const Experiment& each : experiments)
    swings_.push_back({{each.setup, each.integrator, flip, verify}});
  time_ = 0;
  add_twins();
}

void Scene::advance(double seconds) {
  const double began = time_;
  double goal = time_ + seconds;
  lags_ = false;
  // In pieces, so that the trail stays smooth at any speed.
  const int pieces = static_cast<int>(std::clamp(seconds * 240, 1.0, 64.0));
  for (int piece = 1; piece <= pieces && !lags_; ++piece) {
    goal = piece == pieces ? began + seconds : began + seconds * piece / pieces;
    time_ = goal;
    for (std::size_t i = 0; i < swings_.size(); ++i) {
      auto& [orbit, trail, twins] = swings_[i];
      orbit.advance_to(goal, steps_per_frame / pieces);
      const LiveOrbit::Now& now = orbit.now();
      if (!now.failed) time_ = std::min(time_, now.time);
      const auto ends = positions(as_drawn(experiments[i].setup), now.state);
      trail.push_back({now.time,
                       {now.pivot.x + ends[2], now.pivot.y + ends[3]},
                       {now.state.theta1, now.state.theta2}});
      while (trail.front().time < now.time - trace_seconds || trail.size() > 4000)
        trail.pop_front();
    }
    lags_ = time_ < goal;
  }
  for (std::size_t i = 0; i < swings_.size(); ++i) {
    advance_twins(swings_[i].twins, experiments[i].setup, began, time_ - began);
  }
}

void Scene::toggle_cloud() {
  cloud_ = !cloud_;
  add_twins();
}

void Scene::add_twins() {
  const std::size_t count = cloud_ ? twin_count / swings_.size() : 0;
  for (Swing& swing : swings_) {
    swing.twins.assign(count, swing.orbit.now().state);
    for (std::size_t i = 0; i < count; ++i) {
      swing.twins[i].theta1 +=
          twin_spread * (2 * (static_cast<double>(i) + 0.5) / static_cast<double>(count) - 1);
    }
  }
}

}  // namespace dpchaos::viewer
