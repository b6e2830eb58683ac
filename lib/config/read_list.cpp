#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "config/declarations.hpp"
#include "config/limits.hpp"
#include "config/reading.hpp"
#include "config/table_file.hpp"

namespace dpchaos::detail {
namespace {

using Kind = YamlNode::Kind;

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
  list.allow_keys(config_keys()["starts"].key_names());
  if (list["columns"]) {
    const Names names =
        shape == Shape::rigid
            ? settable_keys()
            : keys_of({Group::start, Group::momentum, Group::pendulum, Group::drive});
    table.keys.clear();
    for (const std::string& name : list["columns"].choices(names))
      table.keys.push_back(find_quantity(name)->key);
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
    if (origin.starts->empty()) list.refuse("must have at least one row");
    run.set_starts(*origin.starts);
    const auto is_large = [](const State& each) {
      return larger(abs(each.theta1), abs(each.theta2)) > limits::bare_angle;
    };
    if (std::ranges::any_of(*origin.starts, is_large))
      list.warn("has angles above 6.3; they are radians, not degrees");
  } else if (list.is(Kind::text) && !origin.stored) {
    const std::filesystem::path path =
        list.is_in_file() ? origin.folder / list.text() : std::filesystem::path(list.text());
    run.table = read_table_file(path, shape, run.forces().is_driven(), list);
    config.files.push_back(path);
  } else if (list) {
    run.table = read_written(list, origin, shape);
  }
}

}  // namespace dpchaos::detail
