#include "measures/flip.hpp"

namespace dpchaos::detail {
Measure Flip::declaration() {
  return {.name = "flip",
          .about = "when an arm first goes over the top",
          .options = {{"arm", "whose flip counts", std::string("either"), {"either", "1", "2"}},
                      time_option()}};
}

Flip::Flip(const Request& request, const Context& /*context*/) {
  symmetric = true;
  checks.is_memoryless = true;
  time = declare({.name = "flip_time",
                  .units = "s",
                  .long_name = "time of the first flip",
                  .basis = Basis::event,
                  .role = Role::headline,
                  .logarithmic = request.goes("forward"),
                  .is_main = true,
                  .missing = "no flip",
                  .explained_by = "flip_outcome"});
  arm = declare({.name = "flip_arm",
                 .units = "1",
                 .long_name = "arm that flipped first",
                 .codes = {"none", "arm_1", "arm_2"},
                 .when_failed = 0,
                 .basis = Basis::event,
                 .role = Role::headline,
                 .is_basin = true,
                 .explained_by = "flip_outcome"});
  outcome =
      declare({.name = "flip_outcome",
               .units = "1",
               .long_name = "outcome of the search for a flip",
               .codes = {"none_in_time", "flipped", "impossible", "failed", unresolved, "balanced"},
               .when_failed = failed,
               .basis = Basis::event,
               .role = Role::headline});
}

WatchedArms watched_arms(const Request& flip) {
  return {flip.option<std::string>("arm") != "2", flip.option<std::string>("arm") != "1"};
}

}  // namespace dpchaos::detail
