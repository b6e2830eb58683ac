// Numbers of about 32 digits, as the unevaluated sum of two doubles.
//
// Errors are about 2^-104 of the operands' size, not of the result's. That suits an integrator,
// whose operands are themselves no more exact, and it halves the cost of a sum.
#pragma once

#include <array>

#include "numeric/trig.hpp"

namespace dpchaos::detail {

template <class Real>
struct DoubleDouble {
  using Plain = Real;
  using Constant = DoubleDouble;
  using Part = DoubleDouble<detail::Part<Real>>;
  using Scalar = DoubleDouble<double>;
  static constexpr std::size_t lanes = Traits<Real>::lanes;
  static constexpr std::size_t parts = Traits<Real>::parts;

  Real high;
  Real low;

  DoubleDouble() = default;
  DoubleDouble(const Real& first, const Real& rest) : high(first), low(rest) {}
  DoubleDouble(const Like<Real> auto& x) : high(x), low(0.0) {}
  template <std::same_as<double> One>
  explicit DoubleDouble(const DoubleDouble<One>& x) : high(x.high), low(x.low) {}

  friend DoubleDouble operator-(const DoubleDouble& a) { return {-a.high, -a.low}; }
  friend DoubleDouble operator+(const DoubleDouble& a, const DoubleDouble& b) {
    const Real sum = a.high + b.high;
    const Real from_b = sum - a.high;
    return renormalised({sum, ((a.high - (sum - from_b)) + (b.high - from_b)) + (a.low + b.low)});
  }
  friend DoubleDouble operator-(const DoubleDouble& a, const DoubleDouble& b) { return a + -b; }
  friend DoubleDouble operator*(const DoubleDouble& a, const DoubleDouble& b) {
    return renormalised(product(a, b));
  }
  friend DoubleDouble operator*(const Like<Real> auto& k, const DoubleDouble& b) {
    return renormalised(scaled(k, b));
  }
  friend DoubleDouble operator/(const DoubleDouble& a, const DoubleDouble& b) {
    const Real first = a.high / b.high;
    return renormalised({first, (a - scaled(first, b)).high / b.high});
  }
  friend DoubleDouble fma(const DoubleDouble& a, const DoubleDouble& b, const DoubleDouble& c) {
    return product(a, b) + c;
  }
  friend DoubleDouble fms(const DoubleDouble& a, const DoubleDouble& b, const DoubleDouble& c) {
    return product(a, b) - c;
  }
  friend DoubleDouble fnma(const DoubleDouble& a, const DoubleDouble& b, const DoubleDouble& c) {
    return c - product(a, b);
  }
  friend DoubleDouble fma(const Like<Real> auto& k, const DoubleDouble& b, const DoubleDouble& c) {
    return scaled(k, b) + c;
  }

  friend DoubleDouble subtract_turns(const DoubleDouble& angle, const Real& turns) {
    const Real twice = 2.0 * turns;
    return angle - scaled(twice, pi) - scaled(twice, DoubleDouble(pi_rest, pi_last));
  }

  friend const Real& plain(const DoubleDouble& x) { return x.high; }
  friend void set_lane(DoubleDouble& x, std::size_t lane, const Scalar& to) {
    set_lane(x.high, lane, to.high);
    set_lane(x.low, lane, to.low);
  }
  friend Part part_of(const DoubleDouble& x, std::size_t part) {
    return {part_of(x.high, part), part_of(x.low, part)};
  }
  friend void set_part(DoubleDouble& x, std::size_t part, const Part& to) {
    set_part(x.high, part, to.high);
    set_part(x.low, part, to.low);
  }

 private:
  static DoubleDouble renormalised(const DoubleDouble& x) {
    const Real sum = x.high + x.low;
    return {sum, x.low - (sum - x.high)};
  }
  // These two leave a low part that may be a little too large.
  static DoubleDouble product(const DoubleDouble& a, const DoubleDouble& b) {
    const Real first = a.high * b.high;
    return {first, fma(a.high, b.low, fma(a.low, b.high, fma(a.high, b.high, -first)))};
  }
  static DoubleDouble scaled(const Real& k, const DoubleDouble& b) {
    const Real first = k * b.high;
    return {first, fma(k, b.low, fma(k, b.high, -first))};
  }
};

template <class Number>
inline constexpr bool is_double_double = std::is_same_v<Number, DoubleDouble<Plain<Number>>>;

/// Within 1e-31, from the power series. Exactly odd and even.
template <bool Wrapped = false, class Real>
[[gnu::noinline]] SinCos<DoubleDouble<Real>> sin_cos(const DoubleDouble<Real>& x) {
  using Number = DoubleDouble<Real>;
  constexpr std::size_t terms = 15;
  static const auto inverse_factorials = [] {
    std::array<DoubleDouble<double>, 2 * terms> all{1.0};
    for (std::size_t n = 1; n < all.size(); ++n)
      all[n] = all[n - 1] / DoubleDouble<double>(static_cast<double>(n));
    return all;
  }();
  const Real quarters = nearest_integer(x.high, 2 / pi);
  const Number r = subtract_turns(x, 0.25 * quarters);
  const Number z = r * r;
  SinCos<Number> sum{0.0, 0.0};
  for (std::size_t k = terms; k-- > 0;) {
    sum = {fnma(z, sum.sin, Number(inverse_factorials[2 * k + 1])),
           fnma(z, sum.cos, Number(inverse_factorials[2 * k]))};
  }
  return add_quarter_turns<Wrapped>(SinCos<Number>{r * sum.sin, sum.cos}, quarters);
}

/// One step of Newton's method from the angle in double precision.
template <class Real>
DoubleDouble<Real> angle_of(const DoubleDouble<Real>& sin, const DoubleDouble<Real>& cos_less_one) {
  const DoubleDouble<Real> guess(angle_of(sin.high, cos_less_one.high));
  const SinCos<DoubleDouble<Real>> of_guess = sin_cos<true>(guess);
  return guess + fms(sin, of_guess.cos, fma(cos_less_one, of_guess.sin, of_guess.sin));
}

}  // namespace dpchaos::detail
