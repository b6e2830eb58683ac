#include "report/image.hpp"

#include <fmt/format.h>

#include "dpchaos/errors.hpp"
#include "numeric/exponential.hpp"
#include "numeric/fast_fma.hpp"
#include "report/colors.hpp"
#include "report/png_writer.hpp"
#include "report/slice.hpp"

namespace dpchaos::detail {
namespace {

/// How values become colours.
struct Scale {
  std::function<Color(double)> color;
  std::string legend;
};

/// The last colour is for a cell that is masked, or whose reason is not known.
std::vector<Color> code_colors(const Variable& variable) {
  std::vector<Color> colors;
  for (const std::string& meaning : variable.codes)
    colors.push_back(code_color(meaning, colors.size()));
  colors.push_back(code_color("masked", 0));
  return colors;
}

Scale heyl_scale(const Run& run, const Variable& variable) {
  const Pendulum pendulum = run.center(0).pendulum;
  if (variable.units != "s" || !run.is_fixed(Key::l1) || !run.is_fixed(Key::g) || pendulum.g == 0) {
    throw InputError("--colors heyl needs a time, and one l1 and one g above 0 for all cells");
  }
  const double unit = sqrt(pendulum.l1 / pendulum.g);
  const std::array bands{Color::from_srgb(0x2ca02c), Color::from_srgb(0xd62728),
                         Color::from_srgb(0x8e44ad), Color::from_srgb(0x1f5fd6),
                         Color::from_srgb(0xffffff)};
  const auto color = [=](double time) {
    std::size_t band = 0;
    for (const double limit : {10.0, 100.0, 1000.0, 10000.0}) band += time > limit * unit ? 1 : 0;
    return bands[band];
  };
  return {color, fmt::format("green within {:.4g} s, then red, purple and blue for each tenfold",
                             10 * unit)};
}

/// The values that the variable's scale can show.
Distribution shown_values(const StoredResult& result, const StoredVariable& variable,
                          const Box& box) {
  Distribution all;
  result.scan(variable, box,
              [&](const std::vector<double>& values) { add_shown(all, values, variable); });
  return all;
}

Scale choose_scale(const StoredResult& result, const StoredVariable& variable, const Box& box,
                   const ImageOptions& options) {
  const std::vector<double>& range = options.color_range;
  if (!range.empty() && (options.colors == "heyl" || !variable.codes.empty())) {
    throw InputError("--color-range has no meaning for bands or codes");
  }
  if (options.colors == "heyl") return heyl_scale(result.run(), variable);
  if (!variable.codes.empty()) {
    return {[colors = code_colors(variable)](double code) {
              return colors[static_cast<std::size_t>(code)];
            },
            "a colour for each code"};
  }
  Distribution values = range.empty() ? shown_values(result, variable, box) : Distribution();
  const auto [low, high] =
      range.empty() ? color_range(values, variable) : std::pair(range[0], range[1]);
  const bool log = variable.logarithmic;
  if (!std::isfinite(high - low) || low >= high || (log && low <= 0)) {
    throw InputError(fmt::format("--color-range needs LOW < HIGH{}",
                                 log ? ", both above 0 on this log scale" : ""));
  }
  const auto warp = [log](double value) {
    return log ? with_fast_fma([value] { return logarithm(std::clamp(value, 1e-300, 1e300)); })
               : value;
  };
  const auto color = [=, map = ColorMap(options.colors), from = warp(low),
                      span = warp(high) - warp(low)](double value) {
    return map.at((warp(value) - from) / span);
  };
  if (range.empty() && values.count == 0) return {color, "no cell has a value on the colour scale"};
  const int digits = high - low < 0.01 * abs(high) ? 14 : 4;
  return {color, fmt::format("{} on a {} scale from {:.{}g} to {:.{}g}{}", options.colors,
                             log ? "log" : "linear", low, digits, high, digits,
                             variable.units == "1" ? "" : " " + variable.units)};
}

/// Colours the cells of a slice, a band of rows at a time.
class Painter {
 public:
  Painter(const StoredResult& result, const StoredVariable& variable, const Slice& slice,
          const Scale& scale, const StoredVariable* trusted)
      : result_(result),
        variable_(variable),
        slice_(slice),
        scale_(scale),
        trusted_(trusted),
        reason_(result.find(variable.explained_by.empty() ? "failed" : variable.explained_by)),
        reason_colors_(code_colors(reason_ != nullptr ? *reason_ : StoredVariable())) {
    if (reason_ != nullptr && variable.explained_by.empty())
      reason_colors_[0] = code_color("none_in_time", 0);
  }

  [[nodiscard]] std::vector<Color> paint(std::size_t first, std::size_t end) const {
    Box box = slice_.box;
    box.offset[slice_.y] = first;
    box.count[slice_.y] = end - first;
    const std::vector<double> values = result_.read(variable_, box);
    const std::vector<std::size_t> reasons = read_reasons(box);
    const std::vector<double> trusted =
        trusted_ != nullptr ? result_.read(*trusted_, box) : std::vector<double>();
    const Color grey = code_color("untrusted", 0);
    const std::size_t values_per_reason = values.size() / reasons.size();
    std::vector<Color> colors;
    colors.reserve(values.size());
    for (const std::size_t reason : reasons) {
      for (std::size_t i = colors.size(), last = i + values_per_reason; i < last; ++i) {
        colors.push_back(!trusted.empty() && trusted[i] == 0 && !is_failure(reason) ? grey
                         : std::isnan(values[i]) ? reason_colors_[reason]
                                                 : scale_.color(values[i]));
      }
    }
    return colors;
  }

