#include <fmt/format.h>
#include <algorithm>

#include <boost/locale/encoding_utf.hpp>

#include "config/config_sections.hpp"
#include "config/limits.hpp"
#include "model/observables.hpp"

namespace dpchaos::detail {

Names keys_of(std::initializer_list<Group> groups, Names others) {
  Names names;
  for (const Quantity& each : quantities) {
    if (std::ranges::count(groups, each.group) > 0) names.emplace_back(each.name);
  }
  names.insert(names.end(), others.begin(), others.end());
  return names;
}

const Quantity* quantity_of(const Field& field, Shape shape) {
  const auto* found = std::ranges::find(quantities, field.key(), &Quantity::name);
  if (found == quantities.end()) return nullptr;
  if (found->group == Group::rigid && shape != Shape::rigid)
    field.refuse_key("needs pendulum.shape: rigid");
  return found;
}

std::vector<Setting> read_settings(const Field& section, Shape shape) {
  std::vector<Setting> settings;
  for (const Field& field : section.children()) {
    if (const Quantity* each = quantity_of(field, shape))
      settings.push_back({each->key, field.number(*each)});
  }
  return settings;
}

namespace {

using Kind = YamlNode::Kind;

Setup read_base(const Field& root) {
  Setup base;
  const Field pendulum = root["pendulum"];
  pendulum.allow_keys(keys_of({Group::pendulum, Group::rigid}, {"shape"}));
  root["start"].allow_keys(keys_of({Group::start}));
  if (pendulum["shape"]) {
    base.pendulum.shape =
        static_cast<Shape>(pendulum["shape"].choice({shape_names.begin(), shape_names.end()}));
  }
  for (const Field& section : {pendulum, root["start"]}) {
    for (const auto& [key, value] : read_settings(section, base.pendulum.shape)) base[key] = value;
  }
  return base;
}

void read_range(const Field& field, const Quantity& swept, double default_center, Axis& axis) {
  field.allow_keys({"from", "to", "count", "scale", "center", "width"});
  const bool logarithmic = field["scale"] && field["scale"].choice({"linear", "log"}) == 1;
  if (field["center"] || field["width"]) {
    if (field["from"] || field["to"])
      field.refuse("takes from and to, or center and width, but not both");
    if (logarithmic) field["scale"].refuse("log needs from and to");
    axis.form = Axis::Form::window;
    axis.first = field["center"] ? field["center"].number(swept) : default_center;
    axis.second = field["width"].number(swept.units, Sign::positive);
  } else {
    axis.form = logarithmic ? Axis::Form::log_range : Axis::Form::range;
    axis.first = field["from"].number(swept.units, logarithmic ? Sign::positive : swept.sign);
    axis.second = field["to"].number(swept.units, logarithmic ? Sign::positive : swept.sign);
  }
  const std::size_t count = field["count"].whole_number(1, limits::axis_values);
  if (count == 1 && axis.form != Axis::Form::window && axis.first != axis.second) {
    field["count"].refuse("must be at least 2, because both ends are included");
  }
  axis.values = spaced_values(axis.form, axis.first, axis.second, count);

  const double least = std::ranges::min(axis.values);
  if ((swept.sign == Sign::positive && least < limits::smallest) ||
      (swept.sign == Sign::non_negative && least < 0)) {
    field.refuse(fmt::format("reaches {:g}, but must stay {} 0", least,
                             swept.sign == Sign::positive ? "above" : "at least"));
  }
  if (std::ranges::adjacent_find(axis.values) != axis.values.end()) {
    field.refuse(fmt::format("is too narrow for {} distinct values in double precision", count));
  }
}

Axis read_axis(const Field& field, const Setup& base) {
  const Quantity& swept = *quantity_of(field, base.pendulum.shape);
  Axis axis{.key = swept.key};
  if (field.is(Kind::map)) {
    read_range(field, swept, base[swept.key], axis);
    return axis;
  }
  if (!field.is(Kind::list) || field.children().empty()) {
    field.refuse("must be a list of values, {from, to, count} or {center, width, count}");
  }
  for (const Field& item : field.children()) axis.values.push_back(item.number(swept));
  std::vector<double> sorted = axis.values;
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    field.refuse(fmt::format("lists {} twice", *twice));
  }
  return axis;
}

void check_name(const Field& field) {
  namespace conv = boost::locale::conv;
  const auto is_control = [](char32_t c) {
    return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0x2028 || c == 0x2029;
  };
  try {
    const std::u32string name = conv::utf_to_utf<char32_t>(field.key(), conv::stop);
    if (name.empty() || name.size() > 200 || std::ranges::any_of(name, is_control)) {
      field.refuse_key("needs a name of one line and 1 to 200 characters");
    }
  } catch (const conv::conversion_error&) {
    field.refuse_key("has a name that is not UTF-8; save the file as UTF-8");
  }
}

Case read_case(const Field& field, const Run& run) {
  check_name(field);
  field.allow_keys(keys_of({Group::start, Group::pendulum, Group::rigid}, {"integrator"}));
  Case result{field.key(), read_settings(field, run.base.pendulum.shape)};
  for (const Setting& setting : result.settings) {
    if (run.axis(setting.key) == nullptr) continue;
    field[std::string(quantity(setting.key).name)].refuse_key("is also swept; keep one of the two");
  }
  return result;
}

/// A rigid body has no default for its centre of mass and its inertia.
void check_rigid_keys(const Field& root, const Run& run) {
  for (const Quantity& each : quantities) {
    const std::string name(each.name);
    const auto sets_it = [&](const Case& c) {
      return std::ranges::count(c.settings, each.key, &Setting::key) > 0;
    };
    const Axis* axis = run.axis(each.key);
    const bool given =
        root["pendulum"][name] || (!run.cases.empty() && std::ranges::all_of(run.cases, sets_it)) ||
        (axis != nullptr && (axis->form != Axis::Form::window || root["sweep"][name]["center"]));
    if (each.group == Group::rigid && !given)
      root["pendulum"][name].refuse("is required for shape: rigid");
  }
}

/// The conditioning is monotonic in each parameter, so its worst is at a corner of the sweep.
void check_conditioning(const Field& root, const Run& run) {
  std::vector<Setup> corners;
  for (std::size_t i = 0; i < run.case_count(); ++i) corners.push_back(run.center(i));
  std::vector<std::array<Setting, 2>> ends;
  for (const Axis& axis : run.axes) {
    if (const Group group = quantity(axis.key).group;
        group == Group::start || group == Group::shell)
      continue;
    const auto [least, most] = std::ranges::minmax(axis.values);
    ends.push_back({{{axis.key, least}, {axis.key, most}}});
  }
  for (Setup& setup : corners) {
    for (std::size_t corner = 0; corner < std::size_t{1} << ends.size(); ++corner) {
      for (std::size_t i = 0; i < ends.size(); ++i) {
        const auto [key, value] = ends[i][corner >> i & 1U];
        setup[key] = value;
      }
      if (conditioning(coefficients(setup.pendulum)) >= limits::conditioning) continue;
      root["pendulum"].refuse(
          fmt::format("with m1 = {:g} and m2 = {:g} has an arm with next to no inertia of its own, "
                      "so double precision "
                      "cannot follow it",
                      setup.pendulum.m1, setup.pendulum.m2));
    }
  }
}

}  // namespace

