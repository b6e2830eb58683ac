// Dry friction and air drag: the forces that are not smooth. docs/equations.md derives them.
#pragma once

#include <optional>

#include "model/drive.hpp"

namespace dpchaos::detail {

/// Lengths are in units of l1, so that velocities are in 1/s.
template <class Real>
struct Roughness {
  Pair<Real> friction;  ///< Of the pivot and the joint, in N m.
  Pair<Real> drag;      ///< Of each arm's end, in kg m^2.
  Real reach;           ///< The length of arm 2.
  Push<Real> pivot;     ///< Its velocity is this times the sine of the drive's phase.
};

template <class Real = double>
Roughness<Real> roughness(const Setup& setup) {
  const Pendulum& pendulum = setup.pendulum;
  const Real l1(pendulum.l1);
  const Real cube = l1 * l1 * l1;
  const Real rate = Real(-setup.drive.frequency) / l1;
  return {{Real(pendulum.friction1), Real(pendulum.friction2)},
          {Real(pendulum.drag1) * cube, Real(pendulum.drag2) * cube},
          Real(pendulum.l2) / l1,
          {rate * Real(setup.drive.shake_x), rate * Real(setup.drive.shake_y), Real(0.0)}};
}

template <class Function, class Real>
auto each_coefficient(const Function& function, const Roughness<Real>& k) {
  return Roughness<decltype(function(k.reach))>{
      {function(k.friction.first), function(k.friction.second)},
      {function(k.drag.first), function(k.drag.second)},
      function(k.reach),
      {function(k.pivot.h), function(k.pivot.v), function(k.pivot.t)}};
}

template <class Real, class One>
void set_lane(Roughness<Real>& to, std::size_t lane, const Roughness<One>& k) {
  set_lane(to.friction, lane, k.friction);
  set_lane(to.drag, lane, k.drag);
  set_lane(to.reach, lane, k.reach);
  set_lane(to.pivot.h, lane, k.pivot.h);
  set_lane(to.pivot.v, lane, k.pivot.v);
}

/// In the frame of an arm.
template <class Number>
struct Velocity {
  Number across, along;

  [[nodiscard]] Number speed() const { return sqrt(fma(across, across, along * along)); }
};

/// The velocities of the arms' ends in the laboratory. They are linear in their arguments, so they
/// also serve for each order of a series.
template <class Number>
struct Ends {
  Pair<Velocity<Number>> own;  ///< Each in the frame of its own arm.
  Number lever;                ///< That of end 2, across arm 1.

  /// The products are those of the angular velocities with the cosine and sine of delta.
  static Ends of(const Constant<Number>& reach, const Pair<Number>& omega,
                 const Pair<Number>& cos_omega, const Number& sin_omega1,
                 const Pair<Velocity<Number>>& pivot) {
    const Number first = omega.first + pivot.first.across;
    return {{{first, pivot.first.along},
             {fma(reach, omega.second, cos_omega.first + pivot.second.across),
              pivot.second.along - sin_omega1}},
            fma(reach, cos_omega.second, first)};
  }
};

/// From the products of each end's speed with its velocity across its own arm, and with `lever`.
template <class Number>
Pair<Number> drag_torques(const Roughness<Constant<Number>>& k, const Pair<Number>& across,
                          const Number& lever) {
  return {-fma(k.drag.first, across.first, k.drag.second * lever),
          -(k.drag.second * k.reach) * across.second};
}

/// The air's drag at one instant.
template <class Number>
struct Air {
  /// `sine` is that of the drive's phase.
  Air(const Roughness<Constant<Number>>& k, const SinCos<Number>& arm1, const SinCos<Number>& arm2,
      const Pair<Number>& omega, const Constant<Number>& sine) {
    const SinCos<Number> delta = difference(arm1, arm2);
    const auto pivot = [&](const SinCos<Number>& arm) {
      return Velocity<Number>{sine * k.pivot.across(arm), sine * k.pivot.along(arm)};
    };
    const auto [own, lever] =
        Ends<Number>::of(k.reach, omega, {delta.cos * omega.first, delta.cos * omega.second},
                         delta.sin * omega.first, {pivot(arm1), pivot(arm2)});
    speeds = {own.first.speed(), own.second.speed()};
    torques = drag_torques<Number>(
        k, {speeds.first * own.first.across, speeds.second * own.second.across},
        speeds.second * lever);
    const Number on_end2 = -(k.drag.second * speeds.second);
    pulls = {fms(on_end2, fma(k.reach, delta.sin * omega.second, own.first.along),
                 k.drag.first * speeds.first * own.first.along),
             k.reach * on_end2 * own.second.along};
  }

