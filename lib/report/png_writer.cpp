#include "report/png_writer.hpp"

#include <fmt/format.h>
#include <png.h>

#include <cstdio>
#include <memory>
#include <vector>

#include "dpchaos/errors.hpp"
#include "store/derived_file.hpp"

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

void encode(const Replacement& replacement, std::size_t width, std::size_t height,
            const RowFiller& fill) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      std::fopen(replacement.partial().c_str(), "wb"), std::fclose);
  Encoder encoder;
  bool written = file && encoder.attempt([&] {
    png_init_io(encoder.png, file.get());
    png_set_IHDR(encoder.png, encoder.info, static_cast<png_uint_32>(width),
                 static_cast<png_uint_32>(height), 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(encoder.png, encoder.info, PNG_sRGB_INTENT_PERCEPTUAL);
    // The pixels come from a few hundred colours, which repeat best unfiltered.
    png_set_filter(encoder.png, 0, PNG_FILTER_NONE);
    png_set_compression_level(encoder.png, 2);
    png_write_info(encoder.png, encoder.info);
  });
  std::vector<std::uint8_t> rgb(3 * width);
  for (std::size_t row = 0; written && row < height; ++row) {
    fill(row, rgb);
    written = encoder.attempt([&] { png_write_row(encoder.png, rgb.data()); });
  }
  written = written && encoder.attempt([&] { png_write_end(encoder.png, nullptr); }) &&
            std::fflush(file.get()) == 0;
  if (!written) replacement.fail();
}

}  // namespace

void write_png(const std::filesystem::path& path, std::size_t width, std::size_t height,
               const RowFiller& fill) {
  static_assert(longest_png_side <= PNG_USER_WIDTH_MAX);
  if (std::max(width, height) > longest_png_side) {
    throw InputError(fmt::format("an image can have at most {} pixels on a side; use --downsample",
                                 longest_png_side));
  }
  write_derived_file(path, [&](const Replacement& file) { encode(file, width, height, fill); });
}

}  // namespace dpchaos::detail
