#include <fmt/format.h>

#include "commands.hpp"
#include "dpchaos/errors.hpp"
#include "progress_bar.hpp"
#include "store/derived_file.hpp"

namespace dpchaos::command {

int image(const std::string& result, const detail::ImageOptions& options,
          std::filesystem::path output) {
  if (output.empty()) output = detail::with_ending(result, ".png");
  if (detail::lower_case(output.extension()) != ".png") {
    throw InputError("cannot write " + output.string() + ": the name of an image must end in .png");
  }
  detail::refuse_same_file(result, output);
  ProgressBar bar(true);
  const detail::ResultFile file(result);
  const std::string legend = detail::Picture(file, options).write(output, bar.callback());
  bar.reset();
  say(stdout, "Wrote {}: {}\n", output.string(), legend);
  return 0;
}

}  // namespace dpchaos::command
