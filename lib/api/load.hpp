#pragma once

#include "config/config.hpp"

namespace dpchaos::detail {

/// As load_config, but the file may also be a result or a shard. Then it is that file's own config,
/// with its table.
Config load_config_or_result(const std::filesystem::path& path, const Names& overrides = {},
                             Origin origin = {});

}  // namespace dpchaos::detail
