#include "report/describe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "config/config.hpp"

namespace dpchaos::detail {
namespace {

std::string joined(const Names& parts) { return fmt::format("{}", fmt::join(parts, ", ")); }

/// The numbers of a group that all starts share. No friction or drive goes without saying.
Names fixed_numbers(const Run& run, Group group) {
  Names parts;
  for (const Quantity& each : quantities) {
    const double value = run.center(0)[each.key];
    const bool is_absent =
        (std::ranges::count(friction_keys, each.key) > 0 || group == Group::drive) && value == 0;
    if (each.group != group || !run.is_fixed(each.key) || is_absent) continue;
    if (group == Group::momentum && !run.form.uses(each.key)) continue;
    parts.push_back(fmt::format("{} {:.6g} {}", each.name, value, each.units));
  }
  return parts;
}

std::string axis_text(const Axis& axis) {
  const Quantity swept = axis.swept();
  const std::string values = fmt::format(
      "{} of {}", counted(static_cast<double>(axis.values.size()), "value"), swept.name);
  const auto [least, most] = std::ranges::minmax(axis.values);
  const std::string_view units = swept.units == "1" ? "" : swept.units;
  if (most - least < 1e-3 * abs(most)) {
    return fmt::format("{} across {:.6g} around {:.15g} {}", values, most - least,
                       (least + most) / 2, units);
  }
  return fmt::format("{} from {:.6g} to {:.6g} {}", values, least, most, units);
}

std::string ensemble_text(const Run& run) {
  const Ensemble& ensemble = run.ensemble;
  Names parts;
  Run without_spread = run;
  without_spread.ensemble = {};
  for (const auto& [key, width, in_percent] : ensemble.spread) {
    const std::string center =
        without_spread.is_fixed(key) ? fmt::format("{:.6g} ", run.center(0)[key]) : "";
    const std::string_view units = quantity(key).units;
    parts.push_back(
        in_percent ? fmt::format("{} {}{}± {:.6g}%", quantity(key).name, center,
                                 center.empty() ? "" : fmt::format("{} ", units), width)
                   : fmt::format("{} {}± {:.6g} {}", quantity(key).name, center, width, units));
  }
  if (ensemble.shell && run.axis(*ensemble.shell) == nullptr) {
    parts.push_back(fmt::format("{} {:.6g}{}", quantity(*ensemble.shell).name, run.base.shell,
                                ensemble.shell == Key::energy ? " J" : ""));
  }
  parts.push_back(fmt::format("seed {}", ensemble.seed));
  if (ensemble.independent) parts.emplace_back("drawn anew in each cell");
  return fmt::format("{} of {}: {}", counted(static_cast<double>(ensemble.count), "member"),
                     ensemble.shell     ? "an energy shell"
                     : ensemble.uniform ? "a uniform cloud"
                                        : "a normal cloud",
                     joined(parts));
}

std::string integrator_text(const Run& run) {
  const Integrator first = run.integrator_of(0);
  for (std::size_t i = 1; i < run.case_count(); ++i) {
    if (run.integrator_of(i) != first) return "differs by case";
  }
  if (!first.is_adaptive()) return fmt::format("{}, dt {} s", first.name(), first.dt);
  if (first.limbs > 1)
    return fmt::format("{} in {}, tolerance {}", first.name(), first.precision().name,
                       first.tolerance);
  return fmt::format("{}, tolerance {} (order {})", first.name(), first.tolerance, first.order());
}

std::string request_text(const Request& request) {
  Names parts{request.measure->name};
  if (request.duration > 0) {
    parts[0] += fmt::format(" for {:.10g} s", request.duration);
  } else if (request.measure->is_open_ended && request.measure->uses_start(request)) {
    parts[0] += " until each start is decided";
  }
  if (request.every > 0) parts.push_back(fmt::format("sampled every {} s", request.every));
  if (!request.times.empty())
    parts.push_back("sampled at " + counted(static_cast<double>(request.times.size()), "time"));
  for (const Option& option : request.measure->options) {
    const OptionValue& value = request.options.at(option.name);
    if (value == option.default_value) continue;
    if (const auto* questions = std::get_if<Questions>(&value)) {
      for (const Question& each : *questions)
        parts.push_back(
            fmt::format("{} {}", each.name.empty() ? option.name : each.kind_name(), each.text));
    } else {
      parts.push_back(option.name + " " + option_text(value));
    }
  }
  return joined(parts);
}

}  // namespace

std::string pendulum_text(const Run& run) {
  constexpr std::array shapes{"point masses", "uniform rods", "rigid bodies"};
  Names parts = fixed_numbers(run, Group::pendulum);
  if (run.is_single())
    std::erase_if(parts, [](const std::string& each) { return each.starts_with("l2"); });
  parts.insert(parts.begin(), run.is_single()
                                  ? "a single pendulum"
                                  : shapes[static_cast<std::size_t>(run.base.pendulum.shape)]);
  return joined(parts);
}

std::string drive_text(const Run& run) { return joined(fixed_numbers(run, Group::drive)); }

std::string section_text(const Run& run) {
  if (!run.form.section) return "";
  const auto& [arm, at, is_backward, energy] = *run.form.section;
  return fmt::format("the section{} where arm {} passes {:.6g} rad {}clockwise",
                     run.axis(energy) != nullptr ? ""
                     : energy == Key::energy
                         ? fmt::format(" at {:.6g} J", run.base.shell)
                         : fmt::format(" at energy_ratio {:.6g}", run.base.shell),
                     arm + 1, at, is_backward ? "" : "counter-");
}

std::string describe(const Run& run) {
  std::vector<Names> rows;
  const auto add = [&](const std::string& title, const Names& lines) {
    for (const std::string& line : lines) {
      if (!line.empty()) rows.push_back({&line == lines.data() ? title : "", line});
    }
  };
  const bool rigid = run.base.pendulum.shape == Shape::rigid;
  add("Pendulum", {pendulum_text(run), rigid ? joined(fixed_numbers(run, Group::rigid)) : ""});
  add("Drive", {drive_text(run)});
  Names starts;
  if (run.start_count() > 1) starts.push_back(grouped(run.start_count()) + " in all");
  if (!run.cases.empty()) starts.push_back(counted(static_cast<double>(run.cases.size()), "case"));
  for (const Axis& axis : run.axes) starts.push_back(axis_text(axis));
  if (run.table) starts.push_back(counted(static_cast<double>(run.table.rows), "listed start"));
  Names formulas;
  for (const Tie& tie : run.ties)
    formulas.push_back(fmt::format("{} = {}", quantity(tie.key).name, tie.text));
  if (!formulas.empty()) starts.push_back(joined(formulas));
  if (run.ensemble) starts.push_back(ensemble_text(run));
  if (run.form.section) starts.push_back(section_text(run));
  if (run.uses_start()) {
    for (const Group group : {Group::start, Group::momentum})
      starts.push_back(joined(fixed_numbers(run, group)));
  }
  add(run.start_count() > 1 ? "Starts" : "Start", starts);
  add("Integrator", {integrator_text(run)});
  Names requests;
  for (const Request& request : run.requests) requests.push_back(request_text(request));
  add(requests.size() > 1 ? "Measures" : "Measure", requests);
  if (const Verify::Mode mode = run.strictest_check(); mode != Verify::Mode::no) {
    add("Verified", {fmt::format("within {}; what is not right {}", run.verify.within,
                                 mode == Verify::Mode::strict   ? "gets more digits, or is withheld"
                                 : mode == Verify::Mode::refine ? "gets more digits, or is marked"
                                                                : "is marked")});
  }
  return aligned(rows);
}

std::string describe(const Unfinished& part) {
  if (!part.run)
    return "Unfinished: only the version of dpchaos that began this run can go on with it\n";
  if (!part.progress) {
    return fmt::format("{}\nThis is only shard {} of {}; join all of them with dpchaos merge\n",
                       describe(*part.run), part.shard.index, part.shard.count);
  }
  return fmt::format("{}\nUnfinished: {} after {}; the same command goes on from there\n",
                     describe(*part.run),
                     part_of_all(part.progress->tiles, part.progress->all_tiles, "tile"),
                     rough_duration(part.progress->seconds));
}

std::string accuracy_keys(const Run& run) {
  Names keys;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    const char* key = run.integrator_of(i).is_adaptive() ? "integrator.tolerance" : "integrator.dt";
    if (std::ranges::count(keys, key) == 0) keys.emplace_back(key);
  }
  return alternatives(keys);
}

}  // namespace dpchaos::detail
