// Pictures, figures and tables: files that are made from a result, and can be made again.
#pragma once

#include <functional>

#include "store/replacement.hpp"

namespace dpchaos::detail {

/// The path with `ending` in place of an extension that results or configs have. Any other ending
/// is part of the name, as in m2=0.5.
std::filesystem::path with_ending(std::filesystem::path path, const std::string& ending);

/// Throws InputError for an HDF5 file or a checkpoint, which may have taken days.
void refuse_replacing_result(const std::filesystem::path& path);

/// `write` fills the partial file, which then replaces an older one unless that is a result.
void write_derived_file(const std::filesystem::path& path,
                        const std::function<void(const Replacement&)>& write);

}  // namespace dpchaos::detail
