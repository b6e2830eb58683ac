#include <fmt/format.h>

#include "api/load.hpp"
#include "commands.hpp"

namespace dpchaos::command {

int check(const ConfigArguments& arguments) {
  const detail::Config config =
      detail::load_config_or_result(arguments.config, arguments.overrides);
  warn(config.warnings);
  const detail::Plan plan(config.run);
  const auto [seconds, is_lower_bound] = detail::estimate_time(plan, arguments.engine);
  const double starts = config.run.start_count();
  const auto computed = static_cast<double>(plan.computed().size());
  // The notes are comments, so the output is itself a config.
  fmt::print(
      "{}\n# {}{}\n# Time: {} {} on this machine\n# File: {} before compression\n",
      detail::resolved_yaml(config.run), detail::counted(starts, "start"),
      computed < starts ? "; symmetry leaves " + detail::grouped(computed) + " to compute" : "",
      is_lower_bound ? "over" : "about", detail::rough_duration(seconds),
      detail::rough_size(plan.layout().stored_bytes()));
  return 0;
}

}  // namespace dpchaos::command
