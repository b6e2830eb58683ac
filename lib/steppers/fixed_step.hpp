// The pendulum under a Runge-Kutta scheme with a fixed step.
#pragma once

#include <array>

#include "model/rates.hpp"
#include "steppers/rough_rk4.hpp"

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
  using Vector = typename Rates<Number, Acting>::Vector;

  LocalSystem(const Motion<Number>& motion, const Rates<Number, Acting>& rates,
              const StateOf<Number>& origin, const Plain<Number>& length)
      : rates_(rates),
        origin_(origin),
        arms_{sin_cos<true>(plain(origin.theta1)),
              rates.coupled(sin_cos<true>(plain(origin.theta2)))} {
    if constexpr (Acting.is_driven()) {
#pragma GCC unroll 1
      for (std::size_t i = 0; i < 3; ++i)
        waves_[i] = motion.wave_at(0.5 * static_cast<double>(i) * length).cos;
    }
  }

  [[nodiscard]] Vector start() const {
    return {Number(0.0), Number(0.0), origin_.omega1, origin_.omega2};
  }

  [[nodiscard]] Vector start_rate() const {
    return rates_(with_tangent_of(origin_.theta1, arms_[0]),
                  with_tangent_of(origin_.theta2, arms_[1]), origin_.omega1, origin_.omega2,
                  waves_[0]);
  }

  [[nodiscard]] StateOf<Number> state(const Vector& y) const {
    return {origin_.theta1 + y[0], origin_.theta2 + y[1], y[2], y[3]};
  }

  void operator()(const Vector& y, Vector& result, double fraction_of_step) const {
    const bool half_step = fraction_of_step < 1;
    Plain<Number>& largest = largest_square_[half_step ? 0 : 1];
    largest = larger(larger(square(y[0]), square(y[1])), largest);
    if constexpr (LargeOffsets) {
      result = rate_at_any_offset(y, half_step);
    } else {
      result = rate({near(0, y, half_step), near(1, y, half_step)}, y, half_step);
    }
  }

  [[nodiscard]] bool met_large_offset() const {
    return any(is_large(largest_square_[0], true) || is_large(largest_square_[1], false));
  }

 private:
  using Arms = std::array<SinCos<Plain<Number>>, 2>;  ///< The second is `Rates::coupled`.

  static Plain<Number> square(const Number& x) { return plain(x) * plain(x); }
  static auto is_large(const Plain<Number>& square, bool half_step) {
    return square > near_range(half_step) * near_range(half_step);
  }

  [[nodiscard, gnu::noinline, gnu::flatten]] Vector rate_at_any_offset(const Vector& y,
                                                                       bool half_step) const {
    Arms arms;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < 2; ++i) {
      arms[i] = near(i, y, half_step);
      const auto large = is_large(square(y[i]), half_step);
      if (!any(large)) continue;
      auto direct = sin_cos(plain(origin_[i] + y[i]));
      if (i == 1) direct = rates_.coupled(direct);
      arms[i] = {select(large, direct.sin, arms[i].sin), select(large, direct.cos, arms[i].cos)};
    }
    return rate(arms, y, half_step);
  }

  [[nodiscard]] auto near(std::size_t arm, const Vector& y, bool half_step) const {
    return sin_cos_near(arms_[arm], plain(y[arm]), half_step);
  }

  [[nodiscard]] Vector rate(const Arms& arms, const Vector& y, bool half_step) const {
    const StateOf<Number> at = state(y);
    return rates_(with_tangent_of(at.theta1, arms[0]), with_tangent_of(at.theta2, arms[1]), y[2],
                  y[3], waves_[half_step ? 1 : 2]);
  }

  const Rates<Number, Acting>& rates_;
  const StateOf<Number>& origin_;
  Arms arms_;
  /// The drive's cosine at the start, the middle and the end of the step.
  Plain<Number> waves_[3]{0.0, 0.0, 0.0};
  mutable Plain<Number> largest_square_[2]{0.0, 0.0};  ///< Of an offset: half way, and at the end.
};

/// The dense output is the cubic Hermite curve through both ends, which is as accurate as
/// the fourth-order step itself.
template <class Number>
class FixedStepper : public Stepper<Number> {
 public:
  using Real = Plain<Number>;

  explicit FixedStepper(double dt) : dt_(dt) {}

