// Orbits in 68 digits, by a Taylor method that shares no code and no formulation with the
// library's.
#pragma once

#include <array>

#include "dpchaos/pendulum.hpp"

namespace dpchaos::test {

struct PreciseOrbit {
  State end;
  double flip_time;                            ///< NaN for none.
  std::array<std::array<double, 4>, 4> limbs;  ///< Each component of `end`, as a sum of doubles.
};

/// For point masses or rods. It ends early at a flip if `until_flip` is set.
PreciseOrbit precise_orbit(const Pendulum& pendulum, const State& start, double duration,
                           double tolerance, bool until_flip);

}  // namespace dpchaos::test
