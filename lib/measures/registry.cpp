#include "measures/registry.hpp"

#include <algorithm>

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

Request default_request(std::string_view name, double duration) {
  Request request{&*std::ranges::find(measures(), name, &Measure::name), duration};
  for (const Option& option : request.measure->options)
    request.options[option.name] = option.default_value;
  return request;
}

}  // namespace dpchaos::detail
