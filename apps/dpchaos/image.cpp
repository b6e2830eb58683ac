#include <fmt/format.h>

#include "commands.hpp"
#include "progress_bar.hpp"

namespace dpchaos::command {

int image(const std::string& result, const detail::ImageOptions& options,
          detail::Destination output) {
  if (output.path.empty()) output.path = detail::with_ending(result, ".png");
  output.check();
  ProgressBar bar(true);
  const detail::ResultFile file(result);
  const std::string legend = detail::Picture(file, options).write(output, bar.callback());
  bar.reset();
  say(stdout, "Wrote {}: {}\n", output.path.string(), legend);
  return 0;
}

}  // namespace dpchaos::command
