#pragma once

#include "store/memory_result.hpp"

namespace dpchaos::detail {

/// Null if `on_progress` stops it.
std::shared_ptr<MemoryResult> run_in_memory(const Run& run, const EngineOptions& options);

}  // namespace dpchaos::detail
