#include "store/chunk.hpp"

#include <libdeflate.h>

#include <cstring>
#include <memory>

#include "store/noise.hpp"

namespace dpchaos::detail {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t checksum_size = 4;

/// As HDF5 computes it: over big-endian words, with sums that fold to 0xffff and not to 0.
std::uint32_t fletcher32(std::string_view bytes) {
  const auto fold = [](std::uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % 0xffff + 1; };
  const auto byte = [&](std::size_t i) -> std::uint64_t {
    return static_cast<std::uint8_t>(bytes[i]);
  };
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  for (std::size_t i = 0; i + 1 < bytes.size();) {
    for (const std::size_t end = std::min(i + (1U << 20U), bytes.size() - 1); i < end; i += 2)
      second += first += byte(i) << 8U | byte(i + 1);
    first = fold(first);
    second = fold(second);
  }
  if (bytes.size() % 2 == 1) second += first += byte(bytes.size() - 1) << 8U;
  return static_cast<std::uint32_t>(fold(second) << 16U | fold(first));
}

/// Swaps rows and columns in a square of 8 x 8 bytes.
void transpose(std::array<std::uint64_t, 8>& rows) {
  constexpr std::array<std::uint64_t, 3> masks{0x00ff00ff00ff00ff, 0x0000ffff0000ffff,
                                               0x00000000ffffffff};
#pragma GCC unroll 3
  for (unsigned level = 0; level < 3; ++level) {
    const unsigned gap = 1U << level;
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; ++i) {
      if ((i & gap) != 0) continue;
      const std::uint64_t swapped = (rows[i] >> 8 * gap ^ rows[i + gap]) & masks[level];
      rows[i] ^= swapped << 8 * gap;
      rows[i + gap] ^= swapped;
    }
  }
}

/// Calls `body(first, count)` for each group of up to 8 values, with a constant count for the full
/// ones.
template <class Body>
void in_eights(std::size_t size, const Body& body) {
  for (std::size_t first = 0; first + 8 <= size; first += 8)
    body(first, std::integral_constant<std::size_t, 8>());
  if (size % 8 != 0) body(size - size % 8, size % 8);
}

/// The first bytes of all values, then all their second bytes, and so on.
std::string shuffled(std::span<const double> values, ValueType type) {
  const std::size_t size = values.size();
  if (type == ValueType::int8) return {values.begin(), values.end()};
  std::string bytes(8 * size, '\0');
  in_eights(size, [&](std::size_t first, auto count) {
    std::array<std::uint64_t, 8> square{};
    for (std::size_t i = 0; i < count; ++i) {
      const double value = values[first + i];
      square[i] = type == ValueType::int64 ? static_cast<std::int64_t>(value)
                                           : std::bit_cast<std::int64_t>(value);
    }
    transpose(square);
    for (std::size_t i = 0; i < 8; ++i) std::memcpy(&bytes[i * size + first], &square[i], count);
  });
  return bytes;
}

std::vector<double> unshuffled(const std::vector<std::int8_t>& bytes, ValueType type) {
  if (type == ValueType::int8) return {bytes.begin(), bytes.end()};
  const std::size_t size = bytes.size() / 8;
  std::vector<double> values(size);
  in_eights(size, [&](std::size_t first, auto count) {
    std::array<std::uint64_t, 8> square{};
    for (std::size_t i = 0; i < 8; ++i) std::memcpy(&square[i], &bytes[i * size + first], count);
    transpose(square);
    for (std::size_t i = 0; i < count; ++i) {
      values[first + i] = type == ValueType::int64
                              ? static_cast<double>(static_cast<std::int64_t>(square[i]))
                              : std::bit_cast<double>(square[i]);
    }
  });
  return values;
}

template <class Object>
auto owned(Object* object, void (*release)(Object*)) {
  if (object == nullptr) throw std::bad_alloc();
  return std::unique_ptr<Object, void (*)(Object*)>(object, release);
}

}  // namespace

void pack_chunk(std::span<const double> values, ValueType type, std::string& to) {
  thread_local const auto compressor =
      owned(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  const std::string bytes = shuffled(values, type);
  const std::size_t first = to.size();
  to += "\x78\x01";  // The header of a zlib stream.
  std::string_view rest = bytes;
  // The last two bytes of a double hold its exponent, which compresses well.
  while (type == ValueType::float64 && values.size() >= 512 && rest.size() > 2 * values.size() &&
         deflate_noise(rest.substr(0, values.size()), to))
    rest.remove_prefix(values.size());
  const std::size_t end = to.size();
  const std::size_t room = libdeflate_deflate_compress_bound(compressor.get(), rest.size());
  to.resize(end + room);
  to.resize(end + libdeflate_deflate_compress(compressor.get(), rest.data(), rest.size(), &to[end],
                                              room));
  const std::uint32_t adler = __builtin_bswap32(libdeflate_adler32(1, bytes.data(), bytes.size()));
  to.append(reinterpret_cast<const char*>(&adler), sizeof adler);
  const std::uint32_t sum = fletcher32(std::string_view(to).substr(first));
  to.append(reinterpret_cast<const char*>(&sum), checksum_size);
}

std::optional<std::vector<double>> unpack_chunk(std::string_view bytes, ValueType type,
                                                std::size_t count) {
  if (bytes.size() < checksum_size) return std::nullopt;
  const std::string_view packed = bytes.substr(0, bytes.size() - checksum_size);
  const std::uint32_t sum = fletcher32(packed);
  if (std::memcmp(&sum, &bytes[packed.size()], checksum_size) != 0) return std::nullopt;
  const auto decompressor = owned(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  std::vector<std::int8_t> plain(count * (type == ValueType::int8 ? 1 : 8));
  if (libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), plain.data(),
                                 plain.size(), nullptr) != LIBDEFLATE_SUCCESS)
    return std::nullopt;
  return unshuffled(plain, type);
}

Index chunk_shape(const Index& shape, const Index& tile) {
  constexpr std::size_t largest = 1U << 17U;  // In values.
  if (product(tile) < 512) return piece_of(shape, 4096);
  // A chunk that divides the tile, or cuts an axis that the tile spans, keeps the tiles' borders.
  Index chunk = tile;
  for (std::size_t d = 0; d < chunk.size() && product(chunk) > 4 * largest; ++d) {
    const std::size_t most = std::max<std::size_t>(largest / (product(chunk) / chunk[d]), 1);
    for (chunk[d] = std::min(most, tile[d]); tile[d] != shape[d] && tile[d] % chunk[d] != 0;)
      --chunk[d];
  }
  return chunk;
}

}  // namespace dpchaos::detail
