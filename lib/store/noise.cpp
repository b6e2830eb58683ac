#include "store/noise.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace dpchaos::detail {
namespace {

class Blocks {
 public:
  explicit Blocks(std::string& to) : to_(to) {}

  void add_stored(std::string_view bytes) {
    do {
      const std::size_t size = std::min<std::size_t>(bytes.size(), 0xffff);
      add_bits(0, 3);
      add_bits(0, -count_ % 8);
      add_bits(size | (size ^ 0xffffU) << 16U, 32);
      to_ += bytes.substr(0, size);
      bytes.remove_prefix(size);
    } while (!bytes.empty());
  }

  /// Repeats the last byte, in the fixed Huffman code. The length is a multiple of 8.
  void add_run(std::size_t length) {
    add_bits(0b010, 3);
    for (std::size_t piece = 0; length > 0; length -= piece) {
      piece = std::min<std::size_t>(length, 256);
      const unsigned beyond = piece - 3;
      const unsigned extra_bits = std::bit_width(beyond) - 3;
      const unsigned symbol = 261 + 4 * extra_bits + (beyond >> extra_bits & 3U);
      symbol < 280 ? add_code(symbol - 256, 7) : add_code(symbol - 280 + 0xc0, 8);
      add_bits(beyond & ((1U << extra_bits) - 1), extra_bits);
      add_code(0, 5);  // A distance of 1.
    }
    add_code(0, 7);  // The end of the block.
  }

 private:
  void add_bits(std::uint64_t bits, unsigned count) {
    pending_ |= bits << count_;
    for (count_ += count; count_ >= 8; count_ -= 8, pending_ >>= 8U)
      to_ += static_cast<char>(pending_);
  }
  /// Huffman codes begin with their highest bit.
  void add_code(unsigned code, unsigned count) {
    while (count-- > 0) add_bits(code >> count & 1U, 1);
  }

  std::string& to_;
  std::uint64_t pending_ = 0;
  unsigned count_ = 0;
};

std::uint64_t word_at(std::string_view bytes, std::size_t at) {
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes[at], sizeof word);
  return word;
}

}  // namespace

bool deflate_noise(std::string_view bytes, std::string& to) {
  const std::size_t before = to.size();
  Blocks blocks(to);
  std::size_t written = 0;
  std::size_t words = 0;
  std::size_t equal_pairs = 0;
  for (std::size_t at = 1; at + 8 <= bytes.size(); at += 8) {
    std::size_t end = at;
    while (end + 8 <= bytes.size() && word_at(bytes, end) == word_at(bytes, end - 1)) end += 8;
    if (end >= at + 16) {
      blocks.add_stored(bytes.substr(written, at - written));
      blocks.add_run(end - at);
      at = written = end;
      continue;
    }
    equal_pairs += bytes[at] == bytes[at + 1] ? 1 : 0;
    // A stretch that comes again shows a pattern, such as the same members in every cell.
    const bool is_probed =
        ++words % 512 == 4 && bytes[at] != bytes[at + 1] && bytes[at + 6] != bytes[at + 7];
    const std::size_t ahead = std::min<std::size_t>(bytes.size() - at - 1, 1U << 15U);
    if (4 * equal_pairs > words + 32 ||
        (is_probed && memmem(&bytes[at + 1], ahead, &bytes[at], 8) != nullptr)) {
      to.resize(before);
      return false;
    }
  }
  blocks.add_stored(bytes.substr(written));
  return true;
}

}  // namespace dpchaos::detail
