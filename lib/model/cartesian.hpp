// The equations without friction or torques, as a recurrence for the Taylor coefficients of the
// arms' unit vectors. docs/equations.md derives it, and a test holds it to equations.hpp.
#pragma once

#include "model/drive.hpp"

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
  bool is_small = false;  ///< For precise numbers: whether its sums can do with one limb less.
};

/// What the lower orders give to one arm's part of an order.
template <class Number>
struct ArmSums {
  Number along = 0.0;   ///< The term itself, which follows from the vector's unit length.
  Number across = 0.0;  ///< The force across the arm.
  Number thrust = 0.0;  ///< Minus the force along it.

  /// An even order begins with the term in its middle.
  static ArmSums of_middle(const ArmTerm<Number>& x) {
    return {-0.5 * fma(x.across, x.across, x.along * x.along), x.thrust * x.across,
            -(x.thrust * x.along)};
  }
  /// Two terms from the second order on, whose orders add up to this one.
  void add_pair(const ArmTerm<Number>& x, const ArmTerm<Number>& y) {
    along = summing_fnma(x.across, y.across, summing_fnma(x.along, y.along, along));
    across = summing_fma(x.thrust, y.across, summing_fma(y.thrust, x.across, across));
    thrust = summing_fnma(x.thrust, y.along, summing_fnma(y.thrust, x.along, thrust));
  }
  /// The order below this one, with the first order, which has only a part across the arm.
  void add_last(const Number& turn, const ArmTerm<Number>& y) {
    along = fnma(turn, y.across, along);
    across = fma(turn, y.thrust, across);
  }
};

/// A shaken pivot adds its wave, times a force that is fixed in each arm's frame, to every order.
template <class Number, std::size_t Capacity>
struct Shake {
  struct Force {
    Number across, thrust;
  };
  std::array<Force, 2> forces;
  Constant<Number> wave[Capacity];  ///< Its series, two orders lower.

  [[nodiscard]] ArmSums<Number> added_to(const ArmSums<Number>& sums, std::size_t m,
                                         std::size_t arm) const {
    return {sums.along, fma(wave[m], forces[arm].across, sums.across),
            fma(wave[m], forces[arm].thrust, sums.thrust)};
  }
};

/// It stands for one shake, or for an array of them.
struct NoShake {
  template <class Sums>
  [[nodiscard]] Sums added_to(const Sums& sums, std::size_t /*m*/, std::size_t /*arm*/) const {
    return sums;
  }
  NoShake operator[](std::size_t /*i*/) const { return {}; }
  NoShake operator+(std::size_t /*i*/) const { return {}; }
};

/// The work of a shake over a step is the integral of the wave against the change of its potential.
/// This adds it up over the orders of that potential, from the highest down.
template <class Real>
class ShakeWork {
 public:
  /// The step is x units of time, and in it the wave turns by `angle` and ends at `phase`.
  ShakeWork(const Real& x, const Real& angle, const Real& phase)
      : x_(x), angle_(angle), end_(sin_cos<true>(phase)), mean_(end_) {}

  /// For order m, with 1 / (m + 1).
  void add_lower(const Real& term, double inverse_of_next) {
    const Real turn = inverse_of_next * angle_;
    mean_ = {fnma(turn, mean_.cos, end_.sin), fma(turn, mean_.sin, end_.cos)};
    sum = x_ * fma(term, mean_.cos, sum);
  }

  Real sum = 0.0;

 private:
  Real x_, angle_;
  SinCos<Real> end_;
  SinCos<Real> mean_;  ///< Of the wave over the step, with the weight m s^(m - 1).
};

template <class Number>
ArmTerms<Number> solve_order(const Coupling<Number>& k,
                             const OrderFactors<Constant<Number>>& factors,
                             const ArmSums<Number>& one, const ArmSums<Number>& two) {
  const Number along1 = factors.twice_derived * one.along;
  const Number along2 = factors.twice_derived * two.along;
  const Number force1 = fma(k.sin1, along2, one.across);
  const Number force2 = fnma(k.sin2, along1, two.across);
  const Number across1 = k.inverse * fnma(k.cos1, force2, force1);
  const Number across2 = fnma(k.cos2, across1, force2);
  return {{{one.along, factors.inverse * across1,
            fma(k.sin1, across2, fma(k.cos1, along2, one.thrust + along1))},
           {two.along, factors.inverse * across2,
            fnma(k.sin2, across1, fma(k.cos2, along1, two.thrust + along2))}}};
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
    arms_ = {arm1, arm2};
    over_inertia_ = {over_a, over_b};
    gravity_ = {{{pull1 * arm1.sin, pull1 * arm1.cos}, {pull2 * arm2.sin, pull2 * arm2.cos}}};
  }

  /// In a unit of time that is a power of two.
  template <std::size_t Capacity>
  void find_forces(const DriveCoefficients<Constant<Number>>& drive, const Plain<Number>& unit,
                   Shake<Number, Capacity>& shake) const {
    for (std::size_t arm = 0; arm < 2; ++arm) {
      const auto& push = arm == 0 ? drive.arm1 : drive.arm2;
      const Constant<Number> scale = (unit * unit) * over_inertia_[arm];
      shake.forces[arm] = {scale * push.across(arms_[arm]), -(scale * push.along(arms_[arm]))};
    }
  }

  /// Orders 1 and 2, in the same unit. Gravity acts on no other order.
  template <class Shaken = NoShake>
  void first_orders(const StateOf<Number>& state, const Plain<Number>& unit,
                    ArmTerms<Number>* terms, const Shaken& shake = {}) const {
    const std::array turn{unit * state.omega1, unit * state.omega2};
    const Plain<Number> squared = unit * unit;
    const auto sums = [&](std::size_t arm) {
      return shake.added_to(
          ArmSums<Number>{-0.5 * (turn[arm] * turn[arm]), squared * gravity_[arm].sin,
                          squared * gravity_[arm].cos},
          2, arm);
    };
    for (std::size_t arm = 0; arm < 2; ++arm) terms[1][arm].across = turn[arm];
    terms[2] = solve_order(coupling, {2.0, 0.5}, sums(0), sums(1));
  }

  Coupling<Number> coupling;
  Plain<Number> inverse_determinant;  ///< Of the mass matrix.

 private:
  std::array<SinCos<Number>, 2> arms_, gravity_;
  std::array<Constant<Number>, 2> over_inertia_;
};

