// The periodic orbit that a start most nearly follows.
#pragma once

#include "shooting/shooter.hpp"

namespace dpchaos::detail {

/// An orbit that has also closed when integrated in one piece. It goes round once, from its point
/// that is nearest to the start.
struct PeriodicOrbit : SegmentedOrbit {
  double closure = 0;   ///< The distance between the ends of that integration.
  double distance = 0;  ///< From the start.
  std::array<double, 2> windings{};
};

struct Search {
  std::optional<PeriodicOrbit> orbit;
  Health health;  ///< Of the start's own orbit, and of the one that was found.
};

/// Seeks an orbit with the start's energy, and a period up to `longest`.
Task<Search> find_periodic_orbit(const Shooter& shooter, StateOf<double> start, double longest);

/// Whether the start lies in the orbit's island: it keeps coming back to the orbit, and shows no
/// chaos.
Task<bool> holds_start(const Shooter& shooter, const PeriodicOrbit& orbit, StateOf<double> start);

/// A warning if the search from this start cannot reach a period of `longest`, or else nothing.
std::string caution_for_search(const Setup& setup, double longest);

}  // namespace dpchaos::detail
