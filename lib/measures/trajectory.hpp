// The motion itself, sampled at even times.
#pragma once

#include "kernel/verified.hpp"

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

  StateOf<Output> state;
  Output x1, y1, x2, y2, energy;
  Output tension1, tension2;  ///< Only point masses have them.
  Output trusted_until;
  Output error_bound;  ///< At each sample, for all the time up to it.

 private:
  [[nodiscard]] double near_until(const Comparison& runs,
                                  std::span<const double> error_bounds) const;
};

}  // namespace dpchaos::detail
