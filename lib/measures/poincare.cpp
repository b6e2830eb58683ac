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
                   .is_main = true,
                   .is_circular = true});
  momentum = declare(
      {"section_p" + other, "J s", "momentum of arm " + other + " on the section", "crossing"});
  time = declare({"section_time", "s", "time of the crossing", "crossing"});
  count = declare({.name = "section_count",
                   .units = "1",
                   .long_name = "crossings of the section",
                   .whole_numbers = true,
                   .when_failed = 0,
                   .role = Role::headline});
}

}  // namespace dpchaos::detail
