#pragma once

#include <libdeflate.h>

#include <cstdint>
#include <string_view>

namespace dpchaos::detail {

/// CRC-32, started from a key.
inline std::uint32_t checksum(std::string_view bytes, std::uint32_t key = 0) {
  if (bytes.empty()) return key;
  return libdeflate_crc32(key, bytes.data(), bytes.size());
}

}  // namespace dpchaos::detail
