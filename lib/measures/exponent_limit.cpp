#include "measures/exponent_limit.hpp"

#include <algorithm>

#include "model/small_angles.hpp"

namespace dpchaos::detail {
namespace {

/// In standard errors. Student's t asks for 2.26, and the rest is for blocks that are correlated.
constexpr double interval_reach = 2.9;
/// With less growth than this, the blocks are too short to tell chaos from a passing stretch.
constexpr double least_chaotic_growth = 25;
/// Under friction, in periods of the slowest motion. Chaos that has lasted less is often a
/// transient.
constexpr double least_strange_periods = 300;

/// The least and the most growth among equal parts of the last so many quarters.
std::pair<double, double> extreme_growth(GrowthMarks marks, std::size_t quarters,
                                         std::size_t parts) {
  const std::size_t stride = 10 * quarters / parts;
  std::pair found{infinity, -infinity};
  for (std::size_t i = 40 - 10 * quarters; i < 40; i += stride) {
    const double growth = marks[i + stride] - marks[i];
    found = {smaller(found.first, growth), larger(found.second, growth)};
  }
  return found;
}

/// Without a drive, friction brings every orbit to rest, so the limit has a closed form.
ExponentLimit limit_at_rest(const Setup& setup) {
  const Coefficients<double> k = coefficients(setup.pendulum);
  // A joint that has stuck keeps any offset of its angle, and so does a weightless arm in the air.
  const Pendulum& p = setup.pendulum;
  if (forces_of(setup).has_dry || (k.c == 0 && p.drag2 > 0)) {
    if (is_balanced(setup)) return {ExponentLimit::unsteady};
    const bool swings_on = p.friction1 + p.damping1 + p.drag1 + p.drag2 == 0 ||
                           (p.friction2 + p.damping2 + p.drag2 == 0 && !has_idle_arm(setup));
    return {swings_on ? ExponentLimit::zero_so_far : ExponentLimit::at_rest, 0, 0};
  }
  const double exponent =
      exponent_at_rest(k, is_equilibrium(setup) ? state_of(setup.start) : hanging_rest(k));
  // A double root keeps only half of its digits.
  const double error = 1e-7 * (abs(exponent) + pace(k, 0) + (k.d1 + k.d2) / (k.a + k.b));
  return {ExponentLimit::at_rest, exponent - error, exponent + error};
}

/// `allowance` is a share of the exponent, for what the blocks cannot show.
ExponentLimit limit_in_chaos(const Setup& setup, GrowthMarks marks, const MeanGrowth& mean,
                             std::size_t quarters, double allowance) {
  const double growth = mean.rate * mean.span;
  if (growth < least_chaotic_growth + growth_of_escape(setup)) return {ExponentLimit::too_short};
  // A calm fifth is a stay beside an island, or the end of a transient.
  if (extreme_growth(marks, quarters, 5).first < 0.3 * growth / 5) return {ExponentLimit::unsteady};
  const double reach = interval_reach * mean.standard_error + allowance * mean.rate;
  return {ExponentLimit::positive, larger(mean.rate - reach, 0.0), mean.rate + reach};
}

ExponentLimit limit_on_attractor(const Setup& setup, GrowthMarks marks, double span) {
  const double periods = slowest_frequency(setup) * span / (2 * pi);
  if (periods < 30) return {ExponentLimit::too_short};
  // A transient makes the first blocks unlike the rest, so the error falls once they are left out.
  std::size_t quarters = 4;
  MeanGrowth mean = mean_growth(marks, span);
  for (const std::size_t fewer : {3, 2}) {
    const MeanGrowth later = mean_growth(marks, span, fewer);
    if (later.standard_error >= 0.6 * mean.standard_error) continue;
    mean = later;
    quarters = fewer;
  }
  if (mean.rate * mean.span > -3) {
    // Under a steady torque, a tangent along the cycle keeps its length.
    if (const auto [least, most] = std::ranges::minmax(marks.last(31)); most - least < 4) {
      const double reach = 2 * regular_growth(setup, span) / span;
      return {ExponentLimit::zero_so_far, -reach, reach};
    }
    if (periods < least_strange_periods && !is_equilibrium(setup))
      return {ExponentLimit::too_short};
    const ExponentLimit found = limit_in_chaos(setup, marks, mean, quarters, 0);
    const bool has_just_calmed = found.outcome == ExponentLimit::positive && marks[40] < marks[36];
    return has_just_calmed ? ExponentLimit{ExponentLimit::unsteady} : found;
  }
  if (extreme_growth(marks, quarters, 10).second > 2) return {ExponentLimit::unsteady};
  // A tangent's length also swings about its trend, which even marks can miss.
  const double reach = interval_reach * mean.standard_error + 1 / mean.span;
  return {mean.rate + reach < 0 ? ExponentLimit::negative : ExponentLimit::zero_so_far,
          mean.rate - reach, mean.rate + reach};
}

ExponentLimit limit_without_friction(const Setup& setup, GrowthMarks marks, double span) {
  const double frequency = slowest_frequency(setup);
  const auto highest = [](std::span<const double> some) { return *std::ranges::max_element(some); };
  const double most = regular_growth(setup, span);
  const bool looks_regular =
      highest(marks) - marks[0] < most && highest(marks.last(11)) - highest(marks.first(11)) < 2.5;
  if (looks_regular || is_integrable(setup))
    return {ExponentLimit::zero_so_far, 0, 2 * most / span};
  const MeanGrowth mean = mean_growth(marks, span);
  // Chaos that is slow beside the swings lies among islands. It has parts with other exponents,
  // between which an orbit moves too seldom for any run to show.
  const double weakness = larger(1 - 5 * mean.rate / frequency, 0.0);
  // So does chaos well above the energy of standing upright, where rotations have islands.
  const Coefficients<double> k = coefficients(setup.pendulum);
  const bool is_driven = forces_of(setup).is_driven();
  const double ratio = energy(k, state_of(setup.start)) / upright_energy(k);
  const double spin = !is_driven && ratio > 1.25 ? smaller(ratio - 1.25, 1.0) : 0;
  ExponentLimit found = limit_in_chaos(setup, marks, mean, 4, weakness / 2 + spin / 3);
  found.high += weakness / 2 * mean.rate;  // The part that it has not seen is mostly a faster one.
  // Very slow chaos there is only the rim of an island, which the orbit will leave.
  const bool is_on_rim = spin > 0 && weakness > 0.75;
  // A drive can go on heating two chaotic arms, and their exponent rises with their energy.
  const bool heats = is_driven && !has_free_arm(setup.pendulum) && !is_equilibrium(setup);
  return (heats || is_on_rim) && found.outcome == ExponentLimit::positive
             ? ExponentLimit{ExponentLimit::unsteady}
             : found;
}

}  // namespace

MeanGrowth mean_growth(GrowthMarks marks, double span, std::size_t quarters) {
  const std::span<const double> used = marks.last(10 * quarters + 1);
  MeanGrowth mean{.span = span * (static_cast<double>(quarters) / 4)};
  mean.rate = (used.back() - used.front()) / mean.span;
  double squares = 0;
  for (std::size_t i = 0; i + 1 < used.size(); i += quarters) {
    const double off = (used[i + quarters] - used[i]) * 10 / mean.span - mean.rate;
    squares += off * off;
  }
  mean.standard_error = sqrt(squares / 90);
  return mean;
}

ExponentLimit exponent_limit(const Setup& setup, GrowthMarks marks, double span) {
  const Forces forces = forces_of(setup);
  if (!forces.is_driven() && (forces.has_friction || is_equilibrium(setup)))
    return limit_at_rest(setup);
  return forces.has_friction ? limit_on_attractor(setup, marks, span)
                             : limit_without_friction(setup, marks, span);
}

}  // namespace dpchaos::detail
