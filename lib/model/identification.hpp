// The equations read backwards: from a motion to the coefficients, and from those to a pendulum.
#pragma once

#include <optional>

#include "model/roughness.hpp"

namespace dpchaos::detail {

/// The torques that would have to act besides gravity and friction to give these accelerations.
/// They are linear in the coefficients, and 0 along a free motion.
inline Pair<double> missing_torques(const Coefficients<double>& k, const StateOf<double>& state,
                                    const Pair<double>& alpha) {
  const SinCos<double> arm1 = sin_cos(state.theta1);
  const SinCos<double> arm2 = sin_cos(state.theta2);
  const SinCos<double> delta = difference(arm1, arm2);
  const Pair<double> drag = friction(k, state.omega1, state.omega2);
  return {k.a * alpha.first +
              k.c * (delta.cos * alpha.second + delta.sin * state.omega2 * state.omega2) +
              k.p * arm1.sin - drag.first,
          k.b * alpha.second +
              k.c * (delta.cos * alpha.first - delta.sin * state.omega1 * state.omega1) +
              k.q * arm2.sin - drag.second};
}

/// One of the many rigid pendulums that have these coefficients, whose c and q are above 0.
///
/// `share` places the centre of mass of arm 2: at 1 that arm is a point mass, and towards 0 it
/// takes all of the inertia about the pivot. Without `m1`, arm 1 is as like a uniform rod as it can
/// be. An `m1` that is too small for the rest is raised.
inline Pendulum pendulum_with(const Coefficients<double>& k, const Roughness<double>& rough,
                              double g, double share, std::optional<double> m1) {
  const double l1 = g * k.c / k.q;
  const double nearest = k.c * l1 / k.a;
  const double com2 = nearest + share * (k.b * l1 / k.c - nearest);
  const double m2 = k.c / (l1 * com2);
  const double own_inertia = k.a - m2 * l1 * l1;
  const double own_moment = k.p / g - m2 * l1;
  const double least = own_moment * own_moment / own_inertia;
  const double mass = m1 ? larger(*m1, least) : larger(3 * own_inertia / (l1 * l1), 4 * least / 3);
  const auto beyond_rounding = [](double part, double whole) {
    return part > 1e-14 * whole ? part : 0;
  };
  return {.shape = Shape::rigid,
          .m1 = mass,
          .m2 = m2,
          .l1 = l1,
          .l2 = rough.reach * l1,
          .g = g,
          .damping1 = k.d1,
          .damping2 = k.d2,
          .com1 = own_moment / mass,
          .com2 = com2,
          .inertia1 = beyond_rounding(own_inertia - own_moment * own_moment / mass, k.a),
          .inertia2 = beyond_rounding(k.b - m2 * com2 * com2, k.b),
          .friction1 = rough.friction.first,
          .friction2 = rough.friction.second,
          .drag1 = rough.drag.first / (l1 * l1 * l1),
          .drag2 = rough.drag.second / (l1 * l1 * l1)};
}

}  // namespace dpchaos::detail
