// The checksum at the end of each HDF5 file that dpchaos writes.
//
// HDF5 has checksums for its structures and for chunks, but none for the heap that holds text, and
// damage there can hang or crash it. So the seal is checked before HDF5 sees the file. It lies past
// the end that HDF5 knows of. Other readers ignore it, and HDF5 cuts it off when a program opens
// the file to change it.
#pragma once

#include <cstdint>
#include <filesystem>

namespace dpchaos::detail {

/// A stretch of the file with nothing but chunks and their indices. If it is long, the seal leaves
/// it to their own checksums, so that opening a large result need not read all of it.
struct Bulk {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// For a file that HDF5 has closed. False, with errno, if the disk refuses.
bool seal(const std::filesystem::path& path, Bulk bulk);

/// False also for a file that was never sealed.
bool has_broken_seal(const std::filesystem::path& path);

}  // namespace dpchaos::detail
