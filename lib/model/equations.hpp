// The equations of motion, once for every shape and number type. docs/equations.md derives them.
// Nothing here allocates or needs more than arithmetic.
#pragma once

#include "dpchaos/pendulum.hpp"
#include "model/forces.hpp"
#include "numeric/trig.hpp"

namespace dpchaos::detail {

template <class Number>
struct StateOf {
  static constexpr std::size_t size = 4;
  Number theta1, theta2, omega1, omega2;

  /// The angles are components 0 and 1, so an arm's index is also its angle's.
  Number& operator[](std::size_t i) {
    return i == 0 ? theta1 : i == 1 ? theta2 : i == 2 ? omega1 : omega2;
  }
  const Number& operator[](std::size_t i) const {
    return i == 0 ? theta1 : i == 1 ? theta2 : i == 2 ? omega1 : omega2;
  }
};

template <class Number = double>
StateOf<Number> state_of(const State& state) {
  return {Number(state.theta1), Number(state.theta2), Number(state.omega1), Number(state.omega2)};
}

/// Applies a function to each component of one or more states.
template <class Function, class... Numbers>
auto each_component(const Function& function, const StateOf<Numbers>&... states) {
  using Result = decltype(function(states.theta1...));
  return StateOf<Result>{function(states.theta1...), function(states.theta2...),
                         function(states.omega1...), function(states.omega2...)};
}

/// A state whose angles are given by their sines and cosines.
template <class Real>
struct Pose {
  SinCos<Real> arm1, arm2;
  Real omega1, omega2;
};

template <class Real>
Pose<Real> pose_of(const StateOf<Real>& state) {
  return {sin_cos(state.theta1), sin_cos(state.theta2), state.omega1, state.omega2};
}

template <class Real>
Pose<Real> select(const MaskOf<Real>& mask, const Pose<Real>& yes, const Pose<Real>& no) {
  const auto arm = [&](const SinCos<Real>& a, const SinCos<Real>& b) {
    return SinCos<Real>{select(mask, a.sin, b.sin), select(mask, a.cos, b.cos)};
  };
  return {arm(yes.arm1, no.arm1), arm(yes.arm2, no.arm2), select(mask, yes.omega1, no.omega1),
          select(mask, yes.omega2, no.omega2)};
}

/// With delta = theta1 - theta2, the kinetic energy is
/// a omega1^2 / 2 + b omega2^2 / 2 + c omega1 omega2 cos(delta), and the potential energy is
/// -p cos(theta1) - q cos(theta2). d1 and d2 are the dampings of the two joints.
template <class Real>
struct Coefficients {
  Real a, b, c, p, q, d1, d2;
};

template <class Function, class Real>
auto each_coefficient(const Function& function, const Coefficients<Real>& k) {
  return Coefficients<decltype(function(k.a))>{function(k.a), function(k.b), function(k.c),
                                               function(k.p), function(k.q), function(k.d1),
                                               function(k.d2)};
}

/// Without tangents or extra digits.
template <class Number>
StateOf<Plain<Number>> rounded(const StateOf<Number>& state) {
  return each_component([](const Number& x) { return plain(x); }, state);
}
template <class Number>
Coefficients<Plain<Number>> rounded(const Coefficients<Number>& k) {
  return each_coefficient([](const Number& x) { return plain(x); }, k);
}

/// An arm's mass, the distance from its joint to its centre of mass, and its inertia about that
/// centre.
template <class Real>
struct Body {
  Real mass, com, inertia;

  Body(Shape shape, double own_mass, double length, double given_com, double given_inertia)
      : mass(own_mass),
        com(shape == Shape::point   ? Real(length)
            : shape == Shape::rigid ? Real(given_com)
                                    : Real(0.5) * Real(length)),
        inertia(shape == Shape::point   ? Real(0.0)
                : shape == Shape::rigid ? Real(given_inertia)
                                        : mass * Real(length) * Real(length) / Real(12.0)) {}
};

template <class Real = double>
Coefficients<Real> coefficients(const Pendulum& pendulum) {
  const Real l1(pendulum.l1);
  const Real g(pendulum.g);
  const Body<Real> one(pendulum.shape, pendulum.m1, pendulum.l1, pendulum.com1, pendulum.inertia1);
  const Body<Real> two(pendulum.shape, pendulum.m2, pendulum.l2, pendulum.com2, pendulum.inertia2);
  return {.a = one.inertia + one.mass * one.com * one.com + two.mass * l1 * l1,
          .b = two.inertia + two.mass * two.com * two.com,
          .c = two.mass * l1 * two.com,
          .p = g * (one.mass * one.com + two.mass * l1),
          .q = g * two.mass * two.com,
          .d1 = Real(pendulum.damping1),
          .d2 = Real(pendulum.damping2)};
}

/// One value for each arm.
template <class Number>
struct Pair {
  Number first, second;