  Pair<Number> speeds, torques;
  Pair<Number> pulls;  ///< Outward on all that hangs on each arm, times its length.
};

// Each joint has a way: 1 or -1 while it slips forward or backward, and 0 while it sticks. The
// first is the pivot. A joint without dry friction never sticks.

template <class Real>
auto sticks(const Real& way) {
  return abs(way) < 0.5;
}

/// How fast each joint slips. It is linear in the angular velocities.
template <class Number>
Pair<Number> slips(const Pair<Number>& omega) {
  return {omega.first, omega.second - omega.first};
}

/// 0 stands for a joint at rest, whose way depends on the torques.
template <class Number>
Pair<Plain<Number>> ways_of_motion(const StateOf<Number>& state) {
  const auto sign = [](const Plain<Number>& x) {
    using Real = Plain<Number>;
    return select(x > 0.0, Real(1.0), select(x < 0.0, Real(-1.0), Real(0.0)));
  };
  const auto [first, second] = slips<Number>({state.omega1, state.omega2});
  return {sign(plain(first)), sign(plain(second))};
}

/// With no slip at all in a joint that sticks, not even in a tangent.
template <class Number>
StateOf<Number> locked(StateOf<Number> state, const Pair<Plain<Number>>& ways) {
  state.omega1 = select(sticks(ways.first), Number(0.0), state.omega1);
  state.omega2 = select(sticks(ways.second), state.omega1, state.omega2);
  return state;
}

/// The torques of the joints that slip, on each arm.
template <class Number>
Pair<Number> dry_torques(const Roughness<Constant<Number>>& k, const Pair<Plain<Number>>& ways) {
  const Constant<Number> joint = ways.second * k.friction.second;
  return {Number(joint - ways.first * k.friction.first), Number(-joint)};
}

/// Roughly the power that these forces take, in W.
template <class Real>
Real rough_loss(const Roughness<Real>& k, const StateOf<Real>& state) {
  const Real speed1 = abs(state.omega1);
  const Real speed2 = fma(k.reach, abs(state.omega2), speed1);
  return fma(k.friction.first, speed1, k.friction.second * abs(state.omega2 - state.omega1)) +
         fma(k.drag.first * speed1, speed1 * speed1, k.drag.second * speed2 * (speed2 * speed2));
}

/// The mass matrix, for joints that may stick.
template <class Number>
class Linkage {
 public:
  Linkage() = default;
  Linkage(const Coefficients<Constant<Number>>& k, const Number& coupling,
          const Pair<Plain<Number>>& ways)
      : a_(k.a), b_(k.b), coupling_(coupling), joint_way_(ways.second) {
    const auto by_ways = [&](const Number& pivot_sticks, const Number& joint_sticks,
                             const Number& both_slip) {
      return select(sticks(ways.first), pivot_sticks,
                    select(sticks(ways.second), joint_sticks, both_slip));
    };
    const Number inverse =
        Number(1.0) / by_ways(Number(b_), Number(a_ + b_) + (coupling + coupling),
                              fnma(coupling, coupling, Number(a_ * b_)));
    first_ = by_ways(0.0, inverse, b_ * inverse);
    mixed_ = by_ways(0.0, inverse, -(coupling * inverse));
    second_ = by_ways(inverse, inverse, a_ * inverse);
  }

