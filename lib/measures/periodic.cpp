#include "measures/periodic.hpp"

#include "shooting/search.hpp"

namespace dpchaos::detail {

std::string obstacle_to_shooting(const Forces& forces, const Integrator& integrator) {
  if (forces.is_driven())
    return "cannot go with a drive, because it follows orbits of one energy; attractor finds the "
           "periodic motions of a driven pendulum";
  if (forces.has_friction)
    return "cannot go with friction, which takes energy from every swing, so that no orbit repeats";
  if (!integrator.is_adaptive())
    return "needs a Taylor method, whose orbits close to all their digits; leave out integrator.dt "
           "and integrator.method";
  return "";
}

Measure Periodic::declaration() {
  return {.name = "periodic",
          .about = "the periodic orbit near a start; the duration is the longest period sought",
          .cost = 20,
          .caution = [](const Request& request,
                        const Setup& setup) { return caution_for_search(setup, request.duration); },
          .obstacle = obstacle_to_shooting,
          .is_verifiable = false};
}

Periodic::Periodic(const Request& /*request*/, const Context& /*context*/) {
  symmetric = true;
  const auto of_orbit = [this](Variable variable) {
    variable.accuracy = 1e-8;
    variable.missing = "no orbit was found";
    variable.explained_by = "periodic_outcome";
    return declare(std::move(variable));
  };
  stable_period = declare({.name = "stable_period",
                           .units = "s",
                           .long_name = "period of the island's stable orbit",
                           .logarithmic = true,
                           .is_main = true,
                           .missing = "no island was found"});
  outcome = declare({.name = "periodic_outcome",
                     .units = "1",
                     .long_name = "periodic orbit near the start",
                     .codes = {"none_found", "stable", "unstable", "failed"},
                     .when_failed = failed,
                     .role = Role::headline});
  period = of_orbit({.name = "period",
                     .units = "s",
                     .long_name = "period",
                     .role = Role::headline,
                     .logarithmic = true});
  stability = of_orbit(
      {.name = "stability", .units = "1", .long_name = "stability", .role = Role::headline});
  multiplier = of_orbit({.name = "multiplier",
                         .units = "1",
                         .long_name = "largest multiplier",
                         .role = Role::headline,
                         .logarithmic = true});
  for (std::size_t arm = 0; arm < 2; ++arm) {
    windings[arm] =
        of_orbit({.name = "winding" + std::to_string(arm + 1),
                  .units = "1",
                  .long_name = "turns of arm " + std::to_string(arm + 1) + " in a period",
                  .odd = true,
                  .role = Role::headline});
  }
  for (std::size_t i = 0; i < state.size; ++i) {
    const Quantity& part = quantity(start_keys[i]);
    state[i] = of_orbit({.name = "periodic_" + std::string(part.name),
                         .units = std::string(part.units),
                         .long_name = std::string(part.long_name) + " on the periodic orbit",
                         .odd = true,
                         .role = Role::detail,
                         .is_circular = part.is_angle()});
  }
  const auto gap = [&](const char* name, const char* long_name) {
    return of_orbit({.name = name,
                     .units = "rad",
                     .long_name = long_name,
                     .role = Role::detail,
                     .logarithmic = true,
                     .is_error = true});
  };
  distance = gap("periodic_distance", "distance from the start to the periodic orbit");
  closure = gap("closure", "distance from its start after one period");
}

Task<Health> Periodic::solve(SolverContext& context, const KernelSpec& spec, const Job& job) {
  const auto& out = static_cast<const Periodic&>(*spec.outputs);
  const Shooter shooter(context, spec.integrator, job.setup.start);
  // A start and its negative are solved as one, so that their results are exact mirror images.
  const StateOf<double> given = state_of(job.setup.start);
  double sign = 1;
  for (std::size_t i = given.size; i-- > 0;)
    sign = given[i] == 0 ? sign : std::copysign(1.0, given[i]);
  const StateOf<double> start = each_component([sign](double x) { return sign * x + 0.0; }, given);
  Search search;
  if (!is_equilibrium(job.setup))
    search = co_await find_periodic_orbit(shooter, start, spec.request.duration);

  const Row& row = job.row;
  row.set(out.outcome, search.health.failure == Failure::none ? none_found : failed);
  if (!search.orbit) co_return search.health;
  const PeriodicOrbit& orbit = *search.orbit;
  const double size = abs(orbit.stability);
  const bool is_stable = size <= 1 + shooter.stability_error;
  row.set(out.outcome, is_stable ? stable : unstable);
  row.set(out.period, orbit.period());
  if (is_stable) {
    if (co_await holds_start(shooter, orbit, start)) row.set(out.stable_period, orbit.period());
  }
  row.set(out.stability, orbit.stability);
  row.set(out.multiplier, is_stable ? 1 : multiplier_of(size));
  row.set(out.distance, orbit.distance);
  row.set(out.closure, orbit.closure);
  for (std::size_t i = 0; i < given.size; ++i) row.set(out.state[i], sign * orbit.state()[i]);
  for (std::size_t arm = 0; arm < 2; ++arm) row.set(out.windings[arm], sign * orbit.windings[arm]);
  co_return search.health;
}

}  // namespace dpchaos::detail
