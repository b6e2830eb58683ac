// From YAML to a validated run, and back. docs/config.md describes the keys.
#pragma once

#include <filesystem>

#include "sweep/run.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

struct Config {
  Run run;
  Names warnings;
  std::vector<std::filesystem::path> files{};  ///< That it was read from.
};

/// What sets a config apart from a plain file.
struct Origin {
  /// Takes the place of `starts`, and of the sweep's start keys.
  std::optional<std::vector<State>> starts{};
  /// The values of a table that is too long for a resolved config to repeat.
  std::vector<double> table_values{};
  std::filesystem::path folder{};  ///< Where the names of files are relative to.
  bool has_lines = true;  ///< Whether the user has seen the text, so that its lines mean something.
  bool stored = false;    ///< Whether it describes a result, and will not be run.
  bool resolved = false;  ///< Whether we wrote it, so that it may be longer than a user's.
};

/// `source` names the text in messages. Each override is "a.b=value". Throws InputError.
Config parse_config(const std::string& yaml, const std::string& source, const Names& overrides = {},
                    const Origin& origin = {});
Config load_config(const std::filesystem::path& path, const Names& overrides = {},
                   const Origin& origin = {});

/// The config with every default filled in. It reads back as the same run, bit for bit.
std::string resolved_yaml(const Run& run);
/// Each key of the resolved config that has a single value or a list, as in {"pendulum.m2", "0.5"}.
std::vector<std::pair<std::string, std::string>> flat_keys(const Run& run);
/// A checksum of the listed starts, if they are too many for that config to repeat; else empty.
std::string starts_digest(const Run& run);
std::string option_text(const OptionValue& value);

}  // namespace dpchaos::detail
