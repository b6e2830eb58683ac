// The Taylor method in the arms' unit vectors. All lanes share the order, but not the step size.
#pragma once

#include <vector>

#include "model/cartesian.hpp"
#include "steppers/series_step.hpp"

namespace dpchaos::detail {

/// The high orders are most of the work and need few digits. So they are computed in a coarse
/// number type, from coarse copies of the low orders, and the step is held short enough for that.
template <class Number>
class CartesianStepper final : public Stepper<Number> {
 public:
  using Real = Plain<Number>;

  explicit CartesianStepper(const Integrator& integrator)
      : last_(integrator.order() + 1),
        first_coarse_(integrator.precise_orders() + 1),
        log_tolerance_(logarithm(integrator.last_term()) / ln2),
        log_coarse_tolerance_(logarithm(integrator.coarse_error() / coarse_rounding<One>) / ln2),
        // In a linear motion the errors of all steps add up coherently. The margins keep them as
        // small as under `taylor`. The cap of 1 keeps each arm's turn in a step below pi, so that
        // its angle can be recovered from its unit vector.
        log_cap_(
            std::min({1.0, step_for_linear_motion(last_, log_tolerance_ - 2),
                      step_for_linear_motion(first_coarse_ - 1, log_coarse_tolerance_ - 7.5)})) {
    for (std::size_t m = 2; m <= last_; ++m) {
      using Exact = Scalar<Constant<One>>;
      const auto factor = static_cast<double>(m * (m - 1));
      factors_[m] = {factor, Constant<Fine>(Exact(1.0) / Exact(factor))};
      if constexpr (is_precise<One>) {
        coarse_factors_[m] = {factor, rounded_to<Rough>(factors_[m].inverse)};
      } else {
        coarse_factors_[m] = {factor, 1 / factor};
      }
    }
    // Fine numbers of four limbs and coarse ones of two each drop a limb half way.
    for (std::size_t limbs = 1; limb_count < One >> 2 && limbs < limb_count<One>; limbs += 2) {
      const std::size_t first = integrator.first_order_for(limbs) + 1;
      for (std::size_t m = first; m <= last_; ++m)
        (limbs == 1 ? coarse_factors_[m].is_small : factors_[m].is_small) = true;
      small_orders_.emplace_back(first,
                                 logarithm(integrator.coarse_error() / rounding_of(limbs)) / ln2);
    }
  }

  Real plan(Motion<Number>& motion, const Real& time, const Real& /*steps*/) override {
    return motion.forces.has_shake ? plan_step<true>(motion, time) : plan_step<false>(motion, time);
  }

  void advance(Motion<Number>& motion, const Real& length) override {
    length_ = length;
    motion.before = motion.state;
    motion.state = evaluate(motion.before, length);
    if constexpr (!is_precise<Number>) {
      find_overshoot(motion);
      if (motion.forces.has_shake) motion.work = motion.work + work_of_shake(motion);
    }
  }

  StateOf<Number> state_at(const Motion<Number>& motion, const Real& elapsed) override {
    return evaluate(motion.before, elapsed);
  }

  [[gnu::flatten]] void find_pose(const Motion<Number>& motion, const Real& elapsed,
                                  Pose<Real>& pose) override {
    if constexpr (std::is_same_v<Number, Real>) {
      // Early in a step the coarse orders are below rounding. Later, those of all registers are
      // summed together, which hides their latency.
      const auto is_late = elapsed > 0.3 * length_;
      const Real x = select(is_late, elapsed * inverse_unit_, 0.0);
      const Real weight = select(is_late, downscale_, 0.0);
      Tail<Rough> high[parts];
      for (std::size_t m = any(is_late) ? last_ : 0; m >= first_coarse_; --m) {
        for_each_part<Real>([&](std::size_t part) {
          high[part].add(Rough(for_both(x, part)), coarse_[part].terms[m]);
        });
      }
      for (std::size_t part = 0; part < parts_; ++part) {
        const Turn turned = turn(part, high[part], weight, motion.before, elapsed);
        const auto& [sin, cos] = arms_[part];
        const auto split = [part](const Fine& from, Real& first, Real& second) {
          set_part(first, part, part_of(from, 0));
          set_part(second, part, part_of(from, 1));
        };
        split(fma(cos, turned.sin, fma(sin, turned.cos_less_one, sin)), pose.arm1.sin,
              pose.arm2.sin);
        split(fnma(sin, turned.sin, fma(cos, turned.cos_less_one, cos)), pose.arm1.cos,
              pose.arm2.cos);
        split(turned.omega, pose.omega1, pose.omega2);
      }
    }
  }

