// The integrators, the measures and `verify` must suit the starts and each other.
#include <fmt/format.h>

#include "config/limits.hpp"
#include "config/rules.hpp"
#include "measures/registry.hpp"
#include "numeric/default_arithmetic.hpp"
#include "sweep/layout.hpp"
#include "sweep/ranges.hpp"

namespace dpchaos::detail {
namespace {

void check_integrator(const Field& section, const Integrator& integrator, const Forces& forces) {
  section["max_energy_error"].check(integrator.max_energy_error, "", Sign::positive);
  if (!integrator.is_adaptive()) {
    section["dt"].check(integrator.dt, "s", Sign::positive);
    if (integrator.limbs > 1)
      section["precision"].refuse(
          fmt::format("{} needs a Taylor method", integrator.precision().name));
    return;
  }
  if (integrator.is_cartesian() && taylor_method_for(forces) != integrator.method)
    section["method"].refuse(
        "taylor-cartesian has no friction and no torques; use taylor, or leave the method out");
  const double least = integrator.precision().least_tolerance;
  if (!(integrator.tolerance >= least && integrator.tolerance <= 1e-4))
    section["tolerance"].refuse(
        fmt::format("must be from {} to 1e-4, got {}", least, integrator.tolerance));
  section["max_steps"].check_whole(integrator.max_steps, 1, limits::steps);
}

/// A twin must be physical too.
void check_changes(const Field& field, const Offsets& offsets, const Run& run) {
  for (const Offset& offset : offsets) {
    const Quantity& moved = quantity(offset.key);
    const Field change = field[std::string(moved.name)];
    change.check(offset.value, moved.units, Sign::any);
    if (moved.group == Group::momentum)
      change.refuse_key("cannot be changed for a twin; change an omega instead");
    if (moved.sign == Sign::any || offset.value >= 0) continue;
    const auto stays_physical = [&](const Ranges& ranges) {
      return moved.can_be(ranges.least[offset.key] + offset.beside(ranges.least[offset.key]));
    };
    if (const auto bad = find_bad_cell(run, Spread::included, stays_physical))
      change.refuse(fmt::format("takes {} from {:g} to 0 or below", moved.name,
                                bad->ranges.least[offset.key]));
  }
}

void check_options(const Field& field, const Request& request, const Run& run) {
  for (const Option& option : request.measure->options) {
    const OptionValue& value = request.options.at(option.name);
    if (const auto* number = std::get_if<double>(&value);
        number != nullptr && value != option.default_value)
      field[option.name].check(*number, option.units, option.sign);
    if (const auto* count = std::get_if<std::int64_t>(&value))
      field[option.name].check_whole(static_cast<double>(*count), option.least_count(),
                                     limits::samples);
    if (const auto* offsets = std::get_if<Offsets>(&value))
      check_changes(field[option.name], *offsets, run);
  }
}

void check_times(const Field& root, const Field& field, const Request& request) {
  const std::vector<double>& times = request.times;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (number_fault(times[i], "s", Sign::non_negative).empty() &&
        (i == 0 || times[i] > times[i - 1]))
      continue;
    field["times"].item(i).check(times[i], "s", Sign::non_negative);
    field["times"].item(i).refuse("must be later than the time before it");
  }
  if (!times.empty() && times.back() == 0) field["times"].refuse("needs a time above 0");
  if (!times.empty() && request.every != 0)
    field["every"].refuse_key("cannot go with times; keep one");
  if (!times.empty() && request.duration != times.back())
    field["duration"].refuse("must be the last of the times, or left out");
  if (request.duration == 0) {
    const Measure& measure = *request.measure;
    if (!measure.is_open_ended) root["duration"].refuse("is required, for " + measure.name);
    if (request.every != 0)
      root["duration"].refuse("is required, for a history of " + measure.name);
    return;
  }
  if (request.measure->needed_duration != nullptr && !(request.duration <= limits::largest))
    field.refuse("would take too long at the least frequency");
  field["duration"].check(request.duration, "s", Sign::positive);
  field["every"].check(request.every, "s", Sign::non_negative);
}

void check_periods(const Field& field, const Request& request, const Run& run) {
  const Measure& measure = *request.measure;
  if (!measure.counts_periods(run.forces())) return;
  const auto has_period = [&](const Ranges& ranges) {
    return ranges.least[Key::frequency] > 0 ||
           !measure.counts_periods(forces_where([&](Key key) { return ranges[key].size() != 0; }));
  };
  if (find_bad_cell(run, Spread::included, has_period))
    field.refuse_key(
        "counts the periods of a drive, so drive.frequency must be above 0 for every start");
  const double periods = request.duration * ranges_of(run).most[Key::frequency] / (2 * pi);
  if (request.duration <= limits::largest && std::isfinite(periods) && periods > limits::periods)
    field.refuse_key(fmt::format("would look at {} periods of the drive in {} s; the limit is {}",
                                 grouped(periods), request.duration, grouped(limits::periods)));
}

/// The largest size that each number has among the starts.
Setup largest_numbers(const Run& run) {
  const Ranges ranges = ranges_of(run);
  Setup largest = run.base;
  for (const Quantity& each : quantities) {
    const Offset* width = run.ensemble.spread_of(each.key);
    const double size = ranges[each.key].size();
    // Where a formula's bounds say nothing, its first cell must serve.
    largest[each.key] = std::isfinite(size) ? size + (width != nullptr ? width->beside(size) : 0)
                                            : abs(run.center(0)[each.key]);
  }
  if (run.ensemble.shell) largest.start.theta1 = pi;
  return largest;
}

/// The central start is the case's, before any sweep or spread.
void check_center(const Field& root, const Field& measure, const Run& run) {
  if (run.ensemble.shell)
    measure.refuse(
        "compares with one central start, and a shell has none; remove against, so that each start "
        "gets a twin of its own");
  if (std::ranges::all_of(run.axes, &Axis::stays_in_center) && !run.ensemble && !run.table) {
    measure.refuse(fmt::format(
        "would compare each start with itself{}, or give perturb in place of against",
        run.axes.empty() ? "; add a sweep, a spread or starts"
                         : ", because " + run.axes[0].own_name +
                               " has no value before the sweep; sweep it with center and width"));
  }
  // The sweep and the table never reach this pendulum, so they have not shown that it can exist.
  Run central{.base = run.base, .ties = run.ties, .cases = run.cases, .form = run.form};
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    if (run.form.is_off_section(run.center(i).start))
      measure.refuse("compares with the start before the sweep, which is off the section");
  }
  std::ranges::copy_if(run.axes, std::back_inserter(central.axes), &Axis::stays_in_center);
  check_starts(root, central);
}

