#include "measures/strobe.hpp"

namespace dpchaos::detail {

Measure Strobe::declaration() {
  const auto check = [](const Request& request, const Setup& /*largest*/) {
    if (request.option<double>("transient") < request.duration) return;
    throw ConfigProblem("transient",
                        "must be shorter than the duration, which strobe can do without");
  };
  const auto needed_duration = [](const Request& request, double frequency) {
    return request.option<double>("transient") +
           static_cast<double>(request.option<std::int64_t>("points")) * (2 * pi / frequency);
  };
  return {.name = "strobe",
          .about = "the state once in each period of a drive",
          .options = {{"transient",
                       "the time that is left out at the start",
                       0.0,
                       {},
                       Sign::non_negative,
                       "s"},
                      {"points", "how many periods are stored", std::int64_t{200}}},
          .check = check,
          .counts_periods = [](const Forces& /*forces*/) { return true; },
          .needed_duration = needed_duration};
}

Strobe::Strobe(const Request& request, const Context& context) {
  symmetric = true;
  const auto points = static_cast<std::size_t>(request.option<std::int64_t>("points"));
  axes.push_back(counting_axis("cycle", "period of the drive", points));
  for (std::size_t i = 0; i < state.size; ++i) {
    const Quantity& each = quantity(start_keys[i]);
    state[i] = declare({.name = "strobe_" + std::string(each.name),
                        .units = std::string(each.units),
                        .long_name = "strobed " + std::string(each.long_name),
                        .axis = "cycle",
                        .odd = true,
                        .basis = Basis::typical,
                        .role = context.is_single && i % 2 == 1 ? Role::none : Role::headline,
                        .is_main = i == 0,
                        .is_circular = each.is_angle(),
                        .missing = "beyond the duration"});
  }
}

}  // namespace dpchaos::detail
