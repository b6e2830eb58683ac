#include "api/run_to_file.hpp"

#include <fmt/format.h>

#include "config/config.hpp"
#include "dpchaos/errors.hpp"
#include "numeric/default_arithmetic.hpp"
#include "store/checkpoint.hpp"
#include "store/input_file.hpp"
#include "store/replacement.hpp"

namespace dpchaos::detail {
namespace {

namespace fs = std::filesystem;
using Found = Checkpoint::Found;

/// Thrown to leave a long write when `on_progress` asks to stop.
struct Stopped {};

void refuse_other_checkpoint(const fs::path& output, Found found) {
  const char* holds =
      found == Found::other_config    ? "holds an unfinished run of another config or shard"
      : found == Found::other_version ? "holds an unfinished run of another version of dpchaos"
      : found == Found::other_file    ? "exists, and is no checkpoint of dpchaos"
                                      : nullptr;
  if (holds == nullptr) return;
  throw InputError(fmt::format("{} {}; give --force to discard it, or another name",
                               checkpoint_path(output).string(), holds));
}

/// The options for the tiles of the shard that the checkpoint lacks.
EngineOptions for_the_rest(const EngineOptions& options, const Plan& plan, Shard shard,
                           std::size_t own_tiles, const Checkpoint& checkpoint) {
  EngineOptions rest = options;
  rest.tiles = [&, shard, next = all_tiles(plan)] {
    std::optional<std::size_t> tile = next();
    while (tile && (!shard.owns(*tile, plan.tile_count()) || checkpoint.restored().contains(*tile)))
      tile = next();
    return tile;
  };
  const auto left = static_cast<double>(own_tiles - checkpoint.restored().size());
  rest.on_progress = [&, scale = static_cast<double>(plan.tile_count()) / larger(left, 1.0)](
                         double done) { return options.on_progress(smaller(done * scale, 1.0)); };
  return rest;
}

}  // namespace

bool is_own_result(const fs::path& output, const Run& run, Shard shard) {
  try {
    const InputFile existing(output);
    return existing.shard == shard && existing.provenance.source == build_info.source &&
           existing.provenance.config == resolved_yaml(run) &&
           existing.provenance.starts == starts_digest(run);
  } catch (const InputError&) {
    return false;
  }
}

EngineReport run_to_file(const Run& run, const Destination& destination, const EngineOptions& given,
                         const FileOptions& file) {
  const DefaultArithmetic arithmetic;
  const fs::path& output = destination.path;
  find_isa(given.isa);
  for (const fs::path& input : destination.inputs) {
    if (std::error_code missing; fs::equivalent(input, checkpoint_path(output), missing))
      throw InputError(input.string() + " is an input, and the checkpoint needs its name");
  }
  if (file.shard && !destination.force && !fs::exists(checkpoint_path(output)) &&
      is_own_result(output, run, file.shard)) {
    file.on_note(output.string() + " is finished already");
    return {.complete = true};
  }
  const Plan plan(run);
  const std::size_t own_tiles = file.shard.tiles_among(plan.tile_count());
  double progress = 0;
  EngineOptions options = given;
  options.on_progress = [&](double done) {
    return !given.on_progress || given.on_progress(progress = done);
  };
  const auto on_work = [&] {
    if (!options.on_progress(progress)) throw Stopped();
  };
  // A run that is killed just after it has published leaves both its result and its checkpoint.
  Destination target = destination;
  target.force |= Checkpoint(output, run, file.shard).found() == Found::ours &&
                  is_own_result(output, run, file.shard);
  const std::unique_ptr<Writer> writer =
      file.shard ? shard_writer(target, plan, file.shard, record_key(run, file.shard))
                 : result_writer(target, plan, {on_work});
  Checkpoint checkpoint(output, run, file.shard);
  if (!destination.force) refuse_other_checkpoint(output, checkpoint.found());
  const std::string name = checkpoint_path(output).string();
  const auto kept = [&] { return part_of_all(checkpoint.tile_count(), own_tiles, "tile"); };

  EngineReport report;
  try {
    const Scan scan = checkpoint.open([&](const Record& record) {
      writer->write(record);
      return options.on_progress(0);
    });
    if (scan.stopped) return report;
    if (scan.damaged || checkpoint.found() == Found::damaged) {
      file.on_note(fmt::format(
          "warning: {} is torn or damaged; the tiles that it lost are computed again", name));
    }
    if (checkpoint.tile_count() > 0)
      file.on_note(fmt::format("Resuming from {}, which has {}", name, kept()));

    const RecordStamp stamp = checkpoint.stamp();
    report = file.computer(plan, for_the_rest(options, plan, file.shard, own_tiles, checkpoint),
                           stamp, [&](const Record& record) {
                             if (file.checkpointed) checkpoint.add(record);
                             writer->write(record);
                           });
    report.seconds += stamp.earlier_seconds;
    if (report.complete)
      writer->finish({resolved_yaml(run), starts_digest(run), report, run.angles});
  } catch (const Stopped&) {
    report.complete = false;
  } catch (const NameTaken&) {
    checkpoint.remove();
    throw;
  } catch (const std::runtime_error& error) {
    if (checkpoint.tile_count() == 0) throw;
    throw std::runtime_error(
        fmt::format("{}; the same command goes on from {}", error.what(), kept()));
  }
  if (report.complete) {
    file.on_published(report);
    checkpoint.remove();
  } else if (checkpoint.tile_count() > 0) {
    file.on_note(fmt::format("{} has {}; the same command goes on from there", name, kept()));
  }
  return report;
}

}  // namespace dpchaos::detail
