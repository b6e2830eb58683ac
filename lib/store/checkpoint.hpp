// The finished tiles of a run that is under way, in OUTPUT.checkpoint.
//
// An HDF5 file that was being written cannot be trusted after a kill. This log is only ever
// appended to, and a rerun replays it into a new HDF5 file. Its header names the program, the shard
// and the config; tile records follow.
#pragma once

#include <filesystem>
#include <thread>
#include <unordered_set>

#include "store/tile_record.hpp"
#include "store/unfinished.hpp"
#include "sweep/engine.hpp"

namespace dpchaos::detail {

std::filesystem::path checkpoint_path(const std::filesystem::path& output);

/// The key of the records of this run and shard.
std::uint32_t record_key(const Run& run, Shard shard);

/// The caller must hold the lock on the output. Where locks do not work, two runs can spoil each
/// other's records, but the checksums then show it.
class Checkpoint {
 public:
  Checkpoint(const std::filesystem::path& output, const Run& run, Shard shard);
  Checkpoint(const Checkpoint&) = delete;
  /// A checkpoint without tiles is removed.
  ~Checkpoint();

  enum class Found { nothing, damaged, ours, other_config, other_version, other_file };
  [[nodiscard]] Found found() const { return found_; }

  /// Hands over the sound tiles of a checkpoint that is ours, and discards any other. Afterwards
  /// tiles can be added, unless `restore` has stopped it by returning false.
  Scan open(const std::function<bool(const Record&)>& restore);
  /// Throws std::runtime_error if the disk refuses.
  void add(const Record& record);
  void remove();

  [[nodiscard]] const std::unordered_set<std::size_t>& restored() const { return restored_; }
  [[nodiscard]] std::size_t tile_count() const { return restored_.size() + added_; }
  /// For new records.
  [[nodiscard]] const RecordStamp& stamp() const { return stamp_; }

 private:
  void append(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::string header_;
  RecordStamp stamp_;
  Found found_ = Found::nothing;
  int descriptor_ = -1;
  std::unordered_set<std::size_t> restored_;
  std::size_t added_ = 0;
  std::jthread syncer_;
};

/// Nothing if the output has no checkpoint. Throws InputError for one that cannot be used.
std::optional<Unfinished> inspect_checkpoint(const std::filesystem::path& output);

}  // namespace dpchaos::detail
