// What one cell of a table says: a heading, or a number.
#pragma once

#include "text/units.hpp"

namespace dpchaos::detail {

struct Heading {
  std::string text;  ///< As in the file. It may be empty.
  /// Without units, source, spaces and capitals: "Video: X 2 (m)" is x2, and "θ_1/deg" is theta1.
  std::string name{};
  std::string units{};  ///< As they are spelled, whether they are known or not.
};

Heading read_heading(std::string_view text);

/// Whether a column of this name holds labels or notes, even if those are numbers.
bool names_labels(const std::string& name);

struct CellValue {
  enum class Kind { missing, text, number };

  Kind kind = Kind::missing;
  double number = 0;
  std::optional<Unit> unit{};  ///< Its own. A multiple of pi is in rad.
};

/// A decimal comma is read as a point.
CellValue read_cell(std::string_view cell);

}  // namespace dpchaos::detail
