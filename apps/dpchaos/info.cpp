#include <fmt/format.h>

#include "commands.hpp"
#include "io/shards.hpp"
#include "io/summary.hpp"

namespace dpchaos::command {

int info(const std::string& result, bool config_only) {
  const std::filesystem::path named(result);
  const bool of_checkpoint = named.extension() == ".checkpoint";
  std::optional<detail::Unfinished> part;
  if (of_checkpoint || !std::filesystem::exists(named)) {
    part = detail::inspect_checkpoint(of_checkpoint ? named.parent_path() / named.stem() : named);
  }
  if (part || (part = detail::inspect_shard(named))) {
    fmt::print("{}", config_only ? part->config : part->summary);
    return 0;
  }
  const detail::ResultFile file(result);
  fmt::print("{}", config_only ? file.config() : detail::summary(file));
  if (config_only) return 0;
  std::fflush(stdout);
  say(stderr, "\nMade by {}\n", file.origin());
  warn(detail::failure_warnings(file));
  if (const auto newer = detail::checkpoint_path(named); std::filesystem::exists(newer)) {
    say(stderr, "A later run is unfinished; see dpchaos info {}\n", newer.string());
  }
  return 0;
}

}  // namespace dpchaos::command
