#pragma once

#include <filesystem>

#include "store/attributes.hpp"
#include "store/replacement.hpp"
#include "store/tile_record.hpp"
#include "sweep/shard.hpp"

namespace dpchaos::detail {

/// Writes a file tile by tile, in any order, and holds the lock on its name. Without `finish`,
/// nothing is left behind and an older file stays as it was. Failures are std::runtime_error.
class Writer {
 public:
  virtual ~Writer() = default;
  virtual void write(const Record& record) = 0;
  virtual void finish(const Provenance& provenance) = 0;
};

struct WriterOptions {
  /// Called several times a second within a long write. What it throws stops the write.
  std::function<void()> on_work = [] {};
};

// Both throw InputError if the path cannot be written. docs/results.md describes the formats.
std::unique_ptr<Writer> result_writer(const Destination& destination, const Plan& plan,
                                      const WriterOptions& options = {});
std::unique_ptr<Writer> shard_writer(const Destination& destination, const Plan& plan, Shard shard,
                                     std::uint32_t record_key);

}  // namespace dpchaos::detail
