#include "measures/poincare.hpp"

namespace dpchaos::detail {

Measure Poincare::declaration() {
  const auto check = [](const Request& request, const Setup& /*largest*/) {
    if (has_formula(request) && request.option<std::string>("arm") != "1")
      throw ConfigProblem("arm", "cannot go with where; keep one");
  };
  return {.name = "poincare",
          .about = "where the orbit crosses a section",
          .options = {{"points", "the most crossings that are stored", std::int64_t{1000}},
                      {"arm", "whose angle makes the section", std::string("1"), {"1", "2"}},
                      {.name = "where",
                       .about = "a formula that makes the section, in place of an arm",
                       .default_value = Questions(),
                       .is_written_if_used = true},
                      {.name = "at",
                       .about = "the value that it passes",
                       .default_value = 0.0,
                       .sign = Sign::any,
                       .units = "rad",
                       .in_units_of = "where"},
                      {"direction",
                       "forward is while it rises",
                       std::string("forward"),
                       {"forward", "backward", "both"}},
                      time_option()},
          .check = check};
}

Poincare::Poincare(const Request& request, const Context& /*context*/) {
  const auto points = static_cast<std::size_t>(request.option<std::int64_t>("points"));
  axes.push_back(counting_axis("crossing", "crossing", points));
  const std::size_t other = request.option<std::string>("arm") == "1" ? 1 : 0;
  const auto on_section = [&](const std::string& name, std::size_t index) {
    const MotionVariable& of = motion_variables[index];
    return declare({.name = "section_" + name,
                    .units = std::string(of.units),
                    .long_name = std::string(of.long_name) + " on the section",
                    .axis = "crossing",
                    .basis = Basis::typical,
                    .is_main = index == other,
                    .is_circular = index <= MotionVariable::theta2});
  };
  for (std::size_t i = 0; i < state.size; ++i) {
    if (has_formula(request) || i == other)
      state[i] = on_section(std::string(motion_variables[i].name), i);
  }
  if (!has_formula(request))
    momentum = on_section(other == 0 ? "p1" : "p2", MotionVariable::momentum1 + other);
  time = declare({.name = "section_time",
                  .units = "s",
                  .long_name = "time of the crossing",
                  .axis = "crossing",
                  .basis = Basis::typical});
  count = declare({.name = "section_count",
                   .units = "1",
                   .long_name = "crossings of the section",
                   .whole_numbers = true,
                   .when_failed = 0,
                   .basis = Basis::typical,
                   .role = Role::headline});
}

}  // namespace dpchaos::detail
