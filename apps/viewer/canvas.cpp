#include "viewer/canvas.hpp"

namespace dpchaos::viewer {
namespace {

/// `fraction` is from 0 to 256.
void blend(Rgb& pixel, Rgb color, Rgb fraction) {
  const auto mix = [&](Rgb mask) {
    return ((color & mask) * fraction + (pixel & mask) * (256 - fraction)) >> 8U & mask;
  };
  pixel = mix(0xff00ff) | mix(0x00ff00);
}

}  // namespace

Canvas::Canvas(const Places& places)
    : whole_(places.window),
      font_size_(places.line * 7 / 10),
      pixels_(static_cast<std::size_t>(whole_.width) * whole_.height) {}

void Canvas::fill(const Rect& rect, Rgb color) {
  const int left = std::max(rect.x, 0);
  for (int y = std::max(rect.y, 0); y < std::min(rect.bottom(), whole_.height); ++y)
    std::fill_n(row(y) + left, std::min(rect.right(), whole_.width) - left, color);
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
  const double right = std::min(std::max(from.x, to.x) + reach, whole_.width - 1.0);
  const int last = std::min(static_cast<int>(std::max(from.y, to.y) + reach), whole_.height - 1);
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

const Lettering& Canvas::lettering(const std::string& words) {
  if (texts_.size() > 300) texts_.clear();
  Lettering& cached = texts_[words];
  if (cached.shades.empty()) cached = lettering_of(words, font_size_);
  return cached;
}

void Canvas::put(int x, int y, Rgb color, std::uint8_t shade) {
  if (shade > 0 && whole_.contains({1.0 * x, 1.0 * y})) blend(row(y)[x], color, shade + 1U);
}

int Canvas::text(Point at, const std::string& words, Rgb color, double align, int most) {
  const auto& [width, height, shades] = lettering(words);
  const int shown = std::min(width, most);
  const int left = static_cast<int>(at.x - align * shown);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < shown; ++x)
      put(left + x, static_cast<int>(at.y) - height / 2 + y, color, shades[y * width + x]);
  }
  return shown;
}

void Canvas::upright_text(Point at, const std::string& words, Rgb color) {
  const auto& [width, height, shades] = lettering(words);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      put(static_cast<int>(at.x) - height / 2 + y, static_cast<int>(at.y) + width / 2 - x, color,
          shades[y * width + x]);
  }
}

}  // namespace dpchaos::viewer
