#pragma once

namespace dpchaos::detail {

struct BuildInfo {
  const char* version;
  const char* commit;
  const char* compiler;
  const char* source;  ///< A digest of the library's code. Builds that share it give the same bits.
};

/// Defined by cmake/Stamp.cmake.
extern const BuildInfo build_info;

}  // namespace dpchaos::detail
