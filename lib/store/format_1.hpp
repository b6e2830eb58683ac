// A shard of format 1 stores tile numbers, not coordinates, and does not say what its tiles hold.
// Both followed from the config, by the rules that are kept here. They must never change.
#pragma once

#include "store/tile_record.hpp"

namespace dpchaos::detail {

PlanOptions format_1_options();

/// Visits the tiles of a shard's records, for a plan with those options. False if any is damaged.
///
/// A record is the tile's number (8 bytes), a time (8), each column's values (8 bytes each, or 1
/// for a code) and a CRC-32 (4) that starts from that of the config, all little-endian.
bool read_format_1_tiles(const Plan& plan, const std::string& config, const ByteSource& read,
                         const TileSink& visit);

/// The starts that all the shards of the run hold together.
Index format_1_shape(const Plan& plan);

}  // namespace dpchaos::detail