  Polynomial change(const Motion<Number>& /*motion*/, std::size_t component,
                    std::size_t lane) override {
    const auto& omega = omega_series(lane / Traits<One>::lanes, component % 2);
    return change_in_step(
        component < 2, last_ - 1, lane_of(length_, lane), lane_of(unit_.seconds, lane),
        [&](std::size_t n) { return lane_of(omega[n], lane % Traits<One>::lanes); });
  }

 private:
  using One = Part<Number>;  ///< One SIMD register of the block.
  using Bare = Plain<One>;   ///< The same as plain doubles.
  using Fine = Both<One>;    ///< For both arms.
  using Rough = Coarse<Fine>;
  static constexpr std::size_t parts = Traits<Number>::parts;
  static constexpr std::size_t capacity = highest_order(limb_count<Number>) + 2;
  /// How many registers' recurrences are interleaved. That hides latency, but only pays while all
  /// their series fit in the cache.
  static constexpr std::size_t interleaved = sizeof(One) == sizeof(Bare) ? 2 : 1;

  /// Horner's rule for the series from order 2 up, divided by x^2, and for their derivatives.
  template <class Value>
  struct Tail {
    Value along = 0.0, across = 0.0;
    Value along_slope = 0.0, across_slope = 0.0;

    void add(const Plain<Value>& x, const ArmTerm<Value>& lower) {
      along_slope = summing_fma(x, along_slope, along);
      across_slope = summing_fma(x, across_slope, across);
      along = summing_fma(x, along, lower.along);
      across = summing_fma(x, across, lower.across);
    }
  };

  /// How far the arms have turned since the step began, and how fast they turn.
  struct Turn {
    Fine sin, cos_less_one, omega;
  };

  /// Scales the value of x, and leaves its tangents as they are.
  static Fine with_value_scaled(Fine x, const Doubles& factor) {
    if constexpr (tangent_count < One >> 0) {
      x.value = factor * x.value;
      return x;
    } else {
      return is_precise<One> ? x : factor * x;
    }
  }
  static Doubles for_both(const Real& x, std::size_t part) {
    return both(part_of(x, part), part_of(x, part));
  }
  static Bare larger_of(const Doubles& x) { return larger(part_of(x, 0), part_of(x, 1)); }
  static Plain<Rough> size_of(const ArmTerm<Rough>& x) {
    return abs(plain(x.along)) + abs(plain(x.across));
  }

