// A shard of format 1 does not say how its run was cut into tiles, or what they hold. Both followed
// from the config, by the rules that are kept here. They must never change.
#pragma once

#include "sweep/plan.hpp"

namespace dpchaos::detail {

PlanOptions format_1_plan(const Run& run);

}  // namespace dpchaos::detail
