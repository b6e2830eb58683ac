#include "api/run_in_memory.hpp"

#include "config/config.hpp"
#include "numeric/default_arithmetic.hpp"

namespace dpchaos::detail {

std::shared_ptr<MemoryResult> run_in_memory(const Run& run, const EngineOptions& options) {
  const DefaultArithmetic arithmetic;
  const Plan plan(run);
  auto result = std::make_shared<MemoryResult>(plan);
  const EngineReport report =
      compute(plan, options, [&](const Tile& tile) { result->write(tile); });
  if (!report.complete) return nullptr;
  result->finish({resolved_yaml(run), starts_digest(run), report, run.angles});
  return result;
}

}  // namespace dpchaos::detail
