// Dry friction and air drag in the recurrence for the Taylor coefficients, while no joint changes
// its way. docs/equations.md derives it.
#pragma once

#include "model/roughness.hpp"
#include "numeric/exponential.hpp"

namespace dpchaos::detail {

/// The speed of an arm's end is a square root, whose series does not reach beyond a time at which
/// that end almost stops. Three cases cover that:
///
/// - An end that is straight moves with one joint, so its speed is linear in that joint's.
/// - One that is slow has so little drag that its speed can count as constant, for a short step.
/// - Any other is curved, and the steps shorten as it slows down.
template <class Number, std::size_t Capacity>
class RoughSeries {
 public:
  using Real = Plain<Number>;
  using Factor = Constant<Number>;

  /// The series of delta come multiplied by c, so where drag needs them, c must not be quite 0.
  static Coefficients<Factor> with_coupling(Coefficients<Factor> k,
                                            const Roughness<Factor>& rough) {
    k.c = select(abs(plain(k.c)) <= 0.0 && plain(rough.drag.second) > 0.0, 0x1p-300 * k.a, k.c);
    return k;
  }

  /// `coupled` is c times the sine and cosine of delta. Those of the arms come multiplied by p and
  /// q.
  void start(const Forces& forces, const Coefficients<Factor>& k, const Roughness<Factor>& rough,
             const Pair<Real>& ways, const SinCos<Number>& coupled, const Pair<Number>& omega,
             const Factor& frequency, const SinCos<Factor>& wave) {
    forces_ = forces;
    rough_ = rough;
    coupling_ = coupled.cos;
    linkage_ = Linkage<Number>(k, coupling_, ways);
    dry_ = dry_torques<Number>(rough, ways);
    holds = any(sticks(ways.first) || sticks(ways.second));
    if (!forces.has_drag) return;
    per_c_ = Factor(1.0) / select(abs(plain(k.c)) > 0.0, k.c, Factor(1.0));
    coupled_omega_ = {coupling_ * omega.first, coupling_ * omega.second};
    frequency_ = frequency;
    wave_ = wave;
    if (forces.has_shake) per_factor_ = {Factor(1.0) / k.p, Factor(1.0) / k.q};

    const auto is_still = abs(plain(rough.pivot.h)) + abs(plain(rough.pivot.v)) <= 0.0;
    const auto if_still = [&](const auto& where) {
      return select(is_still && where, Real(1.0), Real(0.0));
    };
    straight_ = {if_still(is_still), if_still(sticks(ways.first) || sticks(ways.second))};
    // The speed of each end, over omega1 and over omega2.
    const Number radius =
        Velocity<Number>{fma(per_c_, coupled.cos, Number(rough.reach)), per_c_ * coupled.sin}
            .speed();
    end1_by_omega1_ = straight_.first * ways.first;
    end2_by_omega_ = {(straight_.second * ways.first) * radius,
                      Number((straight_.second * ways.second) * rough.reach)};
  }

  /// Sorts the ends into the three cases. It returns `rate_squared` with the rates of these forces.
  /// `mobility` bounds the ratio of an angular acceleration to a torque, and `push` a drive's
  /// torque.
  Real pace(Real rate_squared, const Real& mobility, const Real& push, const Outlook<Real>& now,
            double tolerance, const Real& time) {
    const auto sum = [](const Pair<Factor>& x) { return plain(x.first) + plain(x.second); };
    rate_squared = fma(mobility, sum(rough_.friction), rate_squared);
    if (!forces_.has_drag) return rate_squared;
    const Real span = 1.0 + plain(rough_.reach);
    const Real fading = mobility * span * span * sum(rough_.drag);  // Its rate, for a speed of 1.
    const Real of_drag = 2.0 * fading * larger(now.speeds.first, now.speeds.second);
    rate_squared = fma(of_drag, of_drag, rate_squared) + 1e-100;
    const Real size = now.omega + fma(mobility, push, now.alpha) / sqrt(rate_squared);
    allowed_ = 0.125 * tolerance * size / (fading + 1e-200);
    shortest_ = 0x1p-48 * time;
    Real fastest = rate_squared;
    for (std::size_t end = 0; end < 2; ++end) {
      const Real& speed = now.speeds[end];
      const Real& change = now.accelerations[end];
      const auto bends = straight_[end] < 0.5 && plain(rough_.drag[end]) > 0.0;
      // It is slow where that allows the longer step.
      const auto is_slow =
          speed * speed * speed <= 0.125 * allowed_ * change || speed <= shortest_ * change;
      slow_[end] = select(bends && is_slow, Real(1.0), Real(0.0));
      curved_[end] = select(bends && !is_slow, Real(1.0), Real(0.0));
      // The unit of time shrinks with the steps, or the terms would overflow.
      const Real own = fma(change, change / speed, rate_squared * size) / (256.0 * speed);
      fastest = select(bends && !is_slow, larger(own, fastest), fastest);
    }
    return fastest;
  }

