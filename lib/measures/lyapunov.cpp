#include "measures/lyapunov.hpp"

#include "measures/exponent_limit.hpp"

namespace dpchaos::detail {

Measure Lyapunov::declaration() {
  const auto check = [](const Request& request, const Setup& largest) {
    check_transient(request);
    if (request.option<bool>("spectrum") && forces_of(largest).has_dry)
      throw ConfigProblem("spectrum",
                          "cannot go with dry friction: a joint that sticks wipes out a direction, "
                          "whose exponent is then minus infinity");
  };
  return {.name = "lyapunov",
          .about = "how fast small errors grow",
          .options = {{"method",
                       "the linearised equations, or a twin that is kept near",
                       std::string("tangent"),
                       {"tangent", "two-orbit"}},
                      {"spectrum", "whether to find all four exponents", false},
                      {"transient",
                       "the time that is left out at the start",
                       0.0,
                       {},
                       Sign::non_negative,
                       "s"}},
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
                      .standard_error = "lyapunov_stderr",
                      .lower_bound = "lyapunov_low",
                      .upper_bound = "lyapunov_high"});
  standard_error = declare({.name = "lyapunov_stderr",
                            .units = "1/s",
                            .long_name = "standard error of the exponent",
                            .is_error = true});
  const auto bound = [this](const char* name, const std::string& side) {
    return declare({.name = name,
                    .units = "1/s",
                    .long_name = side + " 95% bound of the exponent's limit",
                    .role = Role::headline,
                    .missing = "too short or unsteady",
                    .explained_by = "lyapunov_outcome"});
  };
  low = bound("lyapunov_low", "lower");
  high = bound("lyapunov_high", "upper");
  outcome = declare({.name = "lyapunov_outcome",
                     .units = "1",
                     .long_name = "limit of the exponent",
                     .codes = {"positive", "zero_so_far", "negative", "at_rest", "too_short",
                               "unsteady", "failed"},
                     .when_failed = ExponentLimit::failed,
                     .role = Role::headline});
  if (request.option<bool>("spectrum")) {
    axes.push_back(counting_axis("exponent", "rank of the exponent, largest first",
                                 context.is_single ? 2 : 4));
    spectrum = declare({.name = "lyapunov_spectrum",
                        .units = "1/s",
                        .long_name = "Lyapunov exponent",
                        .axis = "exponent",
                        .role = Role::detail,
                        .standard_error = "lyapunov_stderr"});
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
