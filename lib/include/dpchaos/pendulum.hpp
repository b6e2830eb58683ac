// The double pendulum: its parameters, its state and what follows from them at one instant.
//
// Units are SI and radians. Both angles are absolute: from straight down, counter-clockwise
// positive. x points right and y up, from the pivot.
//
// The functions throw InputError for a pendulum that cannot exist, such as one with a negative
// mass.
#pragma once

#include <array>

#include "dpchaos/errors.hpp"

#pragma GCC visibility push(default)
namespace dpchaos {

enum class Shape {
  point,  ///< A point mass at the end of each massless arm.
  rod,    ///< Uniform rods.
  rigid,  ///< Any rigid bodies, described by com1, com2, inertia1 and inertia2.
};

struct Pendulum {
  Shape shape = Shape::point;
  double m1 = 1;         ///< kg
  double m2 = 1;         ///< kg
  double l1 = 1;         ///< m, from the pivot to the joint
  double l2 = 1;         ///< m, from the joint to the end of arm 2
  double g = 9.81;       ///< m/s^2
  double damping1 = 0;   ///< N m s; acts on omega1
  double damping2 = 0;   ///< N m s; acts on omega2 - omega1
  double com1 = 0;       ///< m, from the pivot to arm 1's centre of mass; rigid only
  double com2 = 0;       ///< m, from the joint to arm 2's centre of mass; rigid only
  double inertia1 = 0;   ///< kg m^2, about the centre of mass; rigid only
  double inertia2 = 0;   ///< kg m^2, about the centre of mass; rigid only
  double friction1 = 0;  ///< N m; dry friction at the pivot, which can stick
  double friction2 = 0;  ///< N m; the same at the joint
  double drag1 = 0;      ///< kg/m; the air's force -drag |v| v acts at the end of arm 1
  double drag2 = 0;      ///< kg/m; the same at the end of arm 2
};

struct State {
  double theta1 = 0;  ///< rad
  double theta2 = 0;  ///< rad
  double omega1 = 0;  ///< rad/s
  double omega2 = 0;  ///< rad/s
};

/// The angular accelerations of the two arms, in rad/s^2.
[[nodiscard]] std::array<double, 2> accelerations(const Pendulum& pendulum, const State& state);

/// The energy above hanging rest, in J. It keeps its relative precision at small angles.
[[nodiscard]] double energy(const Pendulum& pendulum, const State& state);

/// The ends of the two arms, in m: x1, y1, x2, y2.
[[nodiscard]] std::array<double, 4> positions(const Pendulum& pendulum, const State& state);

/// The force along each rod, in N, positive when it pulls. Only point masses have one tension per
/// rod; other shapes throw std::invalid_argument.
[[nodiscard]] std::array<double, 2> tensions(const Pendulum& pendulum, const State& state);

}  // namespace dpchaos
#pragma GCC visibility pop
