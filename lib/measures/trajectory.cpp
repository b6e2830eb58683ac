#include "measures/trajectory.hpp"

#include <algorithm>

namespace dpchaos::detail {
namespace {

using Words = std::vector<std::string>;
using Given = MotionVariable::Given;

void check_trajectory(const Request& request, const Setup& largest) {
  for (const MotionVariable& offer : motion_variables) {
    if (offer.given == Given::for_point_masses && largest.pendulum.shape != Shape::point &&
        std::ranges::count(request.option<Words>("variables"), offer.name) > 0)
      throw ConfigProblem("variables",
                          "has " + std::string(offer.name) + ", which only point masses have");
  }
}

}  // namespace

Measure Trajectory::declaration() {
  Words names;
  for (const MotionVariable& offer : motion_variables) names.emplace_back(offer.name);
  return {.name = "trajectory",
          .about = "the motion itself",
          .options =
              {{"variables",
                "what to store; by default the state, the positions, the energy and the tensions",
                Words(), names},
               time_option()},
          .history = History::always,
          .check = check_trajectory};
}

Trajectory::Trajectory(const Request& request, const Context& context) {
  symmetric = true;
  Words wanted = request.option<Words>("variables");
  const bool is_chosen = !wanted.empty();
  for (const MotionVariable& offer : motion_variables) {
    const bool by_default =
        offer.given == Given::always ||
        (offer.given == Given::if_shaken && context.forces.has_shake) ||
        (offer.given == Given::for_point_masses && context.shape == Shape::point);
    if (!is_chosen && by_default) wanted.emplace_back(offer.name);
  }
  for (const std::string& name : wanted) {
    const MotionVariable& offer = *std::ranges::find(motion_variables, name, &MotionVariable::name);
    const Output output =
        declare({.name = name,
                 .units = std::string(offer.units),
                 .long_name = std::string(offer.long_name),
                 .axis = history_axis,
                 .odd = offer.odd,
                 .role = variables.size() < 4 || is_chosen ? Role::headline : Role::none,
                 .is_main = variables.size() < (is_chosen ? 4 : 2)});
    stored.emplace_back(output, &offer - motion_variables.data());
  }
}

}  // namespace dpchaos::detail