  template <bool IsShaken>
  [[gnu::flatten, gnu::noinline]] Real plan_step(const Motion<Number>& motion, const Real& time) {
    parts_ = (motion.lanes_in_use - 1) / Traits<One>::lanes + 1;
    has_omega_ = 0;
    const Real size_of_motion = start<IsShaken>(motion);
    for (std::size_t i = 0; i < parts_; i += interleaved)
      find_orders<IsShaken>(3, first_coarse_, factors_, fine_ + i,
                            std::min(interleaved, parts_ - i));
    copy_fine_orders(size_of_motion);
    if constexpr (IsShaken) copy_shake(motion);
    for (std::size_t i = 0; i < parts_; i += interleaved)
      find_orders<IsShaken>(first_coarse_, last_ + 1, coarse_factors_, coarse_ + i,
                            std::min(interleaved, parts_ - i));

    // The size of each order of the velocities, still multiplied by `upscale_`.
    const auto size = [this](std::size_t n) {
      return static_cast<double>(n + 1) * whole<Real>([&](std::size_t part) {
               return larger_of(Doubles(size_of(coarse_[part].terms[n + 1])));
             });
    };
    // A mass matrix that is near singular magnifies the rounding errors.
    const Real condition = whole<Real>(
        [this](std::size_t part) { return part_of(plain(fine_[part].coupling.inverse), 0); });
    const Real upscaled = size_of_motion * upscale_ * motion.leeway;
    Real longest =
        smaller(step_for_terms(last_ - 1, log_tolerance_, upscaled, size),
                step_for_terms(first_coarse_, log_coarse_tolerance_, upscaled / condition, size));
    if constexpr (limb_count < One >> 2) {
      for (const auto& [first, log_tolerance] : small_orders_)
        longest =
            smaller(longest, step_for_terms(first, log_tolerance, upscaled / condition, size));
    }
    return end_of_step(time, unit_, smaller(longest, unit_.log_time_scale + log_cap_));
  }

  static Rough rough(const Fine& x) { return converted<Rough>(x); }

  /// Finds orders 1 and 2, and returns the size of the motion.
  template <bool IsShaken>
  Real start(const Motion<Number>& motion) {
    Real size_of_motion = 1.0;
#pragma GCC unroll 1
    for (std::size_t part = 0; part < parts_; ++part) {
      const auto pick = [part](const auto& x) { return part_of(x, part); };
      const auto k = each_coefficient(pick, motion.scaled);
      const auto drive = each_coefficient(pick, motion.drive);
      const StateOf<One> state = each_component(pick, motion.state);
      const CartesianStart<One> start(k, state);
      if constexpr (std::is_same_v<Number, Real>) arms_[part] = start.arms();
      const Bare inverse = part_of(plain(start.coupling.inverse), 0);
      const auto rate_squared = [&](const auto&... of_drive) {
        return fastest_rate_squared<gravity_alone>(
            rounded(each_coefficient(pick, motion.pendulum)), rounded(of_drive)...,
            inverse * (plain(k.unit.first) * plain(k.unit.second)), plain(state.omega1),
            plain(state.omega2));
      };
      const TimeUnit<Bare> unit(IsShaken ? rate_squared(drive) : rate_squared());
      set_part(unit_.seconds, part, unit.seconds);
      set_part(unit_.log_time_scale, part, unit.log_time_scale);
      const Doubles seconds = both(unit.seconds, unit.seconds);
      auto& series = fine_[part];
      if constexpr (IsShaken) {
        start.find_forces(drive, seconds, series);
        find_wave(series.wave, unit.seconds * drive.frequency,
                  rounded_to<Constant<One>>(pick(motion.phase)));
      }
      start.template first_orders<IsShaken>(seconds, series);
      const auto size = [](const Fine& x) { return larger_of(abs(plain(x))); };
      Bare own = larger(size(series.terms[1].across), 2.0 * size(series.terms[2].across));
      if constexpr (IsShaken) own = larger(size(fine_[part].shake_across) / inverse, own);
      set_part(size_of_motion, part, own);
    }
    inverse_unit_ = 1.0 / unit_.seconds;
    return size_of_motion;
  }

  /// The Taylor series of the drive's cosine, whose phase advances by `angle` in the unit of time.
  void find_wave(Constant<Fine>* wave, const Constant<One>& angle,
                 const Constant<One>& phase) const {
    const SinCos<Constant<One>> now = sin_cos<true>(phase);
    const Constant<One> curvature = -(angle * angle);
    Constant<One> older = now.cos;
    Constant<One> newer = -(angle * now.sin);
    for (std::size_t m = 2; m <= last_; ++m) {
      wave[m] = both(older, older);
      older = std::exchange(newer, (curvature * part_of(factors_[m].inverse, 0)) * older);
    }
  }

