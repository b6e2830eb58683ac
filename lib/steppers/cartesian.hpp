// The Taylor method in the arms' unit vectors: one order for all lanes, and a step for each.
#pragma once

#include "model/cartesian.hpp"
#include "numeric/coarse.hpp"
#include "steppers/series_step.hpp"

namespace dpchaos::detail {

/// The high orders are most of the work and need few digits. So they are computed in a coarse
/// number type, from coarse copies of the low orders, and the step is held short enough for that.
template <class Number>
class CartesianStepper final : public Stepper<Number> {
 public:
  using Real = Plain<Number>;

  explicit CartesianStepper(const Integrator& integrator)
      : last_(integrator.order() + 1),
        first_coarse_(integrator.precise_orders() + 1),
        truncation_(last_ - 1, integrator.last_term()),
        rounding_(first_coarse_, integrator.coarse_error() / Packing::rounding) {
    for (std::size_t m = 2; m <= last_; ++m) {
      using Exact = Scalar<Constant<One>>;
      const auto factor = static_cast<double>(m * (m - 1));
      coarse_factors_[m] = {factor, 1 / factor};
      if (m < first_coarse_) factors_[m] = {factor, Constant<One>(Exact(1.0) / Exact(factor))};
    }
  }

  [[gnu::flatten]] Real plan(const Motion<Number>& motion, const Real& time, const Real& /*steps*/) override {
    parts_ = (motion.lanes_in_use - 1) / Traits<One>::lanes + 1;
    has_omega_ = 0;
    const Real size_of_motion = start(motion);
    find_fine_orders();
    copy_fine_orders(size_of_motion);
    find_coarse_orders();

    const auto size = [this](std::size_t n) { return coarse_size(n + 1); };
    // A mass matrix that is near singular magnifies the rounding errors.
    const Real amplified = size_of_motion * boost_;
    const Real longest = smaller(truncation_.longest(unit_, amplified, size),
                                 rounding_.longest(unit_, amplified / condition_, size));
    // No arm may turn by half a turn, or its angle could not be told from its unit vector.
    return end_of_step(time, unit_, smaller(longest, unit_.log_time_scale + 1.0));
  }

  [[gnu::flatten]] void advance(Motion<Number>& motion, const Real& length) override {
    length_ = length;
    motion.before = motion.state;
    motion.state = state_at(motion, length);
    find_overshoot(motion, length * inverse_unit_);
  }

  [[gnu::flatten, gnu::noinline]] StateOf<Number> state_at(const Motion<Number>& motion, const Real& elapsed) override {
    const Real x = elapsed * inverse_unit_;
    const auto tails = tails_at(x);
    StateOf<Number> result;
#pragma GCC unroll 1
    for (std::size_t arm = 0; arm < 2; ++arm) {
      const Tail<Number>& along = tails[2 * arm];
      const Tail<Number>& across = tails[2 * arm + 1];
      const Number turn = unit_.seconds * motion.before[arm + 2];
      const Number sin = x * fma(x, across.value, turn);
      const Number cos_less_one = x * (x * along.value);
      const Number sin_rate_change = x * fma(x, across.slope, across.value + across.value);
      const Number cos_rate = x * fma(x, along.slope, along.value + along.value);
      // The angular velocity is cos sin' - sin cos'. Only its change is rounded here.
      const Number change = fma(cos_less_one, turn + sin_rate_change, fnma(sin, cos_rate, sin_rate_change));
      result[arm] = motion.before[arm] + angle_of(sin, cos_less_one);
      result[arm + 2] = fma(inverse_unit_, change, motion.before[arm + 2]);
    }
    return result;
  }

  Polynomial change(const Motion<Number>& /*motion*/, std::size_t component, std::size_t lane) override {
    const auto& omega = omega_series(lane / Traits<One>::lanes, component % 2);
    return change_in_step(component < 2, last_ - 1, lane_of(length_, lane), lane_of(unit_.seconds, lane),
                          [&](std::size_t n) { return lane_of(omega[n], lane % Traits<One>::lanes); });
  }

