#include "store/tile_record.hpp"

#include <cstring>

#include "store/chunk.hpp"

namespace dpchaos::detail {
namespace {

constexpr std::size_t word_size = 8;
constexpr std::size_t head_size = 2 * word_size;

void put_word(std::string& bytes, std::size_t at, std::uint64_t word) {
  std::memcpy(&bytes[at], &word, word_size);
}

void add_word(std::string& bytes, std::uint64_t word) {
  bytes.append(reinterpret_cast<const char*>(&word), word_size);
}

/// 0 past the end.
std::uint64_t take_word(std::string_view& bytes) {
  std::uint64_t word = 0;
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&word), word_size));
  return word;
}

/// Of the record that begins with these bytes; 0 if none can.
std::size_t record_size(std::string_view head, std::uint32_t key) {
  const std::uint32_t expected = checksum(head.substr(0, word_size), key);
  const std::size_t size = take_word(head);
  return head.size() >= word_size && take_word(head) == expected && size > head_size + word_size
             ? size
             : 0;
}

void add_piece(std::string& bytes, std::size_t variable, ValueType type, const Box& box,
               std::span<const double> values) {
  add_word(bytes, variable);
  add_word(bytes, box.count.size());
  for (std::size_t d = 0; d < box.count.size(); ++d) {
    add_word(bytes, box.offset[d]);
    add_word(bytes, box.count[d]);
  }
  add_word(bytes, 0);
  const std::size_t first = bytes.size();
  pack_chunk(values, type, bytes);
  put_word(bytes, first - word_size, bytes.size() - first);
}

void add_pieces(std::string& bytes, const Plan& plan, const Tile& tile,
                const std::atomic<bool>& stopped) {
  for (std::size_t i = 0; i < tile.table.columns.size(); ++i) {
    const Variable& variable = plan.layout().variables[i];
    const std::vector<double>& values = tile.table.columns[i].values;
    const Chunking chunking(plan, variable);
    Box box = tile.box;
    for (const std::size_t size : plan.layout().own_shape(variable)) box.append(0, size);
    const std::vector<Box> chunks = blocks_over(box, chunking.chunk);
    for (const Box& chunk : chunks) {
      if (stopped && chunks.size() > 4) throw Abandoned();
      const Box shared = chunk.within(box);
      const Box& piece = shared == chunk.within(Box::whole(chunking.shape)) ? chunk : shared;
      std::vector<double> part(piece == box ? 0 : piece.size());
      if (!part.empty()) copy_shared(box, values, piece, part);
      add_piece(bytes, i, type_of(variable), piece, part.empty() ? values : part);
    }
  }
}

}  // namespace

Chunking::Chunking(const Plan& plan, const Variable& variable)
    : shape(plan.layout().start_shape()) {
  Index tile = plan.tile_shape();
  for (const std::size_t size : plan.layout().own_shape(variable))
    tile.push_back(shape.emplace_back(size));
  chunk = chunk_shape(shape, tile);
}

std::string to_record(const Plan& plan, const Tile& tile, std::uint32_t key, double seconds,
                      const std::atomic<bool>& stopped) {
  std::string bytes(head_size, '\0');
  add_word(bytes, tile.number);
  add_word(bytes, tile.box.size());
  add_word(bytes, std::bit_cast<std::uint64_t>(seconds));
  add_pieces(bytes, plan, tile, stopped);
  if (const std::unique_ptr<Tile> mirror = plan.mirror(tile))
    add_pieces(bytes, plan, *mirror, stopped);
  put_word(bytes, 0, bytes.size() + word_size);
  put_word(bytes, word_size, checksum(std::string_view(bytes).substr(0, word_size), key));
  add_word(bytes, checksum(bytes, key));
  return bytes;
}

std::optional<Record> from_record(std::string_view bytes, std::uint32_t key) {
  if (bytes.empty() || bytes.size() != record_size(bytes, key)) return std::nullopt;
  std::string_view rest = bytes.substr(0, bytes.size() - word_size);
  std::string_view tail = bytes.substr(rest.size());
  if (checksum(rest, key) != take_word(tail)) return std::nullopt;
  rest.remove_prefix(head_size);
  Record record{bytes, take_word(rest), take_word(rest), std::bit_cast<double>(take_word(rest))};
  while (!rest.empty()) {
    Record::Piece& piece = record.pieces.emplace_back(Record::Piece{take_word(rest)});
    for (std::size_t rank = take_word(rest); rank > 0 && !rest.empty(); --rank) {
      const std::size_t first = take_word(rest);
      piece.box.append(first, take_word(rest));
    }
    const std::size_t size = take_word(rest);
    piece.packed = rest.substr(0, size);
    rest.remove_prefix(piece.packed.size());
  }
  return record;
}

EngineReport compute_records(const Plan& plan, const EngineOptions& options,
                             const RecordStamp& stamp, const RecordSink& consume) {
  using Clock = std::chrono::steady_clock;
  EngineOptions packing = options;
  packing.on_computed = [&, began = Clock::now()](Tile& tile, const std::atomic<bool>& stopped) {
    const double seconds = std::chrono::duration<double>(Clock::now() - began).count();
    tile.record = to_record(plan, tile, stamp.key, stamp.earlier_seconds + seconds, stopped);
    tile.table.columns.clear();
  };
  return compute(plan, packing,
                 [&](const Tile& tile) { consume(from_record(tile.record, stamp.key).value()); });
}

Scan scan_records(std::uint32_t key, const ByteSource& read, std::uint64_t offset,
                  const std::function<bool(const Record&)>& visit) {
  Scan scan{offset};
  for (std::string head; !scan.stopped && !(head = read(offset, head_size)).empty();) {
    const std::size_t size = record_size(head, key);
    const std::string bytes = read(offset, size);
    const std::optional<Record> record = from_record(bytes, key);
    scan.damaged = scan.damaged || !record;
    if (size == 0) break;  // Without its size, the next record cannot be found.
    offset += size;
    if (!record) continue;
    scan.end = offset;
    scan.stopped = !visit(*record);
  }
  return scan;
}

}  // namespace dpchaos::detail
