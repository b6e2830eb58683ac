// Places in the window, in pixels from its top left.
#pragma once

#include <algorithm>
#include <cmath>

namespace dpchaos::viewer {

struct Point {
  double x = 0;
  double y = 0;
};

inline double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] int right() const { return x + width; }
  [[nodiscard]] int bottom() const { return y + height; }
  [[nodiscard]] Point center() const { return {x + width / 2.0, y + height / 2.0}; }
  [[nodiscard]] bool contains(Point p) const {
    return p.x >= x && p.x < right() && p.y >= y && p.y < bottom();
  }
  /// A pixel's middle, as fractions of the way right and up.
  [[nodiscard]] Point fraction_of(Point p) const {
    return {(p.x + 0.5 - x) / width, 1 - (p.y + 0.5 - y) / height};
  }
  [[nodiscard]] Point at_fraction(Point fraction) const {
    return {x + fraction.x * width, bottom() - fraction.y * height};
  }
};

/// Side by side, or one above the other if the window is taller than it is wide.
struct Places {
  struct Wishes {
    int width = 1200, height = 680;
    double density = 1;  ///< Of the pixels, beside those of an ordinary screen.
    bool has_map = true, has_trace = false;
  };

  explicit Places(const Wishes& wished)
      : wishes(wished), window{0, 0, wished.width, wished.height} {
    const int width = window.width, height = window.height;
    const int least = static_cast<int>(14 * wishes.density);
    line = is_tall() ? std::max(std::min(width / 27, height / 42), 4)
                     : std::max(std::min(width / 62, height / 34), least);
    Rect rest = window;
    if (is_tall()) {
      const int side = std::max(std::min(width - 19 * line / 2, height * 2 / 5), 16);
      map = {(width - side) / 2 - line / 2, height - side - 11 * line / 2, side, side};
      if (wishes.has_map) rest.height = map.y + line / 2;
    } else {
      const int half = width * 9 / 20;
      const int side = std::max(std::min(width - half - 17 * line / 2, height - 9 * line), 16);
      map = {half + 7 * line / 2, (height - side) / 2 - 3 * line / 2, side, side};
      if (wishes.has_map) rest.width = half;
    }
    stage = {line / 2, 7 * line / 2, rest.width - line, std::max(rest.height - 15 * line / 2, 16)};
    numbers = stage.bottom();
    if (!wishes.has_trace) return;
    trace = stage;
    if (stage.width > 3 * stage.height / 2) {
      trace.x += stage.width /= 2;
      trace.width = stage.width;
    } else {
      trace.height = stage.height * 2 / 5;
      trace.y += stage.height -= trace.height;
    }
    trace = {trace.x + 2 * line, trace.y + line / 2, trace.width - 5 * line / 2,
             trace.height - 2 * line};
  }

  [[nodiscard]] bool is_tall() const { return window.height > window.width; }
  [[nodiscard]] bool is_on_map(Point p) const { return wishes.has_map && map.contains(p); }

  Wishes wishes;
  Rect window;
  Rect stage;  ///< Where the pendulums swing.
  Rect map, trace;
  int numbers;  ///< Where the lines of the present state begin.
  int line;     ///< The height of a line of text.
};

}  // namespace dpchaos::viewer
