// A Runge-Kutta scheme under dry friction and drag.
#pragma once

#include "steppers/switching.hpp"

namespace dpchaos::detail {

/// A step runs to the next multiple of dt. It is kept as the polynomial that has the angles and two
/// of their derivatives at both ends, so that an event can cut it short.
template <class Scheme, class Number>
class RoughRk4 : public RoughStepper<Number> {
 public:
  using Real = Plain<Number>;

  explicit RoughRk4(const Integrator& integrator) : RoughStepper<Number>(4), dt_(integrator.dt) {}

  Real plan(Motion<Number>& motion, const Real& time, const Real& /*steps*/) override {
    const Real end = nearest_integer(time / dt_ + 0.500001, 1.0) * dt_;
    const Real& h = this->unit_.seconds = end - time;
    // The variables are the changes of the angles, the angular velocities and the work.
    Vector y{0.0, 0.0, motion.state.omega1, motion.state.omega2, 0.0};
    const auto as_vector = [](const Vector& at, const Rates& of) {
      return Vector{at[2], at[3], of.alpha.first, of.alpha.second, of.power};
    };
    const auto system = [&](const Vector& at, Vector& rate, double fraction) {
      rate = as_vector(at, rates(motion, at, fraction * h));
    };
    const Rates first = rates(motion, y, 0.0);
    Scheme::step(system, y, as_vector(y, first), h);
    const Rates last = rates(motion, y, h);

    for (std::size_t arm = 0; arm < 2; ++arm) {
      const Number& omega = motion.state[arm + 2];
      const auto [c1, c2, c3] =
          hermite_cubic(y[arm + 2] - omega, h * first.alpha[arm], h * last.alpha[arm]);
      // A bump that leaves both ends alone gives the curve the mean that the angle's change asks
      // for.
      const Number bump =
          30.0 * ((1.0 / h) * y[arm] - (omega + 0.5 * c1 + (1.0 / 3) * c2 + 0.25 * c3));
      const std::array<Number, 5> terms{omega, c1, c2 + bump, c3 - (bump + bump), bump};
      for_each_part<Number>([&](std::size_t part) {
        for (std::size_t n = 0; n < terms.size(); ++n)
          this->omega_[part][n][arm] = part_of(terms[n], part);
        this->held_[part][0][arm] = part_of(first.held[arm], part);
        this->held_[part][1][arm] = part_of(last.held[arm] - first.held[arm], part);
      });
    }
    work_ = hermite_cubic(plain(y[4]), h * plain(first.power), h * plain(last.power));
    return end;
  }

 protected:
  [[nodiscard]] Real work(const Motion<Number>& /*motion*/) const {
    const Real s = this->length_ / this->unit_.seconds;
    return s * fma(s, fma(s, work_[2], work_[1]), work_[0]);
  }

 private:
  using Vector = std::array<Number, 5>;
  using Rates = typename RoughEquations<Number>::Rates;

  [[gnu::noinline, gnu::flatten]] static Rates rates(const Motion<Number>& motion, const Vector& y,
                                                     const Real& later) {
    const StateOf<Number> state{motion.state.theta1 + y[0], motion.state.theta2 + y[1], y[2], y[3]};
    return RoughRk4::equations_at(motion, state, later).rates(motion.slip.ways);
  }

  std::array<Real, 3> work_{};
  double dt_;
};

}  // namespace dpchaos::detail
