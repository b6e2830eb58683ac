#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/emitter.h>

#include "config/config.hpp"
#include "config/limits.hpp"
#include "numeric/checksum.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {
namespace {

/// A large angle gets its unit, so that reading it back gives no warning about degrees.
std::string value_text(Key key, double value) {
  return yaml_number(value) + (quantity(key).is_angle() && abs(value) > 6.3 ? " rad" : "");
}

std::string entry(Key key, double value) {
  return fmt::format("{}: {}", quantity(key).name, value_text(key, value));
}

std::string flow_map(const Names& entries) {
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

std::string section(std::string_view name, const Names& lines) {
  return lines.empty() ? "" : fmt::format("{}:\n  {}\n", name, fmt::join(lines, "\n  "));
}

Names entries_of(const std::vector<Setting>& settings) {
  Names entries;
  for (const auto& [key, value] : settings) entries.push_back(entry(key, value));
  return entries;
}

Names ensemble_lines(const Run& run) {
  const Ensemble& ensemble = run.ensemble;
  if (!ensemble) return {};
  Names lines{fmt::format("count: {}", ensemble.count), fmt::format("seed: {}", ensemble.seed)};
  if (!ensemble.shell) {
    lines.push_back("spread: " + flow_map(entries_of(ensemble.spread)));
    lines.emplace_back(ensemble.uniform ? "distribution: uniform" : "distribution: normal");
  } else if (run.axis(*ensemble.shell) == nullptr) {
    lines.push_back(entry(*ensemble.shell, run.base.shell));
  }
  return lines;
}

Names listed_lines(const Run& run) {
  if (run.listed > limits::written_starts) return {fmt::format("count: {}", run.listed)};
  Names lines;
  for (const auto& [theta1, theta2, omega1, omega2] : run.starts) {
    lines.push_back(fmt::format("- [{}, {}, {}, {}]", value_text(Key::theta1, theta1),
                                value_text(Key::theta2, theta2), yaml_number(omega1),
                                yaml_number(omega2)));
  }
  return lines;
}

std::string axis_yaml(const Axis& axis) {
  if (axis.form == Axis::Form::list) {
    Names values;
    for (const double value : axis.values) values.push_back(value_text(axis.key, value));
    return fmt::format("[{}]", fmt::join(values, ", "));
  }
  const std::string first = value_text(axis.key, axis.first);
  const std::string second = value_text(axis.key, axis.second);
  if (axis.form == Axis::Form::window) {
    return fmt::format("{{center: {}, width: {}, count: {}}}", first, second, axis.values.size());
  }
  return fmt::format("{{from: {}, to: {}, count: {}, scale: {}}}", first, second,
                     axis.values.size(), axis.form == Axis::Form::log_range ? "log" : "linear");
}

std::string integrator_yaml(const Integrator& integrator) {
  Names entries{fmt::format("method: {}", integrator.name())};
  if (integrator.is_adaptive()) {
    entries.push_back("tolerance: " + yaml_number(integrator.tolerance));
    entries.push_back(
        fmt::format("precision: {}", precision_names[integrator.double_double ? 1 : 0]));
    entries.push_back(fmt::format("max_steps: {:.0f}", integrator.max_steps));
  } else {
    entries.push_back("dt: " + yaml_number(integrator.dt));
  }
  entries.push_back("max_energy_error: " + yaml_number(integrator.max_energy_error));
  return flow_map(entries);
}

std::string case_yaml(const Case& each) {
  Names entries = entries_of(each.settings);
  if (each.integrator) entries.push_back("integrator: " + integrator_yaml(*each.integrator));
  YAML::Emitter name;
  name << YAML::DoubleQuoted << each.name;
  return fmt::format("{}: {}", name.c_str(), flow_map(entries));
}

struct OptionText {
  std::string operator()(double value) const { return yaml_number(value); }
  std::string operator()(const Offsets& value) const { return flow_map(entries_of(value)); }
  std::string operator()(const auto& value) const { return fmt::format("{}", value); }
};

std::string request_yaml(const Request& request) {
  Names entries{"duration: " + yaml_number(request.duration)};
  if (request.every > 0) entries.push_back("every: " + yaml_number(request.every));
  for (const Option& option : request.measure->options) {
    entries.push_back(option.name + ": " + option_text(request.options.at(option.name)));
  }
  return request.measure->name + ": " + flow_map(entries);
}

}  // namespace

std::string option_text(const OptionValue& value) { return std::visit(OptionText(), value); }

std::string starts_digest(const Run& run) {
  if (run.starts.size() <= limits::written_starts) return "";
  return fmt::format("{:08x}", checksum({reinterpret_cast<const char*>(run.starts.data()),
                                         run.starts.size() * sizeof(State)}));
}

std::string setup_yaml(const Setup& setup, bool with_start) {
  const Shape shape = setup.pendulum.shape;
  Names pendulum{fmt::format("shape: {}", shape_names[static_cast<std::size_t>(shape)])};
  Names start;
  for (const Quantity& each : quantities) {
    if (each.group == Group::rigid && shape != Shape::rigid) continue;
    if (each.group == Group::shell || (each.group == Group::start && !with_start)) continue;
    (each.group == Group::start ? start : pendulum).push_back(entry(each.key, setup[each.key]));
  }
  return section("pendulum", pendulum) + section("start", start);
}

std::string resolved_yaml(const Run& run) {
  Names sweep;
  for (const Axis& axis : run.axes)
    sweep.push_back(fmt::format("{}: {}", quantity(axis.key).name, axis_yaml(axis)));
  Names cases;
  for (const Case& each : run.cases) cases.push_back(case_yaml(each));
  Names requests;
  for (const Request& request : run.requests) requests.push_back(request_yaml(request));

  return setup_yaml(run.base, !run.ensemble.shell) + section("starts", listed_lines(run)) +
         section("sweep", sweep) + section("cases", cases) +
         section("ensemble", ensemble_lines(run)) +
         "integrator: " + integrator_yaml(run.integrator) + "\n" + section("measure", requests) +
         (run.verify ? fmt::format("verify: {{refine: {}, within: {}}}\n", run.verify->refine,
                                   yaml_number(run.verify->within))
                     : "");
}

}  // namespace dpchaos::detail
