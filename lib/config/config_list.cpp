#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "config/config_sections.hpp"
#include "config/limits.hpp"
#include "config/table_file.hpp"
#include "dpchaos/errors.hpp"

namespace dpchaos::detail {
namespace {

using Kind = YamlNode::Kind;

StartTable read_array(const Field& list, const std::vector<State>& starts) {
  if (starts.empty() || static_cast<double>(starts.size()) > limits::axis_values)
    throw InputError(fmt::format("starts must have 1 to {} rows", grouped(limits::axis_values)));
  StartTable table = StartTable::of(starts);
  bool has_large_angle = false;
  for (std::size_t i = 0; i < table.values.size(); ++i) {
    const Quantity& each = quantity(start_keys[i % 4]);
    const double limit = each.is_angle() ? limits::angle : limits::largest;
    has_large_angle =
        has_large_angle || (each.is_angle() && abs(table.values[i]) > limits::bare_angle);
    if (abs(table.values[i]) <= limit) continue;
    throw InputError(
        fmt::format("starts[{}] has {} = {}; it must be finite, and at most {:g} in size", i / 4,
                    each.name, table.values[i], limit));
  }
  if (has_large_angle) list.warn("has angles above 6.3; they are radians, not degrees");
  return table;
}

void read_rows(const Field& rows, StartTable& table) {
  Names names;
  for (const Key key : table.keys) names.emplace_back(quantity(key).name);
  const std::string form = fmt::format("[{}]", fmt::join(names, ", "));
  if (!rows.is(Kind::list) || rows.children().empty())
    rows.refuse("must be the name of a CSV file, or a list of " + form);
  for (const Field& row : rows.children()) {
    const std::vector<Field> numbers = row.children();
    if (!row.is(Kind::list) || numbers.size() != table.keys.size()) row.refuse("must be " + form);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      table.values.push_back(numbers[i].number(quantity(table.keys[i])));
    ++table.rows;
  }
}

/// The forms that a resolved config has.
StartTable read_written(const Field& list, const Origin& origin, Shape shape) {
  StartTable table{{start_keys.begin(), start_keys.end()}};
  if (!list.is(Kind::map)) {
    read_rows(list, table);
    return table;
  }
  list.allow_keys({"columns", "rows", "count"});
  if (list["columns"]) {
    const Names names = shape == Shape::rigid
                            ? settable_keys()
                            : keys_of({Group::start, Group::pendulum, Group::drive});
    table.keys.clear();
    for (const std::string& name : list["columns"].choices(names))
      table.keys.push_back(std::ranges::find(quantities, name, &Quantity::name)->key);
  }
  if (!list["count"]) {
    read_rows(list["rows"], table);
    return table;
  }
  table.rows = list["count"].whole_number(1, limits::axis_values);
  table.values = origin.table_values;
  if (table.values.size() != table.rows * table.keys.size() &&
      !(origin.stored && table.values.empty())) {
    list.refuse(
        "are too many for a config to repeat; run the result file itself, or pass its initial_* "
        "variables to Python's run as starts");
  }
  return table;
}

}  // namespace

void read_listed_starts(const Field& root, const Origin& origin, Config& config) {
  Run& run = config.run;
  const Field list = root["starts"];
  const Shape shape = run.base.pendulum.shape;
  if (origin.starts) {
    run.table = read_array(list, *origin.starts);
    std::erase_if(run.axes, [&](const Axis& axis) { return run.table.sets(axis.key); });
    std::erase_if(run.ties, [&](const Tie& tie) { return run.table.sets(tie.key); });
  } else if (list.is(Kind::text) && !origin.stored) {
    const std::filesystem::path path =
        list.is_in_file() ? origin.folder / list.text() : std::filesystem::path(list.text());
    run.table = read_table_file(path, shape, run.forces().is_driven(), list);
    config.files.push_back(path);
  } else if (list) {
    run.table = read_written(list, origin, shape);
  }

  for (const Key key : run.table.keys) {
    const std::string name(quantity(key).name);
    const auto refuse = [&](const Field& field) {
      if (field) field.refuse_key("cannot go with a list of starts that sets " + name);
    };
    if (run.ensemble.shell && quantity(key).group == Group::start) refuse(root["ensemble"]);
    if (run.axis(key) != nullptr) refuse(root["sweep"][name]);
    if (find_tie(run.ties, key) != nullptr) refuse(settings_of(root, key)[0]);
    for (const Field& each : root["cases"].children()) refuse(each[name]);
  }
}

}  // namespace dpchaos::detail
