#include <csignal>

#include "commands.hpp"
#include "progress_bar.hpp"
#include "store/shards.hpp"

namespace dpchaos::command {

int merge(const Names& shards, const RunArguments& arguments) {
  std::signal(SIGPIPE, SIG_IGN);
  picture_of(arguments.output);
  ProgressBar bar(!arguments.quiet);
  const Names warnings = detail::merge_shards(
      {shards.begin(), shards.end()}, arguments.output,
      arguments.force ? detail::Existing::replace : detail::Existing::keep, bar.callback());
  bar.reset();
  warn(warnings);
  present(arguments.output, "from " + detail::counted(static_cast<double>(shards.size()), "shard"),
          arguments.quiet);
  return 0;
}

}  // namespace dpchaos::command
