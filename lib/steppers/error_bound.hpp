#pragma once

#include "dpchaos/rk4.hpp"
#include "model/observables.hpp"
#include "model/quantities.hpp"
#include "numeric/dual.hpp"
#include "steppers/stepper.hpp"

namespace dpchaos::detail {

/// How far the true orbit can be from one that a Taylor method computes at the limit of its
/// precision.
///
/// Each step's rounding counts as noise, and the covariance of all noise so far is carried along by
/// the tangent equations. So the bound does not depend on which way the rounding happened to go, as
/// the difference between two runs does. docs/trust.md gives the evidence for its margin.
template <class Real>
class ErrorBound {
 public:
  explicit ErrorBound(const Integrator& integrator)
      : rounding_(integrator.double_double ? 0x1p-104 : 0x1p-53),
        // Errors in the Jacobian make the bound grow on regular orbits too. No higher precision
        // follows double-double, so there the Jacobian gets more substeps.
        substeps_(integrator.double_double ? 3 : 1) {}

  void restart(std::size_t lane, const Setup& setup) {
    for (auto& row : covariance_) {
      for (Real& entry : row) set_lane(entry, lane, 0.0);
    }
    for (Real* each : {&steps_, &angle_variance_, &angle_, &distance_}) set_lane(*each, lane, 0.0);
    set_lane(tau_, lane, time_scale(setup));
    set_lane(velocity_rounding_, lane, rounding_ / conditioning(coefficients(setup.pendulum)));
  }

  /// Updates the bound for the step that the orbits have just made.
  template <class Number>
  void follow(const Motion<Number>& motion, const Real& length) {
    const StateOf<Real> before = rounded(motion.before);
    const Coefficients<Real> pendulum = rounded(motion.pendulum);
    for (std::size_t part = 0; part * Traits<One>::lanes < motion.lanes_in_use; ++part) {
      const auto pick = [part](const Real& x) { return part_of(x, part); };
      is_driven_ = motion.forces.is_driven();
      if (is_driven_) {
        drive_ = each_coefficient(pick, rounded(motion.drive));
        phase_ = pick(motion.phase_before.high);
      }
      propagate(part, each_coefficient(pick, pendulum), each_component(pick, before), pick(length));
    }
    add_noise(before, rounded(motion.state), length);
  }

  /// For either angle during the last step, in rad. Infinite once `lost` is passed.
  [[nodiscard]] const Real& angle() const { return angle_; }
  /// For the distance between states at any time so far, in rad. Infinite once `lost` is passed.
  [[nodiscard]] const Real& distance() const { return distance_; }

 private:
  using One = Part<Real>;
  static constexpr double margin = 4;
  /// Beyond this distance, in rad, the linearised equations no longer describe an error.
  static constexpr double lost = 0.5;

  [[nodiscard, gnu::noinline, gnu::flatten]] StateOf<Dual<One, 4>> driven_rate(
      const Coefficients<One>& pendulum, const StateOf<Dual<One, 4>>& state,
      const One& elapsed) const {
    return derivative(pendulum, drive_, sin_cos(fma(drive_.frequency, elapsed, phase_)).cos, state);
  }

  /// Turns the covariance P into M P M^T, with M the Jacobian of the step. RK4 gives M to about
  /// three digits, which is plenty.
  [[gnu::noinline, gnu::flatten]] void propagate(std::size_t part,
                                                 const Coefficients<One>& pendulum,
                                                 const StateOf<One>& before, const One& length) {
    using Number = Dual<One, 4>;
    using Vector = std::array<Number, 4>;
    int substep = 0;
    const auto system = [&](const Vector& y, Vector& rate, double fraction) {
      const StateOf<Number> state{y[0], y[1], y[2], y[3]};
      const StateOf<Number> found =
          is_driven_ ? driven_rate(pendulum, state, length * ((substep + fraction) / substeps_))
                     : derivative(pendulum, state);
      rate = {found.theta1, found.theta2, found.omega1, found.omega2};
    };
    Vector y;
    for (std::size_t i = 0; i < 4; ++i) {
      y[i] = before[i];
      y[i].tangent[i] = 1.0;
    }
    for (; substep < substeps_; ++substep) {
      Vector rate;
      Rk4Workspace<Vector> workspace;
      system(y, rate, 0);
      rk4_step(system, y, rate, length * (1.0 / substeps_), workspace);
    }
    std::array<std::array<One, 4>, 4> product;
    for (std::size_t j = 0; j < 4; ++j) {
      std::array<One, 4> column;
      for (std::size_t i = 0; i < 4; ++i) column[i] = part_of(covariance_[i][j], part);
      for (std::size_t i = 0; i < 4; ++i) product[i][j] = dot(y[i].tangent.along, column);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        const One entry = dot(product[i], y[j].tangent.along);
        set_part(covariance_[i][j], part, entry);
        set_part(covariance_[j][i], part, entry);
      }
    }
  }

  [[gnu::flatten]] void add_noise(const StateOf<Real>& before, const StateOf<Real>& after,
                                  const Real& length) {
    const auto size = [&](std::size_t i) {
      return larger(larger(abs(before[i]), abs(before[i + 1])),
                    larger(abs(after[i]), abs(after[i + 1])));
    };
    const Real in_velocity = velocity_rounding_ * size(2);
    const Real in_angle = fma(length, in_velocity, rounding_ * size(0));
    // Some errors, such as those in the pendulum's coefficients, are the same in every step. They
    // add up linearly, so each step's variance gets a weight that rises with the count of steps.
    steps_ = steps_ + 1.0;
    const Real weight = fma(steps_, 1.0 / 16, 1.0);
    for (std::size_t i = 0; i < 4; ++i) {
      // The floor keeps a pendulum that has come to rest out of the slow subnormal numbers.
      const Real noise = (i < 2 ? in_angle : in_velocity) + 1e-140;
      covariance_[i][i] = fma(weight * noise, noise, covariance_[i][i]);
    }
    const Real variance = covariance_[0][0] + covariance_[1][1];
    const Real now =
        margin * sqrt(fma(tau_ * tau_, covariance_[2][2] + covariance_[3][3], variance));
    const auto followed = now < lost && distance_ < lost;
    distance_ = select(followed, larger(distance_, now), infinity);
    angle_ = select(followed, margin * sqrt(larger(variance, angle_variance_)), infinity);
    angle_variance_ = variance;
  }

  std::array<std::array<Real, 4>, 4> covariance_{};
  Real steps_{};
  Real tau_{};
  Real velocity_rounding_{};  ///< Relative. A mass matrix that is near singular magnifies it.
  Real angle_variance_{};
  Real angle_{};
  Real distance_{};
  DriveCoefficients<One> drive_{};  ///< Of the register that `propagate` is working on.
  One phase_{};
  bool is_driven_ = false;
  double rounding_;
  int substeps_;
};

}  // namespace dpchaos::detail
