// The units that a table's headings and cells may have.
#pragma once

#include <optional>
#include <string_view>

#include "text/text.hpp"

namespace dpchaos::detail {

struct Unit {
  std::string_view base;  ///< The SI unit as configs write it, or "px" or "frame".
  /// Dividing first makes 180 deg exactly pi, and 10 cm the same double as 0.1.
  double divisor = 1;
  double factor = 1;

  [[nodiscard]] double in_base(double value) const { return value / divisor * factor; }
  [[nodiscard]] bool is_base() const { return divisor == factor; }
  [[nodiscard]] bool is_degrees() const { return divisor == 180; }
  bool operator==(const Unit&) const = default;
};

/// In any letter case, with or without brackets and spaces.
std::optional<Unit> find_unit(std::string_view spelled);

/// The short name of each unit that converts to this one.
Names units_for(std::string_view base);

}  // namespace dpchaos::detail
