#include "api/load.hpp"

#include <fmt/format.h>

#include "store/input_file.hpp"

namespace dpchaos::detail {

Config load_config_or_result(const std::filesystem::path& path, const Names& overrides,
                             Origin origin) {
  if (!is_hdf5(path)) return load_config(path, overrides, origin);
  const InputFile input(path);
  origin.table_values = input.table_values();
  origin.resolved = true;
  Config config =
      parse_config(input.provenance.config, "the config in " + path.string(), overrides, origin);
  if (config.run.angles.empty()) config.run.angles = input.provenance.angles;
  if (input.provenance.source != build_info.source)
    config.warnings.push_back(
        fmt::format("{} was made by another version of dpchaos ({}, {}), so the last digits of "
                    "this run may differ",
                    path.string(), input.provenance.version, input.provenance.commit));
  config.files.push_back(path);
  return config;
}

}  // namespace dpchaos::detail