  /// The accelerations under these torques. A joint that sticks has exactly none.
  [[nodiscard]] Pair<Number> solve(const Pair<Number>& torques) const {
    const Number first = fma(first_, torques.first, mixed_ * torques.second);
    return {first, select(sticks(joint_way_), first,
                          fma(mixed_, torques.first, second_ * torques.second))};
  }

  /// What is left of them in each joint, for its friction to hold.
  [[nodiscard]] Pair<Number> held(const Pair<Number>& torques, const Pair<Number>& alpha) const {
    const Number joint = fnma(coupling_, alpha.first, fnma(b_, alpha.second, torques.second));
    return {fnma(coupling_, alpha.second, fnma(a_, alpha.first, torques.first)) + joint, joint};
  }

 private:
  Constant<Number> a_, b_;
  Number coupling_, first_, mixed_, second_;
  Plain<Number> joint_way_;
};

/// The sizes of a motion at one instant, from which to choose a step under drag.
template <class Real>
struct Outlook {
  Real omega, alpha;                 ///< Of the faster arm.
  Pair<Real> speeds, accelerations;  ///< Of the arms' ends.
};

/// The equations under all forces, at one instant.
template <class Number>
class RoughEquations {
 public:
  using Real = Plain<Number>;
  using Factor = Constant<Number>;

  struct Rates {
    Pair<Number> alpha;
    Pair<Number> held;  ///< As in `Linkage`.
    Number power;       ///< Of all forces besides gravity.
  };

  /// `wave` has the sine and cosine of the drive's phase.
  RoughEquations(const Coefficients<Factor>& k, const DriveCoefficients<Factor>& drive,
                 const Roughness<Factor>& rough, const SinCos<Factor>& wave,
                 const StateOf<Number>& state)
      : k_(k), rough_(rough), omega_{state.omega1, state.omega2} {
    const SinCos<Number> arm1 = sin_cos(state.theta1);
    const SinCos<Number> arm2 = sin_cos(state.theta2);
    const SinCos<Number> delta = difference(arm1, arm2);
    const Air<Number> air(rough, arm1, arm2, omega_, wave.sin);
    speeds_ = {plain(air.speeds.first), plain(air.speeds.second)};
    arms_ = {{plain(arm1.sin), plain(arm1.cos)}, {plain(arm2.sin), plain(arm2.cos)}};
    sine_rate_ = plain(drive.frequency) * plain(wave.cos);
    coupling_ = k.c * delta.cos;
    applied_ = air.torques + friction(k, state.omega1, state.omega2) +
               drive_torques(drive, wave.cos, arm1, arm2);
    const Pair<Number> weights{k.p * arm1.sin, k.q * arm2.sin};
    const Pair<Number> whirls{k.c * delta.sin * (state.omega2 * state.omega2),
                              k.c * delta.sin * (state.omega1 * state.omega1)};
    torques_ =
        applied_ + Pair<Number>{-(whirls.first + weights.first), whirls.second - weights.second};
    const auto size = [](const auto& x) { return abs(plain(x.first)) + abs(plain(x.second)); };
    slack = 1024 * rounding_of(limb_count<Number>) *
            (size(rough.friction) + size(applied_) + size(weights) + size(whirls));
  }

