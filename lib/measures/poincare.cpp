#include "measures/poincare.hpp"

namespace dpchaos::detail {

Measure Poincare::declaration() {
  return {.name = "poincare", .options = {{"points", std::int64_t{1000}}}};
}

Poincare::Poincare(const Request& request, const Context& /*context*/) {
  const auto points = static_cast<std::size_t>(request.option<std::int64_t>("points"));
  axes.push_back(counting_axis("crossing", "crossing", points));
  angle = declare({.name = "section_theta2",
                   .units = "rad",
                   .long_name = "angle of arm 2 on the section",
                   .axis = "crossing",
                   .is_main = true});
  momentum = declare({"section_p2", "J s", "momentum of arm 2 on the section", "crossing"});
  time = declare({"section_time", "s", "time of the crossing", "crossing"});
  count = declare({.name = "section_count",
                   .units = "1",
                   .long_name = "crossings of the section",
                   .whole_numbers = true,
                   .when_failed = 0,
                   .role = Role::headline});
}

}  // namespace dpchaos::detail
