#include <fmt/format.h>

#include <utility>

#include "viewer/draw.hpp"

namespace dpchaos::viewer {
namespace {

struct Ticks {
  std::vector<std::pair<double, std::string>> marks;  ///< With their fractions of the axis.
  std::string title;
};

/// Round values. In a deep zoom they are counted from one that the title names.
Ticks ticks_of(const Span& span, const std::string& name, std::string_view units) {
  const double low = span.value_at(0);
  const double high = span.value_at(1);
  const std::string unit_text = units == "1" ? "" : fmt::format(" ({})", units);
  Ticks ticks{{}, name + unit_text};
  const auto mark = [&](double value, double shown) {
    if (value >= low && value <= high)
      ticks.marks.emplace_back(span.fraction_of(value), fmt::format("{:.5g}", shown));
  };
  if (span.log && high > 8 * low) {
    const int stride = 1 + static_cast<int>(std::log10(high / low) / 7);
    for (auto power = static_cast<int>(std::floor(std::log10(low))); std::pow(10, power) < high;
         power += stride) {
      for (const double digit : {1, 2, 5}) {
        if (digit == 1 || high < 500 * low)
          mark(digit * std::pow(10, power), digit * std::pow(10, power));
      }
    }
    return ticks;
  }
  if (!(high > low)) return ticks;
  const double decade = std::pow(10, std::floor(std::log10((high - low) / 3)));
  const double step = decade * ((high - low) / decade > 15 ? 5 : (high - low) / decade > 7 ? 2 : 1);
  const double middle = std::round((low + high) / 2 / step) * step;
  const bool deep = step < 1e-3 * std::abs(middle);
  if (deep) {
    const int decimals = std::max(0, static_cast<int>(std::lround(-std::log10(decade))));
    ticks.title = fmt::format("{} {} {:.{}f}{}", name, middle > 0 ? "−" : "+", std::abs(middle),
                              decimals, unit_text);
  }
  for (int i = -5; i <= 5; ++i)
    mark(middle + i * step, deep ? i * step : std::round(middle / step + i) * step + 0.0);
  return ticks;
}

void draw_axes(Canvas& canvas, const Session& session) {
  const Rect& map = session.places.map;
  const double line = session.places.line;
  for (std::size_t side = 0; side < 2; ++side) {
    Span span = session.explorer.spans()[side];
    const detail::Quantity quantity = span.swept();
    const auto [factor, units] = session.shown_units(quantity.units);
    span.center = span.log ? span.center + std::log(factor) : span.center * factor;
    span.width *= span.log ? 1 : factor;
    const Ticks ticks = ticks_of(span, std::string(quantity.name), units);
    for (const auto& [fraction, words] : ticks.marks) {
      const Point at = map.at_fraction(side == 0 ? Point{fraction, 0} : Point{0, fraction});
      canvas.line(at, side == 0 ? Point{at.x, at.y + 4} : Point{at.x - 4, at.y}, 1, dim_ink);
      canvas.text(side == 0 ? Point{at.x + 2, at.y + 0.7 * line} : Point{at.x - 3, at.y}, words,
                  dim_ink, side == 0 ? 0.5 : 1);
    }
    if (side == 0)
      canvas.text({map.center().x, map.bottom() + 1.7 * line}, ticks.title, dim_ink, 0.5);
    if (side == 1) canvas.upright_text({map.x - 3.4 * line, map.center().y}, ticks.title, dim_ink);
  }
}

Span color_span(const Explorer& explorer) {
  const bool log = explorer.variable().logarithmic;
  const auto warp = [log](double value) { return log ? std::log(value) : value; };
  const double low = warp(explorer.range().first);
  const double high = warp(explorer.range().second);
  // The range of the last map stands until the first cells of this one arrive.
  return high > low ? Span{{}, log, (low + high) / 2, high - low} : Span{{}, log, 1, 2};
}

void draw_film(Canvas& canvas, const Session& session, const LiveFilm& film) {
  static const std::vector<detail::Color> torus = detail::Torus::colors();
  const Rect& map = session.places.map;
  const int line = session.places.line;
  const std::size_t side = film.side;
  const auto& [time, rgb] = film.frame();
  for (int y = 0; y < map.height && !rgb.empty(); ++y) {
    for (int x = 0; x < map.width; ++x) {
      const std::uint8_t* cell = &rgb[3 * (y * side / map.height * side + x * side / map.width)];
      canvas.row(map.y + y)[map.x + x] = Rgb{cell[0]} << 16U | Rgb{cell[1]} << 8U | cell[2];
    }
  }
  draw_axes(canvas, session);
  canvas.text({1.0 * map.x, map.y - 0.9 * line}, fmt::format("both angles after {:.2f} s", time),
              ink);

  const Rect key{map.right() + line / 2, map.y, 3 * line, 3 * line};
  const auto step = [&](int at) {
    return detail::Torus::step_of(detail::pi * (2.0 * at / key.width - 1));
  };
  for (int y = 0; y < key.height; ++y) {
    for (int x = 0; x < key.width; ++x)
      canvas.row(key.bottom() - 1 - y)[key.x + x] =
          rgb_of(torus[step(y) * detail::Torus::steps + step(x)]);
  }
  canvas.text({key.center().x, key.bottom() + 0.7 * line}, "θ1 →", dim_ink, 0.5);
  canvas.text({key.center().x, key.bottom() + 1.7 * line}, "θ2 ↑", dim_ink, 0.5);
  canvas.text({key.center().x, key.bottom() + 2.7 * line}, "−π to π", dim_ink, 0.5);
}

}  // namespace

MapPainter::MapPainter() {
  const detail::ColorMap magma = detail::color_map("magma");
  for (std::size_t i = 0; i < scale_.size(); ++i)
    scale_[i] = rgb_of(magma[i * (magma.size() - 1) / 255]);
}

void MapPainter::paint_cells(const Explorer& explorer, int side) {
  const auto size = static_cast<std::size_t>(side);
  constexpr Rgb unknown = 0x1f242c;
  pixels_.assign(size * size, unknown);
  fate_colors_.clear();
  for (const std::string& meaning : explorer.fates().meanings)
    fate_colors_.push_back(rgb_of(detail::code_color(meaning, fate_colors_.size())));
  has_fate_.assign(fate_colors_.size(), false);
  const Span colors = color_span(explorer);
  const double low = colors.center - colors.width / 2;
  const double factor = 255 / colors.width;
  std::vector<const Layer*> layers = explorer.layers();
  std::ranges::reverse(layers);
  for (const Layer* layer : layers) {
    std::array<std::vector<std::size_t>, 2> cells;
    for (std::size_t axis = 0; axis < 2; ++axis) {
      for (int i = 0; i < side; ++i)
        cells[axis].push_back(layer->nearest(axis, explorer.spans()[axis], (i + 0.5) / side));
    }
    for (std::size_t y = 0; y < size; ++y) {
      if (cells[1][y] == Layer::outside) continue;
      Rgb* row = &pixels_[(size - 1 - y) * size];
      for (std::size_t x = 0; x < size; ++x) {
        if (row[x] != unknown || cells[0][x] == Layer::outside) continue;
        const std::size_t cell = cells[1][y] * layer->points[0].size() + cells[0][x];
        const std::uint8_t fate = layer->fates[cell];
        if (fate == Layer::pending) continue;
        if (fate != detail::Fates::has_value) has_fate_[fate] = true;
        row[x] = fate != detail::Fates::has_value
                     ? fate_colors_[fate]
                     : scale_[static_cast<std::size_t>(
                           std::clamp((layer->shades[cell] - low) * factor, 0.0, 255.0))];
      }
    }
  }
}

void MapPainter::draw_bar(Canvas& canvas, const Session& session) const {
  const Rect& map = session.places.map;
  const int line = session.places.line;
  const Rect bar{map.right() + line / 2, map.y, line * 2 / 3, map.height};
  for (int y = 0; y < bar.height; ++y)
    canvas.fill({bar.x, bar.bottom() - 1 - y, bar.width, 1}, scale_[255 * y / (bar.height - 1)]);
  const detail::Variable& variable = session.explorer.variable();
  const Ticks ticks = ticks_of(color_span(session.explorer), variable.long_name, variable.units);
  for (const auto& [fraction, words] : ticks.marks)
    canvas.text({bar.right() + 4.0, bar.at_fraction({0, fraction}).y}, words, dim_ink);
  canvas.upright_text({bar.right() + 3.2 * line, map.center().y}, ticks.title, dim_ink);

  Point at{1.0 * map.x, map.bottom() + 2.8 * line};
  for (std::size_t fate = 0; fate < has_fate_.size(); ++fate) {
    if (!has_fate_[fate]) continue;
    const std::string words = detail::with_spaces(session.explorer.fates().meanings[fate]);
    canvas.fill(
        {static_cast<int>(at.x), static_cast<int>(at.y) - line / 3, line * 2 / 3, line * 2 / 3},
        fate_colors_[fate]);
    at.x += 1.5 * line + canvas.text({at.x + line, at.y}, words, dim_ink);
  }
}

void MapPainter::draw(Canvas& canvas, const Session& session) {
  if (session.film) return draw_film(canvas, session, *session.film);
  const Explorer& explorer = session.explorer;
  const Rect& map = session.places.map;
  const double line = session.places.line;
  if (revision_ != explorer.revision() || side_ != map.width) paint_cells(explorer, map.width);
  revision_ = explorer.revision();
  side_ = map.width;
  for (int y = 0; y < map.height; ++y) {
    std::copy_n(&pixels_[static_cast<std::size_t>(y) * map.width], map.width,
                canvas.row(map.y + y) + map.x);
  }
  draw_axes(canvas, session);
  draw_bar(canvas, session);
  const bool busy = explorer.levels_done() < explorer.level_count();
  canvas.text({1.0 * map.x, map.y - 0.9 * line}, explorer.title() + (busy ? ", computing" : ""),
              ink);

  const detail::Setup& start = session.scene.experiments[0].setup;
  const auto& [across, up] = explorer.spans();
  if (const Point at =
          map.at_fraction({across.fraction_of(start[across.key]), up.fraction_of(start[up.key])});
      map.contains(at) && explorer.holds(start)) {
    canvas.line(at, at, 0.47 * line, background);
    canvas.line(at, at, 0.32 * line, 0x3ddc84);
  }
  if (const std::optional<Cell> cell = session.hovered(); cell && !session.places.is_tall()) {
    canvas.text({session.places.window.width - line / 2, session.places.window.height - 0.8 * line},
                session.cell_text(*cell), ink, 1);
  }
}

}  // namespace dpchaos::viewer
