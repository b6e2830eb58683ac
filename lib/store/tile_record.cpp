#include "store/tile_record.hpp"

#include <cstring>

namespace dpchaos::detail {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8);
constexpr std::size_t tail_size = 4;

template <class Value>
Value value_at(std::string_view bytes, std::size_t offset) {
  Value value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

std::size_t head_size(const RecordFormat& format) {
  return 16 + (format.box_of_tile ? 0 : 16 * format.plan.computed().count.size());
}

/// Of the record that begins with these bytes; nothing if none can.
std::optional<Box> box_of(const RecordFormat& format, std::string_view head) {
  if (head.size() < head_size(format)) return std::nullopt;
  if (format.box_of_tile) return format.box_of_tile(value_at<std::uint64_t>(head, 0));
  Box box;
  for (std::size_t at = 16; at < head_size(format); at += 16)
    box.append(value_at<std::uint64_t>(head, at), value_at<std::uint64_t>(head, at + 8));
  // A damaged count must not make us read a whole run at once.
  const bool sound =
      format.plan.computed().contains(box) && box.size() > 0 &&
      (box.size() == 1 || box.size() * format.plan.layout().values_per_start() <= 1U << 26U);
  return sound ? std::optional(box) : std::nullopt;
}

std::size_t record_size(const RecordFormat& format, const Box& box) {
  return head_size(format) + box.size() * format.plan.layout().bytes_per_start() + tail_size;
}

}  // namespace

std::string to_record(const RecordFormat& format, const Tile& tile, double seconds) {
  const Plan& plan = format.plan;
  std::string bytes;
  bytes.reserve(record_size(format, tile.box));
  const auto add = [&](const auto* values, std::size_t count) {
    bytes.append(reinterpret_cast<const char*>(values), count * sizeof *values);
  };
  add(&tile.number, 1);
  add(&seconds, 1);
  for (std::size_t d = 0; d < tile.box.count.size(); ++d) {
    add(&tile.box.offset[d], 1);
    add(&tile.box.count[d], 1);
  }
  for (std::size_t i = 0; i < tile.table.columns.size(); ++i) {
    const std::vector<double>& values = tile.table.columns[i].values;
    if (plan.layout().variables[i].codes.empty()) {
      add(values.data(), values.size());
    } else {
      add(std::vector<char>(values.begin(), values.end()).data(), values.size());
    }
  }
  const std::uint32_t sum = checksum(bytes, format.key);
  add(&sum, 1);
  return bytes;
}

Record from_record(const RecordFormat& format, std::string_view bytes) {
  const Plan& plan = format.plan;
  const std::optional<Box> box = box_of(format, bytes);
  if (!box || bytes.size() != record_size(format, *box)) return {};
  const std::size_t end = bytes.size() - tail_size;
  if (checksum(bytes.substr(0, end), format.key) != value_at<std::uint32_t>(bytes, end)) return {};
  Record record{plan.make_tile(value_at<std::uint64_t>(bytes, 0), *box),
                value_at<double>(bytes, 8)};
  const char* next = bytes.data() + head_size(format);
  for (std::size_t i = 0; i < record.tile->table.columns.size(); ++i) {
    std::vector<double>& values = record.tile->table.columns[i].values;
    const bool coded = !plan.layout().variables[i].codes.empty();
    if (coded) {
      std::copy_n(next, values.size(), values.begin());
    } else {
      std::memcpy(values.data(), next, 8 * values.size());
    }
    next += values.size() * (coded ? 1 : 8);
  }
  return record;
}

Scan scan_records(const RecordFormat& format, const ByteSource& read, std::uint64_t offset,
                  const std::function<bool(const Record&)>& visit) {
  Scan scan{offset};
  for (std::string head; !scan.stopped && !(head = read(offset, head_size(format))).empty();) {
    const std::optional<Box> box = box_of(format, head);
    const std::size_t size = box ? record_size(format, *box) : 0;
    const Record record = from_record(format, read(offset, size));
    scan.damaged = scan.damaged || !record.tile;
    if (size == 0) break;  // Without its size, the next record cannot be found.
    offset += size;
    if (!record.tile) continue;
    scan.end = offset;
    scan.stopped = !visit(record);
  }
  return scan;
}

}  // namespace dpchaos::detail
