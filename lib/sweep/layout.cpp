#include "sweep/layout.hpp"

#include "measures/verified.hpp"

namespace dpchaos::detail {
namespace {

Dimension case_axis(const Run& run) {
  Dimension axis{.name = "case", .long_name = "case"};
  for (const Case& each : run.cases) axis.labels.push_back(each.name);
  return axis;
}

Dimension swept_axis(const Axis& axis) {
  const Quantity& swept = quantity(axis.key);
  const bool is_start = swept.group == Group::start;
  return {.name = (is_start                      ? "start_"
                   : swept.group == Group::shell ? "shell_"
                                                 : "") +
                  std::string(swept.name),
          .units = std::string(swept.units),
          .long_name = (is_start ? "starting " : "") + std::string(swept.long_name),
          .values = axis.values,
          .logarithmic = axis.form == Axis::Form::log_range};
}

/// A history lies on `time` if it has the samples of the measure that always keeps one.
Dimension history_of(const Request& request, const Run& run) {
  const bool shared = std::ranges::any_of(run.requests, [&](const Request& other) {
    return other.measure->history == History::always && other.every == request.every &&
           other.duration == request.duration;
  });
  Dimension axis{.name = shared ? history_axis : history_axis + ("_" + request.measure->name),
                 .units = "s",
                 .long_name = "time"};
  axis.values.resize(request.sample_count());
  for (std::size_t i = 0; i < axis.values.size(); ++i) axis.values[i] = request.sample_label(i);
  return axis;
}

Variable drawn_variable(const Quantity& drawn) {
  const bool is_start = drawn.group == Group::start;
  return {.name = (is_start ? "initial_" : "drawn_") + std::string(drawn.name),
          .units = std::string(drawn.units),
          .long_name = (is_start ? "starting " : "") + std::string(drawn.long_name)};
}

std::vector<Variable> health_variables() {
  return {{.name = "energy_error",
           .units = "1",
           .long_name = "relative energy error at the end",
           .role = Role::headline,
           .logarithmic = true},
          {.name = "failed",
           .units = "1",
           .long_name = "whether an integration failed",
           .codes = {"sound", "failed"}},
          {.name = "failure",
           .units = "1",
           .long_name = "why an integration failed",
           .codes = {failure_names.begin(), failure_names.end()}}};
}

}  // namespace

Layout::Layout(const Run& run) {
  if (!run.cases.empty()) start_axes.push_back(case_axis(run));
  for (std::size_t i = run.axes.size(); i-- > 0;) start_axes.push_back(swept_axis(run.axes[i]));
  if (run.listed > 0) start_axes.push_back(counting_axis("start", "start", run.listed));
  if (run.ensemble) start_axes.push_back(counting_axis("member", "member", run.ensemble.count));

  for (const Request& request : run.requests) {
    Outputs outputs = request.measure->outputs(request, run.base.pendulum.shape);
    if (request.every > 0) outputs.axes.push_back(history_of(request, run));
    first_column.push_back(variables.size());
    for (Variable& variable : outputs.variables) {
      if (variable.axis == history_axis) variable.axis = outputs.axes.back().name;
      variables.push_back(std::move(variable));
    }
    if (run.verify)
      std::ranges::move(verification_variables(*request.measure, *run.verify),
                        std::back_inserter(variables));
    symmetric = symmetric && outputs.symmetric;
    if (run.ensemble) std::ranges::move(outputs.statistics, std::back_inserter(statistics));
    for (Dimension& axis : outputs.axes) {
      if (std::ranges::count(own_axes, axis.name, &Dimension::name) == 0) {
        own_axes.push_back(std::move(axis));
      }
    }
  }
  first_column.push_back(variables.size());
  for (const Quantity& each : quantities) {
    if (!run.ensemble.draws(each.key) && !run.lists(each.key)) continue;
    drawn.push_back(each.key);
    variables.push_back(drawn_variable(each));
  }
  stores_energy = !run.cases.empty() || run.ensemble || run.listed > 0;
  if (stores_energy) {
    variables.push_back({.name = "initial_energy",
                         .units = "J",
                         .long_name = "starting energy above hanging rest",
                         .role = Role::headline});
  }
  for (Variable& variable : health_variables()) variables.push_back(std::move(variable));
}

void Layout::keep_only(const std::vector<std::string>& names) {
  const auto is_dropped = [&](const std::string& name) {
    return std::ranges::count(names, name) == 0;
  };
  for (std::size_t& column : first_column)
    column -=
        std::ranges::count_if(std::span(variables).first(column), is_dropped, &Variable::name);
  std::erase_if(variables, [&](const Variable& each) { return is_dropped(each.name); });
  std::erase_if(statistics, [&](const Statistics& each) {
    return std::ranges::any_of(each.inputs, is_dropped);
  });
  for (Variable& variable : variables) {
    if (is_dropped(variable.explained_by)) variable.explained_by.clear();
  }
}

Index Layout::start_shape() const {
  Index shape;
  for (const Dimension& axis : start_axes) shape.push_back(axis.size());
  return shape;
}

std::size_t Layout::width(const Variable& variable) const {
  if (variable.axis.empty()) return 1;
  return std::ranges::find(own_axes, variable.axis, &Dimension::name)->size();
}

std::size_t Layout::values_per_start() const {
  std::size_t count = 0;
  for (const Variable& variable : variables) count += width(variable);
  return count;
}

std::size_t Layout::bytes_per_start() const {
  std::size_t bytes = 0;
  for (const Variable& variable : variables)
    bytes += width(variable) * (variable.codes.empty() ? 8 : 1);
  return bytes;
}

double Layout::stored_bytes() const {
  return static_cast<double>(bytes_per_start()) * static_cast<double>(product(start_shape()));
}

}  // namespace dpchaos::detail
