#include "measures/attractor.hpp"

namespace dpchaos::detail {

Measure Attractor::declaration() {
  const auto obstacle = [](const Forces& forces, const Integrator& /*integrator*/) -> std::string {
    return forces.has_friction ? ""
                               : "needs friction, without which no motion settles; set "
                                 "pendulum.damping1 or damping2, or dry friction or drag";
  };
  return {.name = "attractor",
          .about = "the rest or periodic motion on which a damped pendulum settles",
          .options =
              {{"within", "how closely the motion must repeat", 1e-6, {}, Sign::positive, "rad"}},
          .obstacle = obstacle,
          .counts_periods = [](const Forces& forces) { return forces.is_driven(); }};
}

Attractor::Attractor(const Request& request, const Context& context) {
  const bool is_driven = context.forces.is_driven();
  // A counterweight hangs half a turn from 0, and a start at 0 is then as near to either side.
  symmetric = !is_driven && !context.forces.has_dry && context.shape != Shape::rigid;
  checks.runs_on = true;  // To see whether it settles at all.
  const auto of_settled = [this](Variable variable) {
    if (variable.missing.empty()) variable.missing = "not settled";
    variable.basis = Basis::event;
    variable.explained_by = "attractor_outcome";
    return declare(std::move(variable));
  };
  const auto of_arm = [&](std::size_t arm, Role role) {
    return context.is_single && arm == 1 ? Role::none : role;
  };
  // An image shows the first variable, so that is one which tells the attractors apart. Under a
  // vertical shake, the pendulum can rest at two angles.
  using Order = std::array<std::size_t, 4>;
  for (const std::size_t i : context.forces.is_odd ? Order{0, 1, 2, 3} : Order{2, 3, 0, 1}) {
    const Quantity& each = quantity(start_keys[i]);
    if (!is_driven && !(context.forces.has_dry && i < 2)) continue;
    state[i] = of_settled({.name = "attractor_" + std::string(each.name),
                           .units = std::string(each.units),
                           .long_name = std::string(each.long_name) + " on the attractor",
                           .accuracy = request.option<double>("within"),
                           .role = of_arm(i % 2, is_driven ? Role::detail : Role::headline),
                           .is_basin = is_driven,
                           .is_circular = each.is_angle()});
  }
  for (const std::size_t arm : {context.is_single ? 0 : 1, context.is_single ? 1 : 0}) {
    if (is_driven) break;
    const std::string number = std::to_string(arm + 1);
    turns[arm] = of_settled({.name = "turns" + number,
                             .units = "1",
                             .long_name = "turns of arm " + number + " until it rests",
                             .odd = true,
                             .role = of_arm(arm, Role::headline),
                             .is_basin = true});
  }
  outcome =
      declare({.name = "attractor_outcome",
               .units = "1",
               .long_name = "what the motion settles on",
               .codes = {"not_settled", "at_rest", "periodic", "failed", unresolved, "unstable"},
               .when_failed = failed,
               .basis = Basis::event,
               .role = Role::headline});
  const Role if_driven = is_driven ? Role::headline : Role::none;
  period = of_settled({.name = "attractor_period",
                       .units = "1",
                       .long_name = "period, in periods of the drive",
                       .role = if_driven,
                       .is_main = is_driven,
                       .is_basin = is_driven,
                       .missing = "at rest or not settled"});
  settling_time = of_settled(
      {.name = "settling_time",
       .units = "s",
       .long_name = "time to settle",
       .role = Role::headline,
       .is_main = !is_driven,
       .missing = !is_driven && context.forces.has_dry ? "not settled, or never quite stops" : ""});
  for (std::size_t arm = 0; arm < 2; ++arm) {
    const std::string number = std::to_string(arm + 1);
    rotation[arm] = of_settled({.name = "rotation" + number,
                                .units = "1",
                                .long_name = "turns of arm " + number + " in a period of the drive",
                                .odd = true,
                                .role = of_arm(arm, if_driven),
                                .is_basin = is_driven});
  }
}

}  // namespace dpchaos::detail
