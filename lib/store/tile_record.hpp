// A finished tile and its mirror image, packed as the result will hold them. Workers make such
// records, and checkpoints, shards and messages between ranks carry them unchanged.
//
// A record is its own size in bytes, a CRC-32 of that size, the tile's number, its count of starts,
// the seconds that the run had taken, its pieces, and a CRC-32 of all before. A piece is the index
// of its variable, its rank, the first index and the count on each axis, the size of its bytes, and
// those bytes, as chunk.hpp packs them. Each number takes 8 bytes, little-endian. The CRCs start
// from a key, so a record of another run does not pass.
#pragma once

#include "numeric/checksum.hpp"
#include "store/bytes.hpp"
#include "sweep/engine.hpp"

namespace dpchaos::detail {

struct Record {
  /// The values of one variable in a box. One that is a whole chunk may reach past the array's end.
  struct Piece {
    std::size_t variable = 0;
    Box box;
    std::string_view packed;
  };

  std::string_view bytes;  ///< All of it.
  std::size_t number = 0;
  std::size_t starts = 0;
  double seconds = 0;
  std::vector<Piece> pieces{};
};

/// The shape of a variable of the layout's table, and that of its chunks.
struct Chunking {
  Chunking(const Plan& plan, const Variable& variable);
  Index shape;
  Index chunk;
};

/// Throws Abandoned if `stopped` is set while a long history is packed.
std::string to_record(const Plan& plan, const Tile& tile, std::uint32_t key, double seconds,
                      const std::atomic<bool>& stopped = false);

/// It points into the bytes. Nothing if they are not a whole record with this key.
std::optional<Record> from_record(std::string_view bytes, std::uint32_t key);

struct RecordStamp {
  std::uint32_t key = 0;
  double earlier_seconds = 0;  ///< That the run had taken before it was resumed.
};
using RecordSink = std::function<void(const Record&)>;

/// As `compute`, except that the workers also pack their tiles.
EngineReport compute_records(const Plan& plan, const EngineOptions& options,
                             const RecordStamp& stamp, const RecordSink& consume);

struct Scan {
  std::uint64_t end = 0;  ///< Of the last sound record.
  bool damaged = false;
  bool stopped = false;
};

/// Visits the sound ones among records that follow each other, until `visit` returns false.
Scan scan_records(std::uint32_t key, const ByteSource& read, std::uint64_t offset,
                  const std::function<bool(const Record&)>& visit);

}  // namespace dpchaos::detail
