#include <fmt/format.h>

#include "commands.hpp"
#include "progress_bar.hpp"
#include "report/png_writer.hpp"
#include "report/summary.hpp"

namespace dpchaos::command {

namespace fs = std::filesystem;

namespace {

detail::Destination picture_of(const detail::Destination& result) {
  return result.beside(".png", detail::Content::image);
}

}  // namespace

void check_picture(const detail::Destination& result, const detail::Run& run) {
  if (run.is_plain_map() && !fs::is_directory(result.path)) picture_of(result).check();
}

void present(const detail::Destination& destination, const std::string& how_made, bool quiet) {
  const fs::path& result = destination.path;
  const detail::ResultFile file(result);
  if (!quiet) {
    say(stdout, "{}", detail::summary(file));
    say(stderr, "\nWrote {}: {} {}\n", result.string(),
        detail::rough_size(static_cast<double>(fs::file_size(result))), how_made);
  }
  warn(detail::failure_warnings(file));
  if (!file.run().is_plain_map()) return;
  const std::size_t side = std::max(file.axes()[0].size(), file.axes()[1].size());
  if (side > detail::longest_png_side) {
    return warn({fmt::format(
        "the map is too wide for a picture; draw it with dpchaos image {} --downsample {}",
        result.string(), (side - 1) / detail::longest_png_side + 1)});
  }
  ProgressBar bar(!quiet);
  const std::string legend =
      detail::Picture(file, {}).write(picture_of(destination), bar.callback());
  bar.reset();
  if (!quiet) say(stderr, "Wrote {}: {}\n", picture_of(destination).path.string(), legend);
}

}  // namespace dpchaos::command
