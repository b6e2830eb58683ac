// YAML as a plain tree in which every node knows its place. yaml-cpp's own tree keeps the first of
// two equal keys in silence, ignores later documents and `<<`, and lets aliases form cycles.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/limits.hpp"

namespace dpchaos::detail {

struct Place {
  std::shared_ptr<const std::string> source;
  int line = 0;  ///< From 1; 0 for a source that has no lines, such as a flag.
  int column = 0;

  /// "file:line:column: message".
  [[nodiscard]] std::string say(const std::string& message) const;
  /// Throws that as an InputError.
  [[noreturn]] void refuse(const std::string& message) const;
};

struct YamlNode {
  enum class Kind { null, text, list, map };

  Kind kind = Kind::null;
  Place place;
  std::string text{};
  std::vector<YamlNode> children{};
  std::string key{};  ///< Its key, if the node is a child of a map.
  Place key_place{};
  bool is_merge_key = false;  ///< Whether it is <<, without quotes.

  [[nodiscard]] const YamlNode* find(const std::string& name) const;
  [[nodiscard]] YamlNode* find(const std::string& name);
  /// The child of a map, which is added as null if there is none.
  YamlNode& find_or_add(const std::string& name, const Place& where);
};

/// Reads one document, with aliases and merge keys expanded. Throws InputError.
YamlNode parse_yaml(const std::string& text, const std::string& source, bool has_lines = true,
                    std::size_t most_nodes = limits::config_nodes);

}  // namespace dpchaos::detail
