// Carrying small displacements through a step of which only the two ends are known.
#pragma once

#include "model/jacobian.hpp"

namespace dpchaos::detail {

/// The polynomial of degree 5 that has each angle, velocity and acceleration at both ends of a
/// step.
template <class Real>
struct QuinticPath {
  const StateOf<Real>& before;
  const StateOf<Real>& after;
  const Pair<Real>& alpha_before;
  const Pair<Real>& alpha_after;
  std::array<Real, 2> mean_omega;
  const Real& length;

  /// At a fraction of the step.
  [[nodiscard]] StateOf<Real> at(double s) const {
    const double r = 1 - s;
    StateOf<Real> state;
    for (std::size_t arm = 0; arm < 2; ++arm) {
      const Real& first = arm == 0 ? alpha_before.first : alpha_before.second;
      const Real& last = arm == 0 ? alpha_after.first : alpha_after.second;
      // Hermite's basis, with the weights of the mean velocity and of the four slopes at the ends.
      const auto blend = [&](const std::array<double, 5>& w) {
        return fma(length, fma(w[3], first, w[4] * last),
                   fma(w[0], mean_omega[arm], fma(w[1], before[arm + 2], w[2] * after[arm + 2])));
      };
      state[arm] =
          fma(length,
              blend({s * s * s * (1 + 3 * r + 6 * r * r), s * r * r * r * (1 + 3 * s),
                     -r * s * s * s * (1 + 3 * r), s * s * r * r * r / 2, r * r * s * s * s / 2}),
              before[arm]);
      state[arm + 2] = blend({30 * s * s * r * r, r * r * (1 - 3 * s) * (1 + 5 * s),
                              s * s * (1 - 3 * r) * (1 + 5 * r), s * r * r * (1 - 2.5 * s),
                              -r * s * s * (1 - 2.5 * r)});
    }
    return state;
  }
};

/// A 2 x 2 matrix, as its columns.
template <class Real>
struct Matrix2 {
  Pair<Real> one, two;

  /// This matrix times x, plus c.
  [[nodiscard]] Pair<Real> apply(const Pair<Real>& x, const Pair<Real>& c) const {
    return {fma(one.first, x.first, fma(two.first, x.second, c.first)),
            fma(one.second, x.first, fma(two.second, x.second, c.second))};
  }
  [[nodiscard]] Pair<Real> apply(const Pair<Real>& x) const {
    return {fma(one.first, x.first, two.first * x.second),
            fma(one.second, x.first, two.second * x.second)};
  }
  /// The inverse of the identity less this matrix.
  [[nodiscard]] Matrix2 resolvent() const {
    const Pair<Real> diagonal{1.0 - one.first, 1.0 - two.second};
    const Real scale = Real(1.0) / fms(diagonal.first, diagonal.second, one.second * two.first);
    return {{scale * diagonal.second, scale * one.second},
            {scale * two.first, scale * diagonal.first}};
  }
};

/// One step of the tangent equations, by collocation at its start, middle and end (Lobatto's method
/// of order 4). It is symmetric in time. An explicit method would damp the tangents over steps as
/// long as a Taylor method's, and that would hide weak chaos.
template <class Real, std::size_t Count>
void step_tangents(const Jacobian<Real>& start, const Jacobian<Real>& middle,
                   const Jacobian<Real>& end, const Real& h,
                   std::array<StateOf<Real>, Count>& all) {
  using Two = Pair<Real>;
  const auto plus = [](const Two& c, const Real& factor, const Two& x) {
    return Two{fma(factor, x.first, c.first), fma(factor, x.second, c.second)};
  };
  const auto acceleration = [](const Jacobian<Real>& j, const Two& angles, const Two& velocities) {
    return Matrix2<Real>{j.theta1, j.theta2}.apply(
        angles, Matrix2<Real>{j.omega1, j.omega2}.apply(velocities));
  };
  // The change of the acceleration at a node with that at a node, which moves the angles and
  // velocities there by these factors.
  const auto effect = [&](const Jacobian<Real>& j, const Real& on_angles,
                          const Real& on_velocities) {
    const auto column = [&](const Two& by_angle, const Two& by_velocity) {
      return plus({on_angles * by_angle.first, on_angles * by_angle.second}, on_velocities,
                  by_velocity);
    };
    return Matrix2<Real>{column(j.theta1, j.omega1), column(j.theta2, j.omega2)};
  };
  const Real hh = h * h;
  const Real sixth = (1.0 / 6) * h;
  const Matrix2<Real> own = effect(middle, (1.0 / 16) * hh, (1.0 / 3) * h);
  const Matrix2<Real> backward = effect(middle, (-1.0 / 96) * hh, (-1.0 / 24) * h);
  const Matrix2<Real> forward = effect(end, (1.0 / 3) * hh, (2.0 / 3) * h);
  const Matrix2<Real> solve_end = Matrix2<Real>{
      {sixth * end.omega1.first, sixth * end.omega1.second},
      {sixth * end.omega2.first,
       sixth * end.omega2.second}}.resolvent();
  const Matrix2<Real> through{solve_end.apply(forward.one), solve_end.apply(forward.two)};
  const Matrix2<Real> solve_middle =
      Matrix2<Real>{backward.apply(through.one, own.one), backward.apply(through.two, own.two)}
          .resolvent();

  for (StateOf<Real>& tangent : all) {
    const Two x{tangent.theta1, tangent.theta2};
    const Two v{tangent.omega1, tangent.omega2};
    const Two a = acceleration(start, x, v);
    // First without the two unknown accelerations.
    const Two v_end = plus(v, sixth, a);
    const Two x_end = plus(x, h, v_end);
    const Two at_end = solve_end.apply(acceleration(end, x_end, v_end));
    const Two at_middle = acceleration(middle, plus(plus(x, 0.5 * h, v), (7.0 / 96) * hh, a),
                                       plus(v, (5.0 / 24) * h, a));
    const Two a_middle = solve_middle.apply(backward.apply(at_end, at_middle));
    const Two a_end = through.apply(a_middle, at_end);
    const Two angles = plus(x_end, (1.0 / 3) * hh, a_middle);
    const Two velocities = plus(plus(v_end, (2.0 / 3) * h, a_middle), sixth, a_end);
    tangent = {angles.first, angles.second, velocities.first, velocities.second};
  }
}

}  // namespace dpchaos::detail
