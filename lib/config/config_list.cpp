#include <fmt/format.h>

#include "config/config_sections.hpp"
#include "config/limits.hpp"
#include "dpchaos/errors.hpp"

namespace dpchaos::detail {
namespace {

void check_array(const std::vector<State>& starts) {
  if (starts.empty() || static_cast<double>(starts.size()) > limits::axis_values) {
    throw InputError(fmt::format("starts must have 1 to {} rows", grouped(limits::axis_values)));
  }
  for (std::size_t row = 0; row < starts.size(); ++row) {
    const Setup setup{.start = starts[row]};
    for (const Key key : start_keys) {
      const double limit = quantity(key).is_angle() ? limits::angle : limits::largest;
      if (abs(setup[key]) <= limit) continue;
      throw InputError(
          fmt::format("starts[{}] has {} = {}; it must be finite, and at most {:g} in size", row,
                      quantity(key).name, setup[key], limit));
    }
  }
}

State read_row(const Field& row) {
  const std::vector<Field> numbers = row.children();
  if (!row.is(YamlNode::Kind::list) || numbers.size() != start_keys.size()) {
    row.refuse("must be [theta1, theta2, omega1, omega2]");
  }
  Setup setup;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    setup[start_keys[i]] = numbers[i].number(quantity(start_keys[i]));
  }
  return setup.start;
}

}  // namespace

void read_listed_starts(const Field& root, const Origin& origin, Run& run) {
  const Field list = root["starts"];
  if (origin.starts) {
    check_array(run.starts = *origin.starts);
    const auto large = [](const State& start) {
      return larger(abs(start.theta1), abs(start.theta2)) > 6.3;
    };
    if (std::ranges::any_of(run.starts, large))
      list.warn("has angles above 6.3; they are radians, not degrees");
    std::erase_if(run.axes,
                  [](const Axis& axis) { return quantity(axis.key).group == Group::start; });
  } else if (list.is(YamlNode::Kind::map) && list["count"]) {
    if (!origin.stored) {
      list.refuse("were an array; pass the result's initial_* variables to Python's run as starts");
    }
    run.listed = list["count"].whole_number(1, limits::axis_values);
    return;
  } else if (list) {
    if (!list.is(YamlNode::Kind::list) || list.children().empty()) {
      list.refuse("must be a list of [theta1, theta2, omega1, omega2]");
    }
    for (const Field& row : list.children()) run.starts.push_back(read_row(row));
  }
  run.listed = run.starts.size();
  if (run.listed == 0) return;

  const auto refuse = [](const Field& field) {
    if (field) field.refuse_key("cannot go with a list of starts, which sets the whole start");
  };
  if (run.ensemble.shell) refuse(root["ensemble"]);
  for (const Key key : start_keys) {
    const std::string name(quantity(key).name);
    if (run.axis(key) != nullptr) refuse(root["sweep"][name]);
    for (const Field& each : root["cases"].children()) refuse(each[name]);
  }
}

}  // namespace dpchaos::detail
