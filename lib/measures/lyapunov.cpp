#include "measures/lyapunov.hpp"

namespace dpchaos::detail {

Measure Lyapunov::declaration() {
  const auto check = [](const Request& request, const Setup& /*largest*/) {
    if (request.option<double>("transient") < request.duration * (1 - 1e-9)) return;
    throw ConfigProblem("transient", "must be shorter than the duration");
  };
  return {.name = "lyapunov",
          .options = {{"method", std::string("tangent"), {"tangent", "two-orbit"}},
                      {"spectrum", false},
                      {"transient", 0.0, {}, Sign::non_negative, "s"}},
          .history = History::optional,
          .cost = 3,
          .check = check,
          .is_verifiable = false};
}

Lyapunov::Lyapunov(const Request& request, const Context& context) {
  symmetric = request.option<std::string>("method") == "tangent";
  exponent = declare({.name = "lyapunov",
                      .units = "1/s",
                      .long_name = "largest Lyapunov exponent",
                      .role = Role::headline,
                      .is_main = true,
                      .standard_error = "lyapunov_stderr"});
  standard_error = declare({.name = "lyapunov_stderr",
                            .units = "1/s",
                            .long_name = "standard error of the exponent",
                            .role = Role::headline,
                            .is_error = true});
  if (request.option<bool>("spectrum")) {
    axes.push_back(counting_axis("exponent", "rank of the exponent, largest first",
                                 context.is_single ? 2 : 4));
    spectrum = declare({.name = "lyapunov_spectrum",
                        .units = "1/s",
                        .long_name = "Lyapunov exponent",
                        .axis = "exponent",
                        .role = Role::detail});
  }
  if (request.has_history()) {
    history = declare({.name = "lyapunov_history",
                       .units = "1/s",
                       .long_name = "largest Lyapunov exponent so far",
                       .axis = history_axis,
                       .stands_for = "lyapunov"});
  }
  for (Variable& variable : variables) variable.basis = Basis::typical;
}

}  // namespace dpchaos::detail