  Number& operator[](std::size_t i) { return i == 0 ? first : second; }
  const Number& operator[](std::size_t i) const { return i == 0 ? first : second; }
  friend Pair operator+(const Pair& a, const Pair& b) {
    return {a.first + b.first, a.second + b.second};
  }
};

/// The coefficients of each arm's equation, divided by that arm's own inertia.
template <class Real>
struct PerInertia {
  Pair<Real> unit;      ///< 1 / a and 1 / b.
  Pair<Real> coupling;  ///< From c.
  Pair<Real> weight;    ///< From p and q.
};

template <class Real>
PerInertia<Real> per_inertia(const Coefficients<Real>& k) {
  const Pair<Real> unit{Real(1.0) / k.a, Real(1.0) / k.b};
  return {unit, {k.c * unit.first, k.c * unit.second}, {k.p * unit.first, k.q * unit.second}};
}

template <class Function, class Real>
auto each_coefficient(const Function& function, const PerInertia<Real>& k) {
  using Result = decltype(function(k.unit.first));
  const auto each = [&](const Pair<Real>& x) {
    return Pair<Result>{function(x.first), function(x.second)};
  };
  return PerInertia<Result>{each(k.unit), each(k.coupling), each(k.weight)};
}

template <class Real, class One>
void set_lane(Pair<Real>& to, std::size_t lane, const Pair<One>& x) {
  set_lane(to.first, lane, x.first);
  set_lane(to.second, lane, x.second);
}

template <class Real, class One>
void set_lane(PerInertia<Real>& to, std::size_t lane, const PerInertia<One>& k) {
  set_lane(to.unit, lane, k.unit);
  set_lane(to.coupling, lane, k.coupling);
  set_lane(to.weight, lane, k.weight);
}

/// The sine and cosine of the first angle less the second.
template <class Number>
SinCos<Number> difference(const SinCos<Number>& one, const SinCos<Number>& two) {
  return {fms(one.sin, two.cos, one.cos * two.sin), fma(one.cos, two.cos, one.sin * two.sin)};
}

/// The torque of the joints' friction on each arm. It is linear in the angular velocities.
template <class Number>
Pair<Number> friction(const Coefficients<Constant<Number>>& k, const Number& omega1,
                      const Number& omega2) {
  const Number joint = k.d2 * (omega2 - omega1);
  return {fnma(k.d1, omega1, joint), -joint};
}

/// The power that friction gives to the pendulum, in W. It is never above 0.
template <class Number>
Number power_of_friction(const Coefficients<Constant<Number>>& k, const Number& omega1,
                         const Number& omega2) {
  const Number slip = omega2 - omega1;
  return -fma(k.d1, omega1 * omega1, k.d2 * (slip * slip));
}

/// The torques on the two arms. The first is kept negated, which saves negating its terms.
template <class Number>
struct Torques {
  Number minus_torque1, torque2;

  /// Adds the torques of the forces besides gravity. Those of a drive are given.
  template <Forces Acting>
  void add(const Coefficients<Constant<Number>>& k, const Number& omega1, const Number& omega2,
           const Pair<Number>& of_drive) {
    if constexpr (Acting.has_friction) add(friction(k, omega1, omega2));
    if constexpr (Acting.is_driven()) add(of_drive);
  }

  void add(const Pair<Number>& more) {
    minus_torque1 = minus_torque1 - more.first;
    torque2 = torque2 + more.second;
  }
};

/// The angular accelerations.
template <Forces Acting, class Number>
Pair<Number> accelerations(const Coefficients<Constant<Number>>& k, const SinCos<Number>& arm1,
                           const SinCos<Number>& arm2, const Number& omega1, const Number& omega2,
                           const Pair<Number>& of_drive = {}) {
  const SinCos<Number> delta = difference(arm1, arm2);
  const Number coupling = k.c * delta.cos;
  const Number centrifugal = k.c * delta.sin;
  Torques<Number> torques{fma(k.p, arm1.sin, centrifugal * (omega2 * omega2)),
                          fnma(k.q, arm2.sin, centrifugal * (omega1 * omega1))};
  torques.template add<Acting>(k, omega1, omega2, of_drive);
  const auto& [minus_torque1, torque2] = torques;
  const Number determinant = fnma(coupling, coupling, Number(k.a * k.b));
  const Number inverse = Number(1.0) / determinant;
  return {-fma(k.b, minus_torque1, coupling * torque2) * inverse,
          fma(k.a, torque2, coupling * minus_torque1) * inverse};
}

template <class Number>
StateOf<Number> derivative(const Coefficients<Constant<Number>>& k, const StateOf<Number>& state) {
  const Pair<Number> alpha = accelerations<with_friction>(
      k, sin_cos(state.theta1), sin_cos(state.theta2), state.omega1, state.omega2);
  return {state.omega1, state.omega2, alpha.first, alpha.second};
}

/// Sets one lane of a block's coefficients.
template <class Real, class One>
void set_lane(Coefficients<Real>& to, std::size_t lane, const Coefficients<One>& k) {
  set_lane(to.a, lane, k.a);
  set_lane(to.b, lane, k.b);
  set_lane(to.c, lane, k.c);
  set_lane(to.p, lane, k.p);
  set_lane(to.q, lane, k.q);
  set_lane(to.d1, lane, k.d1);
  set_lane(to.d2, lane, k.d2);
}

}  // namespace dpchaos::detail