 private:
  [[nodiscard]] bool is_failure(std::size_t reason) const {
    return reason + 1 < reason_colors_.size() && reason_->codes[reason] == "failed";
  }

  /// One for each start in the box. A variable that sums up several starts has none of its own.
  [[nodiscard]] std::vector<std::size_t> read_reasons(Box box) const {
    if (reason_ == nullptr || reason_->codes.empty() ||
        (reason_->axes != variable_.start_axes() && reason_->axes != variable_.axes))
      return {0};
    box.offset.resize(reason_->axes.size());
    box.count.resize(reason_->axes.size());
    std::vector<std::size_t> reasons;
    for (const double value : result_.read(*reason_, box))
      reasons.push_back(reason_->code_of(value));
    return reasons;
  }

  const StoredResult& result_;
  const StoredVariable& variable_;
  const Slice& slice_;
  const Scale& scale_;
  const StoredVariable* trusted_;
  const StoredVariable* reason_;
  std::vector<Color> reason_colors_;
};

/// Averages K x K cells into each pixel. The last row of cells is at the top.
struct Pixels {
  const Painter& painter;
  std::size_t columns, rows, k;
  std::size_t width = (columns - 1) / k + 1;
  std::size_t height = (rows - 1) / k + 1;
  std::size_t rows_at_once = std::max<std::size_t>((1U << 18U) / columns, 1);

  void fill(std::size_t first_line, std::span<std::uint8_t> rgb) const {
    const std::size_t lines = rgb.size() / (3 * width);
    const std::size_t bottom = (height - first_line - lines) * k;
    std::vector<std::array<double, 3>> sums(width);
    std::uint8_t* next = rgb.data();
    Color last;
    std::array<std::uint8_t, 3> encoded = last.srgb();
    const auto put = [&](const Color& color) {
      if (color.light != last.light) encoded = (last = color).srgb();
      next = std::ranges::copy(encoded, next).out;
    };
    for (std::size_t end = std::min(bottom + lines * k, rows), first = 0; end > bottom;
         end = first) {
      first = end - std::min(rows_at_once, end - bottom);
      const std::vector<Color> cells = painter.paint(first, end);
      for (std::size_t y = end; y-- > first;) {
        const auto row = std::span(cells).subspan((y - first) * columns, columns);
        if (k == 1) {
          std::ranges::for_each(row, put);
          continue;
        }
        for (std::size_t x = 0; x < columns; ++x) {
          for (std::size_t c = 0; c < 3; ++c) sums[x / k][c] += row[x].light[c];
        }
        for (std::size_t x = 0; x < width && y % k == 0; ++x) {
          const auto count =
              static_cast<double>(std::min(k, rows - y) * std::min(k, columns - x * k));
          Color mean;
          for (std::size_t c = 0; c < 3; ++c)
            mean.light[c] = static_cast<float>(std::exchange(sums[x][c], 0) / count);
          put(mean);
        }
      }
    }
  }
};

}  // namespace

Names color_scheme_names() {
  Names names = ColorMap::names();
  names.emplace_back("heyl");
  return names;
}

std::string write_image(const StoredResult& result, const ImageOptions& options,
                        const std::filesystem::path& path,
                        const std::function<void(double)>& on_progress) {
  const StoredVariable& variable =
      options.variable.empty() ? result.variables()[0] : result.variable(options.variable);
  const Slice slice = choose_slice(variable, options.slices);
  const Scale scale = choose_scale(result, variable, slice.box, options);
  const StoredVariable* trusted =
      options.mark_untrusted ? result.find(variable.trusted_by) : nullptr;
  if (options.mark_untrusted &&
      (trusted == nullptr || trusted->axes != variable.axes || trusted->codes.empty())) {
    throw InputError("--mark-untrusted needs a flip map that was run with verify");
  }
  const Painter painter(result, variable, slice, scale, trusted);
  const Pixels pixels{painter, slice.box.count[slice.x], slice.box.count[slice.y],
                      options.downsample};
  write_png(path, {pixels.width, pixels.height, std::bind_front(&Pixels::fill, &pixels),
                   std::max<std::size_t>(pixels.rows_at_once / pixels.k, 1), on_progress});
  return fmt::format("{} x {}, {}{}, {} right and {} up; {}", pixels.width, pixels.height,
                     variable.name,
                     slice.choices.empty() ? "" : " at " + alternatives(slice.choices, "and"),
                     variable.axes[slice.x]->name, variable.axes[slice.y]->name,
                     scale.legend + (options.mark_untrusted ? "; grey is untrusted" : ""));
}

}  // namespace dpchaos::detail
