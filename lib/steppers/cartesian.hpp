// The Taylor method in the arms' unit vectors. All lanes share the order, but not the step size.
#pragma once

#include <vector>

#include "model/cartesian.hpp"
#include "numeric/coarse.hpp"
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
        log_coarse_tolerance_(logarithm(integrator.coarse_error() / Packing::rounding) / ln2),
        // In a linear motion the errors of all steps add up coherently. The margins keep them as
        // small as under `taylor`. The cap of 1 keeps each arm's turn in a step below pi, so that
        // its angle can be recovered from its unit vector.
        log_cap_(
            std::min({1.0, step_for_linear_motion(last_, log_tolerance_ - 2),
                      step_for_linear_motion(first_coarse_ - 1, log_coarse_tolerance_ - 7.5)})) {
    for (std::size_t m = 2; m <= last_; ++m) {
      using Exact = Scalar<Constant<One>>;
      const auto factor = static_cast<double>(m * (m - 1));
      factors_[m] = {factor, Constant<One>(Exact(1.0) / Exact(factor))};
      if constexpr (is_precise<One>) {
        coarse_factors_[m] = {factor, rounded_to<CoarseOne>(factors_[m].inverse)};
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

  Real plan(const Motion<Number>& motion, const Real& time, const Real& /*steps*/) override {
    return motion.forces.has_shake ? plan_step<true>(motion, time) : plan_step<false>(motion, time);
  }

  void advance(Motion<Number>& motion, const Real& length) override {
    length_ = length;
    motion.before = motion.state;
    motion.state = evaluate<true>(motion.before, length, motion.overshoot);
    if constexpr (!is_precise<Number>) {
      if (motion.forces.has_shake) motion.work = motion.work + work_of_shake(motion);
    }
  }

  StateOf<Number> state_at(const Motion<Number>& motion, const Real& elapsed) override {
    std::array<Real, 2> unused;
    return evaluate<false>(motion.before, elapsed, unused);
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
  using Packing = Coarse<One>;
  using CoarseOne = typename Packing::Number;
  using BarePacking = std::conditional_t<is_precise<One>, Unchanged<Bare>, Coarse<Bare>>;
  static constexpr std::size_t parts = Traits<Number>::parts;
  static constexpr std::size_t slots = Packing::slots;
  static constexpr std::size_t groups = (parts + slots - 1) / slots;
  static constexpr std::size_t capacity = highest_order(limb_count<Number>) + 2;
  static constexpr std::size_t fine_capacity = capacity / 2 + 8;
  /// How many registers' recurrences are interleaved. That hides latency, but only pays while all
  /// their series fit in the cache.
  static constexpr std::size_t interleaved = sizeof(One) == sizeof(Bare) ? 2 : 1;

  /// Horner's rule for an arm's series from order 2 up, divided by x^2, and for their derivatives.
  template <class Value>
  struct Tail {
    Value along = 0.0, across = 0.0;
    Value along_slope = 0.0, across_slope = 0.0;
    Plain<Value> bound = 0.0;  ///< The same sum over the terms' weighted sizes.

    template <bool WithBound>
    void add_lower(const Plain<Value>& x, const ArmTerm<Value>& term, double weight = 1) {
      along_slope = fma(x, along_slope, along);
      across_slope = fma(x, across_slope, across);
      along = fma(x, along, term.along);
      across = fma(x, across, term.across);
      const Plain<Value> size = abs(plain(term.along)) + abs(plain(term.across));
      if constexpr (WithBound) bound = fma(x, bound, weight == 1 ? size : weight * size);
    }
  };

  /// Scales the value of x, and leaves its tangents as they are.
  static One with_value_scaled(One x, const Bare& factor) {
    if constexpr (tangent_count < One >> 0) {
      x.value = factor * x.value;
      return x;
    } else {
      return is_precise<One> ? x : factor * x;
    }
  }

  [[nodiscard]] Tail<One> widened(const Tail<CoarseOne>& tail, std::size_t part) const {
    const Bare factor = part_of(downscale_, part);
    const auto widen = [&](const CoarseOne& x) {
      return with_value_scaled(Packing::load(x, part % slots), factor);
    };
    return {widen(tail.along), widen(tail.across), widen(tail.along_slope),
            widen(tail.across_slope), factor * bare(tail.bound, part)};
  }
  static Bare bare(const Plain<CoarseOne>& x, std::size_t part) {
    return BarePacking::load(x, part % slots);
  }
  static Plain<CoarseOne> narrowed(const Real& x, std::size_t group) {
    Plain<CoarseOne> result{};
    for (std::size_t slot = 0; slot < slots; ++slot)
      BarePacking::store(result, slot, part_of(x, std::min(group * slots + slot, parts - 1)));
    return result;
  }

  template <bool IsShaken>
  [[gnu::flatten, gnu::noinline]] Real plan_step(const Motion<Number>& motion, const Real& time) {
    parts_ = (motion.lanes_in_use - 1) / Traits<One>::lanes + 1;
    has_omega_ = 0;
    const Real size_of_motion = start<IsShaken>(motion);
    for (std::size_t i = 0; i < parts_; i += interleaved)
      find_orders(3, first_coarse_, factors_, std::min(interleaved, parts_ - i), coupling_ + i,
                  terms_ + i, if_shaken<IsShaken>(shakes_) + i);
    copy_fine_orders(size_of_motion);
    if constexpr (IsShaken) copy_shake(motion);
    for (std::size_t i = 0; i < groups_in_use(); i += interleaved)
      find_orders(first_coarse_, last_ + 1, coarse_factors_,
                  std::min(interleaved, groups_in_use() - i), coarse_coupling_ + i, coarse_ + i,
                  if_shaken<IsShaken>(coarse_shakes_) + i);

    const auto size = [this](std::size_t n) { return coarse_size(n + 1); };
    // A mass matrix that is near singular magnifies the rounding errors.
    const Real condition =
        whole<Real>([this](std::size_t part) { return plain(coupling_[part].inverse); });
    const Real upscaled = size_of_motion * upscale_;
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

  template <bool IsShaken>
  static auto if_shaken([[maybe_unused]] const auto* shakes) {
    if constexpr (IsShaken) {
      return shakes;
    } else {
      return NoShake();
    }
  }

  /// Finds orders 1 and 2, and returns the size of the motion.
  template <bool IsShaken>
  Real start(const Motion<Number>& motion) {
    Real size_of_motion = 1.0;
#pragma GCC unroll 1
    for (std::size_t part = 0; part < parts_; ++part) {
      const auto pick = [part](const auto& x) { return part_of(x, part); };
      const auto k = each_coefficient(pick, motion.pendulum);
      const auto drive = each_coefficient(pick, motion.drive);
      const StateOf<One> state = each_component(pick, motion.state);
      const CartesianStart<One> start(k, state);
      const auto rate_squared = [&](const auto&... of_drive) {
        return fastest_rate_squared<gravity_alone>(rounded(k), rounded(of_drive)...,
                                                   start.inverse_determinant, plain(state.omega1),
                                                   plain(state.omega2));
      };
      const TimeUnit<Bare> unit(IsShaken ? rate_squared(drive) : rate_squared());
      set_part(unit_.seconds, part, unit.seconds);
      set_part(unit_.log_time_scale, part, unit.log_time_scale);
      coupling_[part] = start.coupling;
      if constexpr (IsShaken) {
        start.find_forces(drive, unit.seconds, shakes_[part]);
        find_wave(shakes_[part].wave, unit.seconds * drive.frequency,
                  rounded_to<Constant<One>>(pick(motion.phase)));
      }
      ArmTerms<One>* terms = terms_[part];
      start.first_orders(state, unit.seconds, terms, if_shaken<IsShaken>(shakes_)[part]);
      const auto size = [](const auto& arms) {
        return larger(abs(plain(arms[0].across)), abs(plain(arms[1].across)));
      };
      Bare own = larger(size(terms[1]), 2.0 * size(terms[2]));
      if constexpr (IsShaken) own = larger(size(shakes_[part].forces), own);
      set_part(size_of_motion, part, own);
    }
    inverse_unit_ = 1.0 / unit_.seconds;
    return size_of_motion;
  }

  /// The Taylor series of the drive's cosine, whose phase advances by `angle` in the unit of time.
  void find_wave(Constant<One>* wave, const Constant<One>& angle,
                 const Constant<One>& phase) const {
    const SinCos<Constant<One>> now = sin_cos<true>(phase);
    const Constant<One> curvature = -(angle * angle);
    wave[2] = now.cos;
    wave[3] = -(angle * now.sin);
    for (std::size_t m = 4; m < first_coarse_; ++m)
      wave[m] = (curvature * factors_[m - 2].inverse) * wave[m - 2];
  }

  void copy_shake(const Motion<Number>& motion) {
    const std::size_t count = std::min(parts_, parts);
#pragma GCC unroll 1
    for (std::size_t part = 0; part < count; ++part) {
      const auto& fine = shakes_[part];
      auto& coarse = coarse_shakes_[part / slots];
      for (std::size_t arm = 0; arm < 2; ++arm) {
        Packing::store(coarse.forces[arm].across, part % slots,
                       with_value_scaled(fine.forces[arm].across, part_of(upscale_, part)));
        Packing::store(coarse.forces[arm].thrust, part % slots, fine.forces[arm].thrust);
      }
      const Constant<One> frequency = part_of(motion.drive.frequency, part);
      const Constant<One> angle = part_of(unit_.seconds, part) * frequency;
      const Constant<One> curvature = -(angle * angle);
      Constant<One> older = fine.wave[first_coarse_ - 2];
      Constant<One> newer = fine.wave[first_coarse_ - 1];
      for (std::size_t m = first_coarse_; m <= last_; ++m) {
        Constant<One> next = (curvature * factors_[m - 2].inverse) * older;
        older = std::exchange(newer, next);
        // Subnormal floats are slow, and these terms change nothing.
        if constexpr (!is_precise<One>) next = select(abs(next) > 1e-30, next, 0.0);
        Coarse<Constant<One>>::store(coarse.wave[m], part % slots, next);
      }
      if (any(part_of(upscale_, part) > 1.0)) [[unlikely]]
        copy_constraint_forces(part, plain(frequency) > 0.0);
    }
  }

  /// Shaking acts like oscillating gravity, so the constraint forces stay large in a small swing.
  /// This copies them again, unscaled on the lanes that are shaken.
  [[gnu::noinline]] void copy_constraint_forces(std::size_t part, const MaskOf<Bare>& is_shaken) {
    const Bare factor = select(is_shaken, 1.0, part_of(upscale_, part));
    for (std::size_t m = 3; m < first_coarse_; ++m) {
      for (std::size_t arm = 0; arm < 2; ++arm)
        Packing::store(coarse_[part / slots][m][arm].thrust, part % slots,
                       with_value_scaled(terms_[part][m][arm].thrust, factor));
    }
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
      const std::array inertias{pick(motion.pendulum.a), pick(motion.pendulum.b)};
      std::array<Pair<Bare>, 2> forces;  // Across each arm and along it.
      for (std::size_t arm = 0; arm < 2; ++arm) {
        const auto& [across, thrust] = shakes_[part].forces[arm];
        forces[arm] = {inertias[arm] * plain(across), -(inertias[arm] * plain(thrust))};
      }
      const auto across = [&](const auto& arms, const auto& read) {
        return fma(forces[0].first, read(arms[0].across), forces[1].first * read(arms[1].across));
      };
      const auto along = [&](const auto& arms, const auto& read) {
        return fma(forces[0].second, read(arms[0].along), forces[1].second * read(arms[1].along));
      };
      const auto fine = [](const One& x) { return plain(x); };
      const auto coarse = [part](const CoarseOne& x) { return bare(plain(x), part); };
      // A coarse term along an arm is a product of two upscaled terms, so it is scaled down twice.
      const Bare downscale = pick(downscale_);
      for (std::size_t m = last_; m >= first_coarse_; --m) {
        const auto& arms = coarse_[part / slots][m];
        work.add_lower(downscale * fma(downscale, along(arms, coarse), across(arms, coarse)),
                       inverse_integers[m]);
      }
      for (std::size_t m = first_coarse_ - 1; m > 0; --m)
        work.add_lower(along(terms_[part][m], fine) + across(terms_[part][m], fine),
                       inverse_integers[m]);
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
      return copy_with([](const One& x, std::size_t /*part*/) { return x; });
    }
    const Real exponent =
        select(tiny, nearest_integer(coarse_log2(size_of_motion + 1e-280), 1.0) + 30.0, 0.0);
    upscale_ = coarse_exp2(-exponent);
    downscale_ = coarse_exp2(exponent);
    copy_with([this](const One& x, std::size_t part) {
      return with_value_scaled(x, part_of(upscale_, part));
    });
  }

  template <class Scale>
  void copy_with(const Scale& scaled) {
    for (std::size_t part = 0; part < parts_; ++part) {
      const auto copy = [part](CoarseOne& to, const One& x) {
        Packing::store(to, part % slots, x);
      };
      const auto* from = terms_[part];
      auto* to = coarse_[part / slots];
      for (std::size_t arm = 0; arm < 2; ++arm)
        copy(to[1][arm].across, scaled(from[1][arm].across, part));
      for (std::size_t m = 2; m < first_coarse_; ++m) {
        for (std::size_t arm = 0; arm < 2; ++arm) {
          copy(to[m][arm].along, scaled(from[m][arm].along, part));
          copy(to[m][arm].across, scaled(from[m][arm].across, part));
          // The constraint force of the lowest order bears the weight, so it is not scaled.
          copy(to[m][arm].thrust, m == 2 ? from[m][arm].thrust : scaled(from[m][arm].thrust, part));
        }
      }
      const Coupling<One>& fine = coupling_[part];
      Coupling<CoarseOne>& coarse = coarse_coupling_[part / slots];
      copy(coarse.cos1, fine.cos1);
      copy(coarse.sin1, fine.sin1);
      copy(coarse.cos2, fine.cos2);
      copy(coarse.sin2, fine.sin2);
      copy(coarse.inverse, fine.inverse);
    }
  }

  [[nodiscard]] std::size_t groups_in_use() const { return (parts_ + slots - 1) / slots; }

  /// The size of order m's contribution to the velocities, still multiplied by `upscale_`.
  [[nodiscard]] Real coarse_size(std::size_t m) const {
    return static_cast<double>(m) * whole<Real>([&](std::size_t part) {
             const auto& [one, two] = coarse_[part / slots][m];
             const auto size = [part](const ArmTerm<CoarseOne>& x) {
               return bare(abs(plain(x.along)) + abs(plain(x.across)), part);
             };
             return larger(size(one), size(two));
           });
  }

  /// The state `elapsed` seconds into the step.
  ///
  /// The overshoot's bound: on [0, 1], x^2 is never further than 1/4 from its chord, and no higher
  /// power further than 1. An angle overshoots by less than 1.6 times the distance of its unit
  /// vector from their chord.
  template <bool WithOvershoot>
  [[gnu::flatten, gnu::noinline]] StateOf<Number> evaluate(const StateOf<Number>& before,
                                                           const Real& elapsed,
                                                           std::array<Real, 2>& overshoot) {
    const Real all_x = elapsed * inverse_unit_;
    StateOf<Number> result = before;
    for (std::size_t group = 0; group < groups_in_use(); ++group) {
      std::array<Tail<CoarseOne>, 2> coarse;
      const Plain<CoarseOne> coarse_x = narrowed(all_x, group);
      for (std::size_t m = last_; m >= first_coarse_; --m) {
        for (std::size_t arm = 0; arm < 2; ++arm)
          coarse[arm].template add_lower<WithOvershoot>(coarse_x, coarse_[group][m][arm]);
      }
      coarse_tails_[group] = coarse;
    }
#pragma GCC unroll 1
    for (std::size_t part = 0; part < parts_; ++part) {
      const Bare x = part_of(all_x, part);
      std::array fine{widened(coarse_tails_[part / slots][0], part),
                      widened(coarse_tails_[part / slots][1], part)};
      for (std::size_t m = first_coarse_ - 1; m > 2; --m) {
        for (std::size_t arm = 0; arm < 2; ++arm)
          fine[arm].template add_lower<WithOvershoot>(x, terms_[part][m][arm]);
      }
#pragma GCC unroll 2
      for (std::size_t arm = 0; arm < 2; ++arm) {
        Tail<One>& tail = fine[arm];
        tail.template add_lower<WithOvershoot>(x, terms_[part][2][arm], 0.25);
        const One& turn = terms_[part][1][arm].across;
        const One sin = x * fma(x, tail.across, turn);
        const One cos_less_one = x * (x * tail.along);
        const One sin_rate_change = x * fma(x, tail.across_slope, tail.across + tail.across);
        const One cos_rate = x * fma(x, tail.along_slope, tail.along + tail.along);
        // The angular velocity is cos sin' - sin cos'. Only its change is rounded here.
        const One change =
            fma(cos_less_one, turn + sin_rate_change, fnma(sin, cos_rate, sin_rate_change));
        set_part(result[arm + 2], part,
                 fma(part_of(inverse_unit_, part), change, part_of(before[arm + 2], part)));
        set_part(turned_[arm].sin, part, sin);
        set_part(turned_[arm].cos, part, cos_less_one);
        if constexpr (WithOvershoot) set_part(overshoot[arm], part, 1.6 * (x * x) * tail.bound);
      }
    }
#pragma GCC unroll 1
    for (std::size_t arm = 0; arm < 2; ++arm)
      result[arm] = before[arm] + angle_of(turned_[arm].sin, turned_[arm].cos);
    return result;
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
    cos[1] = 0.0;
    sin[1] = plain(terms_[part][1][arm].across);
    const Bare downscale = part_of(downscale_, part);
    for (std::size_t m = 2; m <= last_; ++m) {
      const ArmTerm<CoarseOne>& coarse = coarse_[part / slots][m][arm];
      cos[m] = m < first_coarse_ ? plain(terms_[part][m][arm].along)
                                 : downscale * bare(plain(coarse.along), part);
      sin[m] = m < first_coarse_ ? plain(terms_[part][m][arm].across)
                                 : downscale * bare(plain(coarse.across), part);
    }
    for (std::size_t m = 1; m <= last_; ++m) {
      Bare sum = 0.0;
      for (std::size_t j = 1; 2 * j < m; ++j)
        sum = fma(Bare(static_cast<double>(m - 2 * j)),
                  fms(cos[j], sin[m - j], sin[j] * cos[m - j]), sum);
      omega[m - 1] = part_of(inverse_unit_, part) * fma(Bare(static_cast<double>(m)), sin[m], sum);
    }
    return omega;
  }

  ArmTerms<One> terms_[parts][fine_capacity]{};
  ArmTerms<CoarseOne> coarse_[groups][capacity]{};
  Coupling<One> coupling_[parts]{};
  Coupling<CoarseOne> coarse_coupling_[groups]{};
  OrderFactors<Constant<One>> factors_[capacity]{};
  OrderFactors<Constant<CoarseOne>> coarse_factors_[capacity]{};
  std::array<Bare, capacity> omega_[parts][2]{};
  std::array<Tail<CoarseOne>, 2> coarse_tails_[groups];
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
  Shake<One, fine_capacity> shakes_[parts]{};
  Shake<CoarseOne, capacity> coarse_shakes_[groups]{};
};

template <class Number>
std::unique_ptr<Stepper<Number>> make_cartesian(const Integrator& integrator) {
  return std::make_unique<CartesianStepper<Number>>(integrator);
}

}  // namespace dpchaos::detail
