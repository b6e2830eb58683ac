#include "sweep/layout.hpp"

namespace dpchaos::detail {
namespace {

Dimension case_axis(const Run& run) {
  Dimension axis{.name = "case", .long_name = "case"};
  for (const Case& each : run.cases) axis.labels.push_back(each.name);
  return axis;
}

Dimension swept_axis(const Axis& axis) {
  const Quantity swept = axis.swept();
  const bool is_start = swept.is_of_start();
  return {.name = (is_start                      ? "start_"
                   : swept.group == Group::shell ? "shell_"
                                                 : "") +
                  std::string(swept.name),
          .units = std::string(swept.units),
          .long_name = (is_start ? "starting " : "") + std::string(swept.long_name),
          .values = axis.values,
          .logarithmic = axis.form == Axis::Form::log_range,
          .key = std::string(swept.name)};
}

/// A history lies on `time` if it has the samples of the measure that always keeps one.
Dimension history_of(const Request& request, const Run& run) {
  const bool shared = std::ranges::any_of(run.requests, [&](const Request& other) {
    return other.measure->history == History::always && other.every == request.every &&
           other.times == request.times && other.duration == request.duration &&
           other.time_sign() == request.time_sign();
  });
  Dimension axis{.name = shared ? history_axis : history_axis + ("_" + request.measure->name),
                 .units = "s",
                 .long_name = "time"};
  for (const double time : request.sample_times())
    axis.values.push_back(0 + request.time_sign() * time);
  return axis;
}

Variable drawn_variable(const Quantity& drawn) {
  const bool is_start = drawn.is_of_start();
  return {.name = drawn_name(drawn),
          .units = std::string(drawn.units),
          .long_name = (is_start ? "starting " : "") + std::string(drawn.long_name),
          .key = std::string(drawn.name),
          .origin = of_start};
}

}  // namespace

Variable start_energy_variable() {
  return {.name = "initial_energy",
          .units = "J",
          .long_name = "starting energy above hanging rest",
          .role = Role::headline,
          .origin = of_start};
}

Variable on_section_variable() {
  return {.name = on_section_name,
          .units = "1",
          .long_name = "whether the start has the section's energy",
          .codes = {"off_section", "on_section"},
          .role = Role::headline,
          .origin = of_start};
}

Layout::Layout(const Run& run) {
  if (!run.cases.empty()) start_axes.push_back(case_axis(run));
  for (std::size_t i = run.axes.size(); i-- > 0;) start_axes.push_back(swept_axis(run.axes[i]));
  if (run.table) start_axes.push_back(counting_axis("start", "start", run.table.rows));
  if (run.ensemble) start_axes.push_back(counting_axis("member", "member", run.ensemble.count));

  const auto declare = [this](Variable variable) {
    variables.push_back(std::move(variable));
    return Output{variables.size() - 1};
  };
  const Forces forces = run.forces();
  for (const Request& request : run.requests) {
    const Outputs& own = *outputs.emplace_back(request.measure->outputs(
        request, {run.base.pendulum.shape, run.strictest_check(), forces, run.is_single()}));
    std::vector<Dimension> axes = own.axes;
    if (request.has_history()) axes.push_back(history_of(request, run));
    first_column.push_back(variables.size());
    for (Variable variable : own.variables) {
      if (variable.axis == history_axis) variable.axis = axes.back().name;
      variable.origin = request.measure->name;
      variable.has_gaps = run.form.section.has_value();
      declare(std::move(variable));
    }
    symmetric = symmetric && own.symmetric;
    for (std::size_t i = 0; i < own.statistics.size() && run.ensemble; ++i) {
      for (Variable& variable : statistics.emplace_back(own.statistics[i]).variables) {
        variable.origin = request.measure->name;
        variable.is_pooled = true;
      }
    }
    for (Dimension& axis : axes) {
      if (std::ranges::count(own_axes, axis.name, &Dimension::name) == 0) {
        own_axes.push_back(std::move(axis));
      }
    }
  }
  for (const Quantity& each : quantities) {
    if (run.follows(each.key,
                    [&](Key key) { return run.ensemble.draws(key) || run.table.sets(key); }))
      drawn.emplace_back(each.key, declare(drawn_variable(each)));
  }
  if ((!run.cases.empty() || run.ensemble || run.table) && run.uses_start()) {
    start_energy = declare(start_energy_variable());
  }
  if (run.form.section) on_section = declare(on_section_variable());
  health = HealthOutputs(variables);
}

std::vector<Variable> Layout::all_variables() const {
  std::vector<Variable> all = variables;
  for (const Statistics& each : statistics)
    all.insert(all.end(), each.variables.begin(), each.variables.end());
  return all;
}

void Layout::keep_only(const std::vector<std::string>& names) {
  const auto is_dropped = [&](const std::string& name) {
    return std::ranges::count(names, name) == 0;
  };
  std::erase_if(variables, [&](const Variable& each) { return is_dropped(each.name); });
  std::erase_if(statistics, [&](const Statistics& each) {
    return std::ranges::any_of(each.inputs, is_dropped);
  });
  for (Variable& variable : variables) {
    for (const auto& [attribute, link] : variable_links) {
      if (is_dropped(variable.*link)) (variable.*link).clear();
    }
  }
}

Index Layout::start_shape() const {
  Index shape;
  for (const Dimension& axis : start_axes) shape.push_back(axis.size());
  return shape;
}

Index Layout::own_shape(const Variable& variable) const {
  Index shape;
  for (const std::string& name : variable.own_axes())
    shape.push_back(std::ranges::find(own_axes, name, &Dimension::name)->size());
  return shape;
}

std::size_t Layout::values_per_start() const {
  std::size_t count = 0;
  for (const Variable& variable : variables) count += width(variable);
  return count;
}

std::size_t Layout::bytes_per_start() const {
  std::size_t bytes = 0;
  for (const Variable& variable : variables)
    bytes += width(variable) * (variable.has_only_codes() ? 1 : 8);
  return bytes;
}

double Layout::stored_bytes() const {
  return static_cast<double>(bytes_per_start()) * static_cast<double>(product(start_shape()));
}

}  // namespace dpchaos::detail