  /// The longest step, in s, once the series are known.
  [[nodiscard]] Real longest_step(const Real& unit) const {
    Real longest = infinity;
    for (std::size_t end = forces_.has_shake ? 0 : 1; end < 2 && forces_.has_drag; ++end) {
      // The last terms alone can miss that an end is about to turn back.
      const auto size = [&](std::size_t n) { return abs(plain(terms_[n].ends[end].speed)); };
      const Real x = smaller(0.6 * size(0) / size(1), sqrt(0.3 * size(0) / size(2)));
      longest = select(curved_[end] > 0.5, smaller(x * unit, longest), longest);
      if (any(slow_[end] > 0.5))
        longest = select(slow_[end] > 0.5,
                         smaller(larger(while_slow(end, unit), shortest_), longest), longest);
    }
    return longest;
  }

  /// Order n of the torques, from that of the motion. The sine of delta comes multiplied by c. A
  /// small order needs half the digits.
  Pair<Number> extend(std::size_t n, bool is_small, const Factor& step_over_order,
                      const Pair<Number>& omega, const Number& sin_omega1,
                      const SinCos<Number>& arm1, const SinCos<Number>& arm2) {
    torques = n == 0 ? dry_ : Pair<Number>{0.0, 0.0};
    if (!forces_.has_drag) return torques;
    const auto [own, lever] = Ends<Number>::of(
        rough_.reach, omega, {per_c_ * coupled_omega_.first, per_c_ * coupled_omega_.second},
        per_c_ * sin_omega1,
        forces_.has_shake ? pivot_velocity(n, step_over_order, arm1, arm2)
                          : Pair<Velocity<Number>>{{0.0, 0.0}, {0.0, 0.0}});
    // The middle terms come first, because they do not wait for the last order.
    Sums<Number> sums = middle_terms(n, is_small);
    Term term{{{own.first, end1_by_omega1_ * omega.first},
               {own.second,
                fma(end2_by_omega_.first, omega.first, end2_by_omega_.second * omega.second)}},
              lever};
    if (forces_.has_shake) {
      Number square = 0.0;
      for (std::size_t j = 1; j < n; ++j)
        square = square + sums.excess(terms_[j].ends.first, terms_[n - j].ends.first);
      find_speed(n, 0, 0.5 * square, term.ends.first);
    }
    find_speed(n, 1, sums.square, term.ends.second);
    terms_[n] = term;
    sums.add(term, terms_[0]);
    if (n > 0) sums.add(terms_[0], term);
    return torques = torques + drag_torques(rough_, sums.across, sums.lever);
  }

  /// The next order of the angular velocities, from that of the momenta less the terms that are
  /// known. `coupled` has those of C omega1 and C omega2.
  Pair<Number> solve(const Pair<Number>& momenta, const Pair<Number>& coupled) {
    const Pair<Number> omega = linkage_.solve(momenta);
    if (holds) held = linkage_.held(momenta, omega);
    coupled_omega_ = {fma(coupling_, omega.first, coupled.first),
                      fma(coupling_, omega.second, coupled.second)};
    return omega;
  }

  Pair<Number> torques;  ///< Of the last order.
  bool holds = false;    ///< Whether any joint sticks. If so, the next is found.
  Pair<Number> held{};   ///< The same of what the joints hold, times `step_over_order`.

 private:
  struct End {
    Velocity<Number> velocity;
    Number speed;
  };
  struct Term {
    Pair<End> ends;
    Number lever;
  };

  /// How long each term of an end's velocity takes to make its share of the error.
  [[nodiscard]] Real while_slow(std::size_t end, const Real& unit) const {
    const Real room = coarse_log2(allowed_ / unit);
    Real log_step = 99.0;
    for (std::size_t n = 0; n < 7; ++n) {
      const auto& [across, along] = terms_[n].ends[end].velocity;
      const Real used =
          2.0 * coarse_log2(abs(plain(across)) + abs(plain(along))) + static_cast<double>(n);
      log_step = smaller((room - used) / static_cast<double>(2 * n + 1), log_step);
    }
    return unit * coarse_exp2(larger(log_step, Real(-999.0)));
  }

