#include <fmt/format.h>

#include "config/config_sections.hpp"
#include "config/limits.hpp"
#include "sweep/ranges.hpp"

namespace dpchaos::detail {
namespace {

void check_shell(const Field& root, const Run& run) {
  const Ranges ranges = ranges_of(run);
  const Field energy = settings_of(root, *run.ensemble.shell)[0];
  for (const Key key : start_keys) {
    for (const Field& field : settings_of(root, key)) {
      field.refuse_key("cannot be set: " + energy.path() + " draws the whole start");
    }
  }
  for (const Key key :
       {Key::damping1, Key::damping2, Key::shake_x, Key::shake_y, Key::torque1, Key::torque2}) {
    if (ranges[key].size() == 0) continue;
    const bool drives = quantity(key).group == Group::drive;
    const std::string cause =
        fmt::format(": a {} pendulum leaves its energy shell", drives ? "driven" : "damped");
    if (run.table.sets(key))
      root["starts"].refuse((drives ? "must have no drive" : "must have no damping") + cause);
    settings_of(root, key).back().refuse("must be 0" + cause);
  }
  if (run.ensemble.shell == Key::energy_ratio && ranges.least[Key::g] == 0) {
    energy.refuse_key("has no meaning without gravity; give the energy in joules");
  }
}

void check_cloud(const Field& root, const Run& run) {
  for (const Offset& width : run.ensemble.spread) {
    const Key key = width.key;
    const Field field = root["ensemble"]["spread"][std::string(quantity(key).name)];
    if (width.value == 0) continue;
    const auto stays_physical = [&](const Ranges& ranges) {
      return quantity(key).sign == Sign::any ||
             ranges.least[key] >= run.ensemble.reach(width, ranges.least[key]);
    };
    if (const auto bad = find_bad_cell(run, Spread::left_out, stays_physical)) {
      field.refuse(fmt::format("takes {} from {:g} to below 0{}", field.key(), bad->setup[key],
                               run.ensemble.uniform ? "" : " within three standard deviations"));
    }
    const double size = ranges_of(run)[key].size();
    if (width.beside(size) == 0) field.refuse("is a percentage of 0, which spreads nothing");
    const Axis* axis = run.axis(key);
    if (width.beside(0) == 0 && axis != nullptr && std::ranges::count(axis->values, 0.0) > 0)
      field.warn("is a percentage, so it spreads nothing where the sweep has 0");
    if (width.beside(size) < 0x1p-52 * size)
      field.refuse("is too small for double precision: rounding would lose it");
  }
}

}  // namespace

void read_ensemble(const Field& root, Run& run) {
  const Field section = root["ensemble"];
  section.allow_keys({"count", "seed", "spread", "distribution", "energy", "energy_ratio"});
  Ensemble& ensemble = run.ensemble;
  for (const Key key : {Key::energy, Key::energy_ratio}) {
    for (const Field& field : settings_of(root, key)) {
      if (!section) field.refuse_key("needs an ensemble, such as ensemble: {count: 100}");
      if (ensemble.shell.value_or(key) != key) field.refuse_key("cannot go with energy; keep one");
      ensemble.shell = key;
    }
  }
  if (!section) return;
  ensemble.count = section["count"].whole_number(1, limits::axis_values);
  if (section["seed"]) ensemble.seed = section["seed"].whole_number(0, 0x1p53 - 1);
  for (const Field& field : section.children()) {
    if (const Quantity* each = quantity_of(field, Shape::point))
      run.base[each->key] = field.number(*each);
  }

  const Field spread = section["spread"];
  if (ensemble.shell) {
    for (const Field& field : {spread, section["distribution"]}) {
      if (field) field.refuse_key("is for a cloud, and cannot go with an energy shell");
    }
    return;
  }
  ensemble.spread = read_offsets(spread, run.base.pendulum.shape, Sign::non_negative);
  if (std::ranges::count(ensemble.spread, 0.0, &Offset::value) == std::ssize(ensemble.spread)) {
    section.refuse("needs a spread above 0, such as spread: {theta1: 1e-6}, or an energy");
  }
  ensemble.uniform =
      section["distribution"] && section["distribution"].choice({"normal", "uniform"}) == 1;
}

void check_ensemble(const Field& root, const Run& run) {
  run.ensemble.shell ? check_shell(root, run) : check_cloud(root, run);
}

}  // namespace dpchaos::detail
