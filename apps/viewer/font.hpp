// Text as shades of coverage, in the font that the program carries.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dpchaos::viewer {

struct Lettering {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> shades{};  ///< Row by row, from 0 to 255.
};

/// `size` is that of an em, in pixels.
Lettering lettering_of(const std::string& words, int size);

}  // namespace dpchaos::viewer
