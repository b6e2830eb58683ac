#include "io/tile_record.hpp"

#include <cstring>

namespace dpchaos::detail {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t head_size = 16;
constexpr std::size_t tail_size = 4;

template <class Value>
Value value_at(std::string_view bytes, std::size_t offset) {
  Value value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// Of the record that begins with these bytes; 0 if none can.
std::size_t record_size(const Plan& plan, std::string_view head) {
  if (head.size() < head_size || value_at<std::uint64_t>(head, 0) >= plan.tile_count()) return 0;
  return head_size +
         plan.box(value_at<std::uint64_t>(head, 0)).size() * plan.layout().bytes_per_start() +
         tail_size;
}

}  // namespace

std::string to_record(const Plan& plan, const Tile& tile, double seconds, std::uint32_t key) {
  std::string bytes;
  bytes.reserve(head_size + tile.box.size() * plan.layout().bytes_per_start() + tail_size);
  const auto add = [&](const auto* values, std::size_t count) {
    bytes.append(reinterpret_cast<const char*>(values), count * sizeof *values);
  };
  const std::uint64_t number = tile.number;
  add(&number, 1);
  add(&seconds, 1);
  for (std::size_t i = 0; i < tile.table.columns.size(); ++i) {
    const std::vector<double>& values = tile.table.columns[i].values;
    if (plan.layout().variables[i].codes.empty()) {
      add(values.data(), values.size());
    } else {
      add(std::vector<char>(values.begin(), values.end()).data(), values.size());
    }
  }
  const std::uint32_t sum = checksum(bytes, key);
  add(&sum, 1);
  return bytes;
}

Record from_record(const Plan& plan, std::string_view bytes, std::uint32_t key) {
  if (bytes.empty() || bytes.size() != record_size(plan, bytes)) return {};
  const std::size_t end = bytes.size() - tail_size;
  if (checksum(bytes.substr(0, end), key) != value_at<std::uint32_t>(bytes, end)) return {};
  Record record{plan.make_tile(value_at<std::uint64_t>(bytes, 0)), value_at<double>(bytes, 8)};
  const char* next = bytes.data() + head_size;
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

Scan scan_records(const Plan& plan, std::uint32_t key, const ByteSource& read, std::uint64_t offset,
                  const std::function<bool(const Record&)>& visit) {
  Scan scan{offset};
  for (std::string head; !scan.stopped && !(head = read(offset, head_size)).empty();) {
    const std::size_t size = record_size(plan, head);
    const Record record = from_record(plan, read(offset, size), key);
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
