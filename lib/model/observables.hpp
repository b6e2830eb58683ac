// What can be read off a state: energy, positions and forces.
#pragma once

#include "model/roughness.hpp"
#include "numeric/vectors.hpp"

namespace dpchaos::detail {

/// Energies of a state. Half angles keep their digits at small amplitudes.
///
/// They count from hanging rest, the state of least energy. A counterweight makes p or q negative,
/// and its arm then hangs at an angle of pi.
template <class Real>
class Energies {
 public:
  Energies(const Coefficients<Real>& k, const StateOf<Real>& state)
      : omega1_(state.omega1), omega2_(state.omega2) {
    const SinCos<Real> half1 = sin_cos(0.5 * state.theta1);
    const SinCos<Real> half2 = sin_cos(0.5 * state.theta2);
    const Real half_delta = difference(half1, half2).sin;
    cos_delta_ = fnma(2.0 * half_delta, half_delta, 1.0);
    lift1_ = select(k.p < 0.0, -(half1.cos * half1.cos), half1.sin * half1.sin);
    lift2_ = select(k.q < 0.0, -(half2.cos * half2.cos), half2.sin * half2.sin);
  }

  Energies(const Coefficients<Real>& k, const Pose<Real>& pose)
      : omega1_(pose.omega1),
        omega2_(pose.omega2),
        cos_delta_(difference(pose.arm1, pose.arm2).cos),
        lift1_(lift(k.p, pose.arm1)),
        lift2_(lift(k.q, pose.arm2)) {}

  // Each takes the coefficients of the whole pendulum, or those of one of its arms.
  [[nodiscard]] Real kinetic(const Coefficients<Real>& k) const {
    return 0.5 * k.a * omega1_ * omega1_ + 0.5 * k.b * omega2_ * omega2_ +
           k.c * omega1_ * omega2_ * cos_delta_;
  }
  [[nodiscard]] Real potential(const Coefficients<Real>& k) const {
    return 2.0 * (k.p * lift1_ + k.q * lift2_);
  }
  [[nodiscard]] Real total(const Coefficients<Real>& k) const { return kinetic(k) + potential(k); }

 private:
  static Real lift(const Real& weight, const SinCos<Real>& arm) {
    const Real sign = select(weight < 0.0, Real(-0.5), Real(0.5));
    const Real most = 1.0 + abs(arm.cos);
    return sign * select(sign * arm.cos > 0.0, arm.sin * arm.sin / most, most);
  }

