// The drive: torques at the joints, and a shaken pivot, which the arms feel as a weight that waves.
// docs/equations.md derives it.
#pragma once

#include <algorithm>

#include "model/equations.hpp"
#include "numeric/multi_double.hpp"

namespace dpchaos::detail {

/// The drive's torque on an arm is (h cos(theta) + v sin(theta) + t) times the wave.
template <class Real>
struct Push {
  Real h, v, t;

  template <class Number>
  [[nodiscard]] Number across(const SinCos<Number>& arm) const {
    return fma(h, arm.cos, fma(v, arm.sin, Number(t)));
  }
  /// What the shake pulls along the arm, in the same terms.
  template <class Number>
  [[nodiscard]] Number along(const SinCos<Number>& arm) const {
    return fnma(v, arm.cos, h * arm.sin);
  }
  [[nodiscard]] Real size() const { return abs(h) + abs(v) + abs(t); }
};

/// All are 0 without an amplitude, so that such a lane has the bits of a run without a drive.
template <class Real>
struct DriveCoefficients {
  Push<Real> arm1, arm2;
  Real frequency;
  /// The highest frequency that a step must follow. A shake multiplies the motion, and so also
  /// makes its own overtones.
  Real quickest;
};

template <class Function, class Real>
auto each_coefficient(const Function& function, const DriveCoefficients<Real>& k) {
  return DriveCoefficients<decltype(function(k.frequency))>{
      {function(k.arm1.h), function(k.arm1.v), function(k.arm1.t)},
      {function(k.arm2.h), function(k.arm2.v), function(k.arm2.t)},
      function(k.frequency),
      function(k.quickest)};
}

template <class Number>
DriveCoefficients<Plain<Number>> rounded(const DriveCoefficients<Number>& k) {
  return each_coefficient([](const Number& x) { return plain(x); }, k);
}

template <class Real, class One>
void set_lane(DriveCoefficients<Real>& to, std::size_t lane, const DriveCoefficients<One>& k) {
  for (const auto& [own, given] : {std::pair(&to.arm1, &k.arm1), {&to.arm2, &k.arm2}}) {
    set_lane(own->h, lane, given->h);
    set_lane(own->v, lane, given->v);
    set_lane(own->t, lane, given->t);
  }
  set_lane(to.frequency, lane, k.frequency);
  set_lane(to.quickest, lane, k.quickest);
}

/// Their p and q are each arm's moment of mass.
template <class Real = double>
Coefficients<Real> coefficients_per_gravity(Pendulum pendulum) {
  pendulum.g = 1;
  return coefficients<Real>(pendulum);
}

template <class Real = double>
DriveCoefficients<Real> drive_coefficients(const Setup& setup) {
  const Forces forces = forces_of(setup);
  const Drive& drive = setup.drive;
  const Real frequency(forces.is_driven() ? drive.frequency : 0.0);
  const Coefficients<Real> moments = coefficients_per_gravity<Real>(setup.pendulum);
  const Real sideways = frequency * frequency * Real(drive.shake_x);
  const Real upward = frequency * frequency * Real(drive.shake_y);
  return {{moments.p * sideways, moments.p * upward, Real(drive.torque1) - Real(drive.torque2)},
          {moments.q * sideways, moments.q * upward, Real(drive.torque2)},
          frequency,
          Real(forces.has_shake ? 2.0 : 1.0) * frequency};
}

/// A phase has at least twice the digits of a double and stays in [-pi, pi], so that it never
/// drifts.
template <class Real, std::size_t N>
MultiDouble<Real, N> phase_after(const MultiDouble<Real, N>& phase, const Real& frequency,
                                 const Real& seconds) {
  const MultiDouble<Real, N> sum = fma(frequency, MultiDouble<Real, N>(seconds), phase);
  return subtract_turns(sum, excess_turns(plain(sum)));
}

/// The same drive, for a clock that starts so much later.
inline Drive drive_after(Drive drive, double seconds) {
  drive.phase = plain(phase_after(DoubleDouble<double>(drive.phase), drive.frequency, seconds));
  return drive;
}

inline SinCos<double> wave_at(const Drive& drive, double time) {
  return sin_cos(drive_after(drive, time).phase);
}

template <class Number>
Pair<Number> drive_torques(const DriveCoefficients<Constant<Number>>& drive,
                           const Constant<Number>& wave, const SinCos<Number>& arm1,
                           const SinCos<Number>& arm2) {
  return {wave * drive.arm1.across(arm1), wave * drive.arm2.across(arm2)};
}

template <class Number>
StateOf<Number> derivative(const Coefficients<Constant<Number>>& k,
                           const DriveCoefficients<Constant<Number>>& drive,
                           const Constant<Number>& wave, const StateOf<Number>& state) {
  const SinCos<Number> arm1 = sin_cos(state.theta1);
  const SinCos<Number> arm2 = sin_cos(state.theta2);
  const Pair<Number> alpha = accelerations<smooth_forces>(k, arm1, arm2, state.omega1, state.omega2,
                                                          drive_torques(drive, wave, arm1, arm2));
  return {state.omega1, state.omega2, alpha.first, alpha.second};
}

/// Whether arm 1 is a single pendulum, because nothing passes between the arms.
inline bool has_free_arm(const Pendulum& pendulum) {
  return coefficients(pendulum).c == 0 && pendulum.damping2 == 0 && pendulum.friction2 == 0 &&
         pendulum.drag2 == 0;
}

/// Whether a conserved quantity besides the energy rules out chaos.
inline bool is_integrable(const Setup& setup) {
  const Coefficients<double> k = coefficients(setup.pendulum);
  return forces_of(setup) == gravity_alone &&
         (has_free_arm(setup.pendulum) || (k.p == 0 && k.q == 0));
}

/// The numbers that are all 0 where arm 2 of a rigid pendulum never moves.
inline constexpr std::array keys_that_move_arm_2{Key::com2,  Key::damping2, Key::friction2,
                                                 Key::drag2, Key::torque2,  Key::omega2};

inline bool has_idle_arm(const Setup& setup) {
  return setup.pendulum.shape == Shape::rigid &&
         std::ranges::all_of(keys_that_move_arm_2, [&](Key key) { return setup[key] == 0; });
}

}  // namespace dpchaos::detail
