// Every key that a config can have. The reader, `help` and `schema` all work from this.
#pragma once

#include "text/text.hpp"

namespace dpchaos::detail {

struct KeyDeclaration {
  std::string name;
  std::string about;
  Names types{};  ///< As JSON Schema names them.
  std::string units{};
  std::string usual{};  ///< Its default, if it has one.
  Names choices{};      ///< If any, a word must be one of these.
  std::vector<KeyDeclaration> keys{};
  /// Each has one entry or none: for the keys that the user names, and for the items of a list.
  std::vector<KeyDeclaration> named{}, items{};

  [[nodiscard]] const KeyDeclaration& operator[](std::string_view key) const;
  [[nodiscard]] Names key_names() const;
};

/// That of the whole config.
const KeyDeclaration& config_keys();

/// For editors.
std::string json_schema();

}  // namespace dpchaos::detail
