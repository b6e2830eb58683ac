// The cuts of an unstable orbit's stable and unstable manifolds with a section.
#pragma once

#include "shooting/segment.hpp"

namespace dpchaos::detail {

struct Manifold : Outputs {
  enum Outcome { cut, no_orbit, orbit_is_stable, failed, section_not_reached };

  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  static Task<Health> solve(SolverContext& context, const KernelSpec& spec, const Job& job);
  Manifold(const Request& request, const Context& context);

  StateOf<Output> state;
  Output momentum, time, outcome, energy, period, multiplier, action;
};

}  // namespace dpchaos::detail