  /// The Cauchy products with the speeds, in numbers that may have fewer digits.
  template <class Sum>
  struct Sums {
    Pair<Sum> across{0.0, 0.0};
    Sum lever = 0.0;
    Sum square = 0.0;  ///< Half the `excess` of end 2.

    static decltype(auto) of(const Number& x) { return as<Sum>(x); }

    /// Of the product of two terms of a velocity, over that of the speeds.
    static Sum excess(const End& x, const End& y) {
      return fnma(of(x.speed), of(y.speed),
                  fma(of(x.velocity.across), of(y.velocity.across),
                      of(x.velocity.along) * of(y.velocity.along)));
    }

    void add(const Term& x, const Term& y) {
      for (std::size_t end = 0; end < 2; ++end)
        across[end] = fma(of(x.ends[end].speed), of(y.ends[end].velocity.across), across[end]);
      lever = fma(of(x.ends.second.speed), of(y.lever), lever);
    }
  };

  template <class Sum = Number>
  [[nodiscard]] Sums<Number> middle_terms(std::size_t n, [[maybe_unused]] bool is_small) const {
    if constexpr (is_precise<Number> && std::is_same_v<Sum, Number>) {
      if (is_small) return middle_terms<Halved<Number>>(n, false);
    }
    Sums<Sum> up, down;
    if (n % 2 == 0 && n > 0) {
      const Term& middle = terms_[n / 2];
      up.add(middle, middle);
      up.square = 0.5 * up.excess(middle.ends.second, middle.ends.second);
    }
    for (std::size_t j = 1; 2 * j < n; ++j) {
      const Term &low = terms_[j], &high = terms_[n - j];
      up.add(low, high);
      down.add(high, low);
      up.square = up.square + up.excess(low.ends.second, high.ends.second);
    }
    const Pair<Sum> across = up.across + down.across;
    return {{Number(across.first), Number(across.second)},
            Number(up.lever + down.lever),
            Number(up.square)};
  }

  /// From speed^2 = across^2 + along^2, unless the end is straight.
  void find_speed(std::size_t n, std::size_t which, const Number& square, End& end) {
    const auto is_curved = curved_[which] > 0.5;
    if (n == 0) {
      end.speed = select(straight_[which] > 0.5, end.speed, end.velocity.speed());
      per_speed_[which] = Number(1.0) / select(is_curved, end.speed, Number(1.0));
      return;
    }
    const Velocity<Number>& first = terms_[0].ends[which].velocity;
    const Number sum =
        fma(first.across, end.velocity.across, fma(first.along, end.velocity.along, square));
    end.speed = select(is_curved, per_speed_[which] * sum, end.speed);
  }

  Pair<Velocity<Number>> pivot_velocity(std::size_t n, const Factor& step_over_order,
                                        const SinCos<Number>& arm1, const SinCos<Number>& arm2) {
    sines_[n] = wave_.sin;
    const Factor turn = step_over_order * frequency_;
    wave_ = {turn * wave_.cos, -(turn * wave_.sin)};
    const auto seen = [this](const Factor& scale, const SinCos<Number>& arm) {
      return Velocity<Number>{scale * rough_.pivot.across(arm), scale * rough_.pivot.along(arm)};
    };
    directions_[n] = {seen(per_factor_.first, arm1), seen(per_factor_.second, arm2)};
    Pair<Velocity<Number>> sum{{0.0, 0.0}, {0.0, 0.0}};
    for (std::size_t j = 0; j <= n; ++j) {
      const auto add = [&](Velocity<Number>& to, const Velocity<Number>& x) {
        to = {fma(sines_[n - j], x.across, to.across), fma(sines_[n - j], x.along, to.along)};
      };
      add(sum.first, directions_[j].first);
      add(sum.second, directions_[j].second);
    }
    return sum;
  }

  Roughness<Factor> rough_;
  Linkage<Number> linkage_;
  Number coupling_;
  Pair<Number> dry_, coupled_omega_{}, end2_by_omega_, per_speed_;
  Factor per_c_, frequency_;
  Pair<Factor> per_factor_;
  SinCos<Factor> wave_;  ///< The next order.
  Real end1_by_omega1_;
  Real allowed_;   ///< For the integral of a slow end's squared speed over a step.
  Real shortest_;  ///< The least step that the clock can tell.
  Pair<Real> straight_, slow_, curved_;  ///< 1 or 0.
  Term terms_[Capacity];
  Factor sines_[Capacity];
  Pair<Velocity<Number>> directions_[Capacity];  ///< Of the pivot's motion, in each arm's frame.
  Forces forces_;
};

}  // namespace dpchaos::detail
