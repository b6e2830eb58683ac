// The attributes that describe a result, in a file or in memory. docs/results.md lists them.
#pragma once

#include <variant>

#include "store/build_info.hpp"
#include "sweep/engine.hpp"

namespace dpchaos::detail {

/// The oldest reader that can read what this version writes.
inline constexpr int result_format = 1;
inline constexpr int shard_format = 2;
inline constexpr int newest_format = shard_format;

/// How a file was made.
struct Provenance {
  std::string config;
  std::string starts;  ///< See `starts_digest`.
  EngineReport report;
  std::string angles{};  ///< See `Run::angles`.
  std::string version = build_info.version;
  std::string commit = build_info.commit;
  std::string source = build_info.source;
  std::string compiler = build_info.compiler;
  /// Only a file that was derived from runs has one, in place of the summary of its starts.
  std::string summary{};
};

using AttributeValue =
    std::variant<std::string, std::int32_t, std::int64_t, double, std::vector<std::int8_t>>;
using Attributes = std::vector<std::pair<std::string, AttributeValue>>;

// These leave out text that is empty.
Attributes attributes_of(const Dimension& axis);
Attributes attributes_of(const Variable& variable);
Attributes attributes_of(const Provenance& provenance, int format);

/// The inverse of attributes_of. `text_of` gives an attribute, or empty text if it is missing. What
/// a file of release 1 does not say is taken from `declared`, if that is not null.
Variable described_variable(const std::string& name,
                            const std::function<std::string(const char*)>& text_of,
                            const Variable* declared);

}  // namespace dpchaos::detail
