// The equations without friction or torques, as a recurrence for the Taylor coefficients of the
// arms' unit vectors. docs/equations.md derives it, and a test holds it to equations.hpp.
//
// A number of the type `Arms` holds a value for each arm, so most formulas stand here only once.
#pragma once

#include <functional>

#include "model/drive.hpp"
#include "numeric/coarse.hpp"

namespace dpchaos::detail {

/// One order of the series, in the frame of each arm at the start of the step.
///
/// The same three numbers also add up what the lower orders give to an order: its term along the
/// arm, which follows from the vector's unit length, and the forces across and against the arm.
template <class Arms>
struct ArmTerm {
  Arms along;   ///< Of the cosine of the angle by which the arm has turned.
  Arms across;  ///< Of its sine.
  /// Of minus the constraint's force over the arm's inertia, two orders lower. Like all forces
  /// here, it includes the factor `Coupling::inverse`.
  Arms thrust;

  /// GCC would copy a whole struct through the stack, so this takes its members one by one.
  template <class Other, class Convert>
  void assign(const ArmTerm<Other>& from, const Convert& convert) {
    along = convert(from.along);
    across = convert(from.across);
    thrust = convert(from.thrust);
  }

  /// An even order begins with the term in its middle.
  static ArmTerm of_middle(const ArmTerm& x) {
    return {-0.5 * summing_fma(x.across, x.across, x.along * x.along), x.thrust * x.across,
            -(x.thrust * x.along)};
  }
  /// Two terms from the second order on, whose orders add up to this one.
  void add_pair(const ArmTerm& x, const ArmTerm& y) {
    along = summing_fnma(x.across, y.across, summing_fnma(x.along, y.along, along));
    across = summing_fma(x.thrust, y.across, summing_fma(y.thrust, x.across, across));
    thrust = summing_fnma(x.thrust, y.along, summing_fnma(y.thrust, x.along, thrust));
  }
  /// The order below this one, with the first order, which has only a part across the arm.
  void add_last(const Arms& turn, const ArmTerm& y) {
    along = fnma(turn, y.across, along);
    across = summing_fma(turn, y.thrust, across);
  }
};

template <class Arms>
ArmTerm<Part<Arms>> part_of(const ArmTerm<Arms>& term, std::size_t part) {
  return {part_of(term.along, part), part_of(term.across, part), part_of(term.thrust, part)};
}
template <class Arms>
void set_part(ArmTerm<Arms>& term, std::size_t part, const ArmTerm<Part<Arms>>& to) {
  set_part(term.along, part, to.along);
  set_part(term.across, part, to.across);
  set_part(term.thrust, part, to.thrust);
}

/// The mass matrix in those frames, with each row divided by its arm's own inertia.
template <class Arms>
struct Coupling {
  Arms cos;                     ///< c cos(delta), over a or b.
  Arms inverse;                 ///< Of the determinant, for both arms alike.
  Arms scaled_cos, scaled_sin;  ///< With that factor. The sine is negated for arm 2.
};

/// m (m - 1), by which differentiating twice multiplies order m, and its inverse.
template <class Arms>
struct OrderFactors {
  Plain<Arms> twice_derived;
  Constant<Arms> inverse;
  bool is_small = false;  ///< For precise numbers: whether its sums can do with one limb less.
};

/// What the pairs of lower orders give to order m. Those that wait for the latest come last.
template <class Load>
auto sum_of_pairs(std::size_t m, const Load& load) {
  using Sums = decltype(load(m));
  Sums sums = m % 2 == 0 ? Sums::of_middle(load(m / 2)) : Sums{0.0, 0.0, 0.0};
  for (std::size_t j = (m - 1) / 2; j >= 2; --j) sums.add_pair(load(j), load(m - j));
  return sums;
}

/// The series of both arms, on the lanes of one register.
template <class Arms, std::size_t Capacity>
struct ArmSeries {
  using Term = ArmTerm<Arms>;
  using Factors = OrderFactors<Arms>;

  Coupling<Arms> coupling;
  Term terms[Capacity];
  /// A shaken pivot adds its wave, times a force that is fixed in each arm's frame, to every order.
  Arms shake_across, shake_thrust;
  Constant<Arms> wave[Capacity];  ///< Its series, two orders lower.

  /// Finds order m, from 3 on.
  template <bool IsShaken>
  void find_order(std::size_t m, const Factors* factors) {
    Term sums;
    if (limb_count<Arms> % 2 == 0 && factors[m].is_small) {
      sums = small_sums(m);
    } else {
      for_each_part<Arms>([&](std::size_t part) {
        set_part(sums, part,
                 sum_of_pairs(m, [&](std::size_t j) { return part_of(terms[j], part); }));
      });
    }
    sums.add_last(terms[1].across, terms[m - 1]);
    solve<IsShaken>(m, factors[m], sums);
  }

  /// Finds an even order m and the next, with the same bits. Six loads then feed twelve
  /// multiply-adds.
  template <bool IsShaken>
  void find_two_orders(std::size_t m, const Factors* factors) {
    Term even, odd;
    for_each_part<Arms>([&](std::size_t part) {
      using Sums = ArmTerm<Part<Arms>>;
      const Term* low = terms + m / 2;
      const Term* high = low + 1;
      const Sums middle = part_of(*low, part);
      Sums upper = part_of(*high, part);
      Sums first = Sums::of_middle(middle);
      Sums second{0.0, 0.0, 0.0};
      second.add_pair(middle, upper);
      while (--low != terms + 1) {
        const Sums lower = part_of(*low, part);
        first.add_pair(lower, upper);
        upper.assign(*++high, [part](const Arms& x) { return part_of(x, part); });
        second.add_pair(lower, upper);
      }
      first.add_last(part_of(terms[1].across, part), upper);
      set_part(even, part, first);
      set_part(odd, part, second);
    });
    odd.add_last(terms[1].across, solve<IsShaken>(m, factors[m], even));
    solve<IsShaken>(m + 1, factors[m + 1], odd);
  }

