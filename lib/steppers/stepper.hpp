// What every integration method offers: steps for a block of lanes, and the motion inside them.
#pragma once

#include <memory>

#include "model/roughness.hpp"
#include "numeric/dual.hpp"
#include "numeric/polynomial.hpp"
#include "steppers/integrator.hpp"

namespace dpchaos::detail {

/// What the joints did in the last step.
template <class Real>
struct Slip {
  Pair<Real> ways;
  /// If a joint stopped at its end, a small change of that joint's slip also changes the angular
  /// velocities by so many times as much. Otherwise 0.
  Pair<Real> kick;
  Real joint;  ///< Which one that was: 0 or 1.
};

/// A block of orbits, one on each lane.
template <class Number>
struct Motion {
  using Real = Plain<Number>;
  using Phase = MultiDouble<Real, std::max<std::size_t>(limb_count<Number>, 2)>;

  Coefficients<Constant<Number>> pendulum{};
  PerInertia<Constant<Number>> scaled{};  ///< The same pendulum.
  StateOf<Number> before{};  ///< Where the last step began. Its angles are in [-pi, pi].
  StateOf<Number> state{};   ///< Where the last step ended.
  Real work{};               ///< What the forces besides gravity have added to the energy so far.
  /// The whole turns taken out of each angle, so that long runs lose no digits.
  std::array<Real, 2> turns{};
  /// During the last step, each angle stayed this close to the range between its end values.
  std::array<Real, 2> overshoot{};
  /// A Taylor method's step may have so many times the error that its tolerance allows.
  Real leeway = 1.0;
  /// A stepper may leave the lanes from this one on with any values.
  std::size_t lanes_in_use = Traits<Number>::lanes;

  Forces forces{};  ///< They cover those of all lanes. The rest is used only if they need it.
  Roughness<Constant<Number>> rough{};
  Slip<Real> slip{};
  DriveCoefficients<Constant<Number>> drive{};
  /// At `before` and at `state`. Both have moved on when a stepper is asked to advance.
  Phase phase_before{}, phase{};

  /// The drive's wave, `elapsed` seconds into the last step.
  [[nodiscard]] SinCos<Real> wave_at(const Real& elapsed) const {
    return sin_cos(fma(plain(drive.frequency), elapsed, plain(phase_before)));
  }
};

/// Callers never cut or snap a step to reach a sample or an event. They read both from inside the
/// step, so what is observed cannot change the orbit.
template <class Number>
class Stepper {
 public:
  using Real = Plain<Number>;

  virtual ~Stepper() = default;

  /// The time at which the next step should end, after `steps` steps that led to `time`.
  virtual Real plan(Motion<Number>& motion, const Real& time, const Real& steps) = 0;

  /// Takes the planned step, or a shorter one.
  virtual void advance(Motion<Number>& motion, const Real& length) = 0;

  /// A stepper with a fixed step may take up to `most` of them at once, with the same bits. It
  /// stops before any in which an angle on one of `lanes` may reach pi, and returns how many it
  /// took.
  virtual std::size_t coast(Motion<Number>& /*motion*/, std::size_t /*most*/,
                            std::uint64_t /*lanes*/) {
    return 0;
  }

  /// The state `elapsed` seconds into the last step.
  virtual StateOf<Number> state_at(const Motion<Number>& motion, const Real& elapsed) = 0;

  /// The same for a reader who needs no angles. Only plain numbers have it.
  virtual void find_pose(const Motion<Number>& motion, const Real& elapsed, Pose<Real>& pose) {
    if constexpr (std::is_same_v<Number, Real>) pose = pose_of(state_at(motion, elapsed));
  }

  /// One lane's change in one component over the last step, as a polynomial in the fraction of the
  /// step that has passed.
  virtual Polynomial change(const Motion<Number>& motion, std::size_t component,
                            std::size_t lane) = 0;
};

// Each is instantiated in its own source file, so the build time is a sum over measures and
// steppers, not a product. `forces` must cover the pendulums of all lanes.
template <class Number>
std::unique_ptr<Stepper<Number>> make_rk4(const Integrator& integrator, const Forces& forces);
template <class Number>
std::unique_ptr<Stepper<Number>> make_odeint_rk4(const Integrator& integrator,
                                                 const Forces& forces);
template <class Number>
std::unique_ptr<Stepper<Number>> make_taylor(const Integrator& integrator, const Forces& forces);
template <class Number>
std::unique_ptr<Stepper<Number>> make_rough_taylor(const Integrator& integrator);
template <class Number>
std::unique_ptr<Stepper<Number>> make_cartesian(const Integrator& integrator);

/// Only the Taylor methods have precise numbers, and only taylor-cartesian has several tangents.
/// Derivatives by parameters need the rough forces, even where those are 0.
template <class Number>
std::unique_ptr<Stepper<Number>> make_stepper(const Integrator& integrator, const Forces& forces) {
  if constexpr (tangent_count<Constant<Number>> != 0) {
    return make_rough_taylor<Number>(integrator);
  } else {
    if constexpr (tangent_count<Number> <= 1) {
      if constexpr (!is_precise<Number>) {
        if (integrator.method == Method::rk4) return make_rk4<Number>(integrator, forces);
        if (integrator.method == Method::odeint_rk4)
          return make_odeint_rk4<Number>(integrator, forces);
      }
      if (forces.is_rough()) return make_rough_taylor<Number>(integrator);
      if (integrator.method == Method::taylor) return make_taylor<Number>(integrator, forces);
    }
    return make_cartesian<Number>(integrator);
  }
}

}  // namespace dpchaos::detail
