// A shard of format 1 stores tile numbers, not coordinates, and does not say what its tiles hold.
// Both followed from the config, by the rules that are kept here. They must never change.
#pragma once

#include "sweep/plan.hpp"

namespace dpchaos::detail {

PlanOptions format_1_options();

/// From a tile's number to its box, for a plan with those options.
std::function<std::optional<Box>(std::size_t)> format_1_tiles(const Plan& plan);

}  // namespace dpchaos::detail
