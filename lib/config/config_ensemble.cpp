#include <fmt/format.h>

#include "config/config_sections.hpp"
#include "config/limits.hpp"

namespace dpchaos::detail {
namespace {

/// Where the config sets a key: in its section, in the sweep or in a case.
std::vector<Field> settings_of(const Field& root, Key key) {
  const Group group = quantity(key).group;
  std::vector<Field> places{root[group == Group::start   ? "start"
                                 : group == Group::shell ? "ensemble"
                                                         : "pendulum"],
                            root["sweep"]};
  for (const Field& each : root["cases"].children()) places.push_back(each);
  std::vector<Field> found;
  for (const Field& place : places) {
    if (const Field field = place[std::string(quantity(key).name)]) found.push_back(field);
  }
  return found;
}

void check_shell(const Field& root, const Run& run) {
  const Field energy = settings_of(root, *run.ensemble.shell)[0];
  for (const Key key : start_keys) {
    for (const Field& field : settings_of(root, key)) {
      field.refuse_key("cannot be set: " + energy.path() + " draws the whole start");
    }
  }
  for (const Key key : {Key::damping1, Key::damping2}) {
    if (run.range(key).second == 0) continue;
    settings_of(root, key).back().refuse("must be 0: a damped pendulum leaves its energy shell");
  }
  if (run.ensemble.shell == Key::energy_ratio && run.range(Key::g).first == 0) {
    energy.refuse_key("has no meaning without gravity; give the energy in joules");
  }
}

void check_cloud(const Field& root, const Run& run) {
  for (const auto& [key, width] : run.ensemble.spread) {
    const Field field = root["ensemble"]["spread"][std::string(quantity(key).name)];
    const auto [least, most] = run.range(key);
    const double reach = run.ensemble.uniform ? width : 3 * width;
    if (width > 0 && quantity(key).sign != Sign::any && least < reach) {
      field.refuse(fmt::format("takes {} from {:g} to below 0{}", field.key(), least,
                               run.ensemble.uniform ? "" : " within three standard deviations"));
    }
    if (width > 0 && width < 0x1p-52 * larger(abs(least), abs(most))) {
      field.refuse("is too small for double precision: rounding would lose it");
    }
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
  for (const auto& [key, value] : read_settings(section, Shape::point)) run.base[key] = value;

  const Field spread = section["spread"];
  if (ensemble.shell) {
    for (const Field& field : {spread, section["distribution"]}) {
      if (field) field.refuse_key("is for a cloud, and cannot go with an energy shell");
    }
    return;
  }
  spread.allow_keys(keys_of({Group::start, Group::pendulum, Group::rigid}));
  for (const Field& field : spread.children()) {
    const Quantity& each = *quantity_of(field, run.base.pendulum.shape);
    ensemble.spread.push_back({each.key, field.number(each.units, Sign::non_negative)});
  }
  if (std::ranges::count(ensemble.spread, 0.0, &Setting::value) == std::ssize(ensemble.spread)) {
    section.refuse("needs a spread above 0, such as spread: {theta1: 1e-6}, or an energy");
  }
  ensemble.uniform =
      section["distribution"] && section["distribution"].choice({"normal", "uniform"}) == 1;
}

void check_ensemble(const Field& root, const Run& run) {
  run.ensemble.shell ? check_shell(root, run) : check_cloud(root, run);
}

}  // namespace dpchaos::detail
