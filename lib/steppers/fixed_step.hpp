// The pendulum under a Runge-Kutta scheme with a fixed step.
#pragma once

#include <array>

#include "steppers/stepper.hpp"

namespace dpchaos::detail {

/// The equations near one state, in the variables (offset1, offset2, omega1, omega2) and, unless
/// the energy is kept, the forces' work. The offsets are the angles' changes since that state: they
/// are small, so their sines are cheap, and they are not yet rounded to the angles' precision.
///
/// Branches for large offsets slow every step. So only a system with `LargeOffsets` has them, and
/// the other notes whether they were needed. Where they were not, the two give the same bits.
template <class Number, Forces Acting, bool LargeOffsets>
class LocalSystem {
 public:
  using Vector = std::array<Number, Acting.keeps_energy() ? 4 : 5>;

  /// For a step from motion.before.
  LocalSystem(const Motion<Number>& motion, const Plain<Number>& length)
      : motion_(motion),
        origin_(motion.before),
        arm1_(sin_cos<true>(origin_.theta1)),
        arm2_(sin_cos<true>(origin_.theta2)) {
    if constexpr (Acting.is_driven()) {
#pragma GCC unroll 1
      for (std::size_t i = 0; i < 3; ++i)
        waves_[i] = motion.wave_at(0.5 * static_cast<double>(i) * length);
    }
  }

  [[nodiscard]] Vector start() const {
    return {Number(0.0), Number(0.0), origin_.omega1, origin_.omega2};
  }

  [[nodiscard]] Vector start_rate() const {
    return rate(arm1_, arm2_, origin_.omega1, origin_.omega2, 0);
  }

  void operator()(const Vector& y, Vector& result, double fraction_of_step) const {
    const bool half_step = fraction_of_step < 1;
    met_large_offset_ |= any(is_large(larger(square(y[0]), square(y[1])), half_step));
    if constexpr (LargeOffsets) {
      result = rate_at_any_offset(y, half_step);
    } else {
      result = rate(sin_cos_near(arm1_, y[0], half_step), sin_cos_near(arm2_, y[1], half_step),
                    y[2], y[3], half_step ? 1 : 2);
    }
  }

  [[nodiscard]] bool met_large_offset() const { return met_large_offset_; }

 private:
  static Plain<Number> square(const Number& x) { return plain(x) * plain(x); }
  static auto is_large(const Plain<Number>& square, bool half_step) {
    return square > near_range(half_step) * near_range(half_step);
  }

  [[nodiscard, gnu::noinline, gnu::flatten]] Vector rate_at_any_offset(const Vector& y,
                                                                       bool half_step) const {
    std::array arms{arm1_, arm2_};
#pragma GCC unroll 1
    for (std::size_t i = 0; i < 2; ++i) {
      arms[i] = sin_cos_near(arms[i], y[i], half_step);
      const auto large = is_large(square(y[i]), half_step);
      if (!any(large)) continue;
      const SinCos<Number> direct = sin_cos(origin_[i] + y[i]);
      arms[i] = {select(large, direct.sin, arms[i].sin), select(large, direct.cos, arms[i].cos)};
    }
    return rate(arms[0], arms[1], y[2], y[3], half_step ? 1 : 2);
  }

  [[nodiscard]] Vector rate(const SinCos<Number>& arm1, const SinCos<Number>& arm2,
                            const Number& omega1, const Number& omega2,
                            std::size_t half_steps) const {
    Pair<Number> torques{};
    if constexpr (Acting.is_driven())
      torques = drive_torques(motion_.drive, waves_[half_steps], arm1, arm2);
    const Pair<Number> alpha =
        accelerations<Acting>(motion_.pendulum, arm1, arm2, omega1, omega2, torques);
    Vector result{omega1, omega2, alpha.first, alpha.second};
    if constexpr (Acting.has_friction)
      result[4] = power_of_friction(motion_.pendulum, omega1, omega2);
    if constexpr (Acting.is_driven())
      result[4] = fma(torques.first, omega1, fma(torques.second, omega2, result[4]));
    return result;
  }

  const Motion<Number>& motion_;
  const StateOf<Number>& origin_;
  SinCos<Number> arm1_;
  SinCos<Number> arm2_;
  /// The drive's cosine at the start, the middle and the end of the step.
  std::array<Plain<Number>, Acting.is_driven() ? 3 : 0> waves_;
  mutable bool met_large_offset_ = false;
};

/// The dense output is the cubic Hermite curve through both ends, which is as accurate as
/// the fourth-order step itself.
template <class Number>
class FixedStepper : public Stepper<Number> {
 public:
  using Real = Plain<Number>;

  explicit FixedStepper(double dt) : dt_(dt) {}

