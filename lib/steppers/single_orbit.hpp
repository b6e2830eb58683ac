#pragma once

#include "steppers/orbits.hpp"

namespace dpchaos::detail {

/// One orbit of unlimited duration, on a number type of one lane. Its steps do not depend on when
/// it is sampled, so it has the same bits as a sweep from the same start.
template <class Number>
class SingleOrbit : public Orbits<Number> {
 public:
  SingleOrbit(const Setup& setup, const Integrator& integrator)
      : Orbits<Number>(integrator, forces_of(setup), infinity, 1) {
    (*this)[0].load(0, setup);
  }

  /// At a time within the last step. The angles are not wrapped.
  State state_at(double time) {
    BlockOrbit<Number>& orbit = (*this)[0];
    const auto [theta1, theta2, omega1, omega2] =
        orbit.unwrapped(rounded(orbit.state_at(time - this->began())));
    return {canonical(theta1), canonical(theta2), canonical(omega1), canonical(omega2)};
  }
};

}  // namespace dpchaos::detail
