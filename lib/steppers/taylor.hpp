// The Taylor method in the angles. All lanes share the order, but not the step size.
#pragma once

#include "numeric/coarse.hpp"
#include "steppers/series_step.hpp"

namespace dpchaos::detail {

/// The Taylor polynomials of a step are also its dense output.
template <class Number, Forces Acting>
class TaylorStepper final : public Stepper<Number> {
 public:
  using Real = Plain<Number>;

  explicit TaylorStepper(const Integrator& integrator)
      : order_(integrator.order()),
        log_tolerance_(logarithm(integrator.last_term()) / ln2),
        log_coarse_tolerance_(logarithm(integrator.coarse_error() / coarse_rounding<One>) / ln2),
        log_cap_(step_for_linear_motion(order_ + 1, log_tolerance_)) {
    for (Series& series : recurrences_) series.precise_orders = integrator.precise_orders();
    for (std::size_t n = 0; n <= order_; ++n) {
      using Exact = Scalar<Factor>;
      reciprocals_[n] = Factor(Exact(1.0) / Exact(static_cast<double>(n + 1)));
    }
  }

  [[gnu::flatten]] Real plan(const Motion<Number>& motion, const Real& time,
                             const Real& /*steps*/) override {
    parts_ = (motion.lanes_in_use - 1) / Traits<One>::lanes + 1;
    for (std::size_t first = 0; first < parts_; first += interleaved) {
      const std::size_t count = std::min(interleaved, parts_ - first);
      for (std::size_t i = 0; i < count; ++i) start(motion, first + i, recurrences_[i]);
      for (std::size_t n = 0; n < order_; ++n) {
#pragma GCC unroll 1
        for (std::size_t i = 0; i < count; ++i) {
          recurrences_[i].extend(n, part_of(unit_.seconds, first + i) * reciprocals_[n],
                                 omega_[first + i]);
          if constexpr (Acting.is_driven()) {
            const Pair<One>& torques = recurrences_[i].of_drive;
            drive_torques_[first + i][n] = {plain(torques.first), plain(torques.second)};
          }
        }
      }
    }
    const auto size = [this](std::size_t n) {
      return larger(abs(plain(velocity(0, n))), abs(plain(velocity(1, n))));
    };
    const Real size_of_motion = motion.leeway * larger(size(0), size(1));
    Real longest = step_for_terms(order_, log_tolerance_, size_of_motion, size);
    if constexpr (is_precise<Number>) {
      longest = smaller(longest, step_for_terms(recurrences_[0].precise_orders + 1,
                                                log_coarse_tolerance_, size_of_motion, size));
    }
    return end_of_step(time, unit_, smaller(longest, unit_.log_time_scale + log_cap_));
  }

  [[gnu::flatten]] void advance(Motion<Number>& motion, const Real& length) override {
    length_ = length;
    motion.before = motion.state;
    motion.state = state_at(motion, length);
    // On [0, 1], s^(n+1) / (n+1) is never further than 0.13 from its chord.
    const Real x = length / unit_.seconds;
    for (std::size_t arm = 0; arm < 2; ++arm) {
      Real sum = 0.0;
      for (std::size_t n = order_; n > 0; --n) sum = fma(sum, x, abs(plain(velocity(arm, n))));
      motion.overshoot[arm] = 0.13 * length * x * sum;
    }
    if constexpr (!Acting.keeps_energy() && !is_precise<Number>)
      motion.work = motion.work + work(motion);
  }

  [[gnu::flatten]] StateOf<Number> state_at(const Motion<Number>& motion,
                                            const Real& elapsed) override {
    const Real x = elapsed / unit_.seconds;
    StateOf<Number> result;
    for (std::size_t arm = 0; arm < 2; ++arm) {
      Number omega = 0.0;
      Number mean = 0.0;
      for (std::size_t n = order_ + 1; n-- > 0;) {
        const Number term = velocity(arm, n);
        omega = fma(x, omega, term);
        mean = fma(x, mean,
                   whole<Constant<Number>>([&](std::size_t) { return reciprocals_[n]; }) * term);
      }
      result[arm] = fma(elapsed, mean, motion.before[arm]);
      result[arm + 2] = omega;
    }
    return result;
  }