  void copy_shake(const Motion<Number>& motion) {
    const std::size_t count = std::min(parts_, parts);
#pragma GCC unroll 1
    for (std::size_t part = 0; part < count; ++part) {
      const auto& fine = fine_[part];
      auto& coarse = coarse_[part];
      coarse.shake_across = rough(with_value_scaled(fine.shake_across, for_both(upscale_, part)));
      coarse.shake_thrust = rough(fine.shake_thrust);
      for (std::size_t m = first_coarse_; m <= last_; ++m) {
        Constant<One> term = part_of(fine.wave[m], 0);
        // Subnormal floats are slow, and these terms change nothing.
        if constexpr (!is_precise<One>) term = select(abs(term) > 1e-30, term, 0.0);
        coarse.wave[m] = converted<Constant<Rough>>(both(term, term));
      }
      if (any(part_of(upscale_, part) > 1.0)) [[unlikely]]
        copy_constraint_forces(part, plain(part_of(motion.drive.frequency, part)) > 0.0);
    }
  }

  /// Shaking acts like oscillating gravity, so the constraint forces stay large in a small swing.
  /// This copies them again, unscaled on the lanes that are shaken.
  [[gnu::noinline]] void copy_constraint_forces(std::size_t part, const MaskOf<Bare>& is_shaken) {
    const Bare factor = select(is_shaken, 1.0, part_of(upscale_, part));
    for (std::size_t m = 3; m < first_coarse_; ++m)
      coarse_[part].terms[m].thrust =
          rough(with_value_scaled(fine_[part].terms[m].thrust, both(factor, factor)));
  }

  [[nodiscard, gnu::flatten, gnu::noinline]] Real work_of_shake(
      const Motion<Number>& motion) const {
    Real total = 0.0;
#pragma GCC unroll 1
    for (std::size_t part = 0; part < parts_; ++part) {
      const auto pick = [part](const auto& x) { return part_of(plain(x), part); };
      const Bare per_unit = pick(inverse_unit_);
      ShakeWork<Bare> work(pick(length_) * per_unit, pick(length_) * pick(motion.drive.frequency),
                           pick(motion.phase));
      const Doubles inertia = both(pick(motion.pendulum.a), pick(motion.pendulum.b)) /
                              plain(fine_[part].coupling.inverse);
      const Doubles across = inertia * plain(fine_[part].shake_across);
      const Doubles thrust = inertia * plain(fine_[part].shake_thrust);
      const auto add = [&](const Doubles& term, std::size_t m) {
        work.add_lower(part_of(term, 0) + part_of(term, 1), inverse_integers[m]);
      };
      // A coarse term along an arm is a product of two upscaled terms, so it is scaled down twice.
      const Doubles downscale = for_both(downscale_, part);
      for (std::size_t m = last_; m >= first_coarse_; --m) {
        const ArmTerm<Rough>& term = coarse_[part].terms[m];
        add(downscale * fnma(downscale, thrust * Doubles(plain(term.along)),
                             across * Doubles(plain(term.across))),
            m);
      }
      for (std::size_t m = first_coarse_ - 1; m > 0; --m)
        add(across * plain(fine_[part].terms[m].across) -
                thrust * plain(fine_[part].terms[m].along),
            m);
      set_part(total, part, work.sum * (per_unit * per_unit));
    }
    return total;
  }

  /// Copies the low orders into the coarse type. A tiny motion would underflow as floats, so it is
  /// scaled up to about 2^-30, where it is still linear to more digits than a float has.
  void copy_fine_orders(const Real& size_of_motion) {
    constexpr double small = is_precise<Number> ? 0 : 0x1p-30;
    const auto tiny = size_of_motion < small;
    upscale_ = downscale_ = 1.0;
    if (!any(tiny)) [[likely]] {
      return copy_with([](const Fine& x, std::size_t /*part*/) { return x; });
    }
    const Real exponent =
        select(tiny, nearest_integer(coarse_log2(size_of_motion + 1e-280), 1.0) + 30.0, 0.0);
    upscale_ = coarse_exp2(-exponent);
    downscale_ = coarse_exp2(exponent);
    copy_with([this](const Fine& x, std::size_t part) {
      return with_value_scaled(x, for_both(upscale_, part));
    });
  }

