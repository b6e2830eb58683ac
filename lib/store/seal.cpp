#include "store/seal.hpp"

#include <array>

#include "store/bytes.hpp"

namespace dpchaos::detail {
namespace {

constexpr std::uint64_t longest_sealed_bulk = 16U << 20U;
constexpr std::string_view seal_word = "dpchaos.";
constexpr std::size_t seal_size = 3 * sizeof(std::uint64_t) + seal_word.size();

/// The two ends of the bulk, the CRC-32 of the rest of the first `size` bytes, and the word.
std::string seal_for(const ByteSource& read, std::uint64_t size, Bulk bulk) {
  const std::uint32_t head = checksum_of(read, 0, bulk.first);
  const std::array<std::uint64_t, 3> numbers{bulk.first, bulk.end,
                                             checksum_of(read, bulk.end, size, head)};
  return std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) += seal_word;
}

std::uint64_t number_at(const ByteSource& read, std::uint64_t offset) {
  std::uint64_t number = 0;
  read(offset, sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

}  // namespace

bool seal(const std::filesystem::path& path, Bulk bulk) {
  const std::uint64_t size = std::filesystem::file_size(path);
  if (bulk.end < bulk.first + longest_sealed_bulk) bulk = {};
  return write_tail(path, size, seal_for(bytes_of(path), size, bulk));
}

bool has_broken_seal(const std::filesystem::path& path) {
  const ByteSource read = bytes_of(path);
  const std::uint64_t size = std::filesystem::file_size(path);
  if (size < seal_size) return false;
  const std::uint64_t place = size - seal_size;
  const std::string found = read(place, seal_size);
  if (!found.ends_with(seal_word)) {
    // A superblock of version 3 says at this offset where HDF5's part ends.
    return read(8, 1) == "\3" && number_at(read, 28) < size;
  }
  const Bulk bulk{number_at(read, place), number_at(read, place + 8)};
  return bulk.first > bulk.end || bulk.end > place || found != seal_for(read, place, bulk);
}

}  // namespace dpchaos::detail
