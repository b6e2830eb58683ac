#include "viewer/font.hpp"

#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

#include <algorithm>
#include <cmath>

#include "embedded.hpp"
#include "text/text.hpp"

namespace dpchaos::viewer {

Lettering lettering_of(const std::string& words, int size) {
  static const stbtt_fontinfo font = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(font_files()[0].bytes.data()), 0);
    return info;
  }();
  const float scale = stbtt_ScaleForMappingEmToPixels(&font, static_cast<float>(size));
  const std::u32string letters = detail::letters_of(words);
  std::vector<float> places{1};
  for (const char32_t letter : letters) {
    int advance = 0;
    stbtt_GetCodepointHMetrics(&font, static_cast<int>(letter), &advance, nullptr);
    places.push_back(places.back() + scale * static_cast<float>(advance));
  }
  Lettering all{static_cast<int>(places.back()) + size / 3, size * 5 / 4 + 1};
  all.shades.resize(static_cast<std::size_t>(all.width) * all.height);
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const float whole = std::floor(places[i]);
    int width = 0, height = 0, left = 0, top = 0;
    unsigned char* glyph = stbtt_GetCodepointBitmapSubpixel(&font, scale, scale, places[i] - whole,
                                                            0, static_cast<int>(letters[i]), &width,
                                                            &height, &left, &top);
    left += static_cast<int>(whole);
    top += size;
    for (int y = std::max(top, 0); y < std::min(top + height, all.height); ++y) {
      for (int x = std::max(left, 0); x < std::min(left + width, all.width); ++x) {
        std::uint8_t& shade = all.shades[y * all.width + x];
        shade =
            static_cast<std::uint8_t>(std::min(shade + glyph[(y - top) * width + x - left], 255));
      }
    }
    stbtt_FreeBitmap(glyph, nullptr);
  }
  return all;
}

}  // namespace dpchaos::viewer