  /// Stores order m, and returns it.
  template <bool IsShaken>
  Term solve(std::size_t m, const Factors& factors, const Term& sums) {
    const Coupling<Arms>& k = coupling;
    const Arms along = factors.twice_derived * sums.along;
    const Arms along_other = swapped(along);
    const Arms pushed = IsShaken ? fma(wave[m], shake_across, sums.across) : sums.across;
    const Arms pulled = IsShaken ? fma(wave[m], shake_thrust, sums.thrust) : sums.thrust;
    const Arms force = summing_fma(k.scaled_sin, along_other, pushed);
    const Arms across = summing_fnma(k.cos, swapped(force), force);
    const Arms known =
        summing_fma(k.scaled_cos, along_other, summing_fma(k.inverse, along, pulled));
    const Term term{sums.along, factors.inverse * across,
                    fma(k.scaled_sin, swapped(across), known)};
    terms[m].assign(term, std::identity());
    return {term.along, term.across, term.thrust};
  }

 private:
  [[nodiscard]] Term small_sums(std::size_t m) const {
    Term sums;
    if constexpr (is_precise<Arms>) {
      const auto load = [this](std::size_t j) {
        ArmTerm<Shorter<Arms>> shorter;
        shorter.assign(terms[j], rounded_to<Shorter<Arms>, Doubles, limb_count<Arms>>);
        return shorter;
      };
      sums.assign(sum_of_pairs(m, load), [](const auto& x) { return Arms(x); });
    }
    return sums;
  }
};

/// Finds the orders from `first` up to `end` for several series, which take turns to hide each
/// other's latency.
template <bool IsShaken, class Arms, std::size_t Capacity>
void find_orders(std::size_t first, std::size_t end, const OrderFactors<Arms>* factors,
                 ArmSeries<Arms, Capacity>* series, std::size_t count) {
  const auto for_each = [&](const auto& body) {
#pragma GCC unroll 1
    for (auto* each = series; each != series + count; ++each) body(*each);
  };
  for (std::size_t m = first; m < end; ++m) {
    // The sums of wider numbers would not fit in the registers.
    if constexpr (sizeof(Arms) == sizeof(Plain<Arms>)) {
      if (m % 2 == 0 && m + 1 < end) {
        for_each([&](auto& each) { each.template find_two_orders<IsShaken>(m, factors); });
        ++m;
        continue;
      }
    }
    for_each([&](auto& each) { each.template find_order<IsShaken>(m, factors); });
  }
}

/// What a step's series start from. `Number` has one register.
template <class Number>
struct CartesianStart {
  using Arms = Both<Number>;

  /// The state's angles are in [-pi, pi].
  CartesianStart(const PerInertia<Constant<Number>>& k, const StateOf<Number>& state)
      : arms_(sin_cos<true>(both(state.theta1, state.theta2))),
        omega_(both(state.omega1, state.omega2)),
        k_(k) {
    const auto arm = [this](std::size_t i) {
      return SinCos<Number>{part_of(arms_.sin, i), part_of(arms_.cos, i)};
    };
    const SinCos<Number> delta = difference(arm(0), arm(1));
    const Arms cos = of(k.coupling) * both(delta.cos, delta.cos);
    const Arms sin = of(k.coupling) * both(delta.sin, -delta.sin);
    const Number own = Number(1.0) / fnma(part_of(cos, 0), part_of(cos, 1), Number(1.0));
    const Arms inverse = both(own, own);
    coupling = {cos, inverse, inverse * cos, inverse * sin};
  }

  /// Sets the forces of a shake, in a unit of time that is a power of two.
  template <class Series>
  void find_forces(const DriveCoefficients<Constant<Number>>& drive, const Plain<Arms>& unit,
                   Series& series) const {
    const Push<Constant<Arms>> push{both(drive.arm1.h, drive.arm2.h),
                                    both(drive.arm1.v, drive.arm2.v), 0.0};
    const Arms scale = ((unit * unit) * of(k_.unit)) * coupling.inverse;
    series.shake_across = scale * push.across(arms_);
    series.shake_thrust = -(scale * push.along(arms_));
  }

  /// Finds orders 1 and 2, in the same unit. Gravity acts on no other order.
  template <bool IsShaken, class Series>
  void first_orders(const Plain<Arms>& unit, Series& series) const {
    const Arms turn = unit * omega_;
    const Arms pull = (-(unit * unit) * of(k_.weight)) * coupling.inverse;
    series.coupling = coupling;
    series.terms[1].across = turn;
    series.template solve<IsShaken>(2, {2.0, 0.5},
                                    {-0.5 * (turn * turn), pull * arms_.sin, pull * arms_.cos});
  }

  [[nodiscard]] const SinCos<Arms>& arms() const { return arms_; }

  Coupling<Arms> coupling;

 private:
  static Constant<Arms> of(const Pair<Constant<Number>>& x) { return both(x.first, x.second); }

  SinCos<Arms> arms_;
  Arms omega_;
  const PerInertia<Constant<Number>>& k_;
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

}  // namespace dpchaos::detail
