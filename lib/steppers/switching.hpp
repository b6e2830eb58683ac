// Steps under dry friction and drag. The forces are smooth until a joint stops or breaks loose, so
// a step ends there.
#pragma once

#include "dpchaos/rk4.hpp"
#include "steppers/first_exit.hpp"
#include "steppers/series_stepper.hpp"

namespace dpchaos::detail {

/// What a method needs to take a step in which the joints keep `Motion::slip.ways`.
template <class Number>
class RoughStepper : public SeriesStepper<Number> {
 protected:
  using Real = Plain<Number>;
  using SeriesStepper<Number>::SeriesStepper;

  /// For a state at `later` seconds after Motion::phase.
  [[gnu::noinline, gnu::flatten]] static RoughEquations<Number> equations_at(
      const Motion<Number>& motion, const StateOf<Number>& state, const Constant<Number>& later) {
    using Factor = Constant<Number>;
    const SinCos<Factor> wave =
        motion.forces.is_driven()
            ? sin_cos(fma(motion.drive.frequency, later, rounded_to<Factor>(motion.phase)))
            : SinCos<Factor>{0.0, 0.0};
    return {motion.pendulum, motion.drive, motion.rough, wave, state};
  }

  typename SeriesStepper<Number>::Series
      held_{};               ///< The method finds this series of the torques that the joints hold.
  Outlook<Real> outlook_{};  ///< It is given this, at the start of a step under drag.
};

/// The ways follow from the state alone, so an orbit can be moved or restored between two steps.
/// For that, a step ends a moment after its event. The clock could not hold the event's own time
/// to all digits anyway. With tangents that time has one too, which gives them their jump.
template <class Number, class Method>
class Switching final : public Method {
 public:
  using Real = Plain<Number>;

  explicit Switching(const Integrator& integrator)
      : Method(integrator),
        kink_(integrator.is_adaptive() ? 0.1 * sqrt(integrator.tolerance) : 1e-9) {}

  Real plan(Motion<Number>& motion, const Real& time, const Real& steps) override {
    Pair<Real>& ways = motion.slip.ways = ways_of_motion(motion.state);
    Real slack = 0.0;
    if (motion.forces.has_drag || any(sticks(ways.first) || sticks(ways.second)))
      slack = decide(motion);
    Real end = Method::plan(motion, time, steps);
    Real& unit = this->unit_.seconds;
    exit_ = search(motion, slack, (end - time) / unit);
    const Real stop = fma(exit_.x, unit, time);
    end = select(abs(exit_.side) > 0.0, stop + larger(0x1p-43 * unit, 0x1p-51 * stop),
                 select(exit_.x < (end - time) / unit, stop, end));
    const auto rests = has_stuck(rounded(motion.pendulum), rounded(motion.drive), ways,
                                 plain(motion.state.omega2));
    unit = select(rests, 1e12 * smaller(unit, Real(1.0)), unit);
    return select(rests, time + unit, end);
  }

  void advance(Motion<Number>& motion, const Real& length) override {
    this->cut_to(motion, length);
    if constexpr (!is_precise<Number>) motion.work = motion.work + this->work(motion);
    const Real& unit = this->unit_.seconds;
    const auto passes = abs(exit_.side) > 0.0 && exit_.x * unit <= length;
    const Number x =
        select(passes, any(passes) ? exact_exit(motion) : Number(0.0), Number(length / unit));
    const Number seconds = select(passes, unit * x, Number(length));
    motion.state = evaluate_at(motion.before, seconds, x);
    motion.slip.kick = {0.0, 0.0};
    if (any(passes)) switch_ways(motion, passes, Number(length) - seconds);
  }

 private:
  using Method::capacity, Method::order_, Method::term_of;

  /// Returns `RoughEquations::slack`.
  [[gnu::noinline, gnu::flatten]] Real decide(Motion<Number>& motion) {
    const RoughEquations<Number> equations = this->equations_at(motion, motion.state, 0.0);
    Pair<Real>& ways = motion.slip.ways;
    if (any(sticks(ways.first) || sticks(ways.second))) {
      ways = equations.ways(ways);
      motion.state = locked(motion.state, ways);
    }
    if (motion.forces.has_drag) this->outlook_ = equations.outlook(ways);
    return equations.slack;
  }

  [[gnu::noinline, gnu::flatten]] StateOf<Number> evaluate_at(const StateOf<Number>& before,
                                                              const Number& seconds,
                                                              const Number& x) const {
    return this->evaluate(before, seconds, x);
  }

  /// Order n of what ends a joint's way: the torque that it holds, or its slip along that way.
  [[nodiscard]] Number watched(const Motion<Number>& motion, std::size_t joint,
                               std::size_t n) const {
    const Real& way = motion.slip.ways[joint];
    const Pair<Number> slip =
        slips<Number>({term_of(this->omega_, 0, n), term_of(this->omega_, 1, n)});
    return select(sticks(way), term_of(this->held_, joint, n), way * slip[joint]);
  }

