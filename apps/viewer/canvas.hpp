// Smooth lines and text on a surface in memory. SDL's own lines have jagged edges.
#pragma once

#include <SDL.h>
#include <SDL_ttf.h>

#include <map>
#include <memory>
#include <string>

#include "report/colors.hpp"
#include "store/destination.hpp"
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

struct SdlDeleter {
  void operator()(SDL_Surface* surface) const { SDL_FreeSurface(surface); }
  void operator()(TTF_Font* font) const { TTF_CloseFont(font); }
};
using Surface = std::unique_ptr<SDL_Surface, SdlDeleter>;

/// Throws SDL's error if the pointer is null.
template <class Type>
Type* checked(Type* pointer) {
  if (pointer == nullptr)
    throw std::runtime_error(std::string("the window failed: ") + SDL_GetError());
  return pointer;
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

  [[nodiscard]] Rgb* row(int y) const {
    return static_cast<Rgb*>(surface_->pixels) + static_cast<long>(y) * surface_->w;
  }
  [[nodiscard]] SDL_Surface* surface() const { return surface_.get(); }
  void save(const detail::Destination& destination) const;

 private:
  SDL_Surface* rendered(const std::string& words, Rgb color);

  Surface surface_;
  std::unique_ptr<TTF_Font, SdlDeleter> font_;
  std::map<std::pair<std::string, Rgb>, Surface> texts_;
};

}  // namespace dpchaos::viewer
