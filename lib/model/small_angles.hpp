// The pendulum linearised about hanging rest: M theta'' + D theta' + K theta = 0.
#pragma once

#include <array>
#include <optional>

#include "model/observables.hpp"
#include "numeric/dual.hpp"
#include "numeric/exponential.hpp"

namespace dpchaos::detail {

/// The squared angular frequencies of the undamped modes, slow then fast, where the weights give
/// the arms these stiffnesses. At a saddle, the first is below 0.
inline Pair<double> squared_mode_frequencies(const Coefficients<double>& k,
                                             Pair<double> stiffness) {
  const double u = stiffness.first / k.a;
  const double v = stiffness.second / k.b;
  const double coupling = (k.c / k.a) * (k.c / k.b);
  const double sum = u + v + sqrt((u - v) * (u - v) + 4 * coupling * u * v);
  return {sum > 0 ? 2 * u * v / sum : 0, sum / (2 * conditioning(k))};
}
/// Those at hanging rest.
inline Pair<double> squared_mode_frequencies(const Coefficients<double>& k) {
  return squared_mode_frequencies(k, {abs(k.p), abs(k.q)});
}

/// The angular frequency that sets the pace of an orbit with this energy: that of the slow mode or,
/// if it is higher, that of the whole pendulum turning.
inline double typical_frequency(const Coefficients<double>& k, double total_energy) {
  return sqrt(larger(squared_mode_frequencies(k).first, 2 * total_energy / (k.a + k.b + 2 * k.c)));
}

/// That of the slowest motion that a verdict on this start must wait for. It is 0 if nothing moves.
inline double slowest_frequency(const Setup& setup) {
  const Coefficients<double> k = coefficients(setup.pendulum);
  const double swing =
      has_free_arm(setup.pendulum) ? sqrt(abs(k.p) / k.a) : typical_frequency(k, 0);
  const double own = larger(swing, typical_frequency(k, energy(k, state_of(setup.start))));
  if (!forces_of(setup).is_driven()) return own;
  const double drive = setup.drive.frequency;
  return swing > 0 && drive > 0 ? smaller(swing, drive) : larger(larger(swing, drive), own);
}

/// The angular frequency of the pendulum as one stiff body, swinging or turning with this energy.
/// Unlike that of the slow mode, it is above 0 even if an arm has no weight.
inline double pace(const Coefficients<double>& k, double total_energy) {
  return sqrt(larger(abs(k.p) + abs(k.q), 2 * total_energy) / (k.a + k.b + 2 * abs(k.c)));
}

/// How many periods of its drive fit into a swing of the pendulum, and at least 1.
inline double periods_in_a_swing(const Setup& setup) {
  const double swing = pace(coefficients(setup.pendulum), 0);
  return swing > 0 ? std::ceil(setup.drive.frequency / swing) : 1;
}

/// The exponent of the slowest decay, or of the fastest growth, beside an equilibrium without a
/// drive. It is the largest real part among the roots of det(M s^2 + D s + K).
inline double exponent_at_rest(const Coefficients<double>& k, const StateOf<double>& rest) {
  // Each arm's equation is divided by its own inertia.
  const double u = k.p * sin_cos(rest.theta1).cos / k.a;
  const double v = k.q * sin_cos(rest.theta2).cos / k.b;
  const double e = (k.d1 + k.d2) / k.a;
  const double f = k.d2 / k.b;
  if (k.c == 0 && k.d2 == 0) return e * e > 4 * u ? -2 * u / (e + sqrt(e * e - 4 * u)) : -e / 2;
  const double cos_delta = sin_cos(rest.theta1 - rest.theta2).cos;
  const std::array<double, 5> terms{mass_determinant(k, cos_delta) / k.a / k.b,
                                    e + f + 2 * k.c * cos_delta / k.a * f, u + v + k.d1 / k.a * f,
                                    e * v + f * u, u * v};
  const auto is_right_of_all = [&terms](double shift) {
    auto a = terms;
    for (std::size_t last = 4; last > 0; --last) {
      for (std::size_t i = 1; i <= last; ++i) a[i] += shift * a[i - 1];
    }
    // Routh and Hurwitz's test, on the polynomial in s - shift.
    return a[1] > 0 && a[3] > 0 && a[4] > 0 &&
           a[3] * (a[1] * a[2] - a[0] * a[3]) > a[1] * a[1] * a[4];
  };
  double high = terms[1] / terms[0] + sqrt((abs(u) + abs(v)) / terms[0]);
  double low = -high;
  for (int i = 0; i < 64; ++i) (is_right_of_all((low + high) / 2) ? high : low) = (low + high) / 2;
  return high;
}

/// The logarithm of the growth that a tangent may owe to a start beside an unstable equilibrium. It
/// grows as the orbit leaves, and as much again when the orbit comes back, and that is no chaos.
inline double growth_of_escape(const Setup& setup) {
  const auto vertical = [](double angle) { return nearest_integer(angle, 1 / pi) * pi; };
  const auto [theta1, theta2, omega1, omega2] = setup.start;
  Setup rest = setup;
  rest.start = {vertical(theta1), has_idle_arm(setup) ? theta2 : vertical(theta2), 0, 0};
  if (!(forces_of(setup).is_driven() ? is_equilibrium(rest) : is_balanced(rest))) return 0;
  const double distance = abs(theta1 - rest.start.theta1) + abs(theta2 - rest.start.theta2) +
                          (abs(omega1) + abs(omega2)) / slowest_frequency(setup);
  return distance > 0 && distance < 1 ? -2 * logarithm(distance) : 0;
}

/// The logarithm of the most that a tangent of a regular orbit grows in this time. It grows in
/// proportion to the time, and swings by up to e^2.
inline double regular_growth(const Setup& setup, double time) {
  return logarithm(larger(slowest_frequency(setup) * time, 1.0)) + 2;
}

/// Below this energy neither arm swings by more than a few degrees, and the motion is regular.
inline double small_angle_energy(const Coefficients<double>& k) {
  return 0.01 * conditioning(k) * smaller(lifting_energy(k, 0), lifting_energy(k, 1));
}

/// A start, with its angles counted from the nearest hanging rest.
struct NearRest {
  explicit NearRest(const Setup& setup)
      : k(coefficients(setup.pendulum)), start(state_of(setup.start)) {
    for (std::size_t arm = 0; arm < 2; ++arm) {
      turns[arm] =
          hangs_upward(k, arm) ? std::floor(start[arm] / (2 * pi)) + 0.5 : excess_turns(start[arm]);
      start[arm] = subtract_turns(start[arm], turns[arm]);
      if (hangs_upward(k, arm)) k.c = -k.c;
    }
    k.p = abs(k.p);
    k.q = abs(k.q);
  }

