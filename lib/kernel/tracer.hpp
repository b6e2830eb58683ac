// Formulas along the last step of an orbit, as polynomials on stretches of it.
#pragma once

#include "kernel/measure.hpp"
#include "kernel/sampler.hpp"
#include "kernel/traced.hpp"
#include "numeric/lobatto.hpp"

namespace dpchaos::detail {

/// Each lane halves its stretch until its reader is content with the polynomials, so the cost is
/// that of seven points unless something happens.
template <class Real>
class Tracer {
 public:
  /// One formula on the stretch of each lane.
  struct Curve {
    std::array<Real, lobatto_count> values;
    LegendreSeries<Real> series;
    Real has_kink, has_peak;       ///< 0 if it has none.
    Pair<Real> marks, last_marks;  ///< Of kinks and peaks, at the first node and the last.
    Real size;                     ///< The formula's usual one, so far.

    /// The formula is no further from its mean.
    [[nodiscard]] Real reach() const { return fma(4.0, series.tail(), series.reach()); }
    /// The lanes on which it only rises or only falls.
    [[nodiscard]] std::uint64_t monotonic() const {
      return lane_bits(series.least_slope() > 30.0 * series.tail() && !(has_kink > 0.0));
    }
    /// The lanes on which the polynomial is not even a good guess.
    [[nodiscard]] std::uint64_t rough() const {
      return lane_bits(has_kink > 0.0 || series.tail() > 1e-3 * series.reach());
    }
    /// The lanes on which the polynomial is not good enough to place an extreme or an event.
    [[nodiscard]] std::uint64_t coarse() const {
      return lane_bits(series.tail() > 2e-9 * larger(size, abs(series.mean())));
    }
  };

  /// With a `time_sign` of -1, the orbit stands for one that runs back in time.
  Tracer(const Questions& questions, Orbits<Real>& orbits, std::size_t orbit, double time_sign)
      : curves(questions.size()),
        questions_(questions),
        orbits_(orbits),
        orbit_(orbits[orbit]),
        sampler_(wanted(questions), time_sign),
        time_sign_(time_sign) {}

  void restart(std::size_t lane, const Setup& setup) {
    sampler_.load(lane, setup);
    for (const Quantity& each : quantities) {
      set_lane(keys_[static_cast<std::size_t>(each.key)], lane, setup[each.key]);
    }
    for (Curve& curve : curves) set_lane(curve.size, lane, 0.0);
    fresh_ |= std::uint64_t{1} << lane;
  }

  /// Goes through the last step between two times into it, on the given lanes. `rejects(lanes)`
  /// says which of those need a shorter stretch, and `takes(lanes)` then gets the others. It
  /// returns the lanes on which a formula is not finite.
  template <class Rejects, class Takes>
  std::uint64_t trace(std::uint64_t lanes, const Real& from, const Real& to, const Rejects& rejects,
                      const Takes& takes) {
    std::uint64_t failed = 0;
    Real ceiling = to;
    began = from;
    ended = to;
    for (bool is_whole = true; lanes != 0; is_whole = false) {
      const std::uint64_t broken = evaluate(lanes, is_whole) & lanes;
      finest = lane_bits(ended - began <= 0x1p-40 * orbits_.length());
      // Only a pole or a jump is still rough on so short a stretch.
      const std::uint64_t lost = broken | (finest & lanes & beyond_size());
      failed |= lost;
      lanes &= ~lost;
      const std::uint64_t halved = (rejects(lanes & ~finest) | at_peaks()) & lanes & ~finest;
      takes(lanes & ~halved);
      const auto goes_on = !mask_of<Real>(halved | ~lanes);
      for (Curve& curve : curves) {
        curve.values[0] = select(goes_on, curve.values.back(), curve.values[0]);
        curve.marks = {select(goes_on, curve.last_marks.first, curve.marks.first),
                       select(goes_on, curve.last_marks.second, curve.marks.second)};
      }
      lanes &= halved | lane_bits(ended < to);
      const auto is_halved = mask_of<Real>(halved);
      const Real next =
          select(is_halved, 0.5 * (began + ended), select(ended < ceiling, ceiling, to));
      began = select(is_halved, began, ended);
      ceiling = select(is_halved, ended, ceiling);
      ended = next;
    }
    return failed;
  }

  /// How far each formula moves with the state, in the middle of the stretch. `tau` is the time
  /// scale.
  std::vector<Real> gradients(const Real& tau) {
    std::vector<Real> squares(curves.size(), 0.0);
    const Real elapsed = 0.5 * (began + ended);
    const StateOf<Real> middle = orbit_.state_at(elapsed);
    for (std::size_t i = 0; i < 4; ++i) {
      StateOf<Real> moved = middle;
      moved[i] = moved[i] + (i < 2 ? Real(1e-7) : 1e-7 / tau);
      at(moved, elapsed, [&](std::size_t q, const Traced<Real>& found) {
        const Real slope = 1e7 * (found.value - curves[q].values[3]);
        squares[q] = fma(slope, slope, squares[q]);
      });
    }
    for (Real& each : squares) each = sqrt(each);
    return squares;
  }

  /// A formula at a point inside the stretch.
  Real value_at(std::size_t q, const Real& fraction) {
    Real value{};
    inside(fma(fraction, ended - began, began), [&](std::size_t each, const Traced<Real>& found) {
      if (each == q) value = found.value;
    });
    return value;
  }

