// Saying which of a start's values are right, from the measure's declarations alone.
#pragma once

#include "kernel/kernel.hpp"

namespace dpchaos::detail {

/// Fills the variables of `Outputs::checks`. Under `strict` it also withholds what is not right.
void write_verdict(const KernelSpec& spec, const Findings& found, bool is_refined, const Row& row);

/// What holds for an RK4's values, given those of a Taylor method and what holds for them.
Findings compared(const KernelSpec& spec, const Setup& setup, const Row& own, const Row& reference,
                  Findings of_reference);

}  // namespace dpchaos::detail
