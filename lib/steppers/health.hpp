#pragma once

#include <algorithm>
#include <array>

namespace dpchaos::detail {

/// Why an integration failed. A larger code takes precedence.
enum class Failure {
  none,
  energy_error,
  too_many_steps,
  not_finite,
  step_too_long,
  formula_not_finite
};
inline constexpr std::array failure_names{"none",       "energy_error",  "too_many_steps",
                                          "not_finite", "step_too_long", "formula_not_finite"};

struct Health {
  double energy_error = 0;
  Failure failure = Failure::none;
};

inline Health worse(const Health& a, const Health& b) {
  return {std::max(a.energy_error, b.energy_error), std::max(a.failure, b.failure)};
}

}  // namespace dpchaos::detail
