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

/// The energy beyond the least that lets a watched arm flip, in J. It is infinite under forces that
/// add energy.
inline double flip_margin(const Setup& setup, const WatchedArms& watched) {
  if (forces_of(setup).adds_energy()) return infinity;
  const Coefficients<double> k = coefficients(setup.pendulum);
  const auto barrier = [&](std::size_t arm) {
    return watched[arm] ? lifting_energy(k, arm) : infinity;
  };
  return energy(k, state_of(setup.start)) - smaller(barrier(0), barrier(1));
}

}  // namespace dpchaos::detail