  // Counting steps, and not adding up their lengths, keeps the clock free of drift.
  Real plan(Motion<Number>& /*motion*/, const Real& /*time*/, const Real& steps) final {
    const Real end = (steps + 1.0) * dt_;
    whole_step_ = end - steps * dt_;
    return end;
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
  /// A whole step is exactly dt, whatever the rounding of the clock.
  [[nodiscard]] Real exact(const Real& length) const {
    return select(abs(length - whole_step_) > 0.0, length, Real(dt_));
  }

  /// Returns whether an offset was large. If so, a step with `LargeOffsets` must repeat this one
  /// from motion.before.
  template <class Scheme, Forces Acting, bool LargeOffsets>
  [[gnu::noinline, gnu::flatten]] bool take_step(Motion<Number>& motion, const Real& length) {
    if constexpr (!LargeOffsets) motion.before = motion.state;
    const Rates<Number, Acting> rates(motion.pendulum, motion.scaled, motion.drive);
    const LocalSystem<Number, Acting, LargeOffsets> system(motion, rates, motion.before, length);
    auto y = system.start();
    const auto rate = system.start_rate();
    Scheme::step(system, y, rate, length);

    length_ = length;
    has_end_acceleration_ = false;
    offset_ = {y[0], y[1]};
    acceleration_ = {rate[2], rate[3]};
    motion.state = system.state(y);
    if constexpr (!Acting.keeps_energy()) work = plain(y[4]);
    // The Hermite basis functions of the two slopes are at most 4/27 in size.
    const Real reach = 0.15 * length;
    motion.overshoot = {reach * (abs(plain(motion.before.omega1)) + abs(plain(y[2]))),
                        reach * (abs(plain(motion.before.omega2)) + abs(plain(y[3])))};
    return system.met_large_offset();
  }

  /// The same steps, of which nothing is kept but the end of the last.
  template <class Scheme, Forces Acting>
  [[gnu::noinline, gnu::flatten]] std::size_t take_steps(Motion<Number>& motion, std::size_t most,
                                                         std::uint64_t lanes) const {
    const Rates<Number, Acting> rates(motion.pendulum, motion.scaled, motion.drive);
    const Real length = dt_;
    StateOf<Number> state = motion.state;
    // Between two such states an angle overshoots by less than 0.04.
    const auto is_clear = [lanes, fast = 0.13 / dt_](const StateOf<Number>& x) {
      return (lanes & lane_bits(larger(abs(x.theta1), abs(x.theta2)) > 3.1 ||
                                larger(abs(x.omega1), abs(x.omega2)) > fast)) == 0;
    };
    if (!is_clear(state)) return 0;
    std::size_t taken = 0;
    for (; taken < most; ++taken) {
      const LocalSystem<Number, Acting, false> system(motion, rates, state, length);
      auto y = system.start();
      Scheme::step(system, y, system.start_rate(), length);
      const StateOf<Number> next = system.state(y);
      if (system.met_large_offset() || !is_clear(next)) break;
      state = next;
      if constexpr (!Acting.keeps_energy()) motion.work = motion.work + y[4];
    }
    motion.state = state;
    return taken;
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
    return hermite_cubic(rise, first, last);
  }

  [[gnu::flatten, gnu::noinline]] void find_end_acceleration(const Motion<Number>& motion) {
    const StateOf<Number> rate =
        motion.forces.is_driven()
            ? derivative(motion.pendulum, motion.drive, motion.wave_at(length_).cos, motion.state)
            : derivative(motion.pendulum, motion.state);
    end_acceleration_ = {rate.omega1, rate.omega2};
    has_end_acceleration_ = true;
  }

  Real whole_step_{};  ///< The length of the planned step, as the clock has it.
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

  void advance(Motion<Number>& motion, const Plain<Number>& by_the_clock) override {
    const Plain<Number> length = this->exact(by_the_clock);
    if (expects_large_offset_) motion.before = motion.state;
    if (expects_large_offset_ || this->template take_step<Scheme, Acting, false>(motion, length)) {
      expects_large_offset_ = this->template take_step<Scheme, Acting, true>(motion, length);
    }
    if constexpr (!Acting.keeps_energy()) motion.work = motion.work + this->work;
  }

  std::size_t coast(Motion<Number>& motion, std::size_t most, std::uint64_t lanes) override {
    if constexpr (!Acting.is_driven() && tangent_count<Number> == 0) {
      if (!expects_large_offset_)
        return this->template take_steps<Scheme, Acting>(motion, most, lanes);
    }
    return 0;
  }

 private:
  bool expects_large_offset_ = false;  ///< A guess, from the last step.
};

template <class Scheme, class Number>
std::unique_ptr<Stepper<Number>> make_fixed_stepper(const Integrator& integrator,
                                                    const Forces& forces) {
  if (forces.is_rough())
    return std::make_unique<Switching<Number, RoughRk4<Scheme, Number>>>(integrator);
  return with_forces(forces,
                     [dt = integrator.dt]<Forces Acting>() -> std::unique_ptr<Stepper<Number>> {
                       return std::make_unique<SchemeStepper<Scheme, Number, Acting>>(dt);
                     });
}

}  // namespace dpchaos::detail
