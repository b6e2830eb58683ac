// When an arm goes over the top, inside the last step.
#pragma once

#include "steppers/orbits.hpp"

namespace dpchaos::detail {

/// The first moment in the last step at which this arm's angle leaves [-pi, pi], or infinity.
template <class Number>
double flip_in_step(Orbits<Number>& orbits, std::size_t arm, std::size_t lane) {
  BlockOrbit<Number>& orbit = orbits[0];
  double time = infinity;
  for (const double side : {1.0, -1.0}) {
    const double first = side * lane_of(plain(orbit.before[arm]), lane) - pi;
    const double last = side * lane_of(plain(orbit.state[arm]), lane) - pi;
    if (larger(first, last) + lane_of(orbit.overshoot[arm], lane) < 0) continue;
    Polynomial beyond = orbit.change(arm, lane);
    beyond.scale(side);
    beyond.terms[0] = first;
    if (const std::optional<double> fraction = RiseFinder(beyond, last).next()) {
      time = smaller(time,
                     fma(*fraction, lane_of(orbits.length(), lane), lane_of(orbits.began(), lane)));
    }
  }
  return time;
}

/// The same if the angle's magnitude were larger by `error`. The two signs of an error bound give
/// the earliest and the latest time at which the true orbit can flip.
template <class Number>
double shifted_flip_in_step(Orbits<Number>& orbits, std::size_t arm, std::size_t lane,
                            double error) {
  BlockOrbit<Number>& orbit = orbits[0];
  const double began = lane_of(orbits.began(), lane);
  double time = infinity;
  for (const double side : {1.0, -1.0}) {
    // Subtract before rounding to double, to keep the digits of a double-double.
    const auto excess = [&](const Number& angle) {
      return side * lane_of(plain(angle - Number(side * pi)), lane);
    };
    const double first = excess(orbit.before[arm]);
    const double last = excess(orbit.state[arm]);
    const double overshoot = lane_of(orbit.overshoot[arm], lane);
    const double shift = error + std::copysign(0x1p-50 * (abs(last - first) + overshoot), error);
    if (larger(first, last) + overshoot + larger(shift, 0.0) < 0) continue;
    Polynomial beyond = orbit.change(arm, lane);
    beyond.scale(side);
    beyond.terms[0] = first;
    // The start is exact, so in the first step the error grows from 0 with the square of the time.
    beyond.terms[began == 0 ? 2 : 0] += shift;
    if (beyond.terms[0] > 0) return began;
    if (const std::optional<double> fraction = RiseFinder(beyond, last + shift).next())
      time = smaller(time, fma(*fraction, lane_of(orbits.length(), lane), began));
  }
  return time;
}

}  // namespace dpchaos::detail
