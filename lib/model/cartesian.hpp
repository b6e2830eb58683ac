// The equations without friction, as a recurrence for the Taylor coefficients of the arms' unit
// vectors. docs/equations.md derives it, and a test holds it to equations.hpp.
#pragma once

#include "model/equations.hpp"

namespace dpchaos::detail {

/// One order of an arm's series, in the frame of that arm at the start of the step.
template <class Number>
struct ArmTerm {
  Number along;   ///< Of the cosine of the angle by which the arm has turned.
  Number across;  ///< Of its sine.
  Number thrust;  ///< Of minus the constraint's force over the arm's inertia, two orders lower.
};

/// One order of both arms.
template <class Number>
using ArmTerms = std::array<ArmTerm<Number>, 2>;

/// The mass matrix in those frames, with each row divided by its arm's own inertia.
template <class Number>
struct Coupling {
  Number cos1, sin1, cos2, sin2;  ///< c cos(delta) and c sin(delta), over a and then over b.
  Number inverse;                 ///< Of 1 - cos1 cos2.
};

/// m (m - 1), by which differentiating twice multiplies order m, and its inverse.
template <class Real>
struct OrderFactors {
  Real twice_derived, inverse;
};

/// What the lower orders give to one arm's part of an order.
template <class Number>
struct ArmSums {
  Number along = 0.0;   ///< The term itself, which follows from the vector's unit length.
  Number across = 0.0;  ///< The force across the arm.
  Number thrust = 0.0;  ///< Minus the force along it.
};

template <class Number>
ArmTerms<Number> solve_order(const Coupling<Number>& k, const OrderFactors<Constant<Number>>& factors,
                             const ArmSums<Number>& one, const ArmSums<Number>& two) {
  const Number along1 = factors.twice_derived * one.along;
  const Number along2 = factors.twice_derived * two.along;
  const Number force1 = fma(k.sin1, along2, one.across);
  const Number force2 = fnma(k.sin2, along1, two.across);
  const Number across1 = k.inverse * fnma(k.cos1, force2, force1);
  const Number across2 = fnma(k.cos2, across1, force2);
  return {{{one.along, factors.inverse * across1, fma(k.sin1, across2, fma(k.cos1, along2, one.thrust + along1))},
           {two.along, factors.inverse * across2, fnma(k.sin2, across1, fma(k.cos2, along1, two.thrust + along2))}}};
}

/// What a step's series start from.
template <class Number>
struct CartesianStart {
  /// The state's angles are in [-pi, pi].
  CartesianStart(const Coefficients<Constant<Number>>& k, const StateOf<Number>& state) {
    using Real = Constant<Number>;
    const SinCos<Number> arm1 = sin_cos<true>(state.theta1);
    const SinCos<Number> arm2 = sin_cos<true>(state.theta2);
    const SinCos<Number> delta = difference(arm1, arm2);
    const Real over_a = Real(1.0) / k.a;
    const Real over_b = Real(1.0) / k.b;
    const Real c1 = k.c * over_a;
    const Real c2 = k.c * over_b;
    coupling = {c1 * delta.cos, c1 * delta.sin, c2 * delta.cos, c2 * delta.sin};
    coupling.inverse = Number(1.0) / fnma(coupling.cos1, coupling.cos2, Number(1.0));
    inverse_determinant = plain(coupling.inverse) * (plain(over_a) * plain(over_b));
    const Real pull1 = -(k.p * over_a);
    const Real pull2 = -(k.q * over_b);
    gravity_ = {{{pull1 * arm1.sin, pull1 * arm1.cos}, {pull2 * arm2.sin, pull2 * arm2.cos}}};
  }

  /// Orders 1 and 2, in a unit of time that is a power of two. Gravity acts on no other order.
  [[nodiscard]] std::array<ArmTerms<Number>, 2> first_orders(const StateOf<Number>& state, const Plain<Number>& unit) const {
    const std::array turn{unit * state.omega1, unit * state.omega2};
    const Plain<Number> squared = unit * unit;
    const auto sums = [&](std::size_t arm) {
      return ArmSums<Number>{-0.5 * (turn[arm] * turn[arm]), squared * gravity_[arm].sin, squared * gravity_[arm].cos};
    };
    return {{{{{0.0, turn[0], 0.0}, {0.0, turn[1], 0.0}}}, solve_order(coupling, {2.0, 0.5}, sums(0), sums(1))}};
  }

  Coupling<Number> coupling;
  Plain<Number> inverse_determinant;  ///< Of the mass matrix.

 private:
  std::array<SinCos<Number>, 2> gravity_;
};

/// Finds order m, from 3 on. Each term is paired with the one that completes its order, so that six
/// loads feed six multiply-adds.
template <class Number>
void extend_series(const Coupling<Number>& k, const OrderFactors<Constant<Number>>& factors, std::size_t m, ArmTerms<Number>* terms) {
  std::array<ArmSums<Number>, 2> sums;
  const auto add_middle = [&](std::size_t arm) {
    const ArmTerm<Number>& x = terms[m / 2][arm];
    sums[arm] = {-0.5 * fma(x.across, x.across, x.along * x.along), x.thrust * x.across, -(x.thrust * x.along)};
  };
  const auto add_pair = [&](std::size_t arm, std::size_t j) {
    const ArmTerm<Number>& x = terms[j][arm];
    const ArmTerm<Number>& y = terms[m - j][arm];
    ArmSums<Number>& sum = sums[arm];
    sum = {fnma(x.across, y.across, fnma(x.along, y.along, sum.along)),
           fma(x.thrust, y.across, fma(y.thrust, x.across, sum.across)),
           fnma(x.thrust, y.along, fnma(y.thrust, x.along, sum.thrust))};
  };
  const auto add_last = [&](std::size_t arm) {
    const Number& turn = terms[1][arm].across;
    sums[arm].along = fnma(turn, terms[m - 1][arm].across, sums[arm].along);
    sums[arm].across = fma(turn, terms[m - 1][arm].thrust, sums[arm].across);
  };
  // The terms that wait for the last orders come last.
  const auto add_all = [&](auto... arms) {
    if (m % 2 == 0) (add_middle(arms), ...);
    for (std::size_t j = (m - 1) / 2; j >= 2; --j) (add_pair(arms, j), ...);
    (add_last(arms), ...);
  };
  if constexpr (sizeof(Number) == sizeof(Plain<Number>)) {
    add_all(0U, 1U);
  } else {  // The sums of wider numbers do not all fit in the registers at once.
    add_all(0U);
    add_all(1U);
  }
  terms[m] = solve_order(k, factors, sums[0], sums[1]);
}

}  // namespace dpchaos::detail
