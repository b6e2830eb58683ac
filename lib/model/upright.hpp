// Whether a pivot that is shaken up and down holds the pendulum upside down.
#pragma once

#include "model/small_angles.hpp"

namespace dpchaos::detail {

/// Hill's matrix for Mathieu's equation has (first + 2 n)^2 - a on its diagonal and q beside it.
/// Its least pivot is above 0 just when a is below the lowest characteristic value: a0 for a
/// `first` of 0, and b1 for 1.
inline double least_mathieu_pivot(int first, double a, double q) {
  double pivot = infinity;
  for (int n = 24; n >= 0 && pivot > 0; --n) {
    const double order = first + 2 * n;
    const double link = (order == 0 ? 2 : 1) * q * q;
    pivot = order * order - a - (order == 1 ? abs(q) : 0) - link / pivot;
  }
  return pivot;
}

/// Whether each arm that has weight is within half a radian of balancing.
inline bool starts_upright(const Setup& setup) {
  const NearRest near(setup);
  return (near.k.p == 0 || abs(near.start.theta1) > pi - 0.5) &&
         (near.k.q == 0 || abs(near.start.theta2) > pi - 0.5);
}

/// Above 0 where each normal mode is stable about upright, in the linear theory without friction.
/// NaN unless a vertical shake is the only drive.
inline double upright_margin(const Setup& setup) {
  const Drive& drive = setup.drive;
  if (!forces_of(setup).is_odd || drive.frequency == 0) return not_a_number;
  const auto [slow, fast] = squared_mode_frequencies(coefficients_per_gravity(setup.pendulum));
  double margin = infinity;
  for (const double per_length : {slow, fast}) {
    if (per_length == 0) continue;
    const double a = -4 * setup.pendulum.g * per_length / (drive.frequency * drive.frequency);
    const double q = 2 * drive.shake_y * per_length;
    margin = std::min({margin, -least_mathieu_pivot(0, a, q), least_mathieu_pivot(1, a, q)});
  }
  return margin;
}

}  // namespace dpchaos::detail
