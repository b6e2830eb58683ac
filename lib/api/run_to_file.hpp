#pragma once

#include <filesystem>

#include "store/destination.hpp"
#include "store/tile_record.hpp"
#include "sweep/shard.hpp"

namespace dpchaos::detail {

/// `compute_records`, or what shares its work among machines.
using Computer = std::function<EngineReport(const Plan&, const EngineOptions&, const RecordStamp&,
                                            const RecordSink&)>;

struct FileOptions {
  /// Whether new tiles go to the checkpoint. An existing one is used anyway.
  bool checkpointed = true;
  Shard shard{};
  Computer computer = compute_records;
  /// Gets a line when a run resumes, finds damage or is left unfinished.
  std::function<void(const std::string&)> on_note = [](const std::string& /*line*/) {};
  /// What else belongs to a finished run. Until it returns, the run can still be resumed.
  std::function<void(const EngineReport&)> on_published = [](const EngineReport& /*report*/) {};
};

/// Whether the file is a sound result or shard of this very run, by this version of dpchaos.
bool is_own_result(const std::filesystem::path& output, const Run& run, Shard shard = {});

/// Computes what the output's checkpoint lacks and publishes the file, unless `on_progress` stops
/// it first. The progress is that of the work that was left. A shard that is finished already is
/// left as it is, so that a whole job array can be submitted again. With `force`, another
/// run's checkpoint is discarded too.
EngineReport run_to_file(const Run& run, const Destination& destination, const EngineOptions& given,
                         const FileOptions& file);

}  // namespace dpchaos::detail
