#include <fmt/format.h>

#include "commands.hpp"
#include "dpchaos/errors.hpp"
#include "progress_bar.hpp"
#include "report/png_writer.hpp"
#include "report/summary.hpp"
#include "store/derived_file.hpp"

namespace dpchaos::command {

namespace fs = std::filesystem;

fs::path picture_of(const fs::path& result) {
  if (detail::lower_case(result.extension()) == ".png")
    throw InputError("-o names the HDF5 result, such as fractal.h5; the PNG is written beside it");
  return detail::with_ending(result, ".png");
}

void present(const fs::path& result, const std::string& how_made, bool quiet) {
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
  const std::string legend = detail::Picture(file, {}).write(picture_of(result), bar.callback());
  bar.reset();
  if (!quiet) say(stderr, "Wrote {}: {}\n", picture_of(result).string(), legend);
}

}  // namespace dpchaos::command
