// Numbers and formulas as people type them, and numbers as every YAML reader takes them.
#pragma once

#include "numeric/formula.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

struct TypedNumber {
  double value = 0;  ///< Unless the formula has names.
  Formula formula{};
  bool bare = true;           ///< Whether it came with neither a unit nor pi.
  bool in_degrees = false;    ///< Whether any part of it did.
  bool is_converted = false;  ///< Whether it came in other units, such as cm.
  /// Whether a bare number is added to degrees, as in 90 + 10 deg, or is too large for a sine.
  bool has_bare_degrees = false;
};

/// Reads a decimal number or a formula of + - * / ^, brackets, pi, sqrt, sin, cos, exp, log and
/// abs, which its `units` may follow. A formula may use `names`, and refers to each by its index.
/// Degrees are read where the units are rad or rad/s, and in any formula with names. Hz is read for
/// rad/s.
///
/// Throws std::invalid_argument, whose text completes a sentence that begins with the key.
TypedNumber parse_number(std::string_view text, std::string_view units, const Names& names = {});

/// The same for comparisons with < and >, joined by `and` and `or`. Its formula is below 0 where
/// the condition holds.
TypedNumber parse_condition(std::string_view text, const Names& names);

/// Whether a formula would read this word as a name.
bool can_be_name(const std::string& word);

/// The word is in lower case. It may follow a digit at once, as in 2pi.
bool mentions_word(const std::string& text, const std::string& word);
bool mentions_degrees(const std::string& text);
bool mentions_pi(const std::string& text);

/// Dividing first makes 180 deg exactly pi, which is the border of a flip.
inline double from_degrees(double degrees) { return degrees / 180 * pi; }

/// The shortest text that reads back as the same double, with the point that YAML 1.1 requires
/// before an exponent.
std::string yaml_number(double value);

}  // namespace dpchaos::detail
