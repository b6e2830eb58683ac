// The periodic orbit that a start most nearly follows.
#pragma once

#include "shooting/loop.hpp"

namespace dpchaos::detail {

/// An orbit that has been integrated in one piece from its first state, and has closed.
struct PeriodicOrbit {
  Loop loop;  ///< It begins at the point that is nearest to the start, and goes round once.
  double closure = 0;
  double distance = 0;  ///< From the start.
  std::array<double, 2> windings{};
};

struct Search {
  std::optional<PeriodicOrbit> orbit;
  Health health;  ///< Of the start's own orbit, and of the one that was found.
};

/// No loop has more legs.
inline constexpr std::size_t most_legs = 1000;

/// Seeks an orbit with the start's energy, and a period up to `longest`.
Task<Search> find_periodic_orbit(const Shooter& shooter, StateOf<double> start, double longest);

/// Says so, if the search from this start cannot reach such long periods.
std::string caution_for_search(const Setup& setup, double longest);

}  // namespace dpchaos::detail
