#include <fmt/format.h>

#include "commands.hpp"
#include "report/describe.hpp"
#include "report/summary.hpp"
#include "store/shards.hpp"

namespace dpchaos::command {

int info(const std::string& result, bool config_only) {
  const std::filesystem::path named(result);
  const bool of_checkpoint = named.extension() == ".checkpoint";
  std::optional<detail::Unfinished> part;
  if (of_checkpoint || !std::filesystem::exists(named)) {
    part = detail::inspect_checkpoint(of_checkpoint ? named.parent_path() / named.stem() : named);
  }
  if (part || (part = detail::inspect_shard(named))) {
    fmt::print("{}", config_only ? part->config : detail::describe(*part));
    return 0;
  }
  const detail::ResultFile file(result);
  fmt::print("{}", config_only ? file.provenance().config : detail::summary(file));
  if (config_only) return 0;
  if (std::fflush(stdout) != 0) throw fmt::system_error(errno, "cannot write to standard output");
  say(stderr, "\nMade by {}\n", detail::origin_text(file));
  warn(detail::failure_warnings(file));
  if (const auto newer = detail::checkpoint_path(named); std::filesystem::exists(newer)) {
    say(stderr, "A later run is unfinished; see dpchaos info {}\n", newer.string());
  }
  return 0;
}

}  // namespace dpchaos::command