 private:
  using One = Part<Number>;
  using Bare = Plain<One>;
  using Packing = Coarse<One>;
  using Rough = typename Packing::Number;
  static constexpr std::size_t parts = Traits<Number>::parts;
  static constexpr std::size_t slots = Packing::slots;
  static constexpr std::size_t groups = (parts + slots - 1) / slots;
  static constexpr std::size_t capacity = Integrator::highest_order + 2;
  /// How many registers are extended in turn at each order. That hides their latency, but only
  /// pays while all their series fit in the cache.
  static constexpr std::size_t together = sizeof(One) == sizeof(Bare) ? 2 : 1;

  /// A series from its second order on, over x^2, and the derivative of that.
  template <class Value>
  struct Tail {
    Value value = 0.0, slope = 0.0;

    void add_lower(const Plain<Value>& x, const Value& term) {
      slope = fma(x, slope, value);
      value = fma(x, value, term);
    }
  };

  template <class Value>
  static void add_lower(std::array<Tail<Value>, 4>& tails, const Plain<Value>& x, const ArmTerms<Value>& terms) {
    tails[0].add_lower(x, terms[0].along);
    tails[1].add_lower(x, terms[0].across);
    tails[2].add_lower(x, terms[1].along);
    tails[3].add_lower(x, terms[1].across);
  }

  /// Without touching its tangents.
  static One with_value_scaled(One x, const Bare& factor) {
    if constexpr (tangent_count<One> > 0) {
      x.value = factor * x.value;
      return x;
    } else {
      return is_double_double<One> ? x : factor * x;
    }
  }

  [[nodiscard]] One widened(const Rough& x, std::size_t part) const {
    return with_value_scaled(Packing::load(x, part % slots), part_of(inverse_boost_, part));
  }
  static Bare bare(const Plain<Rough>& x, std::size_t part) {
    return plain(Coarse<Constant<One>>::load(x, part % slots));
  }
  static Plain<Rough> narrowed(const Real& x, std::size_t group) {
    Plain<Rough> result;
    for (std::size_t slot = 0; slot < slots; ++slot)
      Coarse<Constant<One>>::store(result, slot, part_of(x, std::min(group * slots + slot, parts - 1)));
    return result;
  }

  /// Finds orders 1 and 2, and returns the size of the motion.
  Real start(const Motion<Number>& motion) {
    const StateOf<Number>& state = motion.state;
    const CartesianStart<Number> start(motion.pendulum, state);
    unit_ = TimeUnit<Real>(fastest_rate_squared<gravity_alone>(rounded(motion.pendulum), start.inverse_determinant, plain(state.omega1), plain(state.omega2)));
    inverse_unit_ = 1.0 / unit_.seconds;
    condition_ = plain(start.coupling.inverse);
    const auto first = start.first_orders(state, unit_.seconds);
    for_each_part<Number>([&](std::size_t part) {
      const auto pick = [part](const Number& x) { return part_of(x, part); };
      const Coupling<Number>& k = start.coupling;
      coupling_[part] = {pick(k.cos1), pick(k.sin1), pick(k.cos2), pick(k.sin2), pick(k.inverse)};
      for (std::size_t arm = 0; arm < 2; ++arm) {
        const ArmTerm<Number>& second = first[1][arm];
        terms_[part][1][arm].across = pick(first[0][arm].across);
        terms_[part][2][arm] = {pick(second.along), pick(second.across), pick(second.thrust)};
      }
    });
    const auto size = [&](std::size_t i) { return larger(abs(plain(first[i][0].across)), abs(plain(first[i][1].across))); };
    return larger(size(0), 2.0 * size(1));
  }

  void find_fine_orders() {
    for (std::size_t first = 0; first < parts_; first += together) {
      const std::size_t end = std::min(first + together, parts_);
      for (std::size_t m = 3; m < first_coarse_; ++m) {
#pragma GCC unroll 1
        for (std::size_t part = first; part < end; ++part) extend_series(coupling_[part], factors_[m], m, terms_[part]);
      }
    }
  }

