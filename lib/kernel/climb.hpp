// How many digits a start gets next, after an attempt has fallen short.
#pragma once

#include <optional>

#include "kernel/kernel.hpp"

namespace dpchaos::detail {

/// The rung on which `integrator.precision` lets the digits start.
inline int first_rung(const Integrator& integrator) {
  if (integrator.limbs == 1) return as_given;
  int rung = 1;
  while (rung < top_rung && rungs[rung].tolerance > integrator.tolerance) ++rung;
  return rung;
}

/// The lowest rung on which an orbit is right to the last bit of a double, from what its attempt on
/// rung 0 has found. No result could show the digits of a higher one.
inline int rung_for_every_bit(const Integrator& given, const Findings& found) {
  const double growth = found.state_error / step_error(on_rung(given, 0));
  int rung = 1;
  while (rung < top_rung &&
         growth * step_error(on_rung(given, rung)) > 1e-17 * smaller(found.swing, 1.0))
    ++rung;
  return rung;
}

/// When an attempt began to fall short for want of digits, or infinity if it did not.
inline double shortfall(const Attempt& attempt, Outputs::Aim aim) {
  const Findings& found = attempt.found;
  if (found.health.failure != Failure::none) return infinity;
  const std::vector<Waypoint>& waypoints = attempt.guide.waypoints;
  double earliest = infinity;
  const auto count = [&](double time) {
    // What fails along a guide fails in the doubles between two waypoints, and no digits mend
    // that.
    if (waypoints.empty() || time >= waypoints.back().time) earliest = smaller(earliest, time);
  };
  if (!found.is_sure()) count(smaller(found.lost_at, found.doubted_at));
  if (aim >= Outputs::Aim::history || (aim == Outputs::Aim::end_of_orbit && !found.is_settled))
    count(found.right_until);
  return earliest;
}

/// A bound that has lasted for so many of the pendulum's time scales has hardly met chaos.
inline constexpr double long_lived = 500;

/// On a regular orbit, the rounding of floats makes the quick bound grow, which no digits mend. So
/// a start gets the careful one before the costly rungs, or if it has lasted long.
inline bool needs_careful_bound(int rung, double tau, double lasted) {
  return rungs[rung].digits > 22 || lasted > long_lived * tau;
}

/// The rung for an orbit that fell short at `failed_at` from `rung`, and should reach `goal`.
/// Nothing if there is no higher one, or if it would be spent in vain.
inline std::optional<int> next_rung(const Integrator& given, int rung, Outputs::Aim aim, double tau,
                                    double failed_at, double goal) {
  if (rung == top_rung || failed_at == infinity) return std::nullopt;
  const double had =
      rung == as_given ? -logarithm(given.tolerance) / std::numbers::ln10 : rungs[rung].digits;
  // Chaos uses up digits at a steady rate. Those to spare show as right digits in the result.
  double needed = 1.1 * (had - 2) * goal / failed_at + (aim == Outputs::Aim::event ? 1 : 5);
  // An event may come at any time.
  if (aim == Outputs::Aim::event) needed = smaller(needed, had + 7);
  // A bound that lasted long has probably grown by itself, or as a power of time. Then the careful
  // bound or a few more digits take it far.
  if (failed_at > long_lived * tau && had < 30)
    needed = smaller(needed, rung == as_given ? 14.0 : 30.0);
  if (aim == Outputs::Aim::end_of_orbit && failed_at > 0 && needed > 1.4 * rungs[top_rung].digits)
    return std::nullopt;
  int next = rung + 1;
  while (next < top_rung && rungs[next].digits < needed) ++next;
  return next;
}

}  // namespace dpchaos::detail
