#include "measures/observe.hpp"

namespace dpchaos::detail {

Measure Observe::declaration() {
  const auto check = [](const Request& request, const Setup& /*largest*/) {
    check_transient(request);
    if (request.option<Questions>(questions_option).empty())
      throw ConfigProblem("", "needs a question, such as least_tension: {least: tension2}");
  };
  return {.name = "observe",
          .about = "extremes, means and events of your own formulas",
          .options = {{"transient",
                       "the time that is left out at the start",
                       0.0,
                       {},
                       Sign::non_negative,
                       "s"},
                      time_option(true),
                      {questions_option, "a question, whose answer gets this name", Questions()}},
          .cost = 2,
          .check = check};
}

Observe::Observe(const Request& request, const Context& /*context*/) {
  using enum Question::Kind;
  for (const Question& each : request.option<Questions>(questions_option)) {
    const std::array<std::string, 6> words{"least ",       "most ",          "mean of ",
                                           "integral of ", "first time of ", "count of "};
    Variable value{.name = each.name,
                   .units = each.units.text(),
                   .long_name = words[static_cast<std::size_t>(each.kind)] + each.text,
                   .role = Role::headline,
                   .is_main = answers.size() < 4};
    Variable more{.units = "s", .role = Role::detail};
    if (each.is_extreme()) {
      more.name = each.name + "_time";
      more.long_name = "time of the " + value.long_name;
    } else if (each.kind == mean) {
      value.basis = more.basis = Basis::typical;
      more.name = value.standard_error = each.name + "_stderr";
      more.long_name = "standard error of the " + value.long_name;
      more.units = value.units;
      more.is_error = true;
    } else if (each.kind == integral) {
      value.units = apply(Operation::multiply, each.units, Units("s")).text();
    } else if (each.kind == first) {
      has_events = true;
      value.units = "s";
      value.basis = Basis::event;
      value.logarithmic = request.goes("forward");
      value.missing = "not in time";
      value.explained_by = each.name + "_outcome";
      more = {.name = value.explained_by,
              .units = "1",
              .long_name = "outcome of the search for " + each.text,
              .codes = {"none_in_time", "met", "failed", unresolved},
              .when_failed = failed,
              .basis = Basis::event,
              .role = Role::detail};
    } else {
      value.units = "1";
    }
    if (value.basis == Basis::orbit) checks.aim = Aim::everything;
    const Output own = declare(value);
    answers.push_back({own, more.name.empty() ? Output() : declare(more)});
  }
}

}  // namespace dpchaos::detail