void check_request(const Field& root, const Request& request, const Run& run) {
  const Measure& measure = *request.measure;
  const Field field = root["measure"][measure.name];
  if (run.request(measure.name) != &request) field.refuse_key("is given twice");
  check_options(field, request, run);
  check_periods(field, request, run);
  if (request.takes_duration()) check_times(root, field, request);
  if (!request.takes_duration() && request.duration != 0)
    field["duration"].refuse_key("has no meaning here, because no start is followed; remove it");
  try {
    if (measure.check != nullptr) measure.check(request, largest_numbers(run));
  } catch (const ConfigProblem& problem) {
    (problem.path.empty() ? field : field.at(problem.path)).refuse(problem.what());
  }
  if (measure.uses_center(request)) check_center(root, field, run);
  for (const Key key : start_keys) {
    if (!run.uses_start() && !run.is_fixed(key))
      field.refuse_key(
          fmt::format("does not use the start with these options, so each value of {} would give "
                      "the same result",
                      quantity(key).name));
  }
}

Names verifiable_measures() {
  Names names;
  for (const Measure& measure : measures()) {
    if (measure.is_verifiable) names.push_back(measure.name);
  }
  return names;
}

void check_together(const Field& root, const Request& request, const Run& run,
                    std::size_t case_index) {
  const Measure& measure = *request.measure;
  const Integrator integrator = run.integrator_of(case_index);
  const Field section = integrator_field(root, run, case_index);
  const std::string obstacle =
      measure.obstacle == nullptr ? "" : measure.obstacle(run.forces({case_index}), integrator);
  if (!obstacle.empty()) root["measure"][measure.name].refuse_key(obstacle);
  if (!request.goes("forward") && !run.forces({case_index}).keeps_energy())
    root["measure"][measure.name]["time"].refuse(
        "can only go backward for a pendulum with no friction and no drive");
  if (integrator.limbs > 1 && !measure.is_verifiable)
    section["precision"].refuse(fmt::format("{} is for {}, not for {}", integrator.precision().name,
                                            alternatives(verifiable_measures(), "and"),
                                            measure.name));
  if (integrator.dt > 0 && request.duration / integrator.dt > limits::steps)
    section["dt"].refuse(fmt::format("takes {} steps to reach {} s; the limit is {}",
                                     grouped(request.duration / integrator.dt), request.duration,
                                     grouped(limits::steps)));
}

