// What the Taylor methods share: the unit of time, the length of a step and the motion inside it.
#pragma once

#include "model/recurrence.hpp"
#include "steppers/stepper.hpp"

namespace dpchaos::detail {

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

/// Holds terms of the angular velocities' series to a tolerance. Lengths are log2 of the step, in the series' unit.
class StepControl {
 public:
  /// The terms of `order` and of the one below may be `tolerance`, relative to the size of the motion.
  StepControl(std::size_t order, double tolerance) : order_(order), log_tolerance_(logarithm(tolerance) / ln2) {
    double log_factorial = 0;
    for (std::size_t n = 0; n <= order; ++n) log_factorial += logarithm(static_cast<double>(n + 1)) / ln2;
    log_cap_ = (log_tolerance_ + log_factorial) / static_cast<double>(order + 1);
  }

  /// `size(n)` is that of the terms of order n. Those know nothing of tangents, and vanish on a quiet
  /// orbit, so the step is also capped where the fastest linear motion would miss the tolerance.
  template <class Real, class Size>
  Real longest(const TimeUnit<Real>& unit, const Real& size_of_motion, const Size& size) const {
    const Real allowed = coarse_log2(size_of_motion + 1e-270) + log_tolerance_;
    const auto reach = [&](std::size_t n) {
      return (allowed - coarse_log2(size(n))) * (1.0 / static_cast<double>(n));
    };
    return smaller(smaller(reach(order_), reach(order_ - 1)), unit.log_time_scale + log_cap_);
  }

 private:
  std::size_t order_;
  double log_tolerance_;
  double log_cap_;
};

/// When a step of that length ends. The power of two is within 0.4%.
template <class Real>
Real end_of_step(const Real& time, const TimeUnit<Real>& unit, const Real& log_length) {
  const Real f = abs(log_length - nearest_integer(log_length, 1.0));
  return fma(coarse_exp2(fnma(0.34 * f, 1.0 - f, log_length)), unit.seconds, time);
}

/// 1, 1/2, 1/3, ...
inline constexpr auto inverse_integers = [] {
  std::array<double, Polynomial::capacity> all{};
  for (std::size_t n = 0; n < all.size(); ++n) all[n] = 1 / static_cast<double>(n + 1);
  return all;
}();

/// As Stepper::change, from the terms `omega(n)` of the arm's angular velocity on one lane.
template <class Term>
Polynomial change_in_step(bool of_angle, std::size_t order, double length, double unit, const Term& omega) {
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

/// The number whose register i is `part(i)`.
template <class Whole, class Function>
Whole whole(const Function& part) {
  Whole result;
  for_each_part<Whole>([&](std::size_t i) { set_part(result, i, part(i)); });
  return result;
}

}  // namespace dpchaos::detail
