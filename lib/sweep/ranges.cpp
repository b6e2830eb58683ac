#include "sweep/ranges.hpp"

#include "sweep/box.hpp"

namespace dpchaos::detail {
namespace {

/// The regions of one case. A region is a box over the axes, and last over the table's rows.
class Regions {
 public:
  Regions(const Run& run, std::size_t case_index, Spread spread)
      : run_(run),
        center_(run.center(case_index)),
        ties_(in_order(run.ties_of(case_index))),
        spread_(spread) {
    for (const Axis& axis : run.axes) whole_.append(0, axis.values.size());
    whole_.append(0, run.table.values.empty() ? 1 : run.table.rows);
  }

  [[nodiscard]] const Box& whole() const { return whole_; }

  [[nodiscard]] Ranges ranges(const Box& region) const {
    Ranges all{center_, center_};
    for (std::size_t d = 0; d < run_.axes.size(); ++d) {
      const Axis& axis = run_.axes[d];
      const auto values = std::span(axis.values).subspan(region.offset[d], region.count[d]);
      const std::array ends{values.front(), values.back()};
      const auto [least, most] =
          axis.form == Axis::Form::list ? std::ranges::minmax(values) : std::ranges::minmax(ends);
      all.set(axis.key, {least, most});
    }
    const StartTable& table = run_.table;
    for (std::size_t i = 0; i < table.keys.size() && !table.values.empty(); ++i) {
      const auto at = [&](std::size_t row) {
        return Interval(table.values[(region.offset.back() + row) * table.keys.size() + i]);
      };
      Interval range = at(0);
      for (std::size_t row = 1; row < region.count.back(); ++row) range = range.with(at(row));
      all.set(table.keys[i], range);
    }
    for (const Offset& width : run_.ensemble.spread) {
      if (find_tie(ties_, width.key) == nullptr) widen(all, width.key);
    }
    for (const Tie& tie : ties_) {
      if (tie.solve) {
        all.set(tie.key,
                tie.needs.empty() ? Interval(center_[tie.key]) : Interval(-infinity, infinity));
        continue;
      }
      all.set(tie.key,
              tie.formula.evaluate([&](std::size_t name) { return all[static_cast<Key>(name)]; }));
      widen(all, tie.key);
    }
    return all;
  }

  /// The axis along which the region is longest, of those that a formula or the pendulum depends
  /// on.
  [[nodiscard]] std::optional<std::size_t> axis_to_halve(const Box& region) const {
    std::optional<std::size_t> longest;
    for (std::size_t d = 0; d < region.count.size(); ++d) {
      if (region.count[d] > (longest ? region.count[*longest] : 1) && matters(d)) longest = d;
    }
    return longest;
  }

 private:
  [[nodiscard]] bool matters(std::size_t d) const {
    if (d == run_.axes.size()) return true;
    const Key key = run_.axes[d].key;
    const auto uses_it = [key](const Tie& tie) {
      return !tie.solve && std::ranges::count(tie.inputs(), key) > 0;
    };
    return !quantity(key).is_of_start() || std::ranges::any_of(ties_, uses_it);
  }

  void widen(Ranges& all, Key key) const {
    const Offset* width = run_.ensemble.spread_of(key);
    if (width == nullptr || spread_ == Spread::left_out) return;
    const auto around = [&](double center) {
      const double reach = run_.ensemble.reach(*width, center);
      return Interval(center - reach, center + reach);
    };
    all.set(key, around(all.least[key]).with(around(all.most[key])));
  }

  const Run& run_;
  Setup center_;
  Ties ties_;
  Spread spread_;
  Box whole_;
};

}  // namespace

Ranges ranges_of(const Run& run, Spread spread) {
  Ranges all;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    const Regions regions(run, i, spread);
    const Ranges own = regions.ranges(regions.whole());
    for (const Quantity& each : quantities)
      all.set(each.key, i == 0 ? own[each.key] : all[each.key].with(own[each.key]));
  }
  return all;
}

std::optional<BadCell> find_bad_cell(const Run& run, Spread spread,
                                     const std::function<bool(const Ranges&)>& is_sound) {
  std::size_t budget = 20'000'000;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    const Regions regions(run, i, spread);
    for (std::vector<Box> open{regions.whole()}; !open.empty();) {
      Box region = std::move(open.back());
      open.pop_back();
      const Ranges ranges = regions.ranges(region);
      if (is_sound(ranges)) continue;
      if (budget-- == 0) throw std::length_error("too many regions are in doubt");
      const std::optional<std::size_t> d = regions.axis_to_halve(region);
      if (!d)
        return BadCell{i, region.offset.back(),
                       Regions(run, i, Spread::left_out).ranges(region).least, ranges};
      Box second = region;
      second.offset[*d] += region.count[*d] /= 2;
      second.count[*d] -= region.count[*d];
      open.push_back(std::move(second));
      open.push_back(std::move(region));
    }
  }
  return std::nullopt;
}

}  // namespace dpchaos::detail
