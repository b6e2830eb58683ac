#include "measures/trajectory.hpp"

#include "model/observables.hpp"

namespace dpchaos::detail {

Measure Trajectory::declaration() {
  return {.name = "trajectory", .history = History::always, .has_double_double = true};
}

Trajectory::Trajectory(const Request& request, const Context& context) {
  symmetric = true;
  for (std::size_t i = 0; i < start_keys.size(); ++i) {
    const Quantity& each = quantity(start_keys[i]);
    state[i] = declare({.name = std::string(each.name),
                        .units = std::string(each.units),
                        .long_name = std::string(each.long_name),
                        .axis = history_axis,
                        .odd = true,
                        .role = Role::headline,
                        .is_main = each.is_angle()});
  }
  const auto history = [this](const char* name, const char* units, const char* long_name,
                              bool odd) {
    return declare(
        {.name = name, .units = units, .long_name = long_name, .axis = history_axis, .odd = odd});
  };
  x1 = history("x1", "m", "x of the end of arm 1", true);
  y1 = history("y1", "m", "y of the end of arm 1", false);
  x2 = history("x2", "m", "x of the end of arm 2", true);
  y2 = history("y2", "m", "y of the end of arm 2", false);
  energy = history("energy", "J", "energy above hanging rest", false);
  if (context.shape == Shape::point) {
    tension1 = history("tension1", "N", "tension in rod 1", false);
    tension2 = history("tension2", "N", "tension in rod 2", false);
  }
  if (!context.verify) return;
  trusted_until = declare({.name = "trusted_until",
                           .units = "s",
                           .long_name = "time until which the motion can be believed",
                           .role = Role::headline});
  complete_verification(request, *context.verify, trusted_until);
  wording = {state.theta1, "trajectory"};
  error_bound = declare_scratch({.axis = history_axis});
}

double Trajectory::agreed_until(const Comparison& runs) const { return near_until(runs, {}); }

double Trajectory::proved_until(const Comparison& runs) const {
  return near_until(runs, runs.other.row[error_bound]);
}

void Trajectory::report(const Comparison& /*runs*/, double until, const Row& row) const {
  row.set(trusted_until, until);
}

// The last sample up to which the two runs are near each other, with room for the other's error.
// A swing smaller than a radian is held to a distance that is smaller in proportion.
double Trajectory::near_until(const Comparison& runs, std::span<const double> error_bounds) const {
  const double tau = time_scale(runs.setup.pendulum, runs.setup.start);
  const std::size_t count = runs.request.sample_count();
  double size = 0;
  std::size_t near = 0;
  for (; near < count; ++near) {
    const StateOf<double> stored = state_at(runs.stored.row, near);
    size = larger(distance(stored, {}, tau), size);
    // The start is exact, and so is rest. Anything this small is rest.
    const double error =
        error_bounds.empty() || near == 0 || size < 1e-100 ? 0 : error_bounds[near];
    const double apart = unwrapped_distance(state_at(runs.other.row, near), stored, tau);
    if (!(apart + error <= runs.within * smaller(size, 1.0))) break;
  }
  return near == 0 ? 0 : runs.request.sample_label(near - 1);
}

}  // namespace dpchaos::detail
