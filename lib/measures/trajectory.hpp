// The motion itself, sampled in time.
#pragma once

#include "kernel/measure.hpp"
#include "model/observables.hpp"

namespace dpchaos::detail {

struct Trajectory : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Trajectory(const Request& request, const Context& context);

  // Only those that are asked for are declared.
  StateOf<Output> state;
  Positions<Output> ends;
  Output energy, kinetic_energy, potential_energy;
  Pair<Output> pivot, tensions, arm_energies, momenta;
};

}  // namespace dpchaos::detail
