// How the accelerations change with the state. Dual numbers give the same at five times the work,
// and a test holds this to them.
#pragma once

#include "model/roughness.hpp"
#include "numeric/dual.hpp"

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
    if (forces.is_rough()) {
      Roughness<double> rough = roughness(setup);
      for (std::size_t i = 0; i < 2; ++i) {
        rough.friction[i] *= unit * per.first;
        rough.drag[i] /= k.a;
      }
      rough.pivot = {unit * rough.pivot.h, unit * rough.pivot.v, 0};
      set_lane(rough_, lane, rough);
      set_lane(inertia_ratio_, lane, k.a / k.b);
    }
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

  template <bool IsRough = false>
  [[nodiscard]] Linearised at(const StateOf<Real>& state, const SinCos<Real>& waves) const {
    const Real& wave = waves.cos;
    const SinCos<Real> arm1 = sin_cos(state.theta1);
    const SinCos<Real> arm2 = sin_cos(state.theta2);
    const SinCos<Real> delta = difference(arm1, arm2);
    const Pair<Real> cos{coupling_.first * delta.cos, coupling_.second * delta.cos};
    const Pair<Real> sin{coupling_.first * delta.sin, coupling_.second * delta.sin};
    const Real inverse = Real(1.0) / fnma(cos.first, cos.second, Real(1.0));
    // The first acceleration, over each of the two torques.
    Pair<Real> mobility{};
    if constexpr (IsRough) {
      const Pair<Real> slipping{abs(ways.first), abs(ways.second)};
      const Real as_one =
          (1.0 - slipping.second) / fma(inertia_ratio_, fma(2.0, cos.first, 1.0), Real(1.0));
      mobility = {slipping.first * fma(slipping.second, inverse, inertia_ratio_ * as_one),
                  slipping.first * fnma(slipping.second * inverse, cos.first, as_one)};
    }
    const auto solve = [&](const Real& first, const Real& second) {
      if constexpr (IsRough) {
        const Real one = fma(mobility.first, first, mobility.second * second);
        return Pair<Real>{one, fma(abs(ways.second), fnma(cos.second, one, second) - one, one)};
      }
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
    Pair<Dual<Real, 4>> rough{};
    if constexpr (IsRough) {
      rough = rough_torques(state, arm1, arm2, waves.sin);
      torque = torque + Pair<Real>{rough.first.value, rough.second.value};
    }
    const Pair<Real> alpha = solve(torque.first, torque.second);

    // What a change of theta1 - theta2 does to each arm's equation.
    const Pair<Real> bend{fms(sin.first, alpha.second, cos.first * spin.second),
                          fma(sin.second, alpha.first, cos.second * spin.first)};
    const Jacobian<Real> of_torques{
        {bend.first - stiffness.first, bend.second},
        {-bend.first, -(bend.second + stiffness.second)},
        {-(pivot_ + joint_.first), fma(sin.second, state.omega1 + state.omega1, joint_.second)},
        {fnma(sin.first, state.omega2 + state.omega2, joint_.first), -joint_.second}};
    const auto column = [&](std::size_t i) {
      Pair<Real> own = of_torques[i];
      if constexpr (IsRough) own = own + Pair<Real>{rough.first.along(i), rough.second.along(i)};
      return solve(own.first, own.second);
    };
    return {alpha, {column(0), column(1), column(2), column(3)}};
  }

  Forces forces{};    ///< They cover those of all lanes.
  Pair<Real> ways{};  ///< Of the joints, under rough forces.

 private:
  /// Drag depends on the whole state in no simple way, so dual numbers give its derivatives.
  [[nodiscard]] Pair<Dual<Real, 4>> rough_torques(const StateOf<Real>& state,
                                                  const SinCos<Real>& arm1,
                                                  const SinCos<Real>& arm2,
                                                  const Real& sine) const {
    using Number = Dual<Real, 4>;
    Pair<Number> torques = dry_torques<Number>(rough_, ways);
    if (forces.has_drag) {
      StateOf<Number> x = each_component([](const Real& value) { return Number(value); }, state);
      for (std::size_t i = 0; i < 4; ++i) x[i].along(i) = 1.0;
      torques = torques + Air<Number>(rough_, with_tangent_of(x.theta1, arm1),
                                      with_tangent_of(x.theta2, arm2), {x.omega1, x.omega2}, sine)
                              .torques;
    }
    return {torques.first, inertia_ratio_ * torques.second};
  }

  Pair<Real> coupling_{}, weight_{}, joint_{};
  Real pivot_{};
  Pair<Push<Real>> push_{};
  Roughness<Real> rough_{};  ///< Over the inertia of arm 1.
  Real inertia_ratio_{};     ///< Of arm 1 to arm 2.
};

}  // namespace dpchaos::detail