  // Counting steps, and not adding up their lengths, keeps the clock free of drift.
  Real plan(const Motion<Number>& /*motion*/, const Real& /*time*/, const Real& steps) final {
    return (steps + 1.0) * dt_;
  }

  StateOf<Number> state_at(const Motion<Number>& motion, const Real& elapsed) final {
    const Real s = elapsed / length_;
    StateOf<Number> result;
    for (std::size_t i = 0; i < result.size; ++i) {
      const auto [c1, c2, c3] = cubic(motion, i, [](const auto& x) { return x; });
      result[i] = fma(s, fma(s, fma(s, c3, c2), c1), motion.before[i]);
    }
    return result;
  }

  Polynomial change(const Motion<Number>& motion, std::size_t component, std::size_t lane) final {
    const auto [c1, c2, c3] =
        cubic(motion, component, [lane](const auto& x) { return lane_of(plain(x), lane); });
    return {3, {0, c1, c2, c3}};
  }

 protected:
  /// Returns whether an offset was large. If so, a step with `LargeOffsets` must repeat this one
  /// from motion.before.
  template <class Scheme, Forces Acting, bool LargeOffsets>
  [[gnu::noinline, gnu::flatten]] bool take_step(Motion<Number>& motion, const Real& length) {
    if constexpr (!LargeOffsets) motion.before = motion.state;
    const StateOf<Number>& before = motion.before;
    const LocalSystem<Number, Acting, LargeOffsets> system(motion, length);
    auto y = system.start();
    const auto rate = system.start_rate();
    Scheme::step(system, y, rate, length);

    length_ = length;
    has_end_acceleration_ = false;
    offset_ = {y[0], y[1]};
    acceleration_ = {rate[2], rate[3]};
    motion.state = {before.theta1 + y[0], before.theta2 + y[1], y[2], y[3]};
    if constexpr (!Acting.keeps_energy()) work = plain(y[4]);
    // The Hermite basis functions of the two slopes are at most 4/27 in size.
    const Real reach = 0.15 * length;
    motion.overshoot = {reach * (abs(plain(before.omega1)) + abs(plain(y[2]))),
                        reach * (abs(plain(before.omega2)) + abs(plain(y[3])))};
    return system.met_large_offset();
  }

  Real work{};  ///< Done by friction and the drive in the last step.

 private:
  /// Component i's terms in s, s^2 and s^3 (s is the step's fraction), on the lanes `view` picks.
  template <class View>
  auto cubic(const Motion<Number>& motion, std::size_t i, const View& view) {
    const bool angle = i < 2;
    if (!angle && !has_end_acceleration_) find_end_acceleration(motion);
    const auto h = view(length_);
    const auto rise = angle ? view(offset_[i]) : view(motion.state[i]) - view(motion.before[i]);
    const auto first = h * view(angle ? motion.before[i + 2] : acceleration_[i - 2]);
    const auto last = h * view(angle ? motion.state[i + 2] : end_acceleration_[i - 2]);
    const auto third = (first - rise) + (last - rise);
    return std::array{first, (rise - first) - third, third};
  }

  [[gnu::flatten, gnu::noinline]] void find_end_acceleration(const Motion<Number>& motion) {
    const StateOf<Number> rate =
        motion.forces.is_driven()
            ? derivative(motion.pendulum, motion.drive, motion.wave_at(length_), motion.state)
            : derivative(motion.pendulum, motion.state);
    end_acceleration_ = {rate.omega1, rate.omega2};
    has_end_acceleration_ = true;
  }

  Real length_{};
  std::array<Number, 2> offset_{};
  std::array<Number, 2> acceleration_{};
  std::array<Number, 2> end_acceleration_{};
  double dt_;
  bool has_end_acceleration_ = false;
};

template <class Scheme, class Number, Forces Acting>
class SchemeStepper final : public FixedStepper<Number> {
 public:
  using FixedStepper<Number>::FixedStepper;

  void advance(Motion<Number>& motion, const Plain<Number>& length) override {
    if (expects_large_offset_) motion.before = motion.state;
    if (expects_large_offset_ || this->template take_step<Scheme, Acting, false>(motion, length)) {
      expects_large_offset_ = this->template take_step<Scheme, Acting, true>(motion, length);
    }
    if constexpr (!Acting.keeps_energy()) motion.work = motion.work + this->work;
  }

 private:
  bool expects_large_offset_ = false;  ///< A guess, from the last step.
};

template <class Scheme, class Number>
std::unique_ptr<Stepper<Number>> make_fixed_stepper(double dt, const Forces& forces) {
  return with_forces(forces, [dt]<Forces Acting>() -> std::unique_ptr<Stepper<Number>> {
    return std::make_unique<SchemeStepper<Scheme, Number, Acting>>(dt);
  });
}

}  // namespace dpchaos::detail
