// A finished tile as bytes, for checkpoints, shards and messages between ranks.
//
// A record is the tile's number (8 bytes), the seconds that the run had taken (8), each column's
// values (8 bytes each, or 1 for a code) and a CRC-32 (4), all little-endian. The CRC starts from a
// key, so a record of another run does not pass.
#pragma once

#include "io/checksum.hpp"
#include "sweep/plan.hpp"

namespace dpchaos::detail {

std::string to_record(const Plan& plan, const Tile& tile, double seconds, std::uint32_t key);

struct Record {
  std::unique_ptr<Tile> tile;  ///< Null if the bytes are not a whole record of this run.
  double seconds = 0;
};
Record from_record(const Plan& plan, std::string_view bytes, std::uint32_t key);

/// Gives the bytes at an offset, or fewer at the end.
using ByteSource = std::function<std::string(std::uint64_t offset, std::size_t size)>;

struct Scan {
  std::uint64_t end = 0;  ///< Of the last sound record.
  bool damaged = false;
  bool stopped = false;
};

/// Visits the sound ones among records that follow each other, until `visit` returns false.
Scan scan_records(const Plan& plan, std::uint32_t key, const ByteSource& read, std::uint64_t offset,
                  const std::function<bool(const Record&)>& visit);

}  // namespace dpchaos::detail
