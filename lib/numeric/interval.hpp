// What a formula can be over a whole range of its inputs.
#pragma once

#include <algorithm>

#include "numeric/formula.hpp"

namespace dpchaos::detail {

/// It holds every value that the formula gives in doubles. Its ends are NaN if any may not be
/// finite.
struct Interval {
  double least;
  double most;

  Interval() = default;
  explicit Interval(double x) : least(x), most(x) {}
  Interval(double low, double high) : least(low), most(high) {}

  [[nodiscard]] bool is_finite() const { return std::isfinite(most - least); }
  [[nodiscard]] bool has(double x) const { return least <= x && x <= most; }
  [[nodiscard]] double size() const { return larger(abs(least), abs(most)); }
  [[nodiscard]] Interval with(const Interval& other) const {
    if (!is_finite() || !other.is_finite()) return Interval(not_a_number);
    return {smaller(least, other.least), larger(most, other.most)};
  }
};

inline Interval apply(Operation operation, const Interval& a, const Interval& b) {
  const Interval unknown(not_a_number);
  if (!a.is_finite() || !b.is_finite()) return unknown;
  if (a.least == a.most && b.least == b.most) return Interval(apply(operation, a.least, b.least));
  if (operation == Operation::sin || operation == Operation::cos) {
    // Neither changes faster than its argument.
    const double middle = apply(operation, (a.least + a.most) / 2, 0);
    const double reach = (a.most - a.least) / 2 + 1e-15 * (1 + a.size());
    return a.size() <= 1e9 ? Interval(larger(middle - reach, -1.0), smaller(middle + reach, 1.0))
                           : unknown;
  }
  if (operation == Operation::divide && b.has(0)) return unknown;
  Interval hull(apply(operation, a.least, b.least));
  for (const double x : {a.least, a.most}) {
    for (const double y : {b.least, b.most}) hull = hull.with(Interval(apply(operation, x, y)));
  }
  if (operation == Operation::abs && a.has(0)) hull.least = 0;
  if (operation == Operation::power && a.least <= 0) {
    if (b.least != b.most && (a.least < 0 || b.least <= 0)) return unknown;
    if (a.has(0)) hull = hull.with(Interval(raised(0, b.least)));
  }
  // Correct rounding keeps the order of values, but these three are a little less exact.
  if (operation != Operation::exp && operation != Operation::log && operation != Operation::power)
    return hull;
  return {hull.least - 1e-12 * abs(hull.least), hull.most + 1e-12 * abs(hull.most)};
}

}  // namespace dpchaos::detail
