#pragma once

#include "store/stored_result.hpp"

namespace dpchaos::detail {

/// For a verified run, how much can be believed and what would improve it. Otherwise empty.
std::string trust_report(const StoredResult& result);

}  // namespace dpchaos::detail