  /// Fills in each way that is given as 0. Friction takes the torques within its limits that leave
  /// the least acceleration, and with two joints one round of trials finds them.
  [[nodiscard]] Pair<Real> ways(const Pair<Real>& given) const {
    const auto way = [this](const Real& known, const Number& needed, const Factor& limit) {
      const Real side = select(plain(needed) < 0.0, Real(-1.0), Real(1.0));
      const auto holds = plain(side * needed - Number(limit)) <= slack && plain(limit) > 0.0;
      return select(sticks(known), select(holds, Real(0.0), side), known);
    };
    const auto excess = [](const Real& own, const Number& torque, const Factor& limit) {
      return select(sticks(own), Number(0.0), torque - Number(own * limit));
    };
    const auto& [limit1, limit2] = rough_.friction;
    const Number at_pivot = torques_.first + torques_.second;
    const Number shared = Number(k_.b) + coupling_;
    const Real second_alone = way(given.second, torques_.second, limit2);
    const Number needed1 =
        at_pivot - shared * excess(second_alone, torques_.second, limit2) / Number(k_.b);
    const Real first = way(given.first, needed1, limit1);
    const Number needed2 = torques_.second - shared * excess(first, at_pivot, limit1) /
                                                 (Number(k_.a) + coupling_ + shared);
    return {first, select(sticks(first), second_alone, way(given.second, needed2, limit2))};
  }

  [[nodiscard]] Rates rates(const Pair<Real>& ways) const {
    const Linkage<Number> linkage(k_, coupling_, ways);
    const Pair<Number> dry = dry_torques<Number>(rough_, ways);
    const Pair<Number> alpha = linkage.solve(torques_ + dry);
    const Pair<Number> applied = applied_ + dry;
    return {alpha, linkage.held(torques_ + dry, alpha),
            fma(applied.first, omega_.first, applied.second * omega_.second)};
  }

  [[nodiscard]] Outlook<Real> outlook(const Pair<Real>& ways) const {
    const auto [first, second] = rates(ways).alpha;
    const Pair<Real> omega{abs(plain(omega_.first)), abs(plain(omega_.second))};
    const auto rough = each_coefficient([](const Factor& x) { return plain(x); }, rough_);
    // Apart from the centripetal parts, accelerations follow from alpha as velocities do from
    // omega.
    const Air<Real> air(rough, arms_.first, arms_.second, {plain(first), plain(second)},
                        sine_rate_);
    const Real inward = omega.first * omega.first;
    return {larger(omega.first, omega.second), larger(abs(plain(first)), abs(plain(second))),
            speeds_,
            air.speeds + Pair<Real>{inward, fma(rough.reach, omega.second * omega.second, inward)}};
  }

  /// A joint holds a torque that passes its limit by this much, so that rounding cannot decide
  /// one way and move it the other.
  Real slack;

 private:
  const Coefficients<Factor>& k_;
  const Roughness<Factor>& rough_;
  Pair<Number> omega_, applied_, torques_;
  Number coupling_;
  Pair<SinCos<Real>> arms_;
  Pair<Real> speeds_;
  Real sine_rate_;
};

/// The angular accelerations under all forces, at one instant.
template <class Real>
Pair<Real> accelerations(const Coefficients<Real>& k, const DriveCoefficients<Real>& drive,
                         const Roughness<Real>& rough, const SinCos<Real>& wave,
                         const StateOf<Real>& state) {
  const RoughEquations<Real> equations(k, drive, rough, wave, state);
  return equations.rates(equations.ways(ways_of_motion(state))).alpha;
}

/// For a pendulum without a drive. By default the joints have the ways that follow from the state.
inline RoughEquations<double>::Rates rates_at(const Setup& setup, const StateOf<double>& state,
                                              std::optional<Pair<double>> ways = {}) {
  const Coefficients<double> k = coefficients(setup.pendulum);
  const Roughness<double> rough = roughness(setup);
  const RoughEquations<double> equations(k, {}, rough, {0, 0}, state);
  return equations.rates(ways.value_or(equations.ways(ways_of_motion(state))));
}

/// Whether joints with these ways never move again: both stick, or nothing acts on arm 2.
template <class Real>
auto has_stuck(const Coefficients<Real>& k, const DriveCoefficients<Real>& drive,
               const Pair<Real>& ways, const Real& omega2) {
  return sticks(ways.first) && drive.arm1.size() + drive.arm2.size() <= 0.0 &&
         (sticks(ways.second) || abs(k.q) + k.d2 + abs(omega2) <= 0.0);
}

}  // namespace dpchaos::detail
