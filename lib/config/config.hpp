// From YAML to a validated run, and back. docs/config.md describes the keys.
#pragma once

#include <filesystem>

#include "sweep/run.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {

struct Config {
  Run run;
  Names warnings;
};

/// What sets a config apart from a plain file.
struct Origin {
  /// Takes the place of `starts`, and of the sweep's start keys.
  std::optional<std::vector<State>> starts{};
  bool has_lines = true;  ///< Whether the user has seen the text, so that its lines mean something.
  bool stored = false;    ///< Whether it describes a result, and will not be run.
};

/// `source` names the text in messages. Each override is "a.b=value". Throws InputError.
Config parse_config(const std::string& yaml, const std::string& source, const Names& overrides = {},
                    const Origin& origin = {});
Config load_config(const std::filesystem::path& path, const Names& overrides = {},
                   const Origin& origin = {});

/// The config with every default filled in. It reads back as the same run, bit for bit.
std::string resolved_yaml(const Run& run);
/// Its sections `pendulum` and `start`.
std::string setup_yaml(const Setup& setup, bool with_start = true);
/// A checksum of the listed starts, if they are too many for that config to repeat; else empty.
std::string starts_digest(const Run& run);
std::string option_text(const OptionValue& value);

}  // namespace dpchaos::detail
