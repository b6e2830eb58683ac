#pragma once

#include "store/stored_result.hpp"

namespace dpchaos::detail {

/// What was run and what came out: a row for each start if there are few, and statistics if there
/// are many. It depends on the stored values alone, so it is the same on every machine.
std::string summary(const StoredResult& result);

/// How the result was made, in one line.
std::string origin_text(const StoredResult& result);

/// A sentence for each way in which integrations failed: how many did, and what to change.
Names failure_warnings(const StoredResult& result);

}  // namespace dpchaos::detail
