#include "measures/manifold.hpp"

#include "measures/periodic.hpp"
#include "model/small_angles.hpp"
#include "shooting/continuation.hpp"
#include "shooting/origin.hpp"
#include "shooting/tubes.hpp"

namespace dpchaos::detail {
namespace {

Cutting cutting_of(const Request& request) {
  const auto count = [&](const char* name) {
    return static_cast<std::size_t>(request.option<std::int64_t>(name));
  };
  return {request.option<std::string>("arm") == "1" ? 0U : 1U,
          wrapped(request.option<double>("at")), count("cuts"), count("points"), request.duration};
}

void check_manifold(const Request& request, const Setup& largest) {
  if (request.option<double>("energy") == 0 && !is_from_start(request))
    throw ConfigProblem("energy", "is required: it is that of the orbit, in J above hanging rest");
  if (cutting_of(request).cuts * cutting_of(request).points > 1'000'000)
    throw ConfigProblem("points", "times cuts can be at most 1,000,000");
  check_origin(request, largest);
}

void store(const Manifold& out, const Row& row, const Coefficients<double>& k,
           const Cutting& cutting, const std::array<Tube, 4>& tubes) {
  for (std::size_t side = 0; side < tubes.size(); ++side) {
    for (std::size_t point = 0; point < tubes[side].orbits.size(); ++point) {
      std::size_t place = side * cutting.cuts * cutting.points + point;
      for (const auto& [time, state] : tubes[side].orbits[point]) {
        for (std::size_t i = 0; i < state.size; ++i)
          row[out.state[i]][place] = i < 2 ? wrapped(state[i]) : state[i];
        const Pair<double> both = momenta(k, state);
        row[out.momentum][place] = cutting.arm == 0 ? both.second : both.first;
        row[out.time][place] = time;
        place += cutting.points;
      }
    }
  }
}

}  // namespace

Measure Manifold::declaration() {
  return {.name = "manifold",
          .about = "the cuts of an unstable orbit's tubes with a section",
          .options = {{"from",
                       "the orbit near the start, or that of a saddle",
                       std::string("start"),
                       {"start", "down-up", "up-down"}},
                      {.name = "energy",
                       .about = "that of the orbit; from a start, by default the start's",
                       .default_value = 0.0,
                       .units = "J",
                       .is_written_if_used = true},
                      {"points", "how many orbits stand for each tube", std::int64_t{2000}},
                      {"cuts", "how many crossings of each are stored", std::int64_t{1}},
                      {"arm", "whose angle makes the section", std::string("1"), {"1", "2"}},
                      {"at", "the angle that it passes", 0.0, {}, Sign::any, "rad"}},
          .cost = 2000,
          .check = check_manifold,
          .caution = caution_for_origin,
          .obstacle = obstacle_to_shooting,
          .is_open_ended = true,
          .uses_start = is_from_start,
          .is_verifiable = false};
}

Manifold::Manifold(const Request& request, const Context& /*context*/) {
  const Cutting cutting = cutting_of(request);
  axes = {counting_axis("side", "side of the manifold", 4),
          counting_axis("cut", "cut", cutting.cuts),
          counting_axis("point", "point of the cut", cutting.points)};
  const auto on_cuts = [this](const std::string& name, std::string_view units,
                              std::string_view words) {
    return declare({.name = "manifold_" + name,
                    .units = std::string(units),
                    .long_name = std::string(words),
                    .axis = "point",
                    .outer_axes = {"side", "cut"},
                    .is_circular = units == "rad",
                    .missing = "no such cut"});
  };
  for (std::size_t i = 0; i < state.size; ++i) {
    const Quantity& part = quantity(start_keys[i]);
    state[i] = on_cuts(std::string(part.name), part.units, part.long_name);
  }
  const Quantity& other = quantity(momentum_keys[1 - cutting.arm]);
  momentum = on_cuts(cutting.arm == 0 ? "p2" : "p1", other.units, other.long_name);
  time = on_cuts("time", "s", "time since the periodic orbit was left");
  outcome =
      declare({.name = "manifold_outcome",
               .units = "1",
               .long_name = "whether the manifolds were cut",
               .codes = {"cut", "no_orbit", "orbit_is_stable", "failed", "section_not_reached"},
               .role = Role::headline});
  const auto of_orbit = [this](const std::string& name, const char* units) {
    return declare({.name = "manifold_" + name,
                    .units = units,
                    .long_name = name + " of the periodic orbit",
                    .role = Role::headline,
                    .is_main = name == "action",
                    .missing = "no orbit was found",
                    .explained_by = "manifold_outcome"});
  };
  energy = of_orbit("energy", "J");
  period = of_orbit("period", "s");
  multiplier = of_orbit("multiplier", "1");
  action = of_orbit("action", "J s");
}

Task<Health> Manifold::solve(SolverContext& context, const KernelSpec& spec, const Job& job) {
  const auto& out = static_cast<const Manifold&>(*spec.outputs);
  const Request& request = spec.request;
  const Row& row = job.row;
  const Shooter shooter(context, spec.integrator,
                        is_from_start(request) ? job.setup.start : State());
  const double swing = 2 * pi / pace(shooter.k, energy_of(job.setup.pendulum, job.setup.start));
  const FirstOrbit first =
      co_await first_orbit(shooter, request, job.setup.start, larger(8 * swing, request.duration));
  FamilyOrbits family{.health = first.health};
  const double given = request.option<double>("energy");
  if (first.orbit)
    family =
        co_await continue_family(shooter, *first.orbit, given > 0 ? given : first.orbit->energy, 1);
  Health health = family.health;
  Outcome found = no_orbit;
  if (family.end == FamilyEnd::reached_energy) {
    const SegmentedOrbit& orbit = family.last;
    found = abs(orbit.stability) > 1 + shooter.stability_error ? cut : orbit_is_stable;
    row.set(out.energy, orbit.energy);
    row.set(out.period, orbit.period());
    row.set(out.multiplier, found == cut ? multiplier_of(orbit.stability) : 1);
    const double action = co_await action_of(shooter, orbit);
    row.set(out.action, action);
  }
  if (found == cut) {
    const std::size_t leading_arm = request.option<std::string>("from") == "up-down" ? 0 : 1;
    const std::array<Tube, 4> tubes =
        co_await cut_tubes(shooter, family.last, leading_arm, cutting_of(request));
    for (const Tube& tube : tubes) health = worse(health, tube.health);
    if (health.failure == Failure::none) store(out, row, shooter.k, cutting_of(request), tubes);
    if (std::ranges::all_of(row[out.time], [](double time) { return std::isnan(time); }))
      found = section_not_reached;
  }
  row.set(out.outcome, health.failure == Failure::none ? found : failed);
  co_return health;
}

}  // namespace dpchaos::detail
