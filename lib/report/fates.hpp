// Why a cell of a map shows no value. Images, films, figures and the window all ask here.
#pragma once

#include <algorithm>

#include "kernel/variable.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

class Fates {
 public:
  static constexpr std::size_t has_value = 127;
  /// It stands in for the reason where `on_section` is 0.
  static constexpr double off_section = -1;

  /// The variable whose codes say why this one is NaN.
  static std::string reason_for(const Variable& variable) {
    return variable.explained_by.empty() ? "failed" : variable.explained_by;
  }
  /// `found` is the value of the variable that `trusted_by` names: a verdict, or a last time.
  static bool is_doubtful(const Variable& trusted, double found, double time) {
    return trusted.codes.empty() ? time > found : found == 0;
  }

  Fates() = default;
  /// `reasons` are the codes of `reason_for(variable)`, if the result has it.
  Fates(const Variable& variable, const Names& reasons)
      : meanings(variable.explained_by.empty() || reasons.empty()
                     ? Names{variable.missing == unresolved ? unresolved : "none_in_time", "failed"}
                     : reasons),
        hides_failure_(!variable.codes.empty() &&
                       std::ranges::count(variable.codes, "failed") == 0 &&
                       variable.name != "failed") {
    failed = static_cast<std::size_t>(std::ranges::find(meanings, "failed") - meanings.begin());
    withheld_ = static_cast<std::size_t>(std::ranges::find(reasons, unresolved) - reasons.begin());
    if (withheld_ == reasons.size()) withheld_ = has_value;
    meanings.insert(meanings.end(), {"off_section", "masked", "untrusted"});
  }

  /// An index into `meanings`, or `has_value`. The reason of a masked cell is NaN.
  [[nodiscard]] std::size_t of(double value, double reason, bool is_doubtful = false) const {
    if (reason == off_section) return meanings.size() - 3;
    const std::size_t why =
        std::isnan(reason) ? meanings.size() - 2 : static_cast<std::size_t>(reason);
    if ((why == failed || why == withheld_) && (std::isnan(value) || hides_failure_)) return why;
    if (is_doubtful && why != failed) return meanings.size() - 1;
    return std::isnan(value) ? why : has_value;
  }

  Names meanings;  ///< Those of the reasons, and then "off_section", "masked" and "untrusted".
  std::size_t failed = 0;

 private:
  std::size_t withheld_ = has_value;
  bool hides_failure_ = false;  ///< Whether a cell that has no value holds an ordinary code.
};

}  // namespace dpchaos::detail
