#include "store/bytes.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <iomanip>
#include <memory>

#include "dpchaos/errors.hpp"
#include "numeric/checksum.hpp"

namespace dpchaos::detail {

ByteSource bytes_of(const std::filesystem::path& path) {
  const auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
  if (!*file)
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  return [file](std::uint64_t offset, std::size_t size) {
    std::string bytes(size, '\0');
    file->clear();
    file->seekg(static_cast<std::streamoff>(offset))
        .read(bytes.data(), static_cast<std::streamsize>(size));
    bytes.resize(static_cast<std::size_t>(file->gcount()));
    return bytes;
  };
}

std::uint32_t checksum_of(const ByteSource& read, std::uint64_t first, std::uint64_t end,
                          std::uint32_t key) {
  constexpr std::uint64_t piece = 1U << 18U;
  for (; first < end; first += piece)
    key = checksum(read(first, std::min(piece, end - first)), key);
  return key;
}

bool write_tail(const std::filesystem::path& path, std::uint64_t offset, std::string_view bytes) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  file.seekp(static_cast<std::streamoff>(offset)) << bytes;
  file.close();
  return !file.fail();
}

bool is_hdf5(const std::filesystem::path& path) {
  std::string word;
  if (std::error_code unreadable; std::filesystem::is_regular_file(path, unreadable))
    std::ifstream(path) >> std::setw(8) >> word;
  return word == "\x89HDF";
}

}  // namespace dpchaos::detail
