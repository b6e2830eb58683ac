// The first moment that a watched arm goes over the top.
#pragma once

#include "kernel/verified.hpp"
#include "model/observables.hpp"

namespace dpchaos::detail {

struct Flip : VerifiableOutputs {
  static Measure declaration();
  static std::unique_ptr<Kernel> kernel(const KernelSpec& spec);
  Flip(const Request& request, const Context& context);

  [[nodiscard]] double agreed_until(const Comparison& runs) const override;
  [[nodiscard]] double proved_until(const Comparison& runs) const override;
  void report(const Comparison& runs, double until, const Row& row) const override;

  enum Outcome { none_in_time, flipped, impossible, failed };
  Output time, arm, outcome;
  Output trusted, time_error;
  /// For each arm, when it may first have flipped and when it surely had, going by the error bound.
  std::array<Output, 2> earliest, latest;

 private:
  [[nodiscard]] double time_between(const Comparison& runs) const;
};

using WatchedArms = std::array<bool, 2>;
WatchedArms watched_arms(const Request& flip);

/// The energy beyond the least that lets a watched arm flip, in J. It is infinite under forces that
/// add energy.
inline double flip_margin(const Setup& setup, const WatchedArms& watched) {
  if (forces_of(setup).adds_energy()) return infinity;
  const Coefficients<double> k = coefficients(setup.pendulum);
  const auto barrier = [&](std::size_t arm) {
    return watched[arm] ? flip_barrier(k, arm) : infinity;
  };
  return energy(k, state_of(setup.start)) - smaller(barrier(0), barrier(1));
}

}  // namespace dpchaos::detail
