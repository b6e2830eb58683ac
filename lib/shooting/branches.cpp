#include "shooting/branches.hpp"

namespace dpchaos::detail {
namespace {

/// The orbit with which the branch begins. At a period doubling it goes round twice.
Member junction_of(const Bifurcation& bifurcation) {
  Member junction = bifurcation.orbit;
  junction.arclength = 0;
  junction.stability = 1;
  if (bifurcation.kind == BifurcationKind::period_doubling) junction.period *= 2;
  return junction;
}

/// An orbit of the branch, a short way along the Floquet vector whose multiplier is 1.
Task<std::optional<SegmentedOrbit>> step_aside(const Shooter& shooter, const Bifurcation& from) {
  SegmentedOrbit junction = from.segmented;
  junction.starts_at_rest = false;
  Variation aside{floquet_vectors(junction, from.kind == BifurcationKind::pitchfork ? 1 : -1)};
  if (from.kind == BifurcationKind::period_doubling) {
    junction = twice_round(junction);
    Variation opposite = aside;
    opposite.scale(-1);
    aside.starts.insert(aside.starts.end(), opposite.starts.begin(), opposite.starts.end());
  }
  aside.times.resize(aside.starts.size());
  aside.scale(1 / sqrt(inner(junction, aside, aside)));
  // After a shorter step than the last, the energy would not show which way the branch goes.
  for (int halvings = 0; halvings <= 10; halvings += 2) {
    const double step = std::ldexp(0.02 * junction.size(), -halvings);
    Variation predictor = aside;
    predictor.scale(step);
    SegmentedOrbit guess = junction;
    shooter.apply(guess, predictor);
    SegmentedOrbit orbit = guess;
    const Shooter::Newton how{.orthogonal_to = &aside, .longest_correction = 4 * step};
    if (!co_await shooter.close(orbit, how)) continue;
    // A long correction has gone along the parent, and a large change may hide a bifurcation.
    const Variation correction = shooter.between(guess, orbit);
    if (inner(orbit, correction, correction) < step * step && abs(orbit.stability - 1) < 0.1)
      co_return co_await from_rest_if_possible(shooter, orbit);
  }
  co_return std::nullopt;
}

/// Whether an earlier branch has ended there, so that this one would only retrace it.
bool is_reached(const Tree& tree, const Member& junction) {
  return std::ranges::any_of(tree.branches, [&](const Branch& each) {
    if (each.generation == 0 || each.family.end != FamilyEnd::joins_another_family) return false;
    const Member& last = each.family.orbits.back();
    return abs(last.energy / junction.energy - 1) + abs(last.period / junction.period - 1) < 2e-4;
  });
}

}  // namespace

Task<Tree> grow_tree(const Shooter& shooter, FamilyOrbits root, std::size_t generations,
                     double goal, std::size_t points) {
  Tree tree;
  tree.branches.reserve(most_branches);  // References to them must last.
  tree.branches.push_back({std::move(root)});
  for (std::size_t i = 0; i < tree.branches.size() && tree.branches[i].generation < generations;
       ++i) {
    const Branch& parent = tree.branches[i];
    for (std::size_t j = 0; j < parent.family.bifurcations.size(); ++j) {
      const Bifurcation& bifurcation = parent.family.bifurcations[j];
      const Member junction = junction_of(bifurcation);
      if (bifurcation.kind == BifurcationKind::fold || is_reached(tree, junction)) continue;
      if (tree.branches.size() == most_branches) {
        ++tree.left_out;
        continue;
      }
      FamilyOrbits family;
      const std::optional<SegmentedOrbit> first = co_await step_aside(shooter, bifurcation);
      if (first) family = co_await continue_family(shooter, *first, goal, points, junction.energy);
      if (family.orbits.size() > 1) family.orbits[0] = junction;
      tree.branches.push_back({std::move(family), parent.generation + 1, i, j});
    }
  }
  co_return tree;
}

}  // namespace dpchaos::detail
