// The Taylor method in the angles. All lanes share the order, but not the step size.
#pragma once

#include "numeric/coarse.hpp"
#include "steppers/switching.hpp"

namespace dpchaos::detail {

template <class Number, Forces Acting>
class Taylor
    : public std::conditional_t<Acting.is_rough(), RoughStepper<Number>, SeriesStepper<Number>> {
  using Base = std::conditional_t<Acting.is_rough(), RoughStepper<Number>, SeriesStepper<Number>>;

 public:
  using Real = Plain<Number>;

  explicit Taylor(const Integrator& integrator)
      : Base(integrator.order()),
        last_term_(integrator.last_term()),
        log_tolerance_(logarithm(last_term_) / ln2),
        log_coarse_tolerance_(logarithm(integrator.coarse_error() / coarse_rounding<One>) / ln2),
        log_cap_(step_for_linear_motion(order_ + 1, log_tolerance_)) {
    for (Series& series : recurrences_) series.precise_orders = integrator.precise_orders();
  }

  [[gnu::flatten]] Real plan(Motion<Number>& motion, const Real& time,
                             const Real& /*steps*/) override {
    Real latest = infinity;
    parts_ = (motion.lanes_in_use - 1) / Traits<One>::lanes + 1;
    for (std::size_t first = 0; first < parts_; first += interleaved) {
      const std::size_t count = std::min(interleaved, parts_ - first);
      for (std::size_t i = 0; i < count; ++i) start(motion, time, first + i, recurrences_[i]);
      for (std::size_t n = 0; n < order_; ++n) {
#pragma GCC unroll 1
        for (std::size_t i = 0; i < count; ++i) {
          recurrences_[i].extend(n, part_of(unit_.seconds, first + i) * reciprocals_[n],
                                 omega_[first + i]);
          keep_torques(recurrences_[i], first + i, n);
        }
      }
      if constexpr (Acting.is_rough()) {
        for (std::size_t i = 0; i < count; ++i)
          set_part(latest, first + i,
                   part_of(time, first + i) +
                       recurrences_[i].rough.longest_step(part_of(unit_.seconds, first + i)));
      }
    }
    const auto size = [this](std::size_t n) {
      return larger(abs(plain(term_of(omega_, 0, n))), abs(plain(term_of(omega_, 1, n))));
    };
    const Real size_of_motion = motion.leeway * larger(size(0), size(1));
    Real longest = step_across_gaps(order_, log_tolerance_, size_of_motion, size);
    if constexpr (is_precise<Number>) {
      longest = smaller(longest, step_across_gaps(recurrences_[0].precise_orders + 1,
                                                  log_coarse_tolerance_, size_of_motion, size));
    }
    const Real end = end_of_step(time, unit_, smaller(longest, unit_.log_time_scale + log_cap_));
    return Acting.is_rough() ? smaller(latest, end) : end;
  }

 protected:
  using Base::capacity, Base::length_, Base::omega_, Base::order_, Base::reciprocals_,
      Base::term_of, Base::unit_;

  /// The work of friction and the drive in the last step. The power is torques times velocities, so
  /// its series is a Cauchy product.
  [[nodiscard]] Real work(const Motion<Number>& motion) const {
    return length_ * whole<Real>([&](std::size_t part) {
             using Bare = Plain<One>;
             const auto k = each_coefficient(
                 [part](const auto& x) { return part_of(plain(x), part); }, motion.pendulum);
             const auto& omega = omega_[part];
             Pair<Bare> torques[capacity];
             for (std::size_t n = 0; n <= order_; ++n) {
               torques[n] = friction<Bare>(k, plain(omega[n].first), plain(omega[n].second));
               if constexpr (Acting.is_driven()) torques[n] = torques[n] + more_torques_[part][n];
             }
             const Bare x = part_of(length_, part) / part_of(unit_.seconds, part);
             Bare mean = 0.0;
             for (std::size_t n = order_ + 1; n-- > 0;) {
               Pair<Bare> power{0.0, 0.0};
               for (std::size_t j = 0; j <= n; ++j) {
                 power = {fma(torques[j].first, plain(omega[n - j].first), power.first),
                          fma(torques[j].second, plain(omega[n - j].second), power.second)};
               }
               mean = fma(x, mean, (power.first + power.second) * plain(reciprocals_[n]));
             }
             return mean;
           });
  }

 private:
  using One = Part<Number>;  ///< One SIMD register of the block.
  using Factor = Constant<One>;
  using Series = Recurrence<One, Acting, capacity>;
  /// How many registers' recurrences are interleaved. That hides latency, but only pays while all
  /// their series fit in the cache.
  static constexpr std::size_t interleaved = sizeof(One) == sizeof(Plain<One>) ? 2 : 1;

  void start(const Motion<Number>& motion, const Real& time, std::size_t part, Series& series) {
    using Bare = Plain<One>;
    const auto pick = [part](const auto& x) { return part_of(x, part); };
    const auto pick_both = [&](const Pair<Real>& x) {
      return Pair<Bare>{pick(x.first), pick(x.second)};
    };
    const auto k = each_coefficient(pick, motion.pendulum);
    const auto drive = each_coefficient(pick, motion.drive);
    const Factor phase = rounded_to<Factor>(pick(motion.phase));
    const StateOf<One> state = each_component(pick, motion.state);
    if constexpr (Acting.is_rough()) {
      series.start(motion.forces, k, drive, each_coefficient(pick, motion.rough),
                   pick_both(motion.slip.ways), phase, state, omega_[part]);
    } else if constexpr (Acting.is_driven()) {
      series.start(k, drive, phase, motion.forces.has_shake, state, omega_[part]);
    } else {
      series.start(k, state, omega_[part]);
    }
    const Bare inverse = plain(series.inverse_determinant);
    const auto rate_squared = [&](const auto&... of_drive) {
      return fastest_rate_squared<Acting>(rounded(k), rounded(of_drive)..., inverse,
                                          plain(state.omega1), plain(state.omega2));
    };
    Bare fastest = Acting.is_driven() ? rate_squared(drive) : rate_squared();
    if constexpr (Acting.is_rough()) {
      const auto& [omega, alpha, speeds, accelerations] = this->outlook_;
      fastest =
          series.rough.pace(fastest, (plain(k.a) + plain(k.b)) * inverse,
                            rounded(drive).arm1.size() + rounded(drive).arm2.size(),
                            {pick(omega), pick(alpha), pick_both(speeds), pick_both(accelerations)},
                            last_term_, pick(time));
    }
    const TimeUnit<Bare> unit(fastest);
    set_part(unit_.seconds, part, unit.seconds);
    set_part(unit_.log_time_scale, part, unit.log_time_scale);
  }

  void keep_torques(const Series& series, std::size_t part, std::size_t n) {
    if constexpr (Acting.is_driven()) {
      Pair<One> torques = series.of_drive;
      if constexpr (Acting.is_rough()) {
        torques = torques + series.rough.torques;
        if (series.rough.holds) {
          const Plain<One> scale = static_cast<double>(n + 1) / part_of(unit_.seconds, part);
          this->held_[part][n] = {scale * series.rough.held.first,
                                  scale * series.rough.held.second};
        }
      }
      more_torques_[part][n] = {plain(torques.first), plain(torques.second)};
    }
  }

  Series recurrences_[interleaved];
  /// The series of the torques besides gravity and damping. Their last order stays 0.
  Pair<Plain<One>> more_torques_[Traits<Number>::parts][Acting.is_driven() ? capacity : 1]{};
  std::size_t parts_ = 0;
  double last_term_;
  double log_tolerance_;
  double log_coarse_tolerance_;  ///< For the first terms that are summed in a coarse type.
  double log_cap_;
};

/// Under smooth forces, a step is simply cut to its length.
template <class Number, Forces Acting>
class SmoothTaylor final : public Taylor<Number, Acting> {
 public:
  using Taylor<Number, Acting>::Taylor;

  [[gnu::flatten]] void advance(Motion<Number>& motion, const Plain<Number>& length) override {
    this->cut_to(motion, length);
    motion.state = this->state_at(motion, length);
    if constexpr (!Acting.keeps_energy() && !is_precise<Number>)
      motion.work = motion.work + this->work(motion);
  }
};

template <class Number>
std::unique_ptr<Stepper<Number>> make_taylor(const Integrator& integrator, const Forces& forces) {
  return with_forces(forces, [&]<Forces Acting>() -> std::unique_ptr<Stepper<Number>> {
    return std::make_unique<SmoothTaylor<Number, Acting>>(integrator);
  });
}

template <class Number>
std::unique_ptr<Stepper<Number>> make_rough_taylor(const Integrator& integrator) {
  return std::make_unique<Switching<Number, Taylor<Number, rough_forces>>>(integrator);
}

}  // namespace dpchaos::detail
