#include "viewer/snap.hpp"

#include <fmt/format.h>

#include "measures/registry.hpp"
#include "model/small_angles.hpp"
#include "steppers/single_orbit.hpp"
#include "sweep/engine.hpp"

namespace dpchaos::viewer {

using namespace detail;

Snap nearest_periodic_orbit(Setup setup) {
  const Pendulum& pendulum = setup.pendulum;
  const State now = setup.start;
  setup.start = {wrapped(now.theta1), wrapped(now.theta2), now.omega1, now.omega2};
  const Integrator integrator{.method = taylor_method_for(gravity_alone)};
  if (const std::string obstacle = obstacle_to_shooting(forces_of(setup), integrator);
      !obstacle.empty())
    return {{}, "The search " + obstacle};
  const double swing = 2 * pi / pace(coefficients(pendulum), energy_of(pendulum, now));
  Snap snap{{}, "No periodic orbit is near; try again a little later"};
  if (!std::isfinite(swing)) return snap;

  std::vector<State> ahead;
  SingleOrbit<double> orbit(setup, integrator);
  for (int i = 0; i < 128; ++i) {
    const double time = swing * i / 16;
    while ((orbit.time() < time || orbit.time() == 0) && orbit.ended() == 0) orbit.step();
    ahead.push_back(orbit.state_at(time));
  }
  const Plan plan({.base = {pendulum},
                   .table = StartTable::of(ahead),
                   .integrator = integrator,
                   .requests = {default_request("periodic", 6 * swing)}});
  const auto& out = static_cast<const Periodic&>(*plan.layout().outputs[0]);
  std::size_t earliest = ahead.size();
  compute(plan, {}, [&](const Tile& tile) {
    for (std::size_t row = 0; row < tile.box.size(); ++row) {
      const auto value = [&](Output output) {
        return tile.table.columns[output.column].values[row];
      };
      if (std::isnan(value(out.period)) || tile.box.offset[0] + row > earliest) continue;
      earliest = tile.box.offset[0] + row;
      snap = {std::bit_cast<State>(each_component(value, out.state)),
              fmt::format("{} orbit: period {:.6g} s, stability {:.4g}",
                          std::isnan(value(out.stable_period)) ? "Unstable" : "Stable",
                          value(out.period), value(out.stability))};
    }
  });
  return snap;
}

}  // namespace dpchaos::viewer