  /// A formula less `level` on a lane's stretch. It begins exactly where the last one ended.
  [[nodiscard]] Polynomial polynomial(std::size_t q, std::size_t lane, double level = 0) const {
    const Curve& curve = curves[q];
    const double first = lane_of(curve.values[0], lane) - level;
    if ((finest >> lane & 1U) != 0)
      return {1, {first, lane_of(curve.values.back(), lane) - level - first}};
    Polynomial found = curve.series.on_lane(lane);
    found.terms[0] = first;
    // From exactly 0, the lowest term says which way it goes. That must not be the fit's own error.
    const double noise = lane_of(curve.series.tail() + 1e-14 * (curve.size + abs(level)), lane);
    constexpr std::array<double, lobatto_count - 1> gains{0, 1e2, 1e3, 5e3, 1e4, 1e4};
    for (std::size_t k = 1;
         k < gains.size() && found.terms[k - 1] == 0 && abs(found.terms[k]) < gains[k] * noise; ++k)
      found.terms[k + 1] += std::exchange(found.terms[k], 0);
    return found;
  }

  /// The time of a point of the stretch, counted as the orbit runs.
  [[nodiscard]] Real time_at(const Real& fraction) const {
    return orbits_.began() + fma(fraction, ended - began, began);
  }

  std::vector<Curve> curves;
  Real began{}, ended{};  ///< The stretch, in seconds into the step.
  std::uint64_t finest =
      0;  ///< The lanes whose stretch can get no shorter. Their polynomials mean nothing.

 private:
  static MotionVariables wanted(const Questions& questions) {
    MotionVariables all;
    for (const Question& each : questions) {
      for (const std::size_t name : each.formula.names()) {
        if (name >= Question::first_variable && name < Question::time)
          all.set(name - Question::first_variable);
      }
    }
    return all;
  }

  template <class Store>
  void inside(const Real& elapsed, const Store& store) {
    sampler_.needs_angles(orbit_.forces) ? at(orbit_.state_at(elapsed), elapsed, store)
                                         : at(orbit_.pose_at(elapsed), elapsed, store);
  }

  /// The end of a step is the orbit's own state, so the next step goes on from the same value.
  template <class Store>
  void at_end(std::uint64_t lanes, const Store& store) {
    const auto is_inside = ended < orbits_.length();
    if ((lane_bits(is_inside) & lanes) == 0) return at(orbit_.state, ended, store);
    at(each_component([&](const Real& x, const Real& end) { return select(is_inside, x, end); },
                      orbit_.state_at(ended), orbit_.state),
       ended, store);
  }

  template <class Store>
  void at(const auto& state, const Real& elapsed, const Store& store) {
    const auto& values = sampler_.at(orbit_, state, elapsed);
    const auto value_of = [&](std::size_t name) {
      if (name == Question::time) return Traced<Real>(time_sign_ * (orbits_.began() + elapsed));
      return Traced<Real>(
          name < Question::first_variable ? keys_[name] : values[name - Question::first_variable]);
    };
    for (std::size_t q = 0; q < curves.size(); ++q)
      store(q, questions_[q].formula.evaluate(value_of));
  }

  /// Returns the lanes with a value that is not finite.
  [[gnu::noinline]] std::uint64_t evaluate(std::uint64_t lanes, bool is_whole) {
    if ((fresh_ & lanes) != 0) {
      const auto is_fresh = mask_of<Real>(fresh_ & lanes);
      at(orbit_.state_at(began), began, [&](std::size_t q, const Traced<Real>& found) {
        curves[q].values[0] = select(is_fresh, found.value, curves[q].values[0]);
        curves[q].marks = {select(is_fresh, found.kinks, curves[q].marks.first),
                           select(is_fresh, found.peaks, curves[q].marks.second)};
      });
      fresh_ &= ~lanes;
    }
    for (Curve& curve : curves) curve.has_kink = curve.has_peak = 0.0;
    for (std::size_t node = 1; node < lobatto_count; ++node) {
      const auto store = [&](std::size_t q, const Traced<Real>& found) {
        curves[q].values[node] = found.value;
        curves[q].has_kink = curves[q].has_kink + abs(found.kinks - curves[q].marks.first);
        curves[q].has_peak = curves[q].has_peak + abs(found.peaks - curves[q].marks.second);
        curves[q].last_marks = {found.kinks, found.peaks};
      };
      node + 1 == lobatto_count ? at_end(lanes, store)
                                : inside(fma(lobatto_nodes[node], ended - began, began), store);
    }
    std::uint64_t broken = 0;
    for (Curve& curve : curves) {
      curve.series = LegendreSeries<Real>::through(curve.values);
      broken |= lane_bits(!(abs(curve.series.mean()) < infinity));
      // Of two values, at most one is beside a pole.
      if (is_whole)
        curve.size = select(mask_of<Real>(lanes),
                            larger(smaller(abs(curve.values[2]), abs(curve.values[5])), curve.size),
                            curve.size);
    }
    return broken;
  }

  [[nodiscard]] std::uint64_t beyond_size() const {
    std::uint64_t lanes = 0;
    for (const Curve& curve : curves) {
      const Real most = curve.size * select(curve.has_peak > 0.0, Real(1e-3), Real(1e6));
      lanes |= lane_bits(curve.series.reach() > most && curve.size > 0.0);
    }
    return lanes;
  }

  /// Ever shorter stretches close in on such a place, so some have the peak's own width.
  [[nodiscard]] std::uint64_t at_peaks() const {
    std::uint64_t lanes = 0;
    for (const Curve& curve : curves) lanes |= lane_bits(curve.has_peak > 0.0);
    return lanes == 0 ? 0 : lanes & lane_bits(ended - began > 0x1p-24 * orbits_.length());
  }

  const Questions& questions_;
  Orbits<Real>& orbits_;
  BlockOrbit<Real>& orbit_;
  Sampler<Real> sampler_;
  std::array<Real, quantities.size()> keys_{};
  std::uint64_t fresh_ = 0;  ///< The lanes that have no value yet at the start of their stretch.
  double time_sign_;
};

}  // namespace dpchaos::detail
