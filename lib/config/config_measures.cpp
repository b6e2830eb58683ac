#include <fmt/format.h>
#include <algorithm>

#include "config/config_sections.hpp"
#include "config/limits.hpp"
#include "measures/registry.hpp"

namespace dpchaos::detail {
namespace {

OptionValue read_option(const Field& field, const Option& option) {
  if (!field) return option.default_value;
  if (std::holds_alternative<bool>(option.default_value)) return field.flag();
  if (std::holds_alternative<double>(option.default_value))
    return field.number(option.units, option.sign);
  if (std::holds_alternative<std::string>(option.default_value))
    return option.choices[field.choice(option.choices)];
  if (std::holds_alternative<Offsets>(option.default_value)) {
    field.allow_keys(keys_of({Group::start}));
    return read_settings(field, Shape::point);
  }
  return static_cast<std::int64_t>(field.whole_number(1, limits::samples));
}

Request read_request(const Field& root, const Field& field, const Measure& measure) {
  Names keys{"duration"};
  if (measure.history != History::none) keys.emplace_back("every");
  for (const Option& option : measure.options) keys.push_back(option.name);
  field.allow_keys(keys);

  Request request{.measure = &measure};
  const Field duration = field["duration"] ? field["duration"] : root["duration"];
  request.duration = duration.number("s", Sign::positive);
  const Field every = field["every"];
  request.every = every                                ? every.number("s", Sign::positive)
                  : measure.history == History::always ? 0.01
                                                       : 0;
  if (request.every > 0 && request.duration / request.every > limits::samples) {
    every.refuse(fmt::format("of {} s gives {} samples in {} s; the limit is {}", request.every,
                             grouped(request.duration / request.every), request.duration,
                             grouped(limits::samples)));
  }
  for (const Option& option : measure.options) {
    request.options[option.name] = read_option(field[option.name], option);
  }
  return request;
}

/// The largest size that each number has among the starts.
Setup largest_numbers(const Run& run) {
  Setup largest = run.base;
  for (const Quantity& each : quantities) {
    if (each.group == Group::shell) continue;
    const auto [least, most] = run.range(each.key);
    largest[each.key] = larger(abs(least), abs(most)) + run.ensemble.spread_of(each.key);
  }
  if (run.ensemble.shell) largest.start.theta1 = pi;
  return largest;
}

}  // namespace

void read_measures(const Field& root, Run& run) {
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
    run.requests.push_back(read_request(root, field, *measure));
    try {
      if (measure->check) measure->check(run.requests.back(), largest_numbers(run));
    } catch (const ConfigProblem& problem) {
      field.at(problem.path).refuse(problem.what());
    }
  }
  if (root["duration"] && std::ranges::all_of(section.children(), [](const Field& each) {
        return !!each["duration"];
      })) {
    root["duration"].warn("is not used, because every measure has its own");
  }
}

}  // namespace dpchaos::detail
