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

struct Places {
  Places(int width, int height) : window{0, 0, width, height} {
    line = std::clamp(std::min(width / 62, height / 34), 14, 40);
    const int half = width * 9 / 20;
    stage = {line / 2, 3 * line, half - line, height - 7 * line};
    const int side = std::max(std::min(width - half - 17 * line / 2, height - 9 * line), 16);
    map = {half + 7 * line / 2, (height - side) / 2 - 3 * line / 2, side, side};
  }

  Rect window;
  Rect stage;  ///< Where the pendulums swing.
  Rect map;
  int line;  ///< The height of a line of text.
};

}  // namespace dpchaos::viewer