  Real omega1_, omega2_, cos_delta_, lift1_, lift2_;
};

template <class Real>
Real energy(const Coefficients<Real>& k, const StateOf<Real>& state) {
  return Energies(k, state).total(k);
}

/// What the mass of each arm gives to the coefficients.
inline Pair<Coefficients<double>> coefficients_by_arm(const Pendulum& pendulum) {
  Pendulum first = pendulum;
  Pendulum second = pendulum;
  first.m2 = first.inertia2 = second.m1 = second.inertia1 = 0;
  return {coefficients(first), coefficients(second)};
}

inline double energy_of(const Pendulum& pendulum, const State& state) {
  return energy(coefficients(pendulum), state_of(state));
}

/// Whether the forces leave a pendulum with this start hanging at rest for ever.
inline bool stays_at_rest(const Setup& setup) {
  return !forces_of(setup).adds_energy() && setup.pendulum.g > 0 &&
         energy_of(setup.pendulum, setup.start) == 0;
}

/// The momenta that are conjugate to the two angles.
template <class Real>
Pair<Real> momenta(const Coefficients<Real>& k, const Real& cos_delta, const Pair<Real>& omega) {
  return {k.a * omega.first + k.c * omega.second * cos_delta,
          k.b * omega.second + k.c * omega.first * cos_delta};
}
template <class Real>
Pair<Real> momenta(const Coefficients<Real>& k, const StateOf<Real>& state) {
  return momenta(k, sin_cos(state.theta1 - state.theta2).cos, {state.omega1, state.omega2});
}

/// The energy that it takes to turn an arm (0 or 1) from hanging to balancing.
inline double lifting_energy(const Coefficients<double>& k, std::size_t arm) {
  return 2 * abs(arm == 0 ? k.p : k.q);
}

/// Whether a counterweight makes the arm hang at an angle of pi.
inline bool hangs_upward(const Coefficients<double>& k, std::size_t arm) {
  return (arm == 0 ? k.p : k.q) < 0;
}

inline StateOf<double> hanging_rest(const Coefficients<double>& k) {
  return {hangs_upward(k, 0) ? pi : 0, hangs_upward(k, 1) ? pi : 0, 0, 0};
}

/// Whether the start is a rest that nothing disturbs: each arm hangs, balances or has no weight.
/// The double nearest to a multiple of pi stands for that multiple here, because it is what was
/// meant.
inline bool is_equilibrium(const Setup& setup) {
  const State& start = setup.start;
  if (start.omega1 != 0 || start.omega2 != 0) return false;
  if (setup.pendulum.g == 0 && !forces_of(setup).is_driven()) return true;
  const auto is_vertical = [](double angle) {
    return angle == nearest_integer(angle, 1 / pi) * pi;
  };
  if (!is_vertical(start.theta1) && !is_vertical(start.theta2)) return false;
  const Coefficients<double> moments = coefficients_per_gravity(setup.pendulum);
  const Forces forces = forces_of(setup);
  // The air turns even a weightless arm that is shaken through it.
  const auto stays = [&](double angle, double moment) {
    return is_vertical(angle) || (moment == 0 && !(forces.has_drag && forces.has_shake));
  };
  return forces.is_odd && stays(start.theta1, moments.p) && stays(start.theta2, moments.q);
}

/// Whether it is an equilibrium with an arm above its joint, from which the least push would fall.
inline bool is_balanced(const Setup& setup) {
  if (!is_equilibrium(setup)) return false;
  const Coefficients<double> k = coefficients(setup.pendulum);
  const double first = k.p * sin_cos(setup.start.theta1).cos;
  const double second = k.q * sin_cos(setup.start.theta2).cos;
  // A joint with dry friction stays as it is.
  const bool pivot_holds = setup.pendulum.friction1 > 0;
  if (setup.pendulum.friction2 > 0) return !pivot_holds && first + second < 0;
  return second < 0 || (first < 0 && !pivot_holds);
}

/// The energy at rest with both arms balanced above their joints.
inline double upright_energy(const Coefficients<double>& k) { return 2 * (abs(k.p) + abs(k.q)); }

/// Below this energy no arm of this start can go over the top, unless it is driven.
inline double trapping_energy(const Setup& setup) {
  const Coefficients<double> k = coefficients(setup.pendulum);
  const bool is_single = has_free_arm(setup.pendulum) && setup.start.omega2 == 0;
  return smaller(lifting_energy(k, 0), is_single ? infinity : lifting_energy(k, 1));
}

/// The energies of the equilibria in which an arm is balanced above its joint.
inline std::array<double, 3> saddle_energies(const Coefficients<double>& k) {
  return {lifting_energy(k, 0), lifting_energy(k, 1), upright_energy(k)};
}

/// The time that turns angular velocities into angles in the distance between states, for the orbit
/// from this start. It is gravity's, or without gravity a drive's, or the time in which the faster
/// arm turns by 10 rad if that is less.
inline double time_scale(const Setup& setup) {
  const Pendulum& pendulum = setup.pendulum;
  const double spin = larger(abs(setup.start.omega1), abs(setup.start.omega2));
  const double of_forces = pendulum.g > 0                 ? sqrt(pendulum.l1 / pendulum.g)
                           : forces_of(setup).is_driven() ? 1 / setup.drive.frequency
                                                          : infinity;
  if (spin > 1e-100) return smaller(10 / spin, of_forces);
  return of_forces < infinity ? of_forces : 1;
}

/// (theta1, theta2, tau omega1, tau omega2), whose length is the distance between states.
template <class Real>
using Displacement = std::array<Real, 4>;

template <class Real>
Displacement<Real> displacement(const StateOf<Real>& from, const StateOf<Real>& to,
                                const Real& tau) {
  return {wrapped(to.theta1 - from.theta1), wrapped(to.theta2 - from.theta2),
          tau * (to.omega1 - from.omega1), tau * (to.omega2 - from.omega2)};
}

template <class Real>
Real distance(const StateOf<Real>& a, const StateOf<Real>& b, const Real& tau) {
  const Displacement<Real> between = displacement(a, b, tau);
  return sqrt(dot(between, between));
}

/// How far the state moves in a second, if gravity acts alone.
template <class Real>
Displacement<Real> flow(const Coefficients<Real>& k, const StateOf<Real>& state, const Real& tau) {
  const Pair<Real> alpha = accelerations<gravity_alone>(
      k, sin_cos(state.theta1), sin_cos(state.theta2), state.omega1, state.omega2);
  return {state.omega1, state.omega2, tau * alpha.first, tau * alpha.second};
}

/// The energy's derivatives along the four parts of a displacement.
inline Displacement<double> energy_gradient(const Coefficients<double>& k,
                                            const StateOf<double>& state, double tau) {
  const SinCos<double> arm1 = sin_cos(state.theta1);
  const SinCos<double> arm2 = sin_cos(state.theta2);
  const SinCos<double> delta = difference(arm1, arm2);
  const double exchange = k.c * state.omega1 * state.omega2 * delta.sin;
  return {k.p * arm1.sin - exchange, k.q * arm2.sin + exchange,
          (k.a * state.omega1 + k.c * delta.cos * state.omega2) / tau,
          (k.b * state.omega2 + k.c * delta.cos * state.omega1) / tau};
}

/// The same as `distance`, except that a whole turn counts.
inline double unwrapped_distance(const StateOf<double>& a, const StateOf<double>& b, double tau) {
  const Displacement<double> between{b.theta1 - a.theta1, b.theta2 - a.theta2,
                                     tau * (b.omega1 - a.omega1), tau * (b.omega2 - a.omega2)};
  return sqrt(dot(between, between));
}

/// The smallest determinant of the mass matrix, as a fraction of its largest. The equations lose as
/// many digits as this has leading zeros.
inline double conditioning(const Coefficients<double>& k) { return 1 - (k.c / k.a) * (k.c / k.b); }

/// The determinant of the mass matrix, given the cosine of theta1 - theta2.
template <class Real>
Real mass_determinant(const Coefficients<Real>& k, const Real& cos_delta) {
  const Real coupling = k.c * cos_delta;
  return fnma(coupling, coupling, k.a * k.b);
}

/// The rate at which friction shrinks volumes of angles and momenta, in 1/s.
template <class Real>
Real contraction_rate(const Coefficients<Real>& k, const Real& cos_delta) {
  return fma(k.b, k.d1, (k.a + k.b + 2.0 * k.c * cos_delta) * k.d2) /
         mass_determinant(k, cos_delta);
}

template <class Real>
struct Positions {
  Real x1, y1, x2, y2;

