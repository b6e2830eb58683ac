#include "measures/registry.hpp"

#include <algorithm>
#include <utility>

namespace dpchaos::detail {

const std::vector<Measure>& measures() {
  static const std::vector<Measure> all = AllMeasures::declarations();
  return all;
}

std::vector<std::string> measure_names() {
  std::vector<std::string> names;
  for (const Measure& measure : measures()) names.push_back(measure.name);
  return names;
}

PossibleOutputs possible_outputs(const Measure& measure) {
  PossibleOutputs all;
  const auto add = [&](const std::vector<Variable>& variables) {
    for (const Variable& each : variables) {
      if (std::ranges::count(all.variables, each.name, &Variable::name) == 0)
        all.variables.push_back(each);
    }
  };
  Request request = default_request(measure.name, 1);
  request.every = 1;
  const auto add_all = [&] {
    for (const bool is_driven : {false, true}) {
      const auto outputs = measure.outputs(
          request,
          {.verify = Verify::Mode::strict, .forces = forces_where([&](Key) { return is_driven; })});
      add(outputs->variables);
      for (const Statistics& each : outputs->statistics) add(each.variables);
      for (const Dimension& axis : outputs->axes) all.axes.push_back(axis.name);
    }
  };
  add_all();
  if (measure.is_open_ended) {
    const Request timed = std::exchange(request, default_request(measure.name, 0));
    add_all();
    request = timed;
  }
  for (const Option& option : measure.options) {
    OptionValue& value = request.options[option.name];
    if (std::holds_alternative<bool>(value)) value = true;
    if (std::holds_alternative<std::int64_t>(value)) value = std::int64_t{1};
    if (std::holds_alternative<std::vector<std::string>>(value)) value = option.choices;
    if (std::holds_alternative<std::string>(value)) value = option.choices.back();
    if (std::holds_alternative<Questions>(value) && option.name != questions_option)
      value = Questions(1);
    add_all();
  }
  return all;
}

Request default_request(std::string_view name, double duration) {
  Request request{&*std::ranges::find(measures(), name, &Measure::name), duration};
  for (const Option& option : request.measure->options)
    request.options[option.name] = option.default_value;
  return request;
}

}  // namespace dpchaos::detail
