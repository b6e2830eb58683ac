#pragma once

#include "viewer/canvas.hpp"
#include "viewer/session.hpp"

namespace dpchaos::viewer {

/// The map with its axes and its colour bar.
class MapPainter {
 public:
  MapPainter();
  void draw(Canvas& canvas, const Session& session);

 private:
  void paint_cells(const Explorer& explorer, int side);
  void draw_bar(Canvas& canvas, const Session& session) const;

  std::array<Rgb, 256> scale_{};
  std::vector<Rgb> fate_colors_;
  std::vector<bool> has_fate_;  ///< Among the cells in view.
  std::vector<Rgb> pixels_;
  std::size_t revision_ = 0;
  int side_ = 0;
};

/// The whole window.
void draw(Canvas& canvas, MapPainter& map, const Session& session);

}  // namespace dpchaos::viewer
