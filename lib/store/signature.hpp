// How dpchaos knows its own pictures, films and tables. It signs each with a checksum of its bytes,
// so a file that someone has edited since no longer counts as its own.
//
// The signature is a comment in the file's own format. A table has no place for one, so there it is
// an extended attribute.
#pragma once

#include <filesystem>
#include <string>

namespace dpchaos::detail {

/// The ending, such as ".png", tells the format. False, with errno, if the disk refuses.
bool sign(const std::filesystem::path& path, const std::string& ending);

/// Also true for those pictures of version 0.2 and earlier that show where they came from.
bool is_signed(const std::filesystem::path& path, const std::string& ending);

}  // namespace dpchaos::detail
