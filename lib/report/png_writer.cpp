#include "report/png_writer.hpp"

#include <fmt/format.h>
#include <libdeflate.h>
#include <png.h>
#include <zlib.h>

#include <cstdio>
#include <memory>
#include <vector>

#include "dpchaos/errors.hpp"
#include "store/replacement.hpp"
#include "sweep/in_order.hpp"

namespace dpchaos::detail {
namespace {

struct Encoder {
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp self, png_const_charp) { png_longjmp(self, 1); }, nullptr);
  png_infop info = png_create_info_struct(png);

  ~Encoder() { png_destroy_write_struct(&png, &info); }

  /// libpng reports errors by longjmp, so `calls` may own nothing that needs a destructor.
  template <class Function>
  bool attempt(const Function& calls) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    calls();
    return true;
  }
};

/// Some rows, as a part of the image's one zlib stream. Each part ends on a byte and refers to no
/// other, so that they can be made side by side.
struct Band {
  std::vector<std::uint8_t> deflated;
  uLong adler = 0;
  std::size_t plain_size = 0;
};

Band encode_band(const PngSource& source, std::size_t index) {
  const std::size_t first = index * source.rows_per_band;
  const std::size_t rows = std::min(source.rows_per_band, source.height - first);
  const std::size_t row_size = 3 * source.width;
  std::vector<std::uint8_t> rgb(rows * row_size);
  source.fill(first, rgb);
  // Each row begins with its filter. The pixels come from a few hundred colours, which repeat best
  // with none.
  std::vector<std::uint8_t> plain(rows * (row_size + 1));
  for (std::size_t row = 0; row < rows; ++row)
    std::copy_n(&rgb[row * row_size], row_size, &plain[row * (row_size + 1) + 1]);

  Band band{std::vector<std::uint8_t>(plain.size() + plain.size() / 8 + 64),
            libdeflate_adler32(1, plain.data(), plain.size()), plain.size()};
  z_stream stream{.next_in = plain.data(),
                  .avail_in = static_cast<uInt>(plain.size()),
                  .next_out = band.deflated.data(),
                  .avail_out = static_cast<uInt>(band.deflated.size())};
  if (deflateInit2(&stream, 2, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  deflate(&stream, first + rows == source.height ? Z_FINISH : Z_SYNC_FLUSH);
  band.deflated.resize(stream.total_out);
  deflateEnd(&stream);
  return band;
}

void encode(const Replacement& replacement, const PngSource& source) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      std::fopen(replacement.partial().c_str(), "wb"), std::fclose);
  Encoder encoder;
  const bool begun = file && encoder.attempt([&] {
    png_init_io(encoder.png, file.get());
    png_set_IHDR(encoder.png, encoder.info, static_cast<png_uint_32>(source.width),
                 static_cast<png_uint_32>(source.height), 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(encoder.png, encoder.info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(encoder.png, encoder.info);
  });
  if (!begun) replacement.fail();
  const auto add_chunk = [&](const char* name, const std::vector<std::uint8_t>& bytes) {
    const auto write = [&] {
      png_write_chunk(encoder.png, reinterpret_cast<png_const_bytep>(name), bytes.data(),
                      bytes.size());
    };
    if (!encoder.attempt(write)) replacement.fail();
  };
  add_chunk("IDAT", {0x78, 0x01});  // The header of a zlib stream.
  uLong adler = 1;
  const std::size_t bands = (source.height - 1) / source.rows_per_band + 1;
  make_in_order(
      bands, [&](std::size_t i) { return encode_band(source, i); },
      [&](std::size_t i, const Band& band) {
        add_chunk("IDAT", band.deflated);
        adler = adler32_combine(adler, band.adler, static_cast<z_off_t>(band.plain_size));
        source.on_progress(static_cast<double>(i + 1) / static_cast<double>(bands));
      });
  std::vector<std::uint8_t> trailer(4);
  png_save_uint_32(trailer.data(), adler);
  add_chunk("IDAT", trailer);
  add_chunk("IEND", {});
  if (std::fflush(file.get()) != 0) replacement.fail();
}

}  // namespace

void write_png(const Destination& destination, const PngSource& source) {
  static_assert(longest_png_side <= PNG_USER_WIDTH_MAX);
  if (std::max(source.width, source.height) > longest_png_side) {
    throw InputError(fmt::format("an image can have at most {} pixels on a side; use --downsample",
                                 longest_png_side));
  }
  Replacement file(destination);
  encode(file, source);
  file.commit();
}

}  // namespace dpchaos::detail