  [[gnu::noinline, gnu::flatten]] Exit<Real> search(const Motion<Number>& motion, const Real& slack,
                                                    const Real& end) {
    const Pair<Real>& ways = motion.slip.ways;
    const auto& [friction, drag, reach, pivot] = motion.rough;
    Real size = 1e-250;
    for (std::size_t n = 0; n < 2; ++n)
      size =
          size + abs(plain(term_of(this->omega_, 0, n))) + abs(plain(term_of(this->omega_, 1, n)));
    std::array<Fenced<Real, capacity>, 2> both;
#pragma GCC unroll 2
    for (std::size_t joint = 0; joint < 2; ++joint) {
      const auto is_dry = plain(friction[joint]) > 0.0;
      // Drag has a kink where an end turns back. That can be passed by a little without harm.
      auto has_kink = sticks(ways[1 - joint]) && plain(drag.second) > 0.0;
      if (joint == 0) has_kink = has_kink || plain(drag.first) > 0.0;
      const Real past = select(is_dry, Real(0.0), select(has_kink, kink_ * size, Real(infinity)));
      limits_[joint] =
          select(sticks(ways[joint]), Number(friction[joint]) + Number(2.0 * slack), Number(0.0));
      const Number first = watched(motion, joint, 0);
      both[joint].below = plain(first + limits_[joint]) + past;
      both[joint].above =
          select(sticks(ways[joint]), plain(limits_[joint] - first), Real(infinity));
      for (std::size_t n = 1; n <= order_; ++n)
        both[joint].terms[n] = plain(watched(motion, joint, n));
    }
    return first_exit(both, order_, end);
  }

  /// Where a joint with dry friction changes its way, with all digits or with the tangent.
  [[gnu::noinline]] Number exact_exit(const Motion<Number>& motion) const {
    Number x = exit_.x;
    if constexpr (!std::is_same_v<Number, Real>) {
      const auto is_joint = exit_.which > 0.5;
      const auto is_dry = select(is_joint, plain(motion.rough.friction.second),
                                 plain(motion.rough.friction.first)) > 0.0;
      for (std::size_t round = 0; round < limb_count<Number>; ++round) {
        Number value = 0.0;
        Real slope = 0.0;
        for (std::size_t n = order_ + 1; n-- > 0;) {
          slope = fma(slope, plain(x), plain(value));
          value = fma(x, value, select(is_joint, watched(motion, 1, n), watched(motion, 0, n)));
        }
        const Number move =
            (1.0 / slope) * (value - exit_.side * select(is_joint, limits_[1], limits_[0]));
        x = select(is_dry && abs(plain(move)) < finest_share, x - move, x);
      }
      if constexpr (!is_precise<Number>) x.value = exit_.x;
    }
    return x;
  }

  /// Goes on from an event for the moment that is left of the step, in the new ways.
  [[gnu::noinline, gnu::flatten]] void switch_ways(Motion<Number>& motion,
                                                   const MaskOf<Real>& passes,
                                                   const Number& moment) {
    Slip<Real>& slip = motion.slip;
    Pair<Real> given = slip.ways;
    for (std::size_t joint = 0; joint < 2; ++joint) {
      const Real& way = slip.ways[joint];
      const Real next = select(sticks(way), exit_.side,
                               select(plain(motion.rough.friction[joint]) > 0.0, Real(0.0), -way));
      given[joint] = select(abs(exit_.which - static_cast<double>(joint)) < 0.5, next, way);
    }
    const StateOf<Number> start = locked(motion.state, given);
    const auto equations = [&](const StateOf<Number>& state, double fraction) {
      if constexpr (is_precise<Number>) {
        return this->equations_at(motion, state, (fraction - 1) * moment);
      } else {
        return this->equations_at(motion, state, 0.0);
      }
    };
    const RoughEquations<Number> at_event = equations(start, 0);
    const Pair<Real> ways = at_event.ways(given);
    const Pair<Number> alpha = at_event.rates(ways).alpha;
    using Vector = std::array<Number, 4>;
    Vector y{start.theta1, start.theta2, start.omega1, start.omega2};
    const Vector rate{start.omega1, start.omega2, alpha.first, alpha.second};
    if constexpr (is_precise<Number>) {
      const auto system = [&](const Vector& at, Vector& found, double fraction) {
        const Pair<Number> own =
            equations({at[0], at[1], at[2], at[3]}, fraction).rates(ways).alpha;
        found = {at[2], at[3], own.first, own.second};
      };
      Rk4Workspace<Vector> workspace;
      rk4_step(system, y, rate, moment, workspace);
    } else {
      for (std::size_t i = 0; i < 4; ++i) y[i] = fma(moment, rate[i], y[i]);
    }
    for (std::size_t i = 0; i < 4; ++i) motion.state[i] = select(passes, y[i], motion.state[i]);

    const Pair<Number> earlier = at_event.rates(slip.ways).alpha;
    const Real slowing =
        select(exit_.which > 0.5, plain(slips(earlier).second), plain(earlier.first));
    // Where a joint creeps to a halt, both accelerations are rounding errors.
    const Real noise = 1e-9 *
                       (plain(motion.rough.friction.first) + plain(motion.rough.friction.second)) /
                       (plain(motion.pendulum.a) + plain(motion.pendulum.b));
    const auto has_stopped = passes && sticks(select(exit_.which > 0.5, given.second, given.first));
    const Real per_slowing =
        select(has_stopped, slowing / fma(slowing, slowing, noise * noise), Real(0.0));
    slip.joint = exit_.which;
    for (std::size_t arm = 0; arm < 2; ++arm)
      slip.kick[arm] = per_slowing * plain(alpha[arm] - earlier[arm]);
  }

  Exit<Real> exit_{};
  Pair<Number> limits_{};  ///< Of the torque that each joint holds, or 0 while it slips.
  double kink_;  ///< The slip, as a share of the motion, by which a kink of the drag may be passed.
};

}  // namespace dpchaos::detail
