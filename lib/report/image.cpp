#include "report/image.hpp"

#include <fmt/format.h>

#include "dpchaos/errors.hpp"
#include "numeric/exponential.hpp"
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
    return log ? logarithm(std::clamp(value, 1e-300, 1e300)) : value;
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

/// Colours the cells of a slice, one row at a time.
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

  /// Rows are read in bands, downwards.
  std::span<const Color> row(std::size_t y) {
    const std::size_t width = slice_.box.count[slice_.x];
    if (colors_.empty() || y < first_row_)
      paint_band(y - std::min(y, (std::size_t{1} << 16U) / width), y + 1);
    return std::span(colors_).subspan((y - first_row_) * width, width);
  }

 private:
  void paint_band(std::size_t first, std::size_t end) {
    Box box = slice_.box;
    box.offset[slice_.y] = first_row_ = first;
    box.count[slice_.y] = end - first;
    const std::vector<double> values = result_.read(variable_, box);
    const std::vector<std::size_t> reasons = read_reasons(box);
    const std::size_t values_per_reason = values.size() / reasons.size();
    colors_.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      colors_[i] = std::isnan(values[i]) ? reason_colors_[reasons[i / values_per_reason]]
                                         : scale_.color(values[i]);
    }
    if (trusted_ == nullptr) return;
    const std::vector<double> trusted = result_.read(*trusted_, box);
    const Color grey = code_color("untrusted", 0);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t reason = reasons[i / values_per_reason];
      const bool failed = reason + 1 < reason_colors_.size() && reason_->codes[reason] == "failed";
      if (trusted[i] == 0 && !failed) colors_[i] = grey;
    }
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
  std::vector<Color> colors_;
  std::size_t first_row_ = 0;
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
  Painter painter(result, variable, slice, scale, trusted);

  const std::size_t k = options.downsample;
  const std::size_t columns = slice.box.count[slice.x];
  const std::size_t rows = slice.box.count[slice.y];
  const std::size_t width = (columns - 1) / k + 1;
  const std::size_t height = (rows - 1) / k + 1;
  write_png(path, width, height, [&](std::size_t line, std::span<std::uint8_t> rgb) {
    on_progress(static_cast<double>(line) / static_cast<double>(height));
    const std::size_t bottom = (height - 1 - line) * k;
    const std::size_t top = std::min(bottom + k, rows);
    std::vector<std::array<double, 3>> sums(width);
    for (std::size_t y = top; y-- > bottom;) {
      const std::span<const Color> cells = painter.row(y);
      for (std::size_t x = 0; x < columns; ++x) {
        for (std::size_t c = 0; c < 3; ++c) sums[x / k][c] += cells[x].light[c];
      }
    }
    for (std::size_t x = 0; x < width; ++x) {
      const auto cells = static_cast<double>((top - bottom) * std::min(k, columns - x * k));
      Color mean;
      for (std::size_t c = 0; c < 3; ++c) mean.light[c] = static_cast<float>(sums[x][c] / cells);
      std::ranges::copy(mean.srgb(), &rgb[3 * x]);
    }
  });
  return fmt::format("{} x {}, {}{}, {} right and {} up; {}", width, height, variable.name,
                     slice.choices.empty() ? "" : " at " + alternatives(slice.choices, "and"),
                     variable.axes[slice.x]->name, variable.axes[slice.y]->name,
                     scale.legend + (options.mark_untrusted ? "; grey is untrusted" : ""));
}

}  // namespace dpchaos::detail
