#include "report/slice.hpp"

#include <fmt/format.h>

#include "dpchaos/errors.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {
namespace {

/// Throws std::invalid_argument, as parse_number does.
std::size_t point_of(const Dimension& axis, const std::string& text) {
  if (!axis.labels.empty()) {
    const auto found = std::ranges::find(axis.labels, text);
    if (found == axis.labels.end())
      throw std::invalid_argument("has no such name; " + suggestion(text, axis.labels));
    return static_cast<std::size_t>(found - axis.labels.begin());
  }
  const double wanted = parse_number(text, axis.units == "1" ? "" : axis.units).value;
  const auto [least, most] = std::ranges::minmax(axis.values);
  const double slack = larger((most - least) * 1e-3, abs(most) * 1e-15);
  if (wanted < least - slack || wanted > most + slack) {
    throw std::invalid_argument(
        fmt::format("runs from {} to {}{}", least, most,
                    axis.units.starts_with("rad")
                        ? " " + axis.units + "; for degrees, write deg after the number"
                        : ""));
  }
  const auto nearest =
      std::ranges::min_element(axis.values, {}, [&](double value) { return abs(value - wanted); });
  return static_cast<std::size_t>(nearest - axis.values.begin());
}

}  // namespace

std::vector<Cut> find_cuts(const std::vector<const Dimension*>& axes, const Names& cuts,
                           const std::string& owner) {
  Names names;
  for (const Dimension* axis : axes) names.push_back(axis->name);
  std::vector<Cut> all;
  for (const std::string& cut : cuts) {
    const auto refusal = [&](const std::string& cause) {
      return InputError(fmt::format("--slice {}: {}", in_quotes(cut), cause));
    };
    const std::size_t equals = cut.find('=');
    if (equals == std::string::npos) throw refusal("write AXIS=VALUE");
    const std::string name = cut.substr(0, equals);
    const auto found = std::ranges::find_if(
        names, [&](const std::string& each) { return each == name || each.ends_with("_" + name); });
    if (found == names.end())
      throw refusal(owner + " has no such axis; " + suggestion(name, names));
    const auto d = static_cast<std::size_t>(found - names.begin());
    if (std::ranges::count(all, d, &Cut::axis) > 0) throw refusal(*found + " is cut twice");
    try {
      all.push_back({d, point_of(*axes[d], cut.substr(equals + 1))});
    } catch (const std::invalid_argument& error) {
      throw refusal(*found + " " + error.what());
    }
  }
  return all;
}

std::map<std::string, std::size_t> points_by_axis(const std::vector<Dimension>& axes,
                                                  const Names& cuts, const std::string& owner) {
  std::vector<const Dimension*> all;
  all.reserve(axes.size());
  for (const Dimension& axis : axes) all.push_back(&axis);
  std::map<std::string, std::size_t> points;
  for (const Cut& cut : find_cuts(all, cuts, owner)) points[axes[cut.axis].name] = cut.point;
  return points;
}

Slice choose_slice(const StoredVariable& variable, const Names& cuts) {
  const auto& axes = variable.axes;
  Slice slice{Box::whole(variable.shape())};
  Index free(axes.size());
  std::iota(free.begin(), free.end(), 0);
  const auto cut_at = [&](std::size_t d, std::size_t point) {
    slice.box.offset[d] = point;
    slice.box.count[d] = 1;
    std::erase(free, d);
    const Dimension& axis = *axes[d];
    slice.choices.push_back(
        fmt::format("{} = {}", axis.name,
                    axis.labels.empty() ? fmt::to_string(axis.values[point]) : axis.labels[point]));
  };

  for (const Cut& cut : find_cuts(axes, cuts, variable.name)) cut_at(cut.axis, cut.point);

  for (std::size_t i = 0; i < free.size() && free.size() > 2;) {
    const Dimension& axis = *axes[free[i]];
    const bool history = axis.name == variable.axis && axis.name.starts_with(history_axis);
    if (axis.size() == 1 || std::ranges::count(variable.own_axes(), axis.name) > 0) {
      const auto latest =
          std::ranges::max_element(axis.values, {}, [](double time) { return abs(time); }) -
          axis.values.begin();
      cut_at(free[i], history ? static_cast<std::size_t>(latest) : 0);
    } else {
      ++i;
    }
  }
  if (free.size() != 2) {
    Names left;
    for (const std::size_t d : free) left.push_back(axes[d]->name);
    throw InputError(fmt::format(
        "an image needs two axes, and {} has {}{}", variable.name,
        left.empty() ? "none" : alternatives(left, "and"),
        left.size() > 2 ? fmt::format("; cut the others, as in --slice {}=VALUE", left[0]) : ""));
  }
  slice.y = free[0];
  slice.x = free[1];
  return slice;
}

}  // namespace dpchaos::detail
