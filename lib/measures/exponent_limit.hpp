// What a run of finite length says about the limit of the largest Lyapunov exponent.
// docs/measures.md gives the rules, and `scripts/benchmark coverage` measures how often they hold.
#pragma once

#include <span>

#include "model/quantities.hpp"
#include "numeric/scalar.hpp"

namespace dpchaos::detail {

/// A 95% interval, or NaN.
struct ExponentLimit {
  /// Results store these numbers.
  enum Outcome { positive, zero_so_far, negative, at_rest, too_short, unsteady, failed };
  Outcome outcome;
  double low = not_a_number, high = not_a_number;
};

/// The logarithm of a tangent's length, at even times from the start of a run to its end.
inline constexpr std::size_t growth_marks = 41;
using GrowthMarks = std::span<const double, growth_marks>;

struct MeanGrowth {
  double rate = 0, standard_error = 0;
  double span = 0;  ///< Of the marks that were used, in s.
};

/// From ten equal blocks of the last so many quarters of a run that lasted `span`.
MeanGrowth mean_growth(GrowthMarks marks, double span, std::size_t quarters = 4);

ExponentLimit exponent_limit(const Setup& setup, GrowthMarks marks, double span);

}  // namespace dpchaos::detail
