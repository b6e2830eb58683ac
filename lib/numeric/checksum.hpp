#pragma once

#include <zlib.h>

#include <cstdint>
#include <string_view>

namespace dpchaos::detail {

/// CRC-32, started from a key.
inline std::uint32_t checksum(std::string_view bytes, std::uint32_t key = 0) {
  if (bytes.empty()) return key;
  return crc32_z(key, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace dpchaos::detail
