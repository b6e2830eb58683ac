// Reading parts of a file as they are on disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace dpchaos::detail {

/// Gives the bytes at an offset, or fewer at the end.
using ByteSource = std::function<std::string(std::uint64_t offset, std::size_t size)>;

/// Throws InputError if the file cannot be opened.
ByteSource bytes_of(const std::filesystem::path& path);

/// The CRC-32 of the bytes from `first` up to `end`, started from a key.
std::uint32_t checksum_of(const ByteSource& read, std::uint64_t first, std::uint64_t end,
                          std::uint32_t key = 0);

/// Replaces all from the offset on with bytes that are at least as many. False, with errno, if the
/// disk refuses.
bool write_tail(const std::filesystem::path& path, std::uint64_t offset, std::string_view bytes);

/// False also for a file that cannot be read.
bool is_hdf5(const std::filesystem::path& path);

}  // namespace dpchaos::detail