  /// A tiny motion would underflow as floats. It is linear to more digits than they have, so its
  /// copies can be scaled up until they are merely small.
  void copy_fine_orders(const Real& size_of_motion) {
    constexpr double small = is_double_double<Number> ? 0 : 0x1p-30;
    const auto tiny = size_of_motion < small;
    boost_ = inverse_boost_ = 1.0;
    if (!any(tiny)) [[likely]] {
      return copy_with([](const One& x, std::size_t /*part*/) { return x; });
    }
    const Real exponent = select(tiny, nearest_integer(coarse_log2(size_of_motion + 1e-280), 1.0) + 30.0, 0.0);
    boost_ = coarse_exp2(-exponent);
    inverse_boost_ = coarse_exp2(exponent);
    copy_with([this](const One& x, std::size_t part) { return with_value_scaled(x, part_of(boost_, part)); });
  }

  template <class Scale>
  void copy_with(const Scale& scaled) {
    for (std::size_t part = 0; part < parts_; ++part) {
      const auto copy = [part](Rough& to, const One& x) { Packing::store(to, part % slots, x); };
      const auto* from = terms_[part];
      auto* to = coarse_[part / slots];
      for (std::size_t arm = 0; arm < 2; ++arm) copy(to[1][arm].across, scaled(from[1][arm].across, part));
      for (std::size_t m = 2; m < first_coarse_; ++m) {
        for (std::size_t arm = 0; arm < 2; ++arm) {
          copy(to[m][arm].along, scaled(from[m][arm].along, part));
          copy(to[m][arm].across, scaled(from[m][arm].across, part));
          // The first thrust holds the weight, which does not shrink with the motion.
          copy(to[m][arm].thrust, m == 2 ? from[m][arm].thrust : scaled(from[m][arm].thrust, part));
        }
      }
      for (const auto& [rough, fine] : coupling_members) copy(coarse_coupling_[part / slots].*rough, coupling_[part].*fine);
    }
  }
  static constexpr std::array coupling_members{
      std::pair{&Coupling<Rough>::cos1, &Coupling<One>::cos1}, std::pair{&Coupling<Rough>::sin1, &Coupling<One>::sin1},
      std::pair{&Coupling<Rough>::cos2, &Coupling<One>::cos2}, std::pair{&Coupling<Rough>::sin2, &Coupling<One>::sin2},
      std::pair{&Coupling<Rough>::inverse, &Coupling<One>::inverse}};

  [[nodiscard]] std::size_t groups_in_use() const { return (parts_ + slots - 1) / slots; }

  void find_coarse_orders() {
    constexpr std::size_t in_turn = sizeof(Rough) == sizeof(Plain<Rough>) ? 2 : 1;
    for (std::size_t first = 0; first < groups_in_use(); first += in_turn) {
      const std::size_t end = std::min(first + in_turn, groups_in_use());
      for (std::size_t m = first_coarse_; m <= last_; ++m) {
#pragma GCC unroll 1
        for (std::size_t group = first; group < end; ++group) extend_series(coarse_coupling_[group], coarse_factors_[m], m, coarse_[group]);
      }
    }
  }

  /// Of the terms that order m gives to the velocities, as they were boosted.
  [[nodiscard]] Real coarse_size(std::size_t m) const {
    return static_cast<double>(m) * whole<Real>([&](std::size_t part) {
      const auto& [one, two] = coarse_[part / slots][m];
      const auto size = [part](const ArmTerm<Rough>& x) { return bare(abs(plain(x.along)) + abs(plain(x.across)), part); };
      return larger(size(one), size(two));
    });
  }

  /// Those of arm 1 along and across, and then those of arm 2.
  [[nodiscard]] std::array<Tail<Number>, 4> tails_at(const Real& x) const {
    std::array<Tail<Number>, 4> all;
    for (std::size_t group = 0; group < groups_in_use(); ++group) {
      std::array<Tail<Rough>, 4> rough;
      const Plain<Rough> rough_x = narrowed(x, group);
      for (std::size_t m = last_; m >= first_coarse_; --m) add_lower(rough, rough_x, coarse_[group][m]);
      for (std::size_t part = group * slots; part < std::min((group + 1) * slots, parts_); ++part) {
        std::array<Tail<One>, 4> fine;
        for (std::size_t i = 0; i < 4; ++i) fine[i] = {widened(rough[i].value, part), widened(rough[i].slope, part)};
        const Bare own_x = part_of(x, part);
        for (std::size_t m = first_coarse_ - 1; m >= 2; --m) add_lower(fine, own_x, terms_[part][m]);
        for (std::size_t i = 0; i < 4; ++i) {
          set_part(all[i].value, part, fine[i].value);
          set_part(all[i].slope, part, fine[i].slope);
        }
      }
    }
    return all;
  }

