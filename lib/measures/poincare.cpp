#include "measures/poincare.hpp"

namespace dpchaos::detail {

Measure Poincare::declaration() {
  return {.name = "poincare",
          .options = {{"points", std::int64_t{1000}},
                      {"arm", std::string("1"), {"1", "2"}},
                      {"at", 0.0, {}, Sign::any, "rad"},
                      {"direction", std::string("forward"), {"forward", "backward"}}}};
}

Poincare::Poincare(const Request& request, const Context& /*context*/) {
  const auto points = static_cast<std::size_t>(request.option<std::int64_t>("points"));
  axes.push_back(counting_axis("crossing", "crossing", points));
  const std::string other = request.option<std::string>("arm") == "1" ? "2" : "1";
  angle = declare({.name = "section_theta" + other,
                   .units = "rad",
                   .long_name = "angle of arm " + other + " on the section",
                   .axis = "crossing",
                   .basis = Basis::typical,
                   .is_main = true,
                   .is_circular = true});
  momentum = declare({.name = "section_p" + other,
                      .units = "J s",
                      .long_name = "momentum of arm " + other + " on the section",
                      .axis = "crossing",
                      .basis = Basis::typical});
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
