#include <csignal>

#include "commands.hpp"
#include "progress_bar.hpp"
#include "store/shards.hpp"

namespace dpchaos::command {

int merge(const Names& shards, const RunArguments& arguments) {
  std::signal(SIGPIPE, SIG_IGN);
  const detail::Destination output{
      .path = arguments.output, .inputs = {shards.begin(), shards.end()}, .force = arguments.force};
  ProgressBar bar(!arguments.quiet);
  const Names warnings =
      detail::merge_shards(output, std::bind_front(check_picture, output), bar.callback());
  bar.reset();
  warn(warnings);
  present(output, "from " + detail::counted(static_cast<double>(shards.size()), "shard"),
          arguments.quiet);
  return 0;
}

}  // namespace dpchaos::command
