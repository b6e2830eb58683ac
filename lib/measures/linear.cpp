#include "measures/linear.hpp"

namespace dpchaos::detail {

Measure Linear::declaration() {
  const auto obstacle = [](const Forces& forces, const Integrator& /*integrator*/) -> std::string {
    if (forces.has_dry)
      return "cannot go with dry friction, which does not shrink with the swing, so that no motion "
             "is linear";
    return forces.is_driven()
               ? "cannot go with a drive, because it compares with the free small-angle motion"
               : "";
  };
  return {.name = "linear",
          .about = "how far the motion is from the small-angle theory",
          .history = History::optional,
          .cost = 2,
          .obstacle = obstacle};
}

Linear::Linear(const Request& request, const Context& /*context*/) {
  symmetric = true;
  checks.runs_on =
      request.has_history();  // For the small-angle solution, which is sampled beside it.
  error = declare({.name = "linear_error",
                   .units = "1",
                   .long_name = "relative error of the small-angle solution",
                   .role = Role::headline,
                   .logarithmic = true,
                   .is_main = true,
                   .is_error = true});
  axes.push_back(counting_axis("mode", "normal mode, slow then fast", 2));
  mode_frequency = declare({.name = "mode_frequency",
                            .units = "rad/s",
                            .long_name = "angular frequency of the normal mode",
                            .axis = "mode",
                            .basis = Basis::start,
                            .role = Role::detail});
  for (std::size_t arm = 0; arm < 2 && request.has_history(); ++arm) {
    const std::string number = std::to_string(arm + 1);
    angles[arm] = declare({.name = "linear_theta" + number,
                           .units = "rad",
                           .long_name = "small-angle solution for arm " + number,
                           .axis = history_axis,
                           .odd = true,
                           .basis = Basis::start});
  }
}

}  // namespace dpchaos::detail
