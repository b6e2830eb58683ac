// A formula's value on a block of lanes, with signs of what may happen between two of its points.
#pragma once

#include "numeric/formula.hpp"
#include "numeric/lanes.hpp"

namespace dpchaos::detail {

/// Each mark sums up the signs of some parts of the formula, so it changes when one passes 0.
template <class Real>
struct Traced {
  Real value;
  Real kinks;    ///< For the arguments of `abs`, and the joints of a condition.
  Real factors;  ///< For those, and for all that is multiplied or raised to a power.
  /// For the factors inside `exp`, `log` or a divisor. Where one is 0, there may be a peak of any
  /// width.
  Real peaks;

  Traced() = default;
  explicit Traced(const Real& x) : value(x), kinks(0.0), factors(0.0), peaks(0.0) {}

  friend Traced apply(Operation operation, const Traced& first, const Traced& second) {
    const Real &a = first.value, &b = second.value;
    Traced found(value_of(operation, a, b));
    found.kinks = first.kinks + second.kinks;
    found.factors = first.factors + second.factors;
    found.peaks = first.peaks + second.peaks;
    const auto mark = [](Real& signs, const Real& x) {
      signs = fma(3.0, signs, select(x < 0.0, Real(1.0), Real(0.0)));
    };
    using enum Operation;
    if (operation == abs) mark(found.kinks, a);
    if (operation == least || operation == most) mark(found.kinks, a - b);
    if (operation == abs || operation == multiply || operation == power) mark(found.factors, a);
    if (operation == exp || operation == log || operation == divide)
      found.peaks = fma(3.0, found.peaks, second.factors);
    if (operation == power)
      found.peaks = fma(3.0, found.peaks, select(b < 0.0, found.factors, second.factors));
    return found;
  }

 private:
  static Real value_of(Operation operation, const Real& a, const Real& b) {
    const auto sine = [&](const Real& x) { return select(abs(a) <= 1e9, x, Real(not_a_number)); };
    switch (operation) {
      case Operation::negate:
        return -a;
      case Operation::sqrt:
        return sqrt(a);
      case Operation::sin:
        return sine(sin_cos(a).sin);
      case Operation::cos:
        return sine(sin_cos(a).cos);
      case Operation::abs:
        return abs(a);
      case Operation::add:
        return a + b;
      case Operation::subtract:
        return a - b;
      case Operation::multiply:
        return a * b;
      case Operation::divide:
        return a / b;
      // The last term passes on a NaN from either side.
      case Operation::least:
        return smaller(a, b) + 0.0 * (a + b);
      case Operation::most:
        return larger(a, b) + 0.0 * (a + b);
      default:
        break;
    }
    if (operation == Operation::power && !any(!(abs(b - 2.0) <= 0.0))) return a * a;
    Real found = a;
    for (std::size_t lane = 0; lane < Traits<Real>::lanes; ++lane)
      set_lane(found, lane, detail::apply(operation, lane_of(a, lane), lane_of(b, lane)));
    return found;
  }
};

}  // namespace dpchaos::detail
