// A measure can compare each start with the central one: the case's, before any sweep or spread.
// That is easily a start that nobody meant.
#include <fmt/format.h>

#include "config/config_sections.hpp"

namespace dpchaos::detail {
namespace {

Field setting_of(const Field& root, const Quantity& each) {
  return root[section_of(each.key)][std::string(each.name)];
}

void check_swept_center(const Field& root, const Field& measure, const Axis& axis, const Run& run) {
  const Quantity& swept = quantity(axis.key);
  if (swept.group == Group::own) return;
  const Field setting = setting_of(root, swept);
  if (setting) return;
  if (swept.group == Group::rigid) {
    measure.refuse(
        fmt::format("compares with the pendulum before the sweep, which has no {}; set {}",
                    swept.name, setting.path()));
  }
  const double center = run.base[axis.key];
  const auto [least, most] = std::ranges::minmax(axis.values);
  const bool is_window = axis.form == Axis::Form::window;
  if (is_window ? center == axis.first : least <= center && center <= most) return;
  measure.doubt(
      fmt::format("compares with {} = {}, its default, and not with {}; set {}", swept.name, center,
                  is_window ? "the sweep's center" : "a point of the sweep", setting.path()));
}

void warn_of_unused_start(const Field& root, const Run& run) {
  for (const Quantity& each : quantities) {
    if (root["starts"] && run.table.sets(each.key) && run.base[each.key] != Setup()[each.key])
      setting_of(root, each).note_unused("the listed starts set it");
  }
}

}  // namespace

void check_center(const Field& root, const Run& run) {
  const auto user = std::ranges::find_if(
      run.requests, [](const Request& each) { return each.measure->uses_center(each); });
  if (user == run.requests.end()) return warn_of_unused_start(root, run);
  const Field measure =
      root["measure"].children()[static_cast<std::size_t>(user - run.requests.begin())];
  if (run.ensemble.shell) {
    measure.refuse(
        "compares with one central start, and a shell has none; remove against, so that each start "
        "gets a twin of its own");
  }
  if (std::ranges::all_of(run.axes, &Axis::stays_in_center) && !run.ensemble && !run.table) {
    if (!run.axes.empty()) {
      measure.refuse(
          fmt::format("would compare each start with itself, because {} has no value before the "
                      "sweep; sweep it "
                      "with center and width, or give perturb in place of against",
                      run.axes[0].own_name));
    }
    measure.refuse(
        "would compare each start with itself; add a sweep, a spread or starts, or give perturb in "
        "place of against");
  }
  if (run.table && !root["start"])
    measure.doubt("would compare with hanging rest; set start to what it should compare with");
  for (const Axis& axis : run.axes) check_swept_center(root, measure, axis, run);
  // The sweep and the table never reach this pendulum, so they have not shown that it can exist.
  Run central = run;
  std::erase_if(central.axes, [](const Axis& axis) { return !axis.stays_in_center(); });
  central.table = {};
  central.ensemble = {};
  check_cells(root, central);
}

}  // namespace dpchaos::detail
