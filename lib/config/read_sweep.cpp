#include <fmt/format.h>

#include <algorithm>

#include "config/declarations.hpp"
#include "config/limits.hpp"
#include "config/reading.hpp"
#include "text/cells.hpp"

namespace dpchaos::detail {
namespace {

using Kind = YamlNode::Kind;

void read_range(const Field& field, const Quantity& swept, double default_center, Axis& axis) {
  field.allow_keys(config_keys()["sweep"].named[0].key_names());
  const bool logarithmic = field["scale"] && field["scale"].choice({"linear", "log"}) == 1;
  if (field["center"] || field["width"]) {
    if (field["from"] || field["to"])
      field.refuse("takes from and to, or center and width, but not both");
    if (logarithmic) field["scale"].refuse("log needs from and to");
    axis.form = Axis::Form::window;
    axis.first = field["center"] || swept.group == Group::own ? field["center"].number(swept)
                                                              : default_center;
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
}

/// Those that any of an own axis's numbers is typed with.
std::string units_of(const Field& axis) {
  for (const Field& field : axis.children()) {
    for (const char* units : {"", "rad", "rad/s", "kg", "m", "s", "J", "m/s^2", "N m", "N m s",
                              "J s", "kg m^2", "kg/m"}) {
      try {
        if (field.is(Kind::text)) parse_number(field.text(), units);
        if (*units == '\0') break;
        return units;
      } catch (const std::invalid_argument&) {
        continue;
      }
    }
  }
  return "1";
}

/// In `{from: 5, to: 90 deg}` the 5 would be in rad, and in `[1, 2 Hz]` the 1 in rad/s.
void doubt_mixed_units(const Field& axis, const Quantity& swept) {
  std::vector<Field> numbers = axis.children();
  std::erase_if(numbers, [](const Field& each) {
    return !each.is(Kind::text) || each.key() == "count" || each.key() == "scale";
  });
  const auto units_typed = [&](const Field& each) -> std::string {
    if (lower_case(each.text()).ends_with("hz")) return "Hz";
    if (const auto unit = read_cell(each.text()).unit;
        unit && !unit->is_base() && !unit->is_degrees())
      return each.text().substr(each.text().find_last_of("0123456789. ") + 1);
    return !mentions_degrees(each.text()) ? "" : swept.is_angle() ? "deg" : "deg/s";
  };
  const auto other =
      std::ranges::find_if(numbers, [&](const Field& each) { return !units_typed(each).empty(); });
  if (other == numbers.end()) return;
  for (const Field& each : numbers) {
    const TypedNumber number = each.formula(swept, {});
    if (number.bare && number.value != 0)
      return each.doubt(fmt::format(
          "has no units, while others on this axis are in {1}; write \"{0} {1}\" or \"{0} {2}\"",
          each.text(), units_typed(*other), swept.units));
  }
}

Axis read_axis(const Field& field, Key key, const Setup& base) {
  Axis axis{.key = key};
  if (quantity(key).group == Group::own) {
    axis.own_name = field.key();
    axis.own_units = units_of(field);
  }
  const Quantity swept = axis.swept();
  doubt_mixed_units(field, swept);
  if (field.is(Kind::map)) {
    read_range(field, swept, base[swept.key], axis);
    return axis;
  }
  if (!field.is(Kind::list) || field.children().empty()) {
    field.refuse("must be a list of values, {from, to, count} or {center, width, count}");
  }
  for (const Field& item : field.children()) axis.values.push_back(item.number(swept));

  return axis;
}

bool is_used(const Run& run, Key key) {
  const auto uses_it = [key](const Tie& tie) { return std::ranges::count(tie.inputs(), key) > 0; };
  return std::ranges::any_of(run.ties, uses_it) ||
         std::ranges::any_of(
             run.cases, [&](const Case& each) { return std::ranges::any_of(each.ties, uses_it); });
}

/// The measures are read later, since their formulas need the axes.
bool mentions_name(const Field& field, const std::string& name) {
  return field.is(Kind::text) ? mentions_word(field.text(), lower_case(name))
                              : std::ranges::any_of(field.children(), [&](const Field& each) {
                                  return mentions_name(each, name);
                                });
}

Names sweep_keys() {
  return keys_of(
      {Group::start, Group::momentum, Group::pendulum, Group::rigid, Group::drive, Group::shell});
}

}  // namespace

Names formula_names(const Field& root, const Origin& origin, const Run& run) {
  const Field sweep = root["sweep"];
  if (!sweep.is(Kind::map)) sweep.allow_keys(sweep_keys());
  // An earlier version may have stored the name of a later key as one of the user's own. A key that
  // is swept also stands in its section.
  const auto is_own_name = [&](const Quantity& each) {
    const std::string name(each.name);
    const Field section = root[section_of(each.key)];
    return (origin.stored || origin.resolved) && is_written_if_used(each) && sweep[name] &&
           !(section && section[name]);
  };
  Names names(quantities.size());
  for (const Quantity& each : quantities) {
    const bool is_known = each.group == Group::start   ? !run.ensemble.shell
                          : each.group == Group::rigid ? run.base.pendulum.shape == Shape::rigid
                          : each.group == Group::shell ? run.energy_key() == each.key
                                                       : !is_own_name(each);
    if (is_known) names[static_cast<std::size_t>(each.key)] = each.name;
  }
  std::size_t own = 0;
  for (const Field& field : sweep.children()) {
    const std::string& name = field.key();
    const Quantity* known = quantity_of(field, run.base.pendulum.shape);
    if (known != nullptr && !is_own_name(*known)) continue;
    if (!can_be_name(name))
      field.refuse_key("is an unknown key, and no formula could use it as a name; " +
                       suggestion(name, sweep_keys()));
    const bool is_taken = name == "case" || name == "start" || name == "member" ||
                          name == "input" || name.starts_with(history_axis) ||
                          name.starts_with("start_") || name.starts_with("shell_");
    if (is_taken) field.refuse_key("is like the name of another kind of axis; choose another");
    if (own == own_keys.size())
      field.refuse_key(
          fmt::format("is an unknown key, and a sweep can have at most {} names of its own", own));
    names[static_cast<std::size_t>(own_keys[own++])] = name;
  }
  return names;
}

void read_axes(const Field& root, const Names& names, Run& run) {
  for (const Field& field : root["sweep"].children()) {
    const auto own = std::ranges::find(
        own_keys, field.key(), [&](Key key) { return names[static_cast<std::size_t>(key)]; });
    const bool is_own = own != own_keys.end();
    const Key key = is_own ? *own : find_quantity(field.key())->key;
    if (is_own && !is_used(run, key) && !mentions_name(root["measure"], field.key()))
      field.refuse_key("is an unknown key, and no formula uses it; " +
                       suggestion(field.key(), sweep_keys()));
    const Axis& axis = run.axes.emplace_back(read_axis(field, key, run.base));
    if (is_own) run.base[key] = axis.form == Axis::Form::window ? axis.first : axis.values[0];
    check_sizes(root, run);
  }
}

}  // namespace dpchaos::detail