  Polynomial change(const Motion<Number>& /*motion*/, std::size_t component,
                    std::size_t lane) override {
    const auto& series = omega_[lane / Traits<One>::lanes];
    return change_in_step(component < 2, order_, lane_of(length_, lane),
                          lane_of(unit_.seconds, lane), [&](std::size_t n) {
                            return lane_of(
                                plain(component % 2 == 0 ? series[n].first : series[n].second),
                                lane % Traits<One>::lanes);
                          });
  }

 private:
  using One = Part<Number>;  ///< One SIMD register of the block.
  using Factor = Constant<One>;
  static constexpr std::size_t capacity = highest_order(limb_count<Number>) + 1;
  using Series = Recurrence<One, Acting, capacity>;
  /// How many registers' recurrences are interleaved. That hides latency, but only pays while all
  /// their series fit in the cache.
  static constexpr std::size_t interleaved = sizeof(One) == sizeof(Plain<One>) ? 2 : 1;

  [[nodiscard]] Number velocity(std::size_t arm, std::size_t n) const {
    return whole<Number>(
        [&](std::size_t i) { return arm == 0 ? omega_[i][n].first : omega_[i][n].second; });
  }

  void start(const Motion<Number>& motion, std::size_t part, Series& series) {
    const auto pick = [part](const auto& x) { return part_of(x, part); };
    const auto k = each_coefficient(pick, motion.pendulum);
    const StateOf<One> state = each_component(pick, motion.state);
    Plain<One> rate_squared;
    if constexpr (Acting.is_driven()) {
      const auto drive = each_coefficient(pick, motion.drive);
      series.start(k, drive, rounded_to<Factor>(pick(motion.phase)), motion.forces.has_shake, state,
                   omega_[part]);
      rate_squared = fastest_rate_squared<Acting>(rounded(k), rounded(drive),
                                                  plain(series.inverse_determinant),
                                                  plain(state.omega1), plain(state.omega2));
    } else {
      series.start(k, state, omega_[part]);
      rate_squared = fastest_rate_squared<Acting>(rounded(k), plain(series.inverse_determinant),
                                                  plain(state.omega1), plain(state.omega2));
    }
    const TimeUnit<Plain<One>> unit(rate_squared);
    set_part(unit_.seconds, part, unit.seconds);
    set_part(unit_.log_time_scale, part, unit.log_time_scale);
  }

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
               if constexpr (Acting.is_driven())
                 torques[n] = {torques[n].first + drive_torques_[part][n].first,
                               torques[n].second + drive_torques_[part][n].second};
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

  Series recurrences_[interleaved];
  typename Series::Velocities omega_[Traits<Number>::parts]{};
  /// The series of the drive's torques. Their last order stays 0.
  Pair<Plain<One>> drive_torques_[Traits<Number>::parts][Acting.is_driven() ? capacity : 1]{};
  Factor reciprocals_[capacity]{};  ///< 1 / (n + 1).
  TimeUnit<Real> unit_;
  Real length_{};
  std::size_t order_;
  std::size_t parts_ = 0;
  double log_tolerance_;
  double log_coarse_tolerance_;  ///< For the first terms that are summed in a coarse type.
  double log_cap_;
};

template <class Number>
std::unique_ptr<Stepper<Number>> make_taylor(const Integrator& integrator, const Forces& forces) {
  return with_forces(forces, [&]<Forces Acting>() -> std::unique_ptr<Stepper<Number>> {
    return std::make_unique<TaylorStepper<Number, Acting>>(integrator);
  });
}

}  // namespace dpchaos::detail
