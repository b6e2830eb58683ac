// How a start parts from its perturbed twin, or from the central orbit.
#pragma once

#include "kernel/measure.hpp"

namespace dpchaos::detail {

struct Divergence : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Divergence(const Request& request, const Context& context);

  static bool is_against_start(const Request& request);

  enum Outcome { none_in_time, diverged, failed, withheld };
  enum Fit { fitted, too_far_apart, too_short, no_separation, fit_failed };
  /// The rate is fitted between these separations. Above, growth saturates; below, squares
  /// underflow.
  static constexpr double fit_ceiling = 0.1, fit_floor = 1e-140;
  Output time, rate, final_separation, outcome, fit, separation;
};

}  // namespace dpchaos::detail
