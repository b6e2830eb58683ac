// How the accelerations change with the state. Dual numbers give the same at five times the work,
// and a test holds this to them.
#pragma once

#include "model/drive.hpp"

namespace dpchaos::detail {

/// The derivatives of the two accelerations by each component of the state.
template <class Real>
using Jacobian = StateOf<Pair<Real>>;

/// The equations with each arm's divided by its own inertia, in a chosen unit of time. Their
/// numbers are then near 1 for a pendulum of any size, so that floats can hold them.
template <class Real>
class ScaledEquations {
 public:
  struct Linearised {
    Pair<Real> alpha;
    Jacobian<Real> jacobian;
  };

  void load(std::size_t lane, const Setup& setup, const Coefficients<double>& k, double unit) {
    const Pair<double> per{unit / k.a, unit / k.b};
    const auto set = [lane](Pair<Real>& to, double first, double second) {
      set_lane(to.first, lane, first);
      set_lane(to.second, lane, second);
    };
    set(coupling_, k.c / k.a, k.c / k.b);
    set(weight_, unit * per.first * k.p, unit * per.second * k.q);
    set(joint_, per.first * k.d2, per.second * k.d2);
    set_lane(pivot_, lane, per.first * k.d1);
    if (!forces.is_driven()) return;
    const DriveCoefficients<double> drive = drive_coefficients(setup);
    const auto scale = [&](Push<Real>& to, const Push<double>& push, double factor) {
      set_lane(to.h, lane, factor * push.h);
      set_lane(to.v, lane, factor * push.v);
      set_lane(to.t, lane, factor * push.t);
    };
    scale(push_.first, drive.arm1, unit * per.first);
    scale(push_.second, drive.arm2, unit * per.second);
  }

  [[nodiscard]] Linearised at(const StateOf<Real>& state, const Real& wave) const {
    const SinCos<Real> arm1 = sin_cos(state.theta1);
    const SinCos<Real> arm2 = sin_cos(state.theta2);
    const SinCos<Real> delta = difference(arm1, arm2);
    const Pair<Real> cos{coupling_.first * delta.cos, coupling_.second * delta.cos};
    const Pair<Real> sin{coupling_.first * delta.sin, coupling_.second * delta.sin};
    const Real inverse = Real(1.0) / fnma(cos.first, cos.second, Real(1.0));
    const auto solve = [&](const Real& first, const Real& second) {
      const Real one = inverse * fnma(cos.first, second, first);
      return Pair<Real>{one, fnma(cos.second, one, second)};
    };

    const Pair<Real> spin{state.omega1 * state.omega1, state.omega2 * state.omega2};
    Pair<Real> torque{-fma(weight_.first, arm1.sin, sin.first * spin.second),
                      fnma(weight_.second, arm2.sin, sin.second * spin.first)};
    Pair<Real> stiffness{weight_.first * arm1.cos, weight_.second * arm2.cos};
    if (forces.has_friction) {
      const Real slip = state.omega2 - state.omega1;
      torque = {fma(joint_.first, slip, fnma(pivot_, state.omega1, torque.first)),
                fnma(joint_.second, slip, torque.second)};
    }
    if (forces.is_driven()) {
      torque = {fma(wave, push_.first.across(arm1), torque.first),
                fma(wave, push_.second.across(arm2), torque.second)};
      stiffness = {fma(wave, push_.first.along(arm1), stiffness.first),
                   fma(wave, push_.second.along(arm2), stiffness.second)};
    }
    const Pair<Real> alpha = solve(torque.first, torque.second);

    // What a change of theta1 - theta2 does to each arm's equation.
    const Pair<Real> bend{fms(sin.first, alpha.second, cos.first * spin.second),
                          fma(sin.second, alpha.first, cos.second * spin.first)};
    return {alpha,
            {solve(bend.first - stiffness.first, bend.second),
             solve(-bend.first, -(bend.second + stiffness.second)),
             solve(-(pivot_ + joint_.first),
                   fma(sin.second, state.omega1 + state.omega1, joint_.second)),
             solve(fnma(sin.first, state.omega2 + state.omega2, joint_.first), -joint_.second)}};
  }

  Forces forces{};  ///< They cover those of all lanes.

 private:
  Pair<Real> coupling_{}, weight_{}, joint_{};
  Real pivot_{};
  Pair<Push<Real>> push_{};
};

}  // namespace dpchaos::detail
