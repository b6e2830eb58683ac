// The equations of motion as a recurrence for the Taylor coefficients of the angular velocities.
// docs/equations.md derives it, and a test holds it to equations.hpp.
#pragma once

#include "model/rough_series.hpp"

namespace dpchaos::detail {

/// The square of a bound on how fast anything near this state can change, in 1/s^2. It counts the
/// modes, the turning of the arms and the damping, so it also holds for a neighbouring orbit.
template <Forces Acting, class Real>
Real fastest_rate_squared(const Coefficients<Real>& k, const Real& inverse_determinant,
                          const Real& omega1, const Real& omega2) {
  const Real spin1 = omega1 * omega1;
  const Real spin2 = omega2 * omega2;
  const Real c = abs(k.c);
  const Real stiffness = fma(k.b, fma(c, spin2, abs(k.p)), k.a * fma(c, spin1, abs(k.q)));
  const Real rate = fma(stiffness, inverse_determinant, larger(spin1, spin2));
  if constexpr (!Acting.has_friction) return rate;
  const Real drag = fma(k.b, k.d1, (k.a + k.b + 2.0 * c) * k.d2) * inverse_determinant;
  return fma(drag, drag, rate);
}

/// The same under a drive.
template <Forces Acting, class Real>
Real fastest_rate_squared(Coefficients<Real> k, const DriveCoefficients<Real>& drive,
                          const Real& inverse_determinant, const Real& omega1, const Real& omega2) {
  k.p = abs(k.p) + drive.arm1.size();
  k.q = abs(k.q) + drive.arm2.size();
  return fma(drive.quickest, drive.quickest,
             fastest_rate_squared<Acting>(k, inverse_determinant, omega1, omega2));
}

/// The series of the drive's torques, from those of the arms' sines and cosines times `factors`.
template <class Number, std::size_t Capacity>
class DriveSeries {
 public:
  using Real = Constant<Number>;

  void start(const DriveCoefficients<Real>& drive, const Pair<Real>& factors, const Real& phase,
             bool has_shake) {
    drive_ = drive;
    wave_ = sin_cos<true>(phase);
    has_shake_ = has_shake;
    if (!has_shake) return;
    for (const auto& [push, factor] :
         {std::pair(&drive_.arm1, &factors.first), {&drive_.arm2, &factors.second}}) {
      const Real inverse = Real(1.0) / *factor;
      *push = {inverse * push->h, inverse * push->v, push->t};
    }
  }

  /// Its next order.
  [[nodiscard]] const SinCos<Real>& wave() const { return wave_; }

  /// Gives order n, from that of the arms.
  Pair<Number> extend(std::size_t n, const Real& step_over_order, const SinCos<Number>& arm1,
                      const SinCos<Number>& arm2) {
    waves_[n] = wave_.cos;
    const Real turn = step_over_order * drive_.frequency;
    wave_ = {turn * wave_.cos, -(turn * wave_.sin)};
    if (!has_shake_) return {Number(waves_[n] * drive_.arm1.t), Number(waves_[n] * drive_.arm2.t)};
    levers_[n] = {drive_.arm1.across(arm1), drive_.arm2.across(arm2)};
    if (n == 0) drive_.arm1.t = drive_.arm2.t = 0.0;
    Pair<Number> sum{0.0, 0.0};
    for (std::size_t j = 0; j <= n; ++j) {
      sum = {fma(waves_[n - j], levers_[j].first, sum.first),
             fma(waves_[n - j], levers_[j].second, sum.second)};
    }
    return sum;
  }

 private:
  DriveCoefficients<Real> drive_;
  SinCos<Real> wave_;
  Real waves_[Capacity];
  Pair<Number> levers_[Capacity];
  bool has_shake_ = false;
};

/// In momentum form, with S = c sin(delta) and C = c cos(delta), the equations are
///
///     (a omega1 + C omega2)' = -S omega1 omega2 - p sin(theta1) + friction + drive
///     (b omega2 + C omega1)' = +S omega1 omega2 - q sin(theta2) + friction + drive
///
/// Each order takes nine Cauchy products, all of them against omega1 or omega2. A shake adds two.
template <class Number, Forces Acting, std::size_t Capacity>
class Recurrence {
 public:
  using Velocities = Pair<Number>[Capacity];

