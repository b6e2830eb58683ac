#pragma once

#include <filesystem>

#include "config/field.hpp"
#include "sweep/start_table.hpp"

namespace dpchaos::detail {

/// Reads a table of starts. `is_driven` tells whether the
/// rest of the config has a drive. `named_by` is the key that names the file, and gets the
/// warnings. Throws InputError with the row and the column.
StartTable read_table_file(const std::filesystem::path& path, Shape shape, bool is_driven,
                           const Field& named_by);

}  // namespace dpchaos::detail
