// A stepper whose step is a polynomial for each angular velocity.
#pragma once

#include "steppers/series_step.hpp"

namespace dpchaos::detail {

/// For a number with all digits, but never a tangent.
template <class Number>
using Exactly = std::conditional_t<is_precise<Number>, Number, Plain<Number>>;

/// The polynomials are also the dense output. A derived class finds them in `plan`.
template <class Number>
class SeriesStepper : public Stepper<Number> {
 public:
  using Real = Plain<Number>;

  [[gnu::flatten]] StateOf<Number> state_at(const Motion<Number>& motion,
                                            const Real& elapsed) final {
    return evaluate(motion.before, elapsed, elapsed / unit_.seconds);
  }

  Polynomial change(const Motion<Number>& /*motion*/, std::size_t component,
                    std::size_t lane) final {
    const auto& series = omega_[lane / Traits<One>::lanes];
    return change_in_step(component < 2, order_, lane_of(length_, lane),
                          lane_of(unit_.seconds, lane), [&](std::size_t n) {
                            return lane_of(
                                plain(component % 2 == 0 ? series[n].first : series[n].second),
                                lane % Traits<One>::lanes);
                          });
  }

 protected:
  using One = Part<Number>;  ///< One SIMD register of the block.
  static constexpr std::size_t capacity = highest_order(limb_count<Number>) + 1;
  using Series = Pair<One>[Traits<Number>::parts][capacity];

  explicit SeriesStepper(std::size_t order) : order_(order) {
    for (std::size_t n = 0; n <= order_; ++n) {
      using Exact = Scalar<Exactly<One>>;
      reciprocals_[n] = Exactly<One>(Exact(1.0) / Exact(static_cast<double>(n + 1)));
    }
  }

  static Number term_of(const Series& series, std::size_t arm, std::size_t n) {
    return whole<Number>(
        [&](std::size_t i) { return arm == 0 ? series[i][n].first : series[i][n].second; });
  }

  /// The state after so many seconds, which are x units of time.
  template <class Time>
  [[nodiscard]] StateOf<Number> evaluate(const StateOf<Number>& before, const Time& seconds,
                                         const Time& x) const {
    StateOf<Number> result;
    for (std::size_t arm = 0; arm < 2; ++arm) {
      Number omega = 0.0;
      Number mean = 0.0;
      for (std::size_t n = order_ + 1; n-- > 0;) {
        const Number term = term_of(omega_, arm, n);
        omega = fma(x, omega, term);
        mean = fma(x, mean,
                   whole<Exactly<Number>>([&](std::size_t) { return reciprocals_[n]; }) * term);
      }
      result[arm] = fma(seconds, mean, before[arm]);
      result[arm + 2] = omega;
    }
    return result;
  }

  /// All of `advance` but the new state and the work.
  void cut_to(Motion<Number>& motion, const Real& length) {
    length_ = length;
    motion.before = motion.state;
    // On [0, 1], s^(n+1) / (n+1) is never further than 0.13 from its chord.
    const Real x = length / unit_.seconds;
    for (std::size_t arm = 0; arm < 2; ++arm) {
      Real sum = 0.0;
      for (std::size_t n = order_; n > 0; --n)
        sum = fma(sum, x, abs(plain(term_of(omega_, arm, n))));
      motion.overshoot[arm] = 0.13 * length * x * sum;
    }
  }

  Series omega_{};
  Exactly<One> reciprocals_[capacity]{};  ///< 1 / (n + 1).
  TimeUnit<Real> unit_;
  Real length_{};
  std::size_t order_;
};

}  // namespace dpchaos::detail
