// What the cells of a table's header mean.
#pragma once

#include <numbers>
#include <optional>

#include "model/quantities.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

/// A cell that begins with the name of a key, as in "theta1 (deg)", "Theta_1/deg" or
/// "start_theta1".
struct Heading {
  static constexpr double of_hertz = 0.5 / std::numbers::pi;  ///< The divisor.
  Key key;
  std::string units;  ///< Whatever follows the name, without brackets.

  /// How many of the column's units make one of the key's, or 0 for degrees. Nothing if they are
  /// not units of the key.
  [[nodiscard]] std::optional<double> divisor() const;
  /// As in m2_err.
  [[nodiscard]] bool is_uncertainty() const;
};

std::optional<Heading> read_heading(std::string_view cell);

/// In lower case, without brackets and spaces, and with plain digits for raised ones.
std::string plain_units(std::string_view units);

}  // namespace dpchaos::detail