  /// Starts a series at a state whose angles are in [-pi, pi].
  void start(const Coefficients<Constant<Number>>& k, const StateOf<Number>& state,
             Velocities& omega) {
    const SinCos<Number> arm1 = sin_cos<true>(state.theta1);
    const SinCos<Number> arm2 = sin_cos<true>(state.theta2);
    const SinCos<Number> delta = difference(arm1, arm2);
    omega[0] = {state.omega1, state.omega2};
    Term& term = terms_[0];
    term.arm1 = {k.p * arm1.sin, k.p * arm1.cos};
    term.arm2 = {k.q * arm2.sin, k.q * arm2.cos};
    term.sin_delta = k.c * delta.sin;
    coupling_ = k.c * delta.cos;
    sin_delta_rate_ = coupling_ * (state.omega1 - state.omega2);
    inverse_determinant = Number(1.0) / fnma(coupling_, coupling_, Number(k.a * k.b));
    inverse_ = {k.b * inverse_determinant, coupling_ * inverse_determinant,
                k.a * inverse_determinant};
    if constexpr (Acting.has_friction) pendulum_ = k;
  }

  /// The same under a drive, which needs the sines and cosines even of an arm that has no weight.
  void start(Coefficients<Constant<Number>> k, const DriveCoefficients<Constant<Number>>& drive,
             const Constant<Number>& phase, bool has_shake, const StateOf<Number>& state,
             Velocities& omega) {
    using Real = Plain<Number>;
    has_weight_ = {select(abs(plain(k.p)) > 0.0, Real(1.0), Real(0.0)),
                   select(abs(plain(k.q)) > 0.0, Real(1.0), Real(0.0))};
    k.p = k.p + Constant<Number>(1.0 - has_weight_.first);
    k.q = k.q + Constant<Number>(1.0 - has_weight_.second);
    drive_.start(drive, {k.p, k.q}, phase, has_shake);
    start(k, state, omega);
  }

  /// The same under dry friction and drag, with the joints in these ways.
  void start(const Forces& forces, const Coefficients<Constant<Number>>& k,
             const DriveCoefficients<Constant<Number>>& drive,
             const Roughness<Constant<Number>>& roughness, const Pair<Plain<Number>>& ways,
             const Constant<Number>& phase, const StateOf<Number>& state, Velocities& omega) {
    start(rough.with_coupling(k, roughness), drive, phase, forces.has_shake, state, omega);
    is_driven_ = forces.is_driven();
    rough.start(forces, pendulum_, roughness, ways, {terms_[0].sin_delta, coupling_}, omega[0],
                drive.frequency, drive_.wave());
  }

  /// Finds omega[n + 1]. `step_over_order` is the series' unit of time divided by n + 1.
  void extend(std::size_t n, const Constant<Number>& step_over_order, Velocities& omega) {
    // The middle terms come first, because they do not wait for the last order.
    Products<Number> sums = middle_terms(n, omega);
    if (n > 0) {
      sums.add_first(terms_[0], omega[n].first);
      sums.add_second(terms_[0], omega[n].second);
    }

    Term& last = terms_[n];
    Term& next = terms_[n + 1];
    const Number& omega1 = omega[0].first;
    const Number& omega2 = omega[0].second;
    const Number sin_delta_omega1 = fma(last.sin_delta, omega1, sums.sin_delta1);
    const Number next_coupling =
        step_over_order * (fma(last.sin_delta, omega2, sums.sin_delta2) - sin_delta_omega1);
    const Number exchange = fma(sin_delta_omega1, omega2, sums.exchange);
    // The next order of C omega1 and C omega2, without the velocities that are still to be found.
    const Number coupled1 = fma(next_coupling, omega1, sums.coupling1);
    const Number coupled2 = fma(next_coupling, omega2, sums.coupling2);
    last.sin_delta_omega1 = sin_delta_omega1;
    last.next_coupling = next_coupling;
    next.arm1 = {step_over_order * fma(last.arm1.cos, omega1, sums.arm1.cos),
                 step_over_order * fnma(last.arm1.sin, omega1, sums.arm1.sin)};
    next.arm2 = {step_over_order * fma(last.arm2.cos, omega2, sums.arm2.cos),
                 step_over_order * fnma(last.arm2.sin, omega2, sums.arm2.sin)};
    next.sin_delta = step_over_order * sin_delta_rate_;

    Pair<Number> weights{last.arm1.sin, last.arm2.sin};
    if constexpr (Acting.is_driven()) {
      weights = {has_weight_.first * weights.first, has_weight_.second * weights.second};
      if (!Acting.is_rough() || is_driven_)
        of_drive = drive_.extend(n, step_over_order, last.arm1, last.arm2);
    }
    Torques<Number> torques{exchange + weights.first, exchange - weights.second};
    torques.template add<Acting>(pendulum_, omega[n].first, omega[n].second, of_drive);
    if constexpr (Acting.is_rough())
      torques.add(rough.extend(n, n >= precise_orders, step_over_order, omega[n], sin_delta_omega1,
                               last.arm1, last.arm2));
    // The next order of each momentum, less its terms in lower orders of the velocities.
    const Number minus_momentum_rest1 = fma(step_over_order, torques.minus_torque1, coupled2);
    const Number momentum_rest2 = fms(step_over_order, torques.torque2, coupled1);
    Pair<Number> found;
    if constexpr (Acting.is_rough()) {
      found = rough.solve({-minus_momentum_rest1, momentum_rest2}, {coupled1, coupled2});
    } else {
      found = {-fma(inverse_.first, minus_momentum_rest1, inverse_.mixed * momentum_rest2),
               fma(inverse_.second, momentum_rest2, inverse_.mixed * minus_momentum_rest1)};
    }
    omega[n + 1] = found;
    sin_delta_rate_ = fma(coupling_, found.first - found.second, coupled1 - coupled2);
  }

