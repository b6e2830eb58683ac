#pragma once

#include <filesystem>

#include "store/stored_result.hpp"

namespace dpchaos::detail {

struct ImageOptions {
  std::string variable{};  ///< Empty for the first.
  std::string colors = "magma";
  std::vector<double>
      color_range{};  ///< The values at the two ends; empty to choose from the data.
  Names slices{};
  std::size_t downsample = 1;
  bool mark_untrusted = false;
};

/// The colour maps, and "heyl".
Names color_scheme_names();

/// Draws one pixel for each cell, or for each K x K cells. Returns a line that tells how to read
/// it.
std::string write_image(const StoredResult& result, const ImageOptions& options,
                        const std::filesystem::path& path,
                        const std::function<void(double)>& on_progress);

}  // namespace dpchaos::detail
