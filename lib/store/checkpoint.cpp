#include "store/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "config/config.hpp"
#include "config/limits.hpp"
#include "dpchaos/errors.hpp"
#include "store/build_info.hpp"
#include "store/replacement.hpp"

namespace dpchaos::detail {

namespace fs = std::filesystem;

namespace {

constexpr std::chrono::seconds sync_interval(5);
constexpr std::string_view first_word = "dpchaos-checkpoint";

/// The lines of the header: its own size and checksum, the program, the shard with a checksum of
/// the listed starts, and the config.
struct Header {
  std::string text;
  std::string source{};
  Shard shard{};
  std::string config{};
};

std::string framed(const std::string& body) {
  return fmt::format("{} {} {}\n{}", first_word, body.size(), checksum(body), body);
}

std::string header_of(const Run& run, Shard shard) {
  return framed(fmt::format("{}\n{} {} starts:{}\n{}", build_info.source, shard.index, shard.count,
                            starts_digest(run), resolved_yaml(run)));
}

/// A kill or a machine that goes down may leave only the first letters, or zeros.
bool begins_as_checkpoint(const ByteSource& read) {
  const std::string start = read(0, first_word.size());
  return first_word.starts_with(start) || start.find_first_not_of('\0') == std::string::npos;
}

/// Nothing if it is damaged.
std::optional<Header> read_header(const ByteSource& read) {
  const std::string start = read(0, 64);
  std::string word;
  std::size_t size = 0;
  std::istringstream(start) >> word >> size;
  const std::string body = read(start.find('\n') + 1, std::min(size, 2 * limits::config_bytes));
  Header header{framed(body)};
  if (read(0, header.text.size()) != header.text) return std::nullopt;
  std::istringstream lines(body);
  lines >> header.source >> header.shard.index >> header.shard.count >> word;
  std::getline(lines.ignore(), header.config, '\0');
  if (!lines || header.shard.count > Shard::most) return std::nullopt;
  return header;
}

}  // namespace

fs::path checkpoint_path(const fs::path& output) { return output.string() + ".checkpoint"; }

std::uint32_t record_key(const Run& run, Shard shard) { return checksum(header_of(run, shard)); }

Checkpoint::Checkpoint(const fs::path& output, const Run& run, Shard shard)
    : path_(checkpoint_path(output)), header_(header_of(run, shard)), stamp_{checksum(header_)} {
  if (!fs::exists(path_)) return;
  const ByteSource read = bytes_of(path_);
  const std::optional<Header> header = read_header(read);
  found_ = !begins_as_checkpoint(read)            ? Found::other_file
           : !header                              ? Found::damaged
           : read(header->text.size(), 1).empty() ? Found::nothing
           : header->text == header_              ? Found::ours
           : header->source != build_info.source  ? Found::other_version
                                                  : Found::other_config;
}

Checkpoint::~Checkpoint() {
  syncer_ = {};
  if (descriptor_ < 0) return;
  if (tile_count() == 0) {
    remove();
    return;
  }
  fsync(descriptor_);
  close(descriptor_);
}

Scan Checkpoint::open(const std::function<bool(const Record&)>& restore) {
  Scan scan;
  if (found_ == Found::ours) {
    scan = scan_records(stamp_.key, bytes_of(path_), header_.size(), [&](const Record& record) {
      stamp_.earlier_seconds = larger(record.seconds, stamp_.earlier_seconds);
      return !restored_.insert(record.number).second || restore(record);
    });
    if (scan.stopped) return scan;
  } else {
    // A run that the lock has not shown may still have the old file open, and must not write here.
    unlink(path_.c_str());
  }
  descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor_ < 0 || ftruncate(descriptor_, static_cast<off_t>(scan.end)) != 0) fail();
  if (scan.end == 0) append(header_);
  // A kill loses nothing that was written. This is against a machine that goes down.
  syncer_ = std::jthread([this](const std::stop_token& leaving) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any alarm;
    while (!alarm.wait_for(lock, leaving, sync_interval, [&] { return leaving.stop_requested(); }))
      fsync(descriptor_);
  });
  return scan;
}

void Checkpoint::add(const Record& record) {
  append(record.bytes);
  ++added_;
}

void Checkpoint::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail();
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void Checkpoint::remove() {
  syncer_ = {};
  if (names_file(path_, descriptor_)) unlink(path_.c_str());
  close(descriptor_);
  descriptor_ = -1;
}

void Checkpoint::fail() const {
  throw std::runtime_error(
      fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

std::optional<Unfinished> inspect_checkpoint(const fs::path& output) {
  const fs::path path = checkpoint_path(output);
  if (!fs::exists(path)) return std::nullopt;
  const ByteSource read = bytes_of(path);
  const std::optional<Header> header = read_header(read);
  if (!header)
    throw InputError(
        fmt::format("cannot read {}: it is damaged, so a rerun starts over", path.string()));
  if (header->source != build_info.source) return Unfinished{header->config};
  const Plan plan(
      parse_config(header->config, "the config in " + path.string(), {}, {.stored = true}).run);
  std::unordered_set<std::size_t> done;
  double seconds = 0;
  scan_records(checksum(header->text), read, header->text.size(), [&](const Record& record) {
    done.insert(record.number);
    seconds = larger(record.seconds, seconds);
    return true;
  });
  return Unfinished{header->config,
                    plan.run(),
                    header->shard,
                    {{done.size(), header->shard.tiles_among(plan.tile_count()), seconds}}};
}

}  // namespace dpchaos::detail