  /// In the laboratory, where the pivot is at (x, y).
  [[nodiscard]] Positions from(const Real& x, const Real& y) const {
    return {x + x1, y + y1, x + x2, y + y2};
  }
};

template <class Real>
Positions<Real> positions(const Real& l1, const Real& l2, const SinCos<Real>& arm1,
                          const SinCos<Real>& arm2) {
  const Real x1 = l1 * arm1.sin;
  const Real y1 = -(l1 * arm1.cos);
  return {x1, y1, fma(l2, arm2.sin, x1), fnma(l2, arm2.cos, y1)};
}

/// The angular accelerations, and the air's pull along each arm.
template <class Real>
struct Loads {
  Pair<Real> alpha, pulls;
};

template <class Real>
Loads<Real> loads(const Coefficients<Real>& k, const DriveCoefficients<Real>& drive,
                  const Roughness<Real>& rough, const SinCos<Real>& wave,
                  const StateOf<Real>& state) {
  return {accelerations(k, drive, rough, wave, state),
          Air<Real>(rough, sin_cos(state.theta1), sin_cos(state.theta2),
                    {state.omega1, state.omega2}, wave.sin)
              .pulls};
}

/// The pull along each rod of a point-mass pendulum: Newton's law along the rod, for bob 2 and
/// then for both bobs together.
template <class Real>
Pair<Real> tensions(const Coefficients<Real>& k, const DriveCoefficients<Real>& drive,
                    const SinCos<Real>& wave, const Pair<Real>& lengths, const SinCos<Real>& arm1,
                    const SinCos<Real>& arm2, const Pair<Real>& omega, const Loads<Real>& loads) {
  const auto& [l1, l2] = lengths;
  const auto& [omega1, omega2] = omega;
  const auto& [alpha, pulls] = loads;
  const SinCos<Real> delta = difference(arm1, arm2);
  const Real spin1 = omega1 * omega1;
  const Real spin2 = omega2 * omega2;
  const Real weight1 = fma(wave.cos, drive.arm1.along(arm1), k.p * arm1.cos) + pulls.first;
  const Real weight2 = fma(wave.cos, drive.arm2.along(arm2), k.q * arm2.cos) + pulls.second;
  return {(weight1 + k.a * spin1 + k.c * (spin2 * delta.cos - alpha.second * delta.sin)) / l1,
          (weight2 + k.b * spin2 + k.c * (spin1 * delta.cos + alpha.first * delta.sin)) / l2};
}

}  // namespace dpchaos::detail