void read_starts(const Field& root, const Origin& origin, Run& run) {
  run.base = read_base(root);
  root["sweep"].allow_keys(keys_of({Group::start, Group::pendulum, Group::rigid, Group::shell}));
  read_ensemble(root, run);
  const auto check_count = [&](const Field& field) {
    if (run.start_count() <= limits::starts) return;
    field.refuse(fmt::format("makes {}; the limit is {}", counted(run.start_count(), "start"),
                             grouped(limits::starts)));
  };
  for (const Field& field : root["sweep"].children()) {
    run.axes.push_back(read_axis(field, run.base));
    check_count(field);
  }

  const Field cases = root["cases"];
  if (cases.is(Kind::text) || cases.is(Kind::list)) {
    cases.refuse("must map names to settings, such as {small: {theta1: 5 deg}}");
  }
  if (cases.children().size() > limits::cases)
    cases.refuse("can have at most " + counted(limits::cases, "case"));
  for (const Field& field : cases.children()) run.cases.push_back(read_case(field, run));
  read_listed_starts(root, origin, run);
  check_count(cases);
  check_ensemble(root, run);

  if (run.base.pendulum.shape == Shape::rigid) check_rigid_keys(root, run);
  check_conditioning(root, run);
}

}  // namespace dpchaos::detail