  /// On [0, 1], x^2 is never further than 1/4 from its chord, and no higher power further than 1. An
  /// angle overshoots by less than 1.6 times the distance of its unit vector from their chord.
  void find_overshoot(Motion<Number>& motion, const Real& x) const {
    for (std::size_t group = 0; group < groups_in_use(); ++group) {
      const Plain<Rough> rough_x = narrowed(x, group);
      const auto size = [&](std::size_t m, std::size_t arm) {
        return abs(plain(coarse_[group][m][arm].along)) + abs(plain(coarse_[group][m][arm].across));
      };
      std::array<Plain<Rough>, 2> sums{0.0, 0.0};
      for (std::size_t m = last_; m > 2; --m) sums = {fma(rough_x, sums[0], size(m, 0)), fma(rough_x, sums[1], size(m, 1))};
      for (std::size_t arm = 0; arm < 2; ++arm) {
        const Plain<Rough> sum = fma(rough_x, sums[arm], 0.25 * size(2, arm));
        for (std::size_t part = group * slots; part < std::min((group + 1) * slots, parts_); ++part) {
          const Bare own_x = part_of(x, part);
          set_part(motion.overshoot[arm], part, 1.6 * (own_x * own_x) * (bare(sum, part) * part_of(inverse_boost_, part)));
        }
      }
    }
  }

  /// The series of an arm's angular velocity, cos sin' - sin cos'. Only events need it.
  [[gnu::flatten]] const std::array<Bare, capacity>& omega_series(std::size_t part, std::size_t arm) {
    std::array<Bare, capacity>& omega = omega_[part][arm];
    const unsigned bit = 1U << (2 * part + arm);
    if ((has_omega_ & bit) != 0) return omega;
    has_omega_ |= bit;
    std::array<Bare, capacity> cos;
    std::array<Bare, capacity> sin;
    cos[1] = 0.0;
    sin[1] = plain(terms_[part][1][arm].across);
    const Bare unboost = part_of(inverse_boost_, part);
    for (std::size_t m = 2; m <= last_; ++m) {
      const ArmTerm<Rough>& rough = coarse_[part / slots][m][arm];
      cos[m] = m < first_coarse_ ? plain(terms_[part][m][arm].along) : unboost * bare(plain(rough.along), part);
      sin[m] = m < first_coarse_ ? plain(terms_[part][m][arm].across) : unboost * bare(plain(rough.across), part);
    }
    for (std::size_t m = 1; m <= last_; ++m) {
      Bare sum = 0.0;
      for (std::size_t j = 1; 2 * j < m; ++j)
        sum = fma(Bare(static_cast<double>(m - 2 * j)), fms(cos[j], sin[m - j], sin[j] * cos[m - j]), sum);
      omega[m - 1] = part_of(inverse_unit_, part) * fma(Bare(static_cast<double>(m)), sin[m], sum);
    }
    return omega;
  }

  ArmTerms<One> terms_[parts][Integrator::highest_precise_order + 1]{};
  ArmTerms<Rough> coarse_[groups][capacity]{};
  Coupling<One> coupling_[parts]{};
  Coupling<Rough> coarse_coupling_[groups]{};
  OrderFactors<Constant<One>> factors_[capacity]{};
  OrderFactors<Constant<Rough>> coarse_factors_[capacity]{};
  std::array<Bare, capacity> omega_[parts][2]{};
  TimeUnit<Real> unit_;
  Real inverse_unit_ = 1.0;
  Real condition_ = 1.0;
  Real boost_ = 1.0;  ///< By which the coarse terms are larger than the true ones.
  Real inverse_boost_ = 1.0;
  Real length_{};
  std::size_t last_;  ///< The highest order of the unit vectors.
  std::size_t first_coarse_;
  std::size_t parts_ = 0;
  unsigned has_omega_ = 0;  ///< A bit for each register and arm.
  StepControl truncation_;
  StepControl rounding_;
};

template <class Number>
std::unique_ptr<Stepper<Number>> make_cartesian(const Integrator& integrator) {
  return std::make_unique<CartesianStepper<Number>>(integrator);
}

}  // namespace dpchaos::detail
