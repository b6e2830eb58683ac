#include "viewer/canvas.hpp"

#include <fontconfig/fontconfig.h>

#include "report/png_writer.hpp"

namespace dpchaos::viewer {
namespace {

std::string find_font() {
  FcPattern* wanted = FcNameParse(reinterpret_cast<const FcChar8*>("DejaVu Sans,sans-serif"));
  FcConfigSubstitute(nullptr, wanted, FcMatchPattern);
  FcDefaultSubstitute(wanted);
  FcResult result{};
  FcPattern* found = FcFontMatch(nullptr, wanted, &result);
  FcPatternDestroy(wanted);
  FcChar8* file = nullptr;
  if (found == nullptr || FcPatternGetString(found, FC_FILE, 0, &file) != FcResultMatch) {
    throw std::runtime_error("the window needs a font; install one, such as DejaVu Sans");
  }
  std::string path = reinterpret_cast<const char*>(file);
  FcPatternDestroy(found);
  return path;
}

/// `fraction` is from 0 to 256.
void blend(Rgb& pixel, Rgb color, Rgb fraction) {
  const auto mix = [&](Rgb mask) {
    return ((color & mask) * fraction + (pixel & mask) * (256 - fraction)) >> 8U & mask;
  };
  pixel = mix(0xff00ff) | mix(0x00ff00);
}

}  // namespace

Canvas::Canvas(const Places& places)
    : surface_(checked(SDL_CreateRGBSurfaceWithFormat(0, places.window.width, places.window.height,
                                                      32, SDL_PIXELFORMAT_RGB888))) {
  static const std::string font = find_font();
  font_.reset(checked(TTF_OpenFont(font.c_str(), places.line * 7 / 10)));
}

void Canvas::fill(const Rect& rect, Rgb color) {
  const SDL_Rect area{rect.x, rect.y, rect.width, rect.height};
  SDL_FillRect(surface_.get(), &area, color);
}

void Canvas::line(Point from, Point to, double width, Rgb color, double opacity) {
  const double dx = to.x - from.x;
  const double dy = to.y - from.y;
  const double squared = dx * dx + dy * dy + 1e-12;
  if (!(squared < 1e9 && std::abs(from.x) + std::abs(from.y) < 1e6)) return;
  const double reach = width / 2 + 0.5;
  const double inverse = 1 / squared;
  const double slope = dx / (std::abs(dy) < 1e-6 ? 1e-6 : dy);
  const double slack = reach * std::sqrt(1 + slope * slope);
  const double left = std::max(std::min(from.x, to.x) - reach, 0.0);
  const double right = std::min(std::max(from.x, to.x) + reach, surface_->w - 1.0);
  const int last = std::min(static_cast<int>(std::max(from.y, to.y) + reach), surface_->h - 1);
  for (int y = std::max(static_cast<int>(std::min(from.y, to.y) - reach), 0); y <= last; ++y) {
    const double py = y + 0.5 - from.y;
    const double middle = from.x + py * slope - 0.5;
    const double end = std::min(middle + slack, right);
    for (auto x = static_cast<int>(std::clamp(middle - slack + 1, left, 1e6)); x <= end; ++x) {
      const double px = x + 0.5 - from.x;
      const double along = std::clamp((px * dx + py * dy) * inverse, 0.0, 1.0);
      const double off =
          std::sqrt((px - along * dx) * (px - along * dx) + (py - along * dy) * (py - along * dy));
      blend(row(y)[x], color, static_cast<Rgb>(256 * opacity * std::clamp(reach - off, 0.0, 1.0)));
    }
  }
}

SDL_Surface* Canvas::rendered(const std::string& words, Rgb color) {
  if (texts_.size() > 300) texts_.clear();
  Surface& cached = texts_[{words, color}];
  const SDL_Color parts{static_cast<Uint8>(color >> 16U), static_cast<Uint8>(color >> 8U),
                        static_cast<Uint8>(color), 255};
  if (!cached)
    cached.reset(checked(TTF_RenderUTF8_Blended(font_.get(), (words + " ").c_str(), parts)));
  return cached.get();
}

int Canvas::text(Point at, const std::string& words, Rgb color, double align, int most) {
  SDL_Surface* image = rendered(words, color);
  const SDL_Rect part{0, 0, std::min(image->w, most), image->h};
  SDL_Rect place{static_cast<int>(at.x - align * part.w), static_cast<int>(at.y) - part.h / 2, 0,
                 0};
  SDL_BlitSurface(image, &part, surface_.get(), &place);
  return part.w;
}

void Canvas::upright_text(Point at, const std::string& words, Rgb color) {
  const SDL_Surface* image = rendered(words, color);
  const Rect whole{0, 0, surface_->w, surface_->h};
  for (int j = 0; j < image->h; ++j) {
    const auto* source = reinterpret_cast<const Rgb*>(static_cast<const char*>(image->pixels) +
                                                      static_cast<long>(j) * image->pitch);
    for (int i = 0; i < image->w; ++i) {
      const Point to{at.x + j - image->h / 2.0, at.y - i + image->w / 2.0};
      if (whole.contains(to))
        blend(row(static_cast<int>(to.y))[static_cast<int>(to.x)], color, source[i] >> 24U);
    }
  }
}

void Canvas::save(const detail::Destination& destination) const {
  const int width = surface_->w;
  const auto fill = [&](std::size_t y, std::span<std::uint8_t> rgb) {
    SDL_ConvertPixels(width, surface_->h, SDL_PIXELFORMAT_RGB888, row(static_cast<int>(y)),
                      surface_->pitch, SDL_PIXELFORMAT_RGB24, rgb.data(), 3 * width);
  };
  const auto height = static_cast<std::size_t>(surface_->h);
  detail::write_png(destination, {static_cast<std::size_t>(width), height, fill, height});
}

}  // namespace dpchaos::viewer
