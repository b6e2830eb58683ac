// What a result says about which of its values are right.
#pragma once

#include "store/stored_result.hpp"

namespace dpchaos::detail {

/// For whoever meets a withheld value.
inline constexpr const char* how_to_keep_typical_values =
    "To keep typical values in the place of those that are withheld, add the line verify: refine "
    "to "
    "the config.";

/// The summary's last paragraph: how much can be believed, and what to do about the rest.
std::string trust_report(const StoredResult& result);

/// An RK4 may go unchecked beside cases that are checked.
bool is_checked(const Run& run, const std::string& case_name);

/// Whether any value of the variable may not be its start's own.
bool has_untrusted(const StoredResult& result, const Variable& variable);
/// Whether any has been withheld for that reason.
bool withholds(const StoredResult& result, const Variable& variable);

/// The time up to which the orbit must be right, for a value that has no time of its own.
double needed_time(const Run& run, const Variable& variable);

}  // namespace dpchaos::detail
