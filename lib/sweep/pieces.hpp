// Orbits that each have their own times, as the pieces of a measured record do.
#pragma once

#include <span>

#include "kernel/kernel.hpp"

namespace dpchaos::detail {

/// Follows each piece from its start, on all cores. Either all have a direction, or none. A piece
/// that needs more steps has flown off, and the rest of its values stay as they are.
void follow_pieces(const Pendulum& pendulum, std::span<const State> starts,
                   std::span<const Piece> pieces, double most_steps);

}  // namespace dpchaos::detail
