// The first moment that a watched arm goes over the top.
#pragma once

#include "kernel/measure.hpp"
#include "model/observables.hpp"

namespace dpchaos::detail {

struct Flip : Outputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Flip(const Request& request, const Context& context);

  enum Outcome { none_in_time, flipped, impossible, failed, withheld, balanced };
  Output time, arm, outcome;
};

using WatchedArms = std::array<bool, 2>;
WatchedArms watched_arms(const Request& flip);

/// The least energy that lets a watched arm flip, in J. There is none under forces that add energy.
inline double flip_barrier(const Setup& setup, const WatchedArms& watched) {
  if (forces_of(setup).adds_energy()) return -infinity;
  const Coefficients<double> k = coefficients(setup.pendulum);
  const auto barrier = [&](std::size_t arm) {
    return watched[arm] ? lifting_energy(k, arm) : infinity;
  };
  return smaller(barrier(0), barrier(1));
}

/// By how much the start's energy is above that.
inline double flip_margin(const Setup& setup, const WatchedArms& watched) {
  return energy_of(setup.pendulum, setup.start) - flip_barrier(setup, watched);
}

}  // namespace dpchaos::detail
