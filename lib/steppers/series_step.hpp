// What the Taylor methods share: the unit of time, step size control and dense output.
#pragma once

#include "model/recurrence.hpp"
#include "steppers/stepper.hpp"

namespace dpchaos::detail {

/// 1, 1/2, 1/3, ...
inline constexpr auto inverse_integers = [] {
  std::array<double, Polynomial::capacity> all{};
  for (std::size_t n = 0; n < all.size(); ++n) all[n] = 1 / static_cast<double>(n + 1);
  return all;
}();

/// The series of a step are in a unit of time near the pendulum's own, so that their coefficients
/// stay in range at any scale.
template <class Real>
struct TimeUnit {
  TimeUnit() = default;
  explicit TimeUnit(const Real& rate_squared) {
    const Real log_time = -0.5 * coarse_log2(rate_squared + 1e-100);
    const Real log_unit = nearest_integer(log_time, 1.0);
    seconds = coarse_exp2(log_unit);
    log_time_scale = log_time - log_unit;
  }

  Real seconds = 1.0;     ///< A power of two, so that scaling by it is exact.
  Real log_time_scale{};  ///< log2 of the time of the fastest motion, in this unit.
};

// Below, step sizes and tolerances are base-2 logarithms, and time is in the TimeUnit.

/// The step for which the terms of orders n and n - 1 stay within a tolerance, relative to the size
/// of the motion. `size(n)` is the size of the angular velocities' coefficients of order n.
template <class Real, class Size>
Real step_for_terms(std::size_t n, double log_tolerance, const Real& size_of_motion,
                    const Size& size) {
  const Real allowed = coarse_log2(size_of_motion + 1e-270) + log_tolerance;
  const auto reach = [&](std::size_t order) {
    return (allowed - coarse_log2(size(order))) * inverse_integers[order - 1];
  };
  return smaller(reach(n), reach(n - 1));
}

/// The same for a series that may have gaps. From rest with level arms, the angular velocities have
/// only every fourth power of time. So the two terms before those must also predict a small next
/// one.
template <class Real, class Size>
Real step_across_gaps(std::size_t n, double log_tolerance, const Real& size_of_motion,
                      const Size& size) {
  const Real log_radius = step_for_terms(n - 2, 0, size_of_motion, size);
  return smaller(step_for_terms(n, log_tolerance, size_of_motion, size),
                 log_radius + log_tolerance * inverse_integers[n]);
}

/// The step at which term n of exp(t) reaches the tolerance, in the time scale of the fastest
/// linear motion. It caps the step above, which ignores the tangents and has no bound near rest.
inline double step_for_linear_motion(std::size_t n, double log_tolerance) {
  double log_factorial = 0;
  for (std::size_t i = 1; i <= n; ++i) log_factorial += logarithm(static_cast<double>(i)) / ln2;
  return (log_tolerance + log_factorial) / static_cast<double>(n);
}

/// The time at which a step ends, with 2^log_length approximated to 0.4%.
template <class Real>
Real end_of_step(const Real& time, const TimeUnit<Real>& unit, const Real& log_length) {
  const Real f = abs(log_length - nearest_integer(log_length, 1.0));
  return fma(coarse_exp2(fnma(0.34 * f, 1.0 - f, log_length)), unit.seconds, time);
}

/// As Stepper::change, from the terms `omega(n)` of the arm's angular velocity on one lane.
template <class Term>
Polynomial change_in_step(bool of_angle, std::size_t order, double length, double unit,
                          const Term& omega) {
  const double x = length / unit;
  Polynomial result;
  result.degree = order + (of_angle ? 1 : 0);
  double power = of_angle ? length : 1;
  for (std::size_t n = 0; n <= order; ++n, power *= x) {
    const double value = power * omega(n);
    result.terms[of_angle ? n + 1 : n] = of_angle ? value * inverse_integers[n] : value;
  }
  result.terms[0] = 0;
  return result;
}

}  // namespace dpchaos::detail
