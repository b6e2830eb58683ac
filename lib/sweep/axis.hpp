// The values that a swept key takes.
#pragma once

#include <string>
#include <vector>

#include "model/quantities.hpp"

namespace dpchaos::detail {

struct Axis {
  /// How the config gave the values, which the resolved config repeats.
  enum class Form { list, range, log_range, window };

  Key key{};
  Form form = Form::list;
  double first = 0;   ///< `from`, or a window's `center`.
  double second = 0;  ///< `to`, or a window's `width`.
  std::vector<double> values{};
  /// Only for an axis of the user's own.
  std::string own_name{};
  std::string own_units{};

  /// The key's, with an own axis's name and units. It lives as long as the axis does.
  [[nodiscard]] Quantity swept() const {
    Quantity all = quantity(key);
    if (all.group != Group::own) return all;
    all.name = all.long_name = own_name;
    all.units = own_units;
    return all;
  }

  /// An own name has no value before the sweep, unless a window gives it a centre. So the central
  /// start that a measure compares with keeps the value of each cell.
  [[nodiscard]] bool stays_in_center() const {
    return quantity(key).group == Group::own && form != Form::window;
  }

  /// Whether reversing the values negates them exactly.
  [[nodiscard]] bool is_antisymmetric() const;
};

/// The values of a range or a window, both ends included. Each is within rounding of the exact
/// value, so a deep zoom keeps its spacing, and limits that are opposite give opposite values.
std::vector<double> spaced_values(Axis::Form form, double first, double second, std::size_t count);

}  // namespace dpchaos::detail
