// Files that cmake/Embed.cmake has put into a program.
#pragma once

#include <string_view>
#include <vector>

namespace dpchaos {

struct EmbeddedFile {
  std::string_view name, bytes;
};

std::vector<EmbeddedFile> example_files();
std::vector<EmbeddedFile> font_files();

}  // namespace dpchaos