  template <class Scale>
  void copy_with(const Scale& scaled) {
    for (std::size_t part = 0; part < parts_; ++part) {
      const auto copy = [&](const Fine& x) { return rough(scaled(x, part)); };
      const auto& from = fine_[part];
      auto& to = coarse_[part];
      to.terms[1].across = copy(from.terms[1].across);
      for (std::size_t m = 2; m < first_coarse_; ++m) to.terms[m].assign(from.terms[m], copy);
      // The constraint force of the lowest order bears the weight, so it is not scaled.
      to.terms[2].thrust = rough(from.terms[2].thrust);
      const auto& [cos, inverse, scaled_cos, scaled_sin] = from.coupling;
      to.coupling = {rough(cos), rough(inverse), rough(scaled_cos), rough(scaled_sin)};
    }
  }

  /// For one register, `elapsed` seconds into the step, given the sums of the coarse orders.
  [[nodiscard]] Turn turn(std::size_t part, const Tail<Rough>& high, const Real& its_weight,
                          const StateOf<Number>& before, const Real& elapsed) const {
    const Doubles x = for_both(elapsed, part) * for_both(inverse_unit_, part);
    const auto widen = [&](const Rough& sum) {
      return with_value_scaled(converted<Fine>(sum), for_both(its_weight, part));
    };
    Tail<Fine> tail{widen(high.along), widen(high.across), widen(high.along_slope),
                    widen(high.across_slope)};
    for (std::size_t m = first_coarse_ - 1; m >= 2; --m) tail.add(x, fine_[part].terms[m]);
    const Fine& first = fine_[part].terms[1].across;
    const Fine sin = x * fma(x, tail.across, first);
    const Fine cos_less_one = x * (x * tail.along);
    const Fine sin_rate_change = x * fma(x, tail.across_slope, tail.across + tail.across);
    const Fine cos_rate = x * fma(x, tail.along_slope, tail.along + tail.along);
    // The angular velocity is cos sin' - sin cos'. Only its change is rounded here.
    const Fine change =
        fma(cos_less_one, first + sin_rate_change, fnma(sin, cos_rate, sin_rate_change));
    return {sin, cos_less_one,
            fma(for_both(inverse_unit_, part), change,
                both(part_of(before.omega1, part), part_of(before.omega2, part)))};
  }

  /// The state `elapsed` seconds into the step.
  [[gnu::flatten, gnu::noinline]] StateOf<Number> evaluate(const StateOf<Number>& before,
                                                           const Real& elapsed) {
    const Real all_x = elapsed * inverse_unit_;
    StateOf<Number> result = before;
#pragma GCC unroll 1
    for (std::size_t part = 0; part < parts_; ++part) {
      const Plain<Rough> x(for_both(all_x, part));
      Tail<Rough> high;
      for (std::size_t m = last_; m >= first_coarse_; --m) high.add(x, coarse_[part].terms[m]);
      const Turn turned = turn(part, high, downscale_, before, elapsed);
#pragma GCC unroll 2
      for (std::size_t arm = 0; arm < 2; ++arm) {
        set_part(result[arm + 2], part, part_of(turned.omega, arm));
        set_part(turned_[arm].sin, part, part_of(turned.sin, arm));
        set_part(turned_[arm].cos, part, part_of(turned.cos_less_one, arm));
      }
    }
#pragma GCC unroll 1
    for (std::size_t arm = 0; arm < 2; ++arm)
      result[arm] = before[arm] + angle_of(turned_[arm].sin, turned_[arm].cos);
    return result;
  }

