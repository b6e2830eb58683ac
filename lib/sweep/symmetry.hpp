#pragma once

#include "sweep/run.hpp"

namespace dpchaos::detail {

/// Negating a whole state negates its orbit. That helps if reversing some axes negates every start
/// exactly, and leaves its pendulum alone. For each axis of starts, this says whether it is one of
/// them. It is empty unless that is proved.
std::vector<bool> reversed_axes(const Run& run);

}  // namespace dpchaos::detail
