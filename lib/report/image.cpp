#include "report/image.hpp"

#include <fmt/format.h>

#include "dpchaos/errors.hpp"
#include "report/png_writer.hpp"
#include "report/trust.hpp"

namespace dpchaos::detail {
namespace {

Coloring coloring_for(const StoredResult& result, const ImageOptions& options) {
  // The result says best why it lacks a variable.
  if (!options.variable.empty()) static_cast<void>(result.variable(options.variable));
  return {result.run(), {result.variables().begin(), result.variables().end()}, options};
}

}  // namespace

Picture::Picture(const StoredResult& result, const ImageOptions& options)
    : result_(result),
      coloring_(coloring_for(result, options)),
      variable_(result.variable(coloring_.variable.name)),
      slice_(choose_slice(variable_, options.slices)),
      columns_(slice_.box.count[slice_.x]),
      rows_(slice_.box.count[slice_.y]),
      k_(options.downsample) {
  const auto fits = [&](const std::optional<Variable>& other) {
    return !other || result.variable(other->name).axes == variable_.axes ||
           result.variable(other->name).axes == variable_.start_axes();
  };
  // A variable that sums up several starts has no reason of its own.
  if (!fits(coloring_.reason)) coloring_.reason.reset();
  if (!fits(coloring_.trusted) || !fits(coloring_.second))
    throw InputError("the variables of this image no longer lie on the same axes");
  if (!coloring_.needs_range()) return;
  Distribution values;
  result.scan(variable_, slice_.box,
              [&](const std::vector<double>& some) { add_shown(values, some, variable_); });
  if (values.count > 0) coloring_.set_range(color_range(values, variable_));
}

std::vector<double> Picture::read(const std::string& name, Box box) const {
  const StoredVariable& variable = result_.variable(name);
  box.offset.resize(variable.axes.size());
  box.count.resize(variable.axes.size());
  return result_.read(variable, box);
}

std::vector<Color> Picture::paint(std::size_t first_row, std::size_t end) const {
  Box box = slice_.box;
  box.offset[slice_.y] = first_row;
  box.count[slice_.y] = end - first_row;
  const auto read_if = [&](const std::optional<Variable>& other) {
    return other ? read(other->name, box) : std::vector<double>();
  };
  const std::vector<double> values = result_.read(variable_, box);
  const std::vector<double> seconds = read_if(coloring_.second);
  const std::vector<double> trusted = read_if(coloring_.trusted);
  std::vector<double> reasons = coloring_.reason ? read_if(coloring_.reason) : std::vector{0.0};
  if (const StoredVariable* present = result_.find(on_section_name);
      present != nullptr && coloring_.reason && present != &variable_) {
    const std::vector<double> cells = read(present->name, box);
    for (std::size_t i = 0; i < reasons.size(); ++i) {
      if (cells[i / (reasons.size() / cells.size())] == 0) reasons[i] = Fates::off_section;
    }
  }
  const auto is_doubtful = [&](std::size_t i) {
    const Dimension& last = *variable_.axes.back();
    const double time = !variable_.axis.starts_with(history_axis)
                            ? needed_time(result_.run(), variable_)
                            : abs(last.values[box.offset.back() + i % box.count.back()]);
    return Fates::is_doubtful(*coloring_.trusted, trusted[i / (values.size() / trusted.size())],
                              time);
  };
  const std::size_t values_per_reason = values.size() / reasons.size();
  std::vector<Color> colors;
  colors.reserve(values.size());
  for (const double reason : reasons) {
    for (std::size_t i = colors.size(), last = i + values_per_reason; i < last; ++i) {
      colors.push_back(
          coloring_.palette[coloring_.place_of(values[i], seconds.empty() ? 0 : seconds[i], reason,
                                               !trusted.empty() && is_doubtful(i))]);
    }
  }
  return colors;
}

void Picture::fill(std::size_t first_line, std::span<std::uint8_t> rgb) const {
  const std::size_t lines = rgb.size() / (3 * width());
  const std::size_t bottom = (height() - first_line - lines) * k_;
  std::vector<std::array<double, 3>> sums(width());
  std::uint8_t* next = rgb.data();
  Color last;
  std::array<std::uint8_t, 3> encoded = last.srgb();
  const auto put = [&](const Color& color) {
    if (color.light != last.light) encoded = (last = color).srgb();
    next = std::ranges::copy(encoded, next).out;
  };
  for (std::size_t end = std::min(bottom + lines * k_, rows_), first = 0; end > bottom;
       end = first) {
    first = end - std::min(rows_at_once(), end - bottom);
    const std::vector<Color> cells = paint(first, end);
    for (std::size_t y = end; y-- > first;) {
      const auto row = std::span(cells).subspan((y - first) * columns_, columns_);
      if (k_ == 1) {
        std::ranges::for_each(row, put);
        continue;
      }
      for (std::size_t x = 0; x < columns_; ++x) {
        for (std::size_t c = 0; c < 3; ++c) sums[x / k_][c] += row[x].light[c];
      }
      for (std::size_t x = 0; x < width() && y % k_ == 0; ++x) {
        const auto count =
            static_cast<double>(std::min(k_, rows_ - y) * std::min(k_, columns_ - x * k_));
        Color mean;
        for (std::size_t c = 0; c < 3; ++c)
          mean.light[c] = static_cast<float>(std::exchange(sums[x][c], 0) / count);
        put(mean);
      }
    }
  }
}

std::string Picture::write(const Destination& destination,
                           const std::function<void(double)>& on_progress) const {
  write_png(destination, {width(), height(), std::bind_front(&Picture::fill, this),
                          std::max<std::size_t>(rows_at_once() / k_, 1), on_progress});
  return fmt::format("{} x {}, {}{}{}, {} right and {} up; {}{}", width(), height(), variable_.name,
                     coloring_.second ? " and " + coloring_.second->name : "",
                     slice_.choices.empty() ? "" : " at " + alternatives(slice_.choices, "and"),
                     variable_.axes[slice_.x]->name, variable_.axes[slice_.y]->name,
                     coloring_.legend(),
                     withholds(result_, variable_)
                         ? std::string("; grey is unresolved\n") + how_to_keep_typical_values
                     : coloring_.trusted ? "; grey is untrusted"
                                         : "");
}

}  // namespace dpchaos::detail
