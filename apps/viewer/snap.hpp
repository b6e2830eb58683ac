// The periodic orbit that the window's pendulum snaps to.
#pragma once

#include "viewer/scene.hpp"

namespace dpchaos::viewer {

struct Snap {
  std::optional<State> start;
  std::string words;  ///< About the orbit, or why there is none.
};

/// The orbit that this start follows or, if it follows none, the next that its motion comes near.
Snap nearest_periodic_orbit(detail::Setup setup);

}  // namespace dpchaos::viewer