void check_result(const Field& root, const Run& run) {
  const Layout layout(run);
  for (const Axis& axis : run.axes) {
    const std::string& name = axis.own_name;
    if (std::ranges::count(layout.all_variables(), name, &Variable::name) +
            std::ranges::count(layout.own_axes, name, &Dimension::name) >
        0)
      root["sweep"][name].refuse_key("is also a name in the result; choose another");
  }
  for (const Request& request : run.requests) {
    if (!request.options.contains(questions_option)) continue;
    for (const Question& each : request.option<Questions>(questions_option)) {
      const auto is_taken = [&](const std::string& name) {
        return std::ranges::count(layout.all_variables(), name, &Variable::name) +
                   std::ranges::count(layout.own_axes, name, &Dimension::name) +
                   std::ranges::count(layout.start_axes, name, &Dimension::name) >
               1;
      };
      for (const char* ending : {"", "_time", "_stderr", "_outcome", "_error"}) {
        if (is_taken(each.name + ending))
          root["measure"][request.measure->name][each.name].refuse_key(
              fmt::format("would store {}{}, which the result already has; choose another name",
                          each.name, ending));
      }
    }
  }
  const double values = run.start_count() * static_cast<double>(layout.values_per_start());
  if (values > limits::values) {
    root["measure"].refuse(fmt::format("would store {} values for {}; the limit is {}",
                                       grouped(values), counted(run.start_count(), "start"),
                                       grouped(limits::values)));
  }
}

}  // namespace

void check_sizes(const Field& root, const Run& run) {
  if (run.start_count() > limits::starts)
    root["sweep"].refuse(fmt::format("makes {}; the limit is {}",
                                     counted(run.start_count(), "start"), grouped(limits::starts)));
  for (const Request& request : run.requests) {
    if (request.every > 0 && request.duration / request.every > limits::samples)
      root["measure"][request.measure->name]["every"].refuse(fmt::format(
          "of {} s gives {} samples in {} s; the limit is {}", request.every,
          grouped(request.duration / request.every), request.duration, grouped(limits::samples)));
  }
}

void check_measuring(const Field& root, const Run& run) {
  if (run.requests.empty())
    root["measure"].refuse("is required; choose from " + alternatives(measure_names()));
  for (const Request& request : run.requests) check_request(root, request, run);
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    check_integrator(integrator_field(root, run, i), run.integrator_of(i), run.forces({i}));
    for (const Request& request : run.requests) check_together(root, request, run, i);
  }
  const auto is_verifiable = [](const Request& request) { return request.measure->is_verifiable; };
  if (run.verify.rk4 != Verify::Mode::no && std::ranges::none_of(run.requests, is_verifiable))
    root["verify"].refuse_key("needs the measure " + alternatives(verifiable_measures()));
  if (run.verify.within < 1e-13)
    root["verify"]["within"].refuse(
        "must be at least 1e-13, because results are stored as doubles");
  check_sizes(root, run);
  check_result(root, run);
}

void check_run(const Run& run) {
  const DefaultArithmetic arithmetic;
  check_starts(Field(), run);
  check_measuring(Field(), run);
}

}  // namespace dpchaos::detail
