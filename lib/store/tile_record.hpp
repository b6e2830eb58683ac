// A finished tile as bytes, for checkpoints, shards and messages between ranks.
//
// A record is the tile's number (8 bytes), the seconds that the run had taken (8), the first index
// and the count on each axis of starts (8 each), each column's values (8 bytes each, or 1 for a
// code) and a CRC-32 (4), all little-endian. Shards of format 1 have no indices and counts.
#pragma once

#include "numeric/checksum.hpp"
#include "sweep/plan.hpp"

namespace dpchaos::detail {

/// How the records of one run are written and read.
struct RecordFormat {
  const Plan& plan;
  std::uint32_t key;  ///< The CRC starts from it, so a record of another run does not pass.
  /// For reading records that lack their box: it gives that from the tile's number, if there is
  /// such a tile.
  std::function<std::optional<Box>(std::size_t)> box_of_tile{};
};

std::string to_record(const RecordFormat& format, const Tile& tile, double seconds);

struct Record {
  std::unique_ptr<Tile> tile;  ///< Null if the bytes are not a whole record of this run.
  double seconds = 0;
};
Record from_record(const RecordFormat& format, std::string_view bytes);

/// Gives the bytes at an offset, or fewer at the end.
using ByteSource = std::function<std::string(std::uint64_t offset, std::size_t size)>;

struct Scan {
  std::uint64_t end = 0;  ///< Of the last sound record.
  bool damaged = false;
  bool stopped = false;
};

/// Visits the sound ones among records that follow each other, until `visit` returns false.
Scan scan_records(const RecordFormat& format, const ByteSource& read, std::uint64_t offset,
                  const std::function<bool(const Record&)>& visit);

}  // namespace dpchaos::detail
