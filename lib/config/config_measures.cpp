#include <fmt/format.h>
#include <algorithm>

#include "config/config_sections.hpp"
#include "config/limits.hpp"
#include "measures/registry.hpp"
#include "sweep/ranges.hpp"

namespace dpchaos::detail {
namespace {

/// A twin is its start with the changes added, so that it has the same bits however that start was
/// written.
void doubt_broken_ties(const Field& field, const Offsets& offsets, const Run& run) {
  const auto is_changed = [&](Key key) {
    return std::ranges::count(offsets, key, &Offset::key) > 0;
  };
  Names left;
  for (const Quantity& each : quantities) {
    if (!is_changed(each.key) && run.follows(each.key, is_changed)) left.emplace_back(each.name);
  }
  if (!left.empty())
    field.doubt(
        fmt::format("does not change {}, because a twin follows no formula; give that its own "
                    "offset, which may be 0",
                    alternatives(left, "or")));
}

/// The changes must leave every start physical.
Offsets read_changes(const Field& field, const Run& run) {
  Offsets offsets = read_offsets(field, run.base.pendulum.shape, Sign::any);
  for (const Offset& offset : offsets) {
    const Quantity& moved = quantity(offset.key);
    if (moved.sign == Sign::any || offset.value >= 0) continue;
    const auto stays_physical = [&](const Ranges& ranges) {
      return moved.can_be(ranges.least[offset.key] + offset.beside(ranges.least[offset.key]));
    };
    if (const auto bad = find_bad_cell(run, Spread::included, stays_physical))
      field[std::string(moved.name)].refuse(fmt::format("takes {} from {:g} to 0 or below",
                                                        moved.name, bad->ranges.least[offset.key]));
  }
  doubt_broken_ties(field, offsets, run);
  return offsets;
}

std::vector<double> read_times(const Field& field) {
  if (!field.is(YamlNode::Kind::list)) field.refuse("must be a list of times, such as [0, 5, 10]");
  std::vector<double> times;
  for (const Field& item : field.children()) {
    times.push_back(item.number("s", Sign::non_negative));
    if (times.size() > 1 && times.back() <= times[times.size() - 2])
      item.refuse("must be later than the time before it");
  }
  if (times.empty() || times.back() == 0) field.refuse("needs a time above 0");
  return times;
}

OptionValue read_option(const Field& field, const Option& option, const Run& run) {
  if (!field) return option.default_value;
  if (std::holds_alternative<bool>(option.default_value)) return field.flag();
  if (std::holds_alternative<double>(option.default_value))
    return field.number(option.units, option.sign);
  if (std::holds_alternative<std::string>(option.default_value))
    return option.choices[field.choice(option.choices)];
  if (std::holds_alternative<Offsets>(option.default_value)) return read_changes(field, run);
  if (std::holds_alternative<Names>(option.default_value)) return field.choices(option.choices);
  return static_cast<std::int64_t>(field.whole_number(1, limits::samples));
}

/// A round time between samples that also shows each period of a drive.
double usual_sampling(const Run& run) {
  const double frequency = run.forces().is_driven() ? ranges_of(run).most[Key::frequency] : 0;
  for (const double every : {0.01, 0.005, 0.002, 0.001, 5e-4, 2e-4}) {
    if (8 * every * frequency <= 2 * pi || !std::isfinite(frequency)) return every;
  }
  return 1e-4;
}

Request read_request(const Field& root, const Field& field, const Measure& measure,
                     const Run& run) {
  Names keys{"duration"};
  if (measure.history != History::none) keys.insert(keys.end(), {"every", "times"});
  for (const Option& option : measure.options) keys.push_back(option.name);
  field.allow_keys(keys);

  Request request{.measure = &measure};
  for (const Option& option : measure.options)
    request.options[option.name] = read_option(field[option.name], option, run);
  if (!measure.uses_start(request)) {
    if (field["duration"])
      field["duration"].refuse_key("has no meaning here, because no start is followed; remove it");
    return request;
  }
  const Field duration = field["duration"] ? field["duration"] : root["duration"];
  if (measure.needed_duration != nullptr) {
    const double needed = measure.needed_duration(request, least_frequency(run));
    request.duration = duration ? duration.number("s", Sign::positive) : needed;
    if (!(request.duration <= limits::largest))
      field.refuse("would take too long at the least frequency");
    if (request.duration < needed * (1 - 1e-9))
      duration.warn(
          fmt::format("is less than the {:.6g} s that {} needs, so its last points may be NaN; it "
                      "needs no duration",
                      needed, measure.name));
    return request;
  }
  const Field every = field["every"];
  if (field["times"]) {
    if (every) every.refuse_key("cannot go with times; keep one");
    request.times = read_times(field["times"]);
    request.duration = request.times.back();
    if (field["duration"] && duration.number("s", Sign::positive) != request.duration)
      duration.refuse("must be the last of the times, or left out");
    return request;
  }
  if (!duration && root["measure"].children().size() > 1)
    duration.refuse(fmt::format("is required, for {}", measure.name));
  request.duration = duration.number("s", Sign::positive);
  request.every = every                                ? every.number("s", Sign::positive)
                  : measure.history == History::always ? usual_sampling(run)
                                                       : 0;
  if (request.every > 0 && request.duration / request.every > limits::samples) {
    every.refuse(fmt::format("of {} s gives {} samples in {} s; the limit is {}", request.every,
                             grouped(request.duration / request.every), request.duration,
                             grouped(limits::samples)));
  }
  return request;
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

/// Of each case, the cells at both ends and in the middle of the axes and the table.
std::vector<Setup> sample_starts(const Run& run) {
  std::vector<Setup> samples;
  for (std::size_t i = 0; i < run.case_count(); ++i) {
    for (std::size_t halves = 0; halves <= 2; ++halves) {
      Setup& sample = samples.emplace_back(run.center(i));
      for (const Axis& axis : run.axes)
        sample[axis.key] = axis.values[(axis.values.size() - 1) * halves / 2];
      if (run.table) run.table.apply((run.table.rows - 1) * halves / 2, sample);
      apply_ties(in_order(run.ties_of(i)), sample);
    }
  }
  return samples;
}

void pass_on_caution(const Field& field, const Request& request, const Run& run) {
  if (request.measure->caution == nullptr) return;
  for (const Setup& sample : sample_starts(run)) {
    if (const std::string words = request.measure->caution(request, sample); !words.empty())
      return field.warn(words);
  }
}

void check_unused_keys(const Field& root, const Run& run) {
  const std::vector<Field> fields = root["measure"].children();

  if (!run.uses_start()) {
    for (const Key key : start_keys) {
      if (run.is_fixed(key)) continue;
      fields[0].refuse_key(
          fmt::format("does not use the start with these options, so each value of {} would give "
                      "the same result",
                      quantity(key).name));
    }
    if (std::ranges::any_of(start_keys, [&](Key key) { return run.base[key] != 0; }))
      root["start"].note_unused("no measure follows it with these options");
    if (root["duration"]) root["duration"].note_unused("no start is followed");
    return;
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (run.requests[i].duration > 0 && !fields[i]["duration"] && !fields[i]["times"]) return;
  }
  if (root["duration"])
    root["duration"].note_unused(fmt::format("every measure has its own; change measure.{}.{}",
                                             fields[0].key(),
                                             fields[0]["times"] ? "times" : "duration"));
}

}  // namespace

void read_measures(const Field& root, bool is_stored, Run& run) {
  Names names;
  for (const Measure& measure : measures()) names.push_back(measure.name);
  const Field section = root["measure"];
  if (section.children().empty()) section.refuse("is required; choose from " + alternatives(names));
  // It is checked even where every measure has its own.
  if (root["duration"]) static_cast<void>(root["duration"].number("s", Sign::positive));

  for (const Field& field : section.children()) {
    const auto measure = std::ranges::find(measures(), lower_case(field.key()), &Measure::name);
    if (measure == measures().end())
      field.refuse_key("is an unknown measure; " + suggestion(field.key(), names));
    if (std::ranges::count(run.requests, &*measure, &Request::measure) > 0)
      field.refuse_key("is given twice");
    if (!is_stored) check_periods(field, *measure, run);
    run.requests.push_back(read_request(root, field, *measure, run));
    try {
      if (measure->check && !is_stored) measure->check(run.requests.back(), largest_numbers(run));
    } catch (const ConfigProblem& problem) {
      field.at(problem.path).refuse(problem.what());
    }
    if (!is_stored) check_period_count(field, run.requests.back(), run);
    if (!is_stored) pass_on_caution(field, run.requests.back(), run);
  }
  if (!is_stored) check_unused_keys(root, run);
}

void check_obstacles(const Field& root, const Run& run) {
  const std::vector<Field> fields = root["measure"].children();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto obstacle = run.requests[i].measure->obstacle;
    for (std::size_t each = 0; each < run.case_count() && obstacle != nullptr; ++each) {
      if (const std::string words = obstacle(run.forces({each}), run.integrator_of(each));
          !words.empty())
        fields[i].refuse_key(words);
    }
  }
}

}  // namespace dpchaos::detail