  /// On [0, 1], x^2 is never further than 1/4 from its chord, and no higher power further than 1.
  /// An angle overshoots by less than pi / 2 times the distance of its unit vector from their
  /// chord. The rest of the factor 1.6 covers the coarse orders.
  [[gnu::flatten]] void find_overshoot(Motion<Number>& motion) const {
    const Real all_x = length_ * inverse_unit_;
    for (std::size_t part = 0; part < parts_; ++part) {
      const Doubles x = for_both(all_x, part);
      const Plain<Rough> rough_x(x);
      const ArmTerm<Rough>* terms = coarse_[part].terms;
      Plain<Rough> sum = 0.0;
      for (std::size_t m = first_coarse_ - 1; m > 2; --m)
        sum = fma(rough_x, sum, size_of(terms[m]));
      const Doubles reach = (1.6 * for_both(downscale_, part)) * (x * x) *
                            Doubles(fma(rough_x, sum, 0.25 * size_of(terms[2])));
      for (std::size_t arm = 0; arm < 2; ++arm)
        set_part(motion.overshoot[arm], part, part_of(reach, arm));
    }
  }

  /// The series of an arm's angular velocity, cos sin' - sin cos'. Only events need it.
  [[gnu::flatten]] const std::array<Bare, capacity>& omega_series(std::size_t part,
                                                                  std::size_t arm) {
    std::array<Bare, capacity>& omega = omega_[part][arm];
    const unsigned bit = 1U << (2 * part + arm);
    if ((has_omega_ & bit) != 0) return omega;
    has_omega_ |= bit;
    std::array<Bare, capacity> cos;
    std::array<Bare, capacity> sin;
    const Bare downscale = part_of(downscale_, part);
    const auto fine = [arm](const Fine& x) { return part_of(plain(x), arm); };
    const auto rough = [&](const Rough& x) { return downscale * part_of(Doubles(plain(x)), arm); };
    for (std::size_t m = 1; m <= last_; ++m) {
      cos[m] = m < first_coarse_ ? fine(fine_[part].terms[m].along)
                                 : rough(coarse_[part].terms[m].along);
      sin[m] = m < first_coarse_ ? fine(fine_[part].terms[m].across)
                                 : rough(coarse_[part].terms[m].across);
    }
    for (std::size_t m = 1; m <= last_; ++m) {
      Bare sum = 0.0;
      Bare weight = static_cast<double>(m);
      for (std::size_t j = 1; 2 * j < m; ++j) {
        weight = weight - 2.0;
        sum = fma(weight, fms(cos[j], sin[m - j], sin[j] * cos[m - j]), sum);
      }
      omega[m - 1] = part_of(inverse_unit_, part) * fma(Bare(static_cast<double>(m)), sin[m], sum);
    }
    return omega;
  }

  ArmSeries<Fine, capacity> fine_[parts]{};
  ArmSeries<Rough, capacity> coarse_[parts]{};
  OrderFactors<Fine> factors_[capacity]{};
  OrderFactors<Rough> coarse_factors_[capacity]{};
  std::array<Bare, capacity> omega_[parts][2]{};
  SinCos<Doubles> arms_[parts]{};           ///< Where the step began.
  std::array<SinCos<Number>, 2> turned_{};  ///< sin and cos - 1 of each arm's turn.
  TimeUnit<Real> unit_;
  Real inverse_unit_ = 1.0;
  Real upscale_ = 1.0;  ///< The coarse terms are the true ones times this.
  Real downscale_ = 1.0;
  Real length_{};
  std::size_t last_;  ///< The highest order of the unit vectors.
  std::size_t first_coarse_;
  double log_tolerance_;
  double log_coarse_tolerance_;  ///< For the first coarse terms.
  double log_cap_;
  /// Each order at which a limb is dropped, with the same tolerance for its terms.
  std::vector<std::pair<std::size_t, double>> small_orders_;
  std::size_t parts_ = 0;
  unsigned has_omega_ = 0;  ///< A bit for each series in `omega_` that is up to date.
};

template <class Number>
std::unique_ptr<Stepper<Number>> make_cartesian(const Integrator& integrator) {
  return std::make_unique<CartesianStepper<Number>>(integrator);
}

}  // namespace dpchaos::detail
