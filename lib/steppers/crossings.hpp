// When an event happens inside the last step, and how far the error bound lets it move.
#pragma once

#include <span>

#include "steppers/orbits.hpp"

namespace dpchaos::detail {

/// Each is infinite if it does not happen in the step.
struct Crossing {
  double time = infinity;      ///< On the computed orbit.
  double earliest = infinity;  ///< When the true orbit may first have crossed.
  double latest = infinity;    ///< When it surely had. A graze leaves this open.

  /// Keeps the first of two ways in which the event can happen.
  void add(const Crossing& other) {
    earliest = smaller(earliest, other.earliest);
    if (other.time >= time) return;
    time = other.time;
    latest = other.latest;
  }
  [[nodiscard]] double time_error() const { return larger(time - earliest, latest - time); }
};

/// The first rise through 0 of a quantity on one lane, among those that `counts(fraction)` accepts.
/// It is `excess` in the last step, ends at `last`, and may be off by `error`.
template <class Number, class Counts>
Crossing first_rise(const Orbits<Number>& orbits, std::size_t lane, Polynomial excess, double last,
                    double error, const Counts& counts) {
  const double began = lane_of(orbits.began(), lane);
  const double length = lane_of(orbits.length(), lane);
  const auto search = [&](double end_value) {
    RiseFinder rises(excess, end_value);
    while (const std::optional<double> fraction = rises.next()) {
      if (counts(*fraction)) return *fraction;
    }
    return infinity;
  };
  const double fraction = search(last);
  const double time = fma(fraction, length, began);
  if (error == 0) return {time, time, time};

  Crossing found{time};
  if (fraction < infinity) {
    const double slope = excess.at(fraction).slope;
    const double curvature = excess.curvature_bound();
    // The start is exact, so in the first step the error grows from 0.
    const double own_error = began == 0 ? error * fraction : error;
    if (slope * slope >= 8 * curvature * own_error) {
      const double shift = own_error == 0 ? 0 : 1.25 * own_error / slope * length;
      found.latest = time + shift;
      if (slope >= curvature * fraction) return {time, time - shift, time + shift};
    }
  }
  double& moved = excess.terms[began == 0 ? 2 : 0];
  const double unmoved = moved;
  if (fraction < infinity && found.latest == infinity) {
    moved = unmoved - error;
    found.latest = fma(search(last - error), length, began);
  }
  moved = unmoved + error;
  const double first = excess.terms[0] > 0 && counts(0.0) ? 0 : search(last + error);
  found.earliest = smaller(fma(first, length, began), time);
  return found;
}

/// A place in a stretch, from 0 to 1, and the sign of the slope there.
using Pass = std::pair<double, double>;

/// Puts into `passes`, in order, where a quantity passes 0 with one of these signs. It is `past` on
/// the stretch, ends at `last`, and stays in `range`. For an angle, any whole turn counts as 0.
inline void find_passes(const Polynomial& past, double last, Pair<double> range, bool is_angle,
                        std::span<const double> signs, std::vector<Pass>& passes) {
  // A step that turns an arm further than this has blown up, or is about to.
  const double least = is_angle ? std::ceil(range.first / (2 * pi)) : 0;
  const double count = is_angle ? smaller(range.second / (2 * pi) - least, 2000.0) : 0;
  passes.clear();
  for (int i = 0; i <= count; ++i) {
    for (const double sign : signs) {
      Polynomial rising = past;
      rising.terms[0] = subtract_turns(past.terms[0], least + i);
      rising.scale(sign);
      RiseFinder rises(rising, sign * subtract_turns(last, least + i));
      while (const std::optional<double> place = rises.next()) passes.emplace_back(*place, sign);
    }
  }
  std::ranges::sort(passes);
}

/// Calls `visit(lane)`, with its `passes`, for those of the lanes on which an arm may have passed
/// the angle `at`, which is in [-pi, pi], in the last step.
template <class Number, class Visit>
void for_passes_of_arm(BlockOrbit<Number>& orbit, std::size_t arm, const Plain<Number>& at,
                       std::uint64_t lanes, std::span<const double> signs,
                       std::vector<Pass>& passes, const Visit& visit) {
  using Real = Plain<Number>;
  const Real first = plain(orbit.before[arm]) - at;
  const Real last = plain(orbit.state[arm]) - at;
  const Real low = smaller(first, last) - orbit.overshoot[arm];
  const Real high = larger(first, last) + orbit.overshoot[arm];
  const auto near = (low <= 0.0 && high >= 0.0) || low <= -2 * pi || high >= 2 * pi;
  for_each_lane(lane_bits(near) & lanes, [&](std::size_t lane) {
    Polynomial angle = orbit.change(arm, lane);
    angle.terms[0] = lane_of(first, lane);
    find_passes(angle, lane_of(last, lane), {lane_of(low, lane), lane_of(high, lane)}, true, signs,
                passes);
    visit(lane);
  });
}

/// When an arm first gets half a turn from where it hangs, in the last step.
template <class Number>
Crossing flip_in_step(Orbits<Number>& orbits, std::size_t arm, std::size_t lane, double error = 0) {
  BlockOrbit<Number>& orbit = orbits[0];
  const double before = lane_of(plain(orbit.before[arm]), lane);
  const double after = lane_of(plain(orbit.state[arm]), lane);
  const bool hangs_at_pi = lane_of(arm == 0 ? orbit.pendulum.p : orbit.pendulum.q, lane) < 0;
  const double hanging = hangs_at_pi ? std::copysign(pi, before == 0 ? after : before) : 0;
  Crossing found;
  for (const double side : {1.0, -1.0}) {
    const double top = hanging + side * pi;
    const double first = side * (before - top);
    const double last = side * (after - top);
    if (larger(first, last) + lane_of(orbit.overshoot[arm], lane) + error < 0) continue;
    Polynomial beyond = orbit.change(arm, lane);
    beyond.scale(side);
    // The true top lies a little beyond the double pi, so rounding alone flips no arm that starts
    // there.
    beyond.terms[0] = first - pi_rest;
    Crossing own =
        first_rise(orbits, lane, beyond, last - pi_rest, error, [](double) { return true; });
    const double began = lane_of(orbits.began(), lane);
    if (first == 0 && own.time - began < 0.01 * lane_of(orbits.length(), lane))
      own = {began, smaller(own.earliest, began), own.latest};
    found.add(own);
  }
  return found;
}

}  // namespace dpchaos::detail
