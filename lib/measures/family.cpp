#include "measures/family.hpp"

#include "measures/periodic.hpp"
#include "shooting/branches.hpp"
#include "shooting/origin.hpp"

namespace dpchaos::detail {
namespace {

std::size_t generations_of(const Request& request) {
  return static_cast<std::size_t>(request.option<std::int64_t>("branches"));
}

void check_family(const Request& request, const Setup& largest) {
  if (request.option<double>("energy") == 0)
    throw ConfigProblem("energy",
                        "is required: it is where the family ends, in J above hanging rest");
  if (generations_of(request) > 0 && request.option<std::int64_t>("points") > 100'000)
    throw ConfigProblem("points", "can be at most 100,000 with branches");
  check_origin(request, largest);
}

void store(const Family& out, const Row& row, std::size_t branch, const FamilyOrbits& family,
           bool is_mode) {
  const auto set = [&](Output output, std::size_t i, double value) {
    const std::span<double> all = row[output];
    all[branch * (all.size() / row[out.end].size()) + i] = value;
  };
  const auto set_orbit = [&](const Family::OrbitOutputs& to, std::size_t i, const Member& orbit) {
    set(to.energy, i, orbit.energy);
    set(to.period, i, orbit.period);
    // A mode is its own mirror image, so this is its other moment of rest.
    const double sign = is_mode && orbit.state.theta1 < 0 ? -1 : 1;
    for (std::size_t j = 0; j < orbit.state.size; ++j) set(to.state[j], i, sign * orbit.state[j]);
  };
  for (std::size_t i = 0; i < family.orbits.size(); ++i) {
    set_orbit(out.orbits, i, family.orbits[i]);
    set(out.stability, i, family.orbits[i].stability);
    set(out.last_energy, 0, family.orbits[i].energy);
  }
  for (std::size_t i = 0; i < family.bifurcations.size(); ++i) {
    const Member& orbit = family.bifurcations[i].orbit;
    set_orbit(out.bifurcations, i, orbit);
    set(out.kind, i, static_cast<double>(family.bifurcations[i].kind));
    const auto after =
        std::ranges::upper_bound(family.orbits, orbit.arclength, {}, &Member::arclength);
    set(out.orbit_before, i, static_cast<double>(after - family.orbits.begin() - 1));
  }
  set(out.end, 0,
      static_cast<double>(family.health.failure == Failure::none ? family.end : FamilyEnd::failed));
}

}  // namespace

Measure Family::declaration() {
  return {.name = "family",
          .about = "a periodic orbit over the energies, with its bifurcations",
          .options = {{"from",
                       "the orbit near the start, a normal mode, or a saddle",
                       std::string("start"),
                       {"start", "slow", "fast", "down-up", "up-down"}},
                      {"energy", "where the family ends", 0.0, {}, Sign::positive, "J"},
                      {"points", "how many orbits are stored", std::int64_t{200}},
                      {.name = "branches",
                       .about = "how many generations of branches are followed",
                       .default_value = std::int64_t{0},
                       .sign = Sign::non_negative,
                       .is_written_if_used = true}},
          .cost = 2000,
          .check = check_family,
          .caution = caution_for_origin,
          .obstacle = obstacle_to_shooting,
          .uses_start = is_from_start,
          .is_verifiable = false};
}

Family::Family(const Request& request, const Context& /*context*/) {
  const auto points = static_cast<std::size_t>(request.option<std::int64_t>("points"));
  axes = {counting_axis("orbit", "orbit of the family", points),
          counting_axis("bifurcation", "bifurcation", most_bifurcations)};
  const bool is_tree = generations_of(request) > 0;
  if (is_tree) axes.insert(axes.begin(), counting_axis("branch", "branch", most_branches));
  const auto of_branch = [&](Variable variable) {
    variable.axis = is_tree ? "branch" : "";
    variable.is_padded = is_tree;
    return declare(std::move(variable));
  };
  end = of_branch({.name = "family_end",
                   .units = "1",
                   .long_name = "why the family ends",
                   .codes = {"reached_energy", "no_orbit_to_start_from", "period_diverges",
                             "shrinks_to_equilibrium", "joins_another_family", "repeats_itself",
                             "turns_away", "limit_reached", "lost", "failed"},
                   .role = Role::headline});
  last_energy = of_branch({.name = "family_end_energy",
                           .units = "J",
                           .long_name = "energy at which the family ends",
                           .role = Role::headline,
                           .explained_by = "family_end"});
  if (is_tree) {
    parent = of_branch({"branch_parent", "1", "the branch that it leaves"});
    born_at = of_branch(
        {"branch_bifurcation", "1", "the bifurcation of that branch at which it is born"});
    left_out = declare({.name = "branches_left_out",
                        .units = "1",
                        .long_name = "branches for which there was no room",
                        .whole_numbers = true,
                        .role = Role::headline});
  }
  const auto on_axis = [&](const std::string& axis, Variable variable) {
    if (is_tree) variable.outer_axes = {"branch"};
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
  const auto points = static_cast<std::size_t>(request.option<std::int64_t>("points"));
  const Shooter shooter(context, spec.integrator,
                        is_from_start(request) ? job.setup.start : State());
  const FirstOrbit first =
      co_await first_orbit(shooter, request, job.setup.start, request.duration);
  FamilyOrbits root{.health = first.health};
  if (first.orbit) root = co_await continue_family(shooter, *first.orbit, goal, points);
  const Tree tree =
      co_await grow_tree(shooter, std::move(root), generations_of(request), goal, points);

  Health health;
  for (std::size_t i = 0; i < tree.branches.size(); ++i) {
    const Branch& branch = tree.branches[i];
    store(out, row, i, branch.family, i == 0 && !is_from_start(request));
    health = worse(health, branch.family.health);
    if (i == 0) continue;
    row[out.parent][i] = static_cast<double>(branch.parent);
    row[out.born_at][i] = static_cast<double>(branch.bifurcation);
  }
  if (out.left_out) row.set(out.left_out, static_cast<double>(tree.left_out));
  co_return health;
}

}  // namespace dpchaos::detail
