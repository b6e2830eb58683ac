// Sine and cosine with the same bits on every processor, which no maths library promises.
// The coefficients are fits at Chebyshev's nodes, made with mpmath at 50 digits or more.
#pragma once

#include "numeric/scalar.hpp"

namespace dpchaos::detail {

template <class Number>
struct SinCos {
  Number sin;
  Number cos;
};

/// What the double `pi` lacks of the true one.
inline constexpr double pi_rest = 0x1.1a62633145c07p-53;

/// The integer nearest to x y, for |x y| < 2^51. Ties go to even, so this is exactly odd.
template <class Real>
Real nearest_integer(const Real& x, double y) {
  constexpr double shift = 0x1.8p52;
  return fma(x, y, shift) - shift;
}

/// first + x (second + x (...)).
template <class Real, class... Rest>
Real horner([[maybe_unused]] const Real& x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return fma(horner(x, rest...), x, first);
  }
}

/// The sine and cosine of r + quarters pi/2, exactly, from those of r. `Wrapped` promises that
/// there are at most two quarters either way.
template <bool Wrapped = false, class Number, class Real>
SinCos<Number> add_quarter_turns(const SinCos<Number>& r, const Real& quarters) {
  const Real q = Wrapped ? quarters : fnma(nearest_integer(quarters, 0.25), 4.0, quarters);
  const Real cos_q = 1.0 - abs(q);
  const Real sin_q = fma(q, cos_q, q);
  return {fma(cos_q, r.sin, sin_q * r.cos), fms(cos_q, r.cos, sin_q * r.sin)};
}

/// Within 2 units in the last place for |x| <= 1e6. Exactly odd and even, and free of branches.
/// `Wrapped` promises that |x| <= pi, and changes no bit.
template <bool Wrapped = false, class Real>
SinCos<Real> sin_cos(const Real& x) {
  const Real quarters = nearest_integer(x, 2 / pi);
  const Real r = fnma(quarters, pi_rest / 2, fnma(quarters, pi / 2, x));
  const Real z = r * r;
  const Real sin_tail =
      horner(z, -0.16666666666666666, 0.008333333333330946, -0.00019841269836753985,
             2.755731610017207e-06, -2.505113134896025e-08, 1.5918093561437567e-10);
  const Real cos =
      horner(z, 1.0, -0.5, 0.041666666666666664, -0.0013888888888887395, 2.4801587298762816e-05,
             -2.755731727024068e-07, 2.0876145958084937e-09, -1.1382610070998183e-11);
  return add_quarter_turns<Wrapped>(SinCos<Real>{fma(r * z, sin_tail, r), cos}, quarters);
}

/// The largest offsets for sin_cos_near, with its short series and with its long one.
constexpr double near_range(bool short_series) { return short_series ? 0.06 : 0.15; }

/// The sine and cosine of angle + offset, given those of the angle, within 5e-16. For the small
/// offset of a Runge-Kutta stage this is half the work of sin_cos.
template <class Real>
SinCos<Real> sin_cos_near(const SinCos<Real>& known, const Real& offset, bool short_series) {
  const Real z = offset * offset;
  const Real sin_tail =
      short_series ? horner(z, -0.16666666666666266, 0.008333333313244998, -0.0001983978180081942)
                   : horner(z, -0.16666666666666663, 0.008333333333262014, -0.00019841268256352626,
                            2.754604801064888e-06);
  const Real cos = short_series ? horner(z, 1.0, -0.49999999999996386, 0.04166666648587354,
                                         -0.0013887549663440786)
                                : horner(z, 1.0, -0.49999999999999944, 0.041666666665882195,
                                         -0.0013888887145562243, 2.478918941394737e-05);
  const Real sin = fma(offset * z, sin_tail, offset);
  return {fma(known.sin, cos, known.cos * sin), fms(known.cos, cos, known.sin * sin)};
}

/// The angle in (-pi, pi) that has this sine and cosine, within 3 units in the last place. Exactly
/// odd. The cosine is given less 1, so that a small angle keeps its digits.
template <class Real>
Real angle_of(const Real& sin, const Real& cos_less_one) {
  // The tangent of half the angle or, beyond a quarter turn, of half its distance from a half turn.
  const auto beyond = cos_less_one < -1.0;
  const Real t = sin / select(beyond, -cos_less_one, cos_less_one + 2.0);
  const Real z = t * t;
  const Real above = horner(z, -0.3333333333333329, -0.748476448239756, -0.588639091858809,
                            -0.1926403098249259, -0.02403412319212611, -0.0007637207509395433);
  const Real below = horner(z, 1.0, 2.8454293447190473, 3.044603453846176, 1.5185466157582375,
                            0.3541494650358307, 0.03358599736978583, 0.000846681101886564);
  const Real half = fma(t * z, above / below, t);
  const Real angle = half + half;
  if (!any(beyond)) [[likely]] {
    return angle;
  }
  const Real half_turn = select(sin < 0.0, Real(-1.0), Real(1.0));
  return select(beyond, fma(half_turn, pi, fms(half_turn, pi_rest, angle)), angle);
}

/// The whole turns to take from an angle to bring it into [-pi, pi]; none at pi itself.
template <class Real>
Real excess_turns(const Real& angle) {
  const Real nearest = nearest_integer(angle, 0.5 / pi);
  return select(abs(angle) > pi, nearest, 0.0);
}

/// angle - 2 pi turns, with pi to twice the precision of a double.
template <class Real>
Real subtract_turns(const Real& angle, const Real& turns) {
  return fnma(turns, 2 * pi_rest, fnma(turns, 2 * pi, angle));
}

/// angle + 2 pi turns.
template <class Real>
Real add_turns(const Real& angle, const Real& turns) {
  return fma(turns, 2 * pi, fma(turns, 2 * pi_rest, angle));
}

/// The same direction, in [-pi, pi].
template <class Real>
Real wrapped(const Real& angle) {
  return subtract_turns(angle, excess_turns(angle));
}

}  // namespace dpchaos::detail
