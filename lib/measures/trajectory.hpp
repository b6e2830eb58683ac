// The motion itself, sampled in time.
#pragma once

#include "kernel/verified.hpp"
#include "model/observables.hpp"

namespace dpchaos::detail {

struct Trajectory : VerifiableOutputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Trajectory(const Request& request, const Context& context);

  [[nodiscard]] double agreed_until(const Comparison& runs) const override;
  [[nodiscard]] double proved_until(const Comparison& runs) const override;
  void report(const Comparison& runs, double until, const Row& row) const override;

  /// One sample of a row's state.
  [[nodiscard]] StateOf<double> state_at(const Row& row, std::size_t sample) const {
    return each_component([&](Output output) { return row[output][sample]; }, state);
  }

  // Only those that are asked for are declared.
  StateOf<Output> state;
  Positions<Output> ends;
  Output energy, kinetic_energy, potential_energy;
  Pair<Output> pivot, tensions, arm_energies, momenta;
  Output trusted_until;
  Output error_bound;  ///< At each sample, for all the time up to it.

 private:
  [[nodiscard]] double near_until(const Comparison& runs,
                                  std::span<const double> error_bounds) const;
};

}  // namespace dpchaos::detail
