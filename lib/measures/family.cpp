#include "measures/family.hpp"

#include "measures/periodic.hpp"
#include "shooting/continuation.hpp"
#include "shooting/search.hpp"

namespace dpchaos::detail {
namespace {

bool is_from_start(const Request& request) {
  return request.option<std::string>("from") == "start";
}

void check_family(const Request& request, const Setup& largest) {
  if (request.option<double>("energy") == 0)
    throw ConfigProblem("energy",
                        "is required: it is where the family ends, in J above hanging rest");
  if (is_from_start(request) &&
      std::ranges::all_of(start_keys, [&](Key key) { return largest[key] == 0; }))
    throw ConfigProblem(
        "from", "must be slow or fast for a normal mode; from a start, it needs one that moves");
  if (!is_from_start(request) && largest.pendulum.g == 0)
    throw ConfigProblem("from", "must be start, because without gravity there are no normal modes");
}

}  // namespace

Measure Family::declaration() {
  return {.name = "family",
          .options = {{"from", std::string("start"), {"start", "slow", "fast"}},
                      {"energy", 0.0, {}, Sign::positive, "J"},
                      {"points", std::int64_t{200}}},
          .cost = 2000,
          .check = check_family,
          .caution = [](const Request& request,
                        const Setup& setup) { return caution_for_search(setup, request.duration); },
          .obstacle = obstacle_to_shooting,
          .uses_start = is_from_start,
          .is_verifiable = false};
}

Family::Family(const Request& request, const Context& /*context*/) {
  const auto points = static_cast<std::size_t>(request.option<std::int64_t>("points"));
  axes = {counting_axis("orbit", "orbit of the family", points),
          counting_axis("bifurcation", "bifurcation", most_bifurcations)};
  end = declare({.name = "family_end",
                 .units = "1",
                 .long_name = "why the family ends",
                 .codes = {"reached_energy", "no_orbit_to_start_from", "period_diverges",
                           "shrinks_to_equilibrium", "joins_another_family", "repeats_itself",
                           "turns_away", "limit_reached", "lost", "failed"},
                 .role = Role::headline});
  last_energy = declare({.name = "family_end_energy",
                         .units = "J",
                         .long_name = "energy at which the family ends",
                         .role = Role::headline,
                         .explained_by = "family_end"});
  const auto on_axis = [this](const std::string& axis, Variable variable) {
    variable.axis = axis;
    variable.is_padded = true;
    variable.missing = "no " + axis;
    return declare(std::move(variable));
  };
  const auto declare_orbits = [&](const std::string& axis, const std::string& prefix,
                                  const std::string& words, Role role) {
    OrbitOutputs own;
    own.energy = on_axis(axis, {.name = prefix + "energy",
                                .units = "J",
                                .long_name = "energy" + words,
                                .role = role,
                                .is_main = role != Role::none});
    own.period = on_axis(
        axis,
        {.name = prefix + "period", .units = "s", .long_name = "period" + words, .role = role});
    for (std::size_t i = 0; i < own.state.size; ++i) {
      const Quantity& part = quantity(start_keys[i]);
      own.state[i] = on_axis(axis, {.name = prefix + std::string(part.name),
                                    .units = std::string(part.units),
                                    .long_name = std::string(part.long_name) + words,
                                    .is_circular = part.is_angle()});
    }
    return own;
  };
  orbits = declare_orbits("orbit", "family_", "", Role::none);
  stability = on_axis("orbit", {"family_stability", "1", "stability"});
  bifurcations = declare_orbits("bifurcation", "bifurcation_", " at the bifurcation", Role::detail);
  kind = on_axis("bifurcation", {.name = "bifurcation_kind",
                                 .units = "1",
                                 .long_name = "kind of bifurcation",
                                 .codes = {"fold", "pitchfork", "period_doubling"},
                                 .role = Role::detail});
  orbit_before =
      on_axis("bifurcation", {"bifurcation_orbit", "1", "the last orbit before the bifurcation"});
}

Task<Health> Family::solve(SolverContext& context, const KernelSpec& spec, const Job& job) {
  const auto& out = static_cast<const Family&>(*spec.outputs);
  const Request& request = spec.request;
  const Row& row = job.row;
  const double goal = request.option<double>("energy");
  const bool is_mode = !is_from_start(request);
  const Shooter shooter(context, spec.integrator, is_mode ? State() : job.setup.start);

  FamilyOrbits family;
  std::optional<SegmentedOrbit> first;
  if (is_mode) {
    first = mode_guess(shooter, request.option<std::string>("from") == "slow" ? 0 : 1, goal);
  } else {
    const Search search =
        co_await find_periodic_orbit(shooter, state_of(job.setup.start), request.duration);
    family.health = search.health;
    if (search.orbit) first = co_await from_rest_if_possible(shooter, *search.orbit);
  }
  if (first) family = co_await continue_family(shooter, *first, goal, row[out.stability].size());

  const auto store = [&](const OrbitOutputs& to, std::size_t i, const Member& orbit) {
    row[to.energy][i] = orbit.energy;
    row[to.period][i] = orbit.period;
    // A mode is its own mirror image, so this is its other moment of rest.
    const double sign = is_mode && orbit.state.theta1 < 0 ? -1 : 1;
    for (std::size_t j = 0; j < orbit.state.size; ++j) row[to.state[j]][i] = sign * orbit.state[j];
  };
  for (std::size_t i = 0; i < family.orbits.size(); ++i) {
    store(out.orbits, i, family.orbits[i]);
    row[out.stability][i] = family.orbits[i].stability;
    row.set(out.last_energy, family.orbits[i].energy);
  }
  for (std::size_t i = 0; i < family.bifurcations.size(); ++i) {
    const auto& [orbit, which] = family.bifurcations[i];
    store(out.bifurcations, i, orbit);
    row[out.kind][i] = static_cast<double>(which);
    const auto after =
        std::ranges::upper_bound(family.orbits, orbit.arclength, {}, &Member::arclength);
    row[out.orbit_before][i] = static_cast<double>(after - family.orbits.begin() - 1);
  }
  row.set(out.end, static_cast<double>(family.health.failure == Failure::none ? family.end
                                                                              : FamilyEnd::failed));
  co_return family.health;
}

}  // namespace dpchaos::detail
