// The units of a formula, from those of its names.
#pragma once

#include <algorithm>
#include <string>

#include "numeric/formula.hpp"

namespace dpchaos::detail {

struct Units {
  /// Of kg, m, s and rad. They are NaN if the units do not follow.
  using Powers = std::array<double, 4>;
  Powers powers;
  double constant;  ///< NaN unless it is a plain number, which suits any units in a sum.

  Units() = default;
  explicit Units(double value) : powers{}, constant(value) {}
  explicit Units(const Powers& of_base) : powers(of_base), constant(not_a_number) {
    // A radian is a ratio, so it is only worth naming in an angle and its rates.
    if (powers[0] != 0 || powers[1] != 0) powers[3] = 0;
  }
  explicit Units(std::string_view name) : Units(unknown) {
    for (const auto& [each, own] : named) powers = each == name ? own : powers;
  }

  /// "1", as for any plain number, if they do not follow.
  [[nodiscard]] std::string text() const {
    for (const auto& [name, own] : named) {
      if (own == powers) return std::string(name);
    }
    std::string all;
    for (const std::size_t i : {3U, 0U, 1U, 2U}) {
      if (!is_small_whole(powers[i])) return "1";
      if (powers[i] == 0) continue;
      all += std::string(all.empty() ? "" : " ") + std::array{"kg", "m", "s", "rad"}[i];
      if (powers[i] != 1) all += "^" + std::to_string(static_cast<int>(powers[i]));
    }
    return all;
  }

  static constexpr Powers unknown{not_a_number, not_a_number, not_a_number, not_a_number};
  static constexpr std::array<std::pair<std::string_view, Powers>, 19> named{
      {{"1", {}},
       {"kg", {1}},
       {"m", {0, 1}},
       {"s", {0, 0, 1}},
       {"rad", {0, 0, 0, 1}},
       {"rad/s", {0, 0, -1, 1}},
       {"rad/s^2", {0, 0, -2, 1}},
       {"m/s", {0, 1, -1}},
       {"m/s^2", {0, 1, -2}},
       {"1/s", {0, 0, -1}},
       {"N", {1, 1, -2}},
       {"N s", {1, 1, -1}},
       {"J", {1, 2, -2}},
       {"N m", {1, 2, -2}},
       {"J s", {1, 2, -1}},
       {"N m s", {1, 2, -1}},
       {"W", {1, 2, -3}},
       {"kg m^2", {1, 2}},
       {"kg/m", {1, -1}}}};
};

inline Units apply(Operation operation, const Units& a, const Units& b) {
  if (!std::isnan(a.constant + b.constant)) return Units(apply(operation, a.constant, b.constant));
  const auto mixed = [&](double of_a, double of_b) {
    Units::Powers sum{};
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = of_a * a.powers[i] + of_b * b.powers[i];
    return Units(sum);
  };
  switch (operation) {
    case Operation::sqrt:
      return mixed(0.5, 0);
    case Operation::sin:
    case Operation::cos:
    case Operation::exp:
    case Operation::log:
      return Units(Units::Powers{});
    case Operation::multiply:
      return mixed(1, 1);
    case Operation::divide:
      return mixed(1, -1);
    case Operation::power:
      return mixed(b.constant, 0);
    default:
      if (!std::isnan(a.constant)) return b;
      return !std::isnan(b.constant) || a.powers == b.powers ? a : Units(Units::unknown);
  }
}

}  // namespace dpchaos::detail