  Coefficients<double> k;  ///< For those angles.
  StateOf<double> start;
  std::array<double, 2> turns{};  ///< Where that rest is.
};

/// How far a state is from hanging rest, but at most 1 rad, as it always is without gravity.
inline double size_of_motion(const Coefficients<double>& k, const StateOf<double>& state,
                             double tau) {
  return k.p == 0 && k.q == 0 ? 1 : smaller(distance(hanging_rest(k), state, tau), 1.0);
}

struct ModeSwing {
  StateOf<double> rest;
  Pair<double> amplitudes;
  double period;

  /// After this fraction of a period.
  [[nodiscard]] StateOf<double> at(double fraction) const {
    const auto [sin, cos] = sin_cos(2 * pi * fraction);
    const double rate = 0 - 2 * pi / period * sin;
    return {rest.theta1 + amplitudes.first * cos, rest.theta2 + amplitudes.second * cos,
            amplitudes.first * rate, amplitudes.second * rate};
  }
};

/// The normal mode, 0 slow or 1 fast, with a small energy above that of an equilibrium. Nothing if
/// no weight pulls it back.
inline std::optional<ModeSwing> mode_swing(const Coefficients<double>& k,
                                           const StateOf<double>& rest, std::size_t mode,
                                           double excess) {
  const double p = rest.theta1 == 0 ? k.p : -k.p;
  const double q = rest.theta2 == 0 ? k.q : -k.q;
  const auto [slow, fast] = squared_mode_frequencies(k, {p, q});
  const double squared = mode == 0 ? slow : fast;
  if (!(squared > 0)) return std::nullopt;
  // Either row of K - squared M gives the shape. That of the arm which moves less loses no digits.
  const double coupling = squared * (rest.theta1 == rest.theta2 ? k.c : -k.c);
  const double first = p - squared * k.a;
  const double second = q - squared * k.b;
  Pair<double> shape = abs(first) * k.b > abs(second) * k.a ? Pair<double>{coupling, first}
                                                            : Pair<double>{second, coupling};
  if (shape.first == 0 && shape.second == 0) shape = {mode == 0 ? 1.0 : 0.0, mode == 0 ? 0.0 : 1.0};
  const double stiffness = p * shape.first * shape.first + q * shape.second * shape.second;
  const double factor = std::copysign(sqrt(2 * excess / stiffness), shape.first);
  return ModeSwing{rest, {factor * shape.first, factor * shape.second}, 2 * pi / sqrt(squared)};
}

/// The exact solution of the linear equations, for a start on each lane.
template <class Real>
class SmallAngleMotion {
 public:
  void load(std::size_t lane, const Coefficients<double>& k, const StateOf<double>& start) {
    double jacobian[4][4];
    for (std::size_t j = 0; j < 4; ++j) {
      StateOf<Dual<double>> nudged{0.0, 0.0, 0.0, 0.0};
      nudged[j].tangent = 1;
      const auto rate = derivative(k, nudged);
      for (std::size_t i = 0; i < 4; ++i) {
        set_lane(jacobian_[i][j], lane, jacobian[i][j] = rate[i].tangent);
      }
      set_lane(start_[j], lane, start[j]);
    }
    const auto [slow, fast] = squared_mode_frequencies(k);
    set_lane(frequency_[0], lane, sqrt(slow));
    set_lane(frequency_[1], lane, sqrt(fast));
    set_lane(drag_, lane, -(jacobian[2][2] + jacobian[3][3]));
    // M^-1 K - slow annuls the slow mode, so it projects on the fast one.
    for (std::size_t i = 0; i < 4; ++i) {
      const double* row = jacobian[2 + i % 2];
      const double left = -row[0] * start[i & 2U] - row[1] * start[i | 1U] - slow * start[i];
      const double in_fast = fast > slow ? left / (fast - slow) : 0;
      set_lane(modes_[0][i], lane, start[i] - in_fast);
      set_lane(modes_[1][i], lane, in_fast);
    }
  }

