// Smooth lines and text on pixels in memory.
#pragma once

#include <map>
#include <string>

#include "report/colors.hpp"
#include "viewer/font.hpp"
#include "viewer/geometry.hpp"

namespace dpchaos::viewer {

using Rgb = std::uint32_t;
inline constexpr Rgb background = 0x14171c;
inline constexpr Rgb ink = 0xe6e9ee;
inline constexpr Rgb dim_ink = 0x98a2b0;
inline constexpr Rgb highlight = 0xffc857;

inline Rgb rgb_of(const detail::Color& color) {
  const auto [red, green, blue] = color.srgb();
  return Rgb{red} << 16U | Rgb{green} << 8U | blue;
}

class Canvas {
 public:
  explicit Canvas(const Places& places);

  void fill(const Rect& rect, Rgb color);
  /// With round ends, so a line of no length is a disc.
  void line(Point from, Point to, double width, Rgb color, double opacity = 1);
  /// `at` is the middle of the line's height. `align` is 0 for its left end there, and 1 for its
  /// right. Text wider than `most` pixels is cut. Returns its width.
  int text(Point at, const std::string& words, Rgb color, double align = 0, int most = 100'000);
  /// Centred, and running upwards.
  void upright_text(Point at, const std::string& words, Rgb color);

  [[nodiscard]] Rgb* row(int y) { return &pixels_[static_cast<std::size_t>(y) * whole_.width]; }
  [[nodiscard]] const Rect& whole() const { return whole_; }

 private:
  const Lettering& lettering(const std::string& words);
  void put(int x, int y, Rgb color, std::uint8_t shade);

  Rect whole_;
  int font_size_;
  std::vector<Rgb> pixels_;
  std::map<std::string, Lettering> texts_;
};

}  // namespace dpchaos::viewer
