// A family of periodic orbits over the energy, and where it changes its stability.
#pragma once

#include "shooting/segment.hpp"

namespace dpchaos::detail {

struct Family : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  static Task<Health> solve(SolverContext& context, const KernelSpec& spec, const Job& job);
  Family(const Request& request, const Context& context);

  /// What is stored of each orbit on an axis.
  struct OrbitOutputs {
    Output energy, period;
    StateOf<Output> state;
  };
  OrbitOutputs orbits, bifurcations;
  Output stability, kind, orbit_before, end, last_energy;
  Output parent, born_at, left_out;  ///< Only with branches.
};

}  // namespace dpchaos::detail