  [[nodiscard, gnu::noinline]] Pair<Real> angles_at(const Real& time) const {
    Pair<Real> sum{0.0, 0.0};
    for (std::size_t m = 0; m < 2; ++m) {
      const SinCos<Real> phase = sin_cos(frequency_[m] * time);
      const Real travel = select(frequency_[m] > 0.0, phase.sin / frequency_[m], time);
      sum = {fma(modes_[m].theta1, phase.cos, fma(modes_[m].omega1, travel, sum.first)),
             fma(modes_[m].theta2, phase.cos, fma(modes_[m].omega2, travel, sum.second))};
    }
    const auto damped = drag_ > 0.0;
    if (!any(damped)) return sum;
    const Matrix flow = exponential(time);
    const auto angle = [&](std::size_t i) {
      Real value = 0.0;
      for (std::size_t j = 0; j < 4; ++j) value = fma(flow[i][j], start_[j], value);
      return value;
    };
    return {select(damped, angle(0), sum.first), select(damped, angle(1), sum.second)};
  }

 private:
  using Matrix = std::array<std::array<Real, 4>, 4>;

  [[gnu::noinline]] static Matrix product(const Matrix& a, const Matrix& b) {
    Matrix c{};
#pragma GCC unroll 1
    for (std::size_t n = 0; n < 16; ++n) {
      Real& sum = c[n / 4][n % 4];
      for (std::size_t j = 0; j < 4; ++j) sum = fma(a[n / 4][j], b[j][n % 4], sum);
    }
    return c;
  }

  /// exp(J t), by scaling and squaring. Damping couples the modes, so they no longer serve. The
  /// identity is added last, or a slow decay beside a fast one would be rounded away.
  [[nodiscard]] Matrix exponential(const Real& time) const {
    const Real reach = (frequency_[1] + drag_) * time;
    const Real halvings =
        select(reach > 0x1p-6, nearest_integer(coarse_log2(reach), 1.0) + 6.0, 0.0);
    const Real step = time * coarse_exp2(-halvings);
    const auto each = [](const auto& body) {
#pragma GCC unroll 1
      for (std::size_t n = 0; n < 16; ++n) body(n / 4, n % 4);
    };
    const auto add_identity = [](Matrix& matrix) {
      for (std::size_t i = 0; i < 4; ++i) matrix[i][i] = matrix[i][i] + 1.0;
    };
    Matrix change{};
    for (int term = 8; term > 0; --term) {
      add_identity(change);
      change = product(jacobian_, change);
      each(
          [&](std::size_t i, std::size_t j) { change[i][j] = change[i][j] * step * (1.0 / term); });
    }
    for (int done = 0; any(halvings > done) && done < 1024; ++done) {
      const Matrix square = product(change, change);
      each([&](std::size_t i, std::size_t j) {
        change[i][j] = select(halvings > done, fma(2.0, change[i][j], square[i][j]), change[i][j]);
      });
    }
    add_identity(change);
    return change;
  }

  std::array<StateOf<Real>, 2> modes_{};  ///< Each mode's part of the start.
  std::array<Real, 2> frequency_{};
  StateOf<Real> start_{};
  Matrix jacobian_{};
  Real drag_{};  ///< The sum of the decay rates.
};

}  // namespace dpchaos::detail
