// Numbers as people type them, and as every YAML reader takes them.
#pragma once

#include <string>
#include <string_view>

namespace dpchaos::detail {

struct TypedNumber {
  double value = 0;
  bool bare = true;  ///< Whether it came with neither a unit nor pi.
};

/// Reads a decimal number, which its `units` may follow. Where those are rad or rad/s, degrees and
/// expressions such as `3*pi/4` and `pi - 1e-9` are read too.
///
/// Throws std::invalid_argument, whose text completes a sentence that begins with the key.
TypedNumber parse_number(std::string_view text, std::string_view units);

/// The shortest text that reads back as the same double, with the point that YAML 1.1 requires
/// before an exponent.
std::string yaml_number(double value);

}  // namespace dpchaos::detail
