// The periodic orbit that a start most nearly follows.
#pragma once

#include "shooting/segment.hpp"

namespace dpchaos::detail {

struct Periodic : Outputs {
  enum Outcome { none_found, stable, unstable, failed };

  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  static Task<Health> solve(SolverContext& context, const KernelSpec& spec, const Job& job);
  Periodic(const Request& request, const Context& context);

  Output outcome, period, stable_period, stability, multiplier, distance, closure;
  StateOf<Output> state;
  std::array<Output, 2> windings;
};

/// Why a measure that solves for periodic orbits cannot be used, or nothing.
std::string obstacle_to_shooting(const Forces& forces, const Integrator& integrator);

}  // namespace dpchaos::detail