  Number inverse_determinant;  ///< Of the mass matrix at the start.
  Pair<Number> of_drive{};     ///< Order n of its torques.
  std::conditional_t<Acting.is_rough(), RoughSeries<Number, Capacity>, std::nullptr_t> rough;
  /// For precise numbers: from this order on, the middle terms are summed with half the digits.
  std::size_t precise_orders = Capacity;

 private:
  /// One order of each series. The sines and cosines include their factors p, q and c.
  struct Term {
    SinCos<Number> arm1, arm2;
    Number sin_delta;
    Number sin_delta_omega1;  ///< S omega1.
    Number next_coupling;     ///< C, one order higher.
  };

  /// The products with omega1 and with omega2. Those of the arms' sines are negated.
  template <class Sum>
  struct Products {
    SinCos<Sum> arm1{0.0, 0.0}, arm2{0.0, 0.0};
    Sum sin_delta1 = 0.0, sin_delta2 = 0.0, coupling1 = 0.0, coupling2 = 0.0, exchange = 0.0;

    static decltype(auto) of(const Number& x) { return as<Sum>(x); }
    void add_first(const Term& term, const Number& velocity) {
      const Sum& omega = of(velocity);
      arm1 = {fnma(of(term.arm1.sin), omega, arm1.sin), fma(of(term.arm1.cos), omega, arm1.cos)};
      sin_delta1 = fma(of(term.sin_delta), omega, sin_delta1);
      coupling1 = fma(of(term.next_coupling), omega, coupling1);
    }
    void add_second(const Term& term, const Number& velocity) {
      const Sum& omega = of(velocity);
      arm2 = {fnma(of(term.arm2.sin), omega, arm2.sin), fma(of(term.arm2.cos), omega, arm2.cos)};
      sin_delta2 = fma(of(term.sin_delta), omega, sin_delta2);
      coupling2 = fma(of(term.next_coupling), omega, coupling2);
      exchange = fma(of(term.sin_delta_omega1), omega, exchange);
    }
  };

  template <class Sum = Number>
  [[nodiscard]] Products<Sum> middle_terms(std::size_t n, const Velocities& omega) const {
    if constexpr (is_precise<Number> && std::is_same_v<Sum, Number>) {
      if (n >= precise_orders) {
        const auto s = middle_terms<Halved<Number>>(n, omega);
        return {{Sum(s.arm1.sin), Sum(s.arm1.cos)},
                {Sum(s.arm2.sin), Sum(s.arm2.cos)},
                Sum(s.sin_delta1),
                Sum(s.sin_delta2),
                Sum(s.coupling1),
                Sum(s.coupling2),
                Sum(s.exchange)};
      }
    }
    Products<Sum> sums;
    if constexpr (sizeof(Sum) == sizeof(Plain<Number>)) {
      for (std::size_t j = 1; j < n; ++j) {
        sums.add_first(terms_[j], omega[n - j].first);
        sums.add_second(terms_[j], omega[n - j].second);
      }
    } else {  // The sums of wider numbers do not all fit in the registers at once.
      for (std::size_t j = 1; j < n; ++j) sums.add_first(terms_[j], omega[n - j].first);
      for (std::size_t j = 1; j < n; ++j) sums.add_second(terms_[j], omega[n - j].second);
    }
    return sums;
  }

  struct {
    Number first, mixed, second;
  } inverse_;               ///< Of the mass matrix; the mixed entry is negated.
  bool is_driven_ = false;  ///< Under rough forces.
  Number coupling_;
  Number sin_delta_rate_;
  Coefficients<Constant<Number>> pendulum_;
  Term terms_[Capacity];
  Pair<Plain<Number>> has_weight_;  ///< 1 or 0.
  DriveSeries<Number, Acting.is_driven() ? Capacity : 1> drive_;
};

}  // namespace dpchaos::detail