/// Completes an arm's sums for order m, with one limb less.
template <class Number>
ArmSums<Number> plus_small_pairs(const ArmSums<Number>& sums, std::size_t m,
                                 const ArmTerms<Number>* terms, std::size_t arm) {
  using Sum = Shorter<Number>;
  const auto shorter = [](const auto& x) {
    return ArmTerm<Sum>{rounded_to<Sum>(x.along), rounded_to<Sum>(x.across),
                        rounded_to<Sum>(x.thrust)};
  };
  const auto [along, across, thrust] = shorter(sums);
  ArmSums<Sum> small{along, across, thrust};
  for (std::size_t j = (m - 1) / 2; j >= 2; --j)
    small.add_pair(shorter(terms[j][arm]), shorter(terms[m - j][arm]));
  small.add_last(rounded_to<Sum>(terms[1][arm].across), shorter(terms[m - 1][arm]));
  return {Number(small.along), Number(small.across), Number(small.thrust)};
}

/// Finds order m, from 3 on. The terms that wait for the latest orders come last.
template <class Number, class Shaken>
void find_order(const Coupling<Number>& k, const OrderFactors<Constant<Number>>* factors,
                std::size_t m, ArmTerms<Number>* terms, const Shaken& shake) {
  const auto sums_of = [&](std::size_t arm) {
    auto sums = shake.added_to(
        m % 2 == 0 ? ArmSums<Number>::of_middle(terms[m / 2][arm]) : ArmSums<Number>(), m, arm);
    if constexpr (limb_count<Number> % 2 == 0) {
      if (factors[m].is_small) return plus_small_pairs(sums, m, terms, arm);
    }
    for (std::size_t j = (m - 1) / 2; j >= 2; --j) sums.add_pair(terms[j][arm], terms[m - j][arm]);
    sums.add_last(terms[1][arm].across, terms[m - 1][arm]);
    return sums;
  };
  terms[m] = solve_order(k, factors[m], sums_of(0), sums_of(1));
}

/// Finds an even order m and the next, with the same bits. Six loads then feed twelve
/// multiply-adds.
template <class Number, class Shaken>
void find_two_orders(const Coupling<Number>& k, const OrderFactors<Constant<Number>>* factors,
                     std::size_t m, ArmTerms<Number>* terms, const Shaken& shake) {
  const auto sums_of = [&](std::size_t arm) {
    // GCC would copy a whole struct through the stack.
    const auto load = [&](std::size_t order) {
      const auto& [along, across, thrust] = terms[order][arm];
      return ArmTerm<Number>{along, across, thrust};
    };
    const ArmTerm<Number> middle = load(m / 2);
    ArmTerm<Number> upper = load(m / 2 + 1);
    Pair<ArmSums<Number>> sums{shake.added_to(ArmSums<Number>::of_middle(middle), m, arm),
                               shake.added_to(ArmSums<Number>(), m + 1, arm)};
    sums.second.add_pair(middle, upper);
    for (std::size_t j = m / 2 - 1; j >= 2; --j) {
      const ArmTerm<Number> lower = load(j);
      sums.first.add_pair(lower, upper);
      upper = load(m + 1 - j);
      sums.second.add_pair(lower, upper);
    }
    sums.first.add_last(terms[1][arm].across, upper);
    return sums;
  };
  auto one = sums_of(0);
  auto two = sums_of(1);
  const ArmTerms<Number> even = solve_order(k, factors[m], one.first, two.first);
  terms[m] = even;
  one.second.add_last(terms[1][0].across, even[0]);
  two.second.add_last(terms[1][1].across, even[1]);
  terms[m + 1] = solve_order(k, factors[m + 1], one.second, two.second);
}

/// Finds the orders from `first` up to `end` for several series, which take turns to hide each
/// other's latency.
template <class Number, std::size_t Capacity, class Shakes = NoShake>
void find_orders(std::size_t first, std::size_t end, const OrderFactors<Constant<Number>>* factors,
                 std::size_t count, const Coupling<Number>* couplings,
                 ArmTerms<Number> (*series)[Capacity], Shakes shakes = {}) {
  for (std::size_t m = first; m < end; ++m) {
    // The sums of wider numbers would not fit in the registers.
    if constexpr (sizeof(Number) == sizeof(Plain<Number>)) {
      if (m % 2 == 0 && m + 1 < end) {
#pragma GCC unroll 1
        for (std::size_t i = 0; i < count; ++i)
          find_two_orders(couplings[i], factors, m, series[i], shakes[i]);
        ++m;
        continue;
      }
    }
#pragma GCC unroll 1
    for (std::size_t i = 0; i < count; ++i)
      find_order(couplings[i], factors, m, series[i], shakes[i]);
  }
}

}  // namespace dpchaos::detail
