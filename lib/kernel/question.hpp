// What a user asks of an orbit, as a formula.
#pragma once

#include <string>

#include "model/motion_variables.hpp"
#include "model/quantities.hpp"
#include "numeric/formula_units.hpp"

namespace dpchaos::detail {

struct Question {
  /// The last two are about a condition, whose formula is below 0 where it holds.
  enum class Kind { least, most, mean, integral, first, count };
  static constexpr std::array<std::string_view, 6> kinds{"least",    "most",  "mean",
                                                         "integral", "first", "count"};
  static constexpr std::array<std::string_view, 6> meanings{
      "a formula's least value",
      "a formula's largest value",
      "a formula's mean over time",
      "a formula's integral over time",
      "the first time at which a condition holds",
      "how often a condition turns true"};
  /// A formula's names count the keys, then the motion's variables, and last the time.
  static constexpr std::size_t first_variable = quantities.size();
  static constexpr std::size_t time = first_variable + motion_variables.size();

  std::string name;
  Kind kind = Kind::mean;
  std::string text{};
  Formula formula{};
  Units units{};

  [[nodiscard]] bool is_condition() const { return kind >= Kind::first; }
  [[nodiscard]] bool is_extreme() const { return kind <= Kind::most; }
  [[nodiscard]] std::string_view kind_name() const { return kinds[static_cast<std::size_t>(kind)]; }
  bool operator==(const Question& other) const {
    return name == other.name && kind == other.kind && text == other.text;
  }
};

using Questions = std::vector<Question>;

}  // namespace dpchaos::detail
