#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/emitter.h>

#include "config/config.hpp"
#include "config/keys.hpp"
#include "config/limits.hpp"
#include "config/yaml_tree.hpp"
#include "numeric/checksum.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {
namespace {

/// A large angle gets its unit, so that reading it back raises no doubt about degrees. An own axis
/// has no other way to keep it.
std::string value_text(const Quantity& of, double value) {
  const bool with_units =
      of.group == Group::own ? of.units != "1" : of.is_angle() && abs(value) > limits::bare_angle;
  return yaml_number(value) + (with_units ? " " + std::string(of.units) : "");
}

std::string entry(Key key, double value) {
  return fmt::format("{}: {}", quantity(key).name, value_text(quantity(key), value));
}

std::string in_yaml_quotes(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << text;
  return emitter.c_str();
}

std::string entry(const Tie& tie) {
  return fmt::format("{}: {}", quantity(tie.key).name, in_yaml_quotes(tie.text));
}

std::string flow_map(const Names& entries) {
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

std::string section(std::string_view name, const Names& lines) {
  return lines.empty() ? "" : fmt::format("{}:\n  {}\n", name, fmt::join(lines, "\n  "));
}

Names entries_of(const Offsets& offsets) {
  Names entries;
  for (const auto& [key, value, in_percent] : offsets)
    entries.push_back(in_percent ? fmt::format("{}: {}%", quantity(key).name, value)
                                 : entry(key, value));
  return entries;
}

Names ensemble_lines(const Run& run) {
  const Ensemble& ensemble = run.ensemble;
  if (!ensemble) return {};
  Names lines{fmt::format("count: {}", ensemble.count), fmt::format("seed: {}", ensemble.seed)};
  if (ensemble.independent) lines.emplace_back("independent: true");
  if (!ensemble.shell) {
    lines.push_back("spread: " + flow_map(entries_of(ensemble.spread)));
    lines.emplace_back(ensemble.uniform ? "distribution: uniform" : "distribution: normal");
  } else if (run.axis(*ensemble.shell) == nullptr) {
    lines.push_back(entry(*ensemble.shell, run.base.shell));
  }
  return lines;
}

Names section_lines(const Run& run) {
  if (!run.form.section) return {};
  const auto& [arm, at, is_backward, energy] = *run.form.section;
  Names lines{fmt::format("arm: {}", arm + 1), "at: " + value_text(quantity(Key::theta1), at),
              fmt::format("direction: {}", Section::directions[is_backward ? 1 : 0])};
  if (run.axis(energy) == nullptr) lines.insert(lines.begin(), entry(energy, run.base.shell));
  return lines;
}

Names listed_lines(const StartTable& table) {
  Names lines;
  Names columns;
  for (const Key key : table.keys) columns.emplace_back(quantity(key).name);
  if (table && !table.is_of_states())
    lines.push_back(fmt::format("columns: [{}]", fmt::join(columns, ", ")));
  if (table.rows > limits::written_starts) {
    lines.push_back(fmt::format("count: {}", table.rows));
    return lines;
  }
  if (!lines.empty()) lines.emplace_back("rows:");
  for (std::size_t first = 0; first < table.values.size(); first += columns.size()) {
    Names row;
    for (const Key key : table.keys)
      row.push_back(value_text(quantity(key), table.values[first + row.size()]));
    lines.push_back(fmt::format("- [{}]", fmt::join(row, ", ")));
  }
  return lines;
}

std::string axis_yaml(const Axis& axis) {
  if (axis.form == Axis::Form::list) {
    Names values;
    for (const double value : axis.values) values.push_back(value_text(axis.swept(), value));
    return fmt::format("[{}]", fmt::join(values, ", "));
  }
  const std::string first = value_text(axis.swept(), axis.first);
  const std::string second = value_text(axis.swept(), axis.second);
  if (axis.form == Axis::Form::window) {
    return fmt::format("{{center: {}, width: {}, count: {}}}", first, second, axis.values.size());
  }
  return fmt::format("{{from: {}, to: {}, count: {}, scale: {}}}", first, second,
                     axis.values.size(), axis.form == Axis::Form::log_range ? "log" : "linear");
}

std::string verify_yaml(const Run& run) {
  using Mode = Verify::Mode;
  const auto [taylor, rk4, seconds] = run.verify;
  const std::string within = "within: " + yaml_number(seconds);
  if (std::ranges::none_of(run.requests,
                           [](const Request& each) { return each.measure->is_verifiable; }))
    return "";
  if (taylor == Mode::no) return "verify: false\n";
  if (rk4 == Mode::no && (seconds == Verify().within || run.strictest_check() == Mode::no))
    return "verify: auto  # strict for the Taylor methods, and false for the RK4s\n";
  if (taylor != rk4) return "verify: {" + within + "}\n";
  return taylor == Mode::strict
             ? "verify: {strict: true, " + within + "}\n"
             : fmt::format("verify: {{refine: {}, {}}}\n", taylor == Mode::refine, within);
}

std::string integrator_yaml(const Integrator& integrator) {
  Names entries{fmt::format("method: {}", integrator.name())};
  if (integrator.is_adaptive()) {
    entries.push_back("tolerance: " + yaml_number(integrator.tolerance));
    entries.push_back(fmt::format("precision: {}", integrator.precision().name));
    entries.push_back(fmt::format("max_steps: {:.0f}", integrator.max_steps));
  } else {
    entries.push_back("dt: " + yaml_number(integrator.dt));
  }
  entries.push_back("max_energy_error: " + yaml_number(integrator.max_energy_error));
  return flow_map(entries);
}

std::string case_yaml(const Case& each) {
  Names entries;
  for (const auto& [key, value] : each.settings) entries.push_back(entry(key, value));
  for (const Tie& tie : each.ties) entries.push_back(entry(tie));
  if (each.integrator) entries.push_back("integrator: " + integrator_yaml(*each.integrator));
  return fmt::format("{}: {}", in_yaml_quotes(each.name), flow_map(entries));
}

struct OptionText {
  std::string operator()(double value) const { return yaml_number(value); }
  std::string operator()(const Offsets& value) const { return flow_map(entries_of(value)); }
  std::string operator()(const Names& value) const {
    return fmt::format("[{}]", fmt::join(value, ", "));
  }
  std::string operator()(const Questions& value) const {
    if (value.size() == 1 && value[0].name.empty()) return in_yaml_quotes(value[0].text);
    Names entries;
    for (const Question& each : value)
      entries.push_back(fmt::format("{}: {{{}: {}}}", in_yaml_quotes(each.name), each.kind_name(),
                                    in_yaml_quotes(each.text)));
    return fmt::format("{}", fmt::join(entries, ", "));
  }
  std::string operator()(const auto& value) const { return fmt::format("{}", value); }
};

std::string request_yaml(const Request& request) {
  Names times;
  std::ranges::transform(request.times, std::back_inserter(times), yaml_number);
  Names entries;
  if (request.duration > 0)
    entries.push_back(times.empty() ? "duration: " + yaml_number(request.duration)
                                    : "times: " + option_text(times));
  if (request.every > 0) entries.push_back("every: " + yaml_number(request.every));
  for (const Option& option : request.measure->options) {
    const OptionValue& value = request.options.at(option.name);
    if (value == OptionValue(Names()) ||
        (option.is_written_if_used && value == option.default_value))
      continue;
    entries.push_back((option.name == questions_option ? "" : option.name + ": ") +
                      option_text(value));
  }
  return request.measure->name + ": " + flow_map(entries);
}

std::string flow_text(const YamlNode& node) {
  Names items;
  for (const YamlNode& child : node.children) items.push_back(flow_text(child));
  return node.kind == YamlNode::Kind::list ? fmt::format("[{}]", fmt::join(items, ", "))
                                           : node.text;
}

void add_flat_keys(const YamlNode& node, const std::string& path,
                   std::vector<std::pair<std::string, std::string>>& to) {
  if (node.kind != YamlNode::Kind::map || node.children.empty()) {
    to.emplace_back(path, node.kind == YamlNode::Kind::map ? "{}" : flow_text(node));
    return;
  }
  for (const YamlNode& child : node.children)
    add_flat_keys(child, path + (path.empty() ? "" : ".") + child.key, to);
}

std::string setup_yaml(const Run& run) {
  const Setup& setup = run.base;
  const Ties& ties = run.ties;
  const Shape shape = setup.pendulum.shape;
  std::map<std::string, Names> lines{
      {"pendulum", {fmt::format("shape: {}", shape_names[static_cast<std::size_t>(shape)])}}};
  const auto is_used = [&](Key key) {
    return setup[key] != 0 || find_tie(ties, key) != nullptr || run.varies(key);
  };
  bool with_drive = false;
  for (const Quantity& each : quantities) {
    if (each.group == Group::pendulum && is_written_if_used(each) && !is_used(each.key)) continue;
    if (run.form.solves(each.key) || (each.group == Group::momentum && !run.form.uses(each.key)))
      continue;
    if (each.group == Group::own || (each.group == Group::rigid && shape != Shape::rigid)) continue;
    const Tie* tie = find_tie(ties, each.key);
    with_drive |= each.group == Group::drive && is_used(each.key);
    lines[section_of(each.key)].push_back(tie != nullptr ? entry(*tie)
                                                         : entry(each.key, setup[each.key]));
  }
  return section("pendulum", lines["pendulum"]) +
         (with_drive ? section("drive", lines["drive"]) : "") +
         (!run.ensemble.shell ? section("start", lines["start"]) : "");
}

}  // namespace

std::vector<std::pair<std::string, std::string>> flat_keys(const Run& run) {
  std::vector<std::pair<std::string, std::string>> all;
  add_flat_keys(parse_yaml(resolved_yaml(run), "config", false, limits::stored_config_nodes), "",
                all);
  return all;
}

std::string option_text(const OptionValue& value) { return std::visit(OptionText(), value); }

std::string starts_digest(const Run& run) {
  const std::vector<double>& values = run.table.values;
  if (run.table.rows <= limits::written_starts || values.empty()) return "";
  return fmt::format("{:08x}", checksum({reinterpret_cast<const char*>(values.data()),
                                         values.size() * sizeof(double)}));
}

std::string resolved_yaml(const Run& run) {
  Names sweep;
  for (const Axis& axis : run.axes)
    sweep.push_back(fmt::format(
        "{}: {}",
        axis.own_name.empty() ? std::string(axis.swept().name) : in_yaml_quotes(axis.own_name),
        axis_yaml(axis)));
  Names cases;
  for (const Case& each : run.cases) cases.push_back(case_yaml(each));
  Names requests;
  for (const Request& request : run.requests) requests.push_back(request_yaml(request));

  return setup_yaml(run) + section("section", section_lines(run)) +
         section("starts", listed_lines(run.table)) + section("sweep", sweep) +
         section("cases", cases) + section("ensemble", ensemble_lines(run)) +
         "integrator: " + integrator_yaml(run.integrator) + "\n" + section("measure", requests) +
         verify_yaml(run);
}

}  // namespace dpchaos::detail
