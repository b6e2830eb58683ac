// A family of periodic orbits, followed through its energies by pseudo-arclength continuation.
#pragma once

#include "shooting/shooter.hpp"

namespace dpchaos::detail {

/// Why a family goes no further. Results store these numbers.
enum class FamilyEnd {
  reached_energy,
  no_orbit_to_start_from,
  period_diverges,
  shrinks_to_equilibrium,
  joins_another_family,
  repeats_itself,
  turns_away,
  limit_reached,
  lost,
  failed,
};

enum class BifurcationKind { fold, pitchfork, period_doubling };

/// One orbit of a family.
struct Member {
  double arclength;  ///< Along the family, from its first orbit.
  double energy, period, stability;
  StateOf<double> state;
};

struct Bifurcation {
  Member orbit;
  BifurcationKind kind;
  SegmentedOrbit segmented;
};

struct FamilyOrbits {
  std::vector<Member> orbits{};  ///< Evenly spaced, from the first to the last.
  std::vector<Bifurcation> bifurcations{};
  FamilyEnd end = FamilyEnd::no_orbit_to_start_from;
  Health health{};
  SegmentedOrbit last{};
};

inline constexpr std::size_t most_bifurcations = 32;

/// The same orbit started from a moment of rest, if it has one. Of two, it prefers theta1 >= 0,
/// and then the nearer.
Task<SegmentedOrbit> from_rest_if_possible(const Shooter& shooter, SegmentedOrbit orbit);

/// Follows the family of a nearly closed orbit towards the energy `goal`. `points` is how many of
/// its orbits are returned, and affects neither the steps nor the bifurcations. A branch that was
/// born at the energy `junction` first leads away from there.
Task<FamilyOrbits> continue_family(const Shooter& shooter, SegmentedOrbit first, double goal,
                                   std::size_t points, double junction = not_a_number);

}  // namespace dpchaos::detail
