#include "measures/trajectory.hpp"

#include <algorithm>

namespace dpchaos::detail {
namespace {

using Words = std::vector<std::string>;
enum class Given { always, for_point_masses, if_shaken, on_request };

struct Offer {
  Output& (*handle)(Trajectory&);
  std::string_view name, units, long_name;
  bool odd;
  Given given = Given::always;
};

template <auto Member>
Output& member(Trajectory& all) {
  return all.*Member;
}
template <auto Group, auto Member>
Output& member(Trajectory& all) {
  return all.*Group.*Member;
}

std::vector<Offer> offers() {
  using T = Trajectory;
  using Ends = Positions<Output>;
  using Two = Pair<Output>;
  const auto of_state = [](Output& (*handle)(Trajectory&), Key key) {
    return Offer{handle, quantity(key).name, quantity(key).units, quantity(key).long_name, true};
  };
  return {
      of_state(member<&T::state, &StateOf<Output>::theta1>, Key::theta1),
      of_state(member<&T::state, &StateOf<Output>::theta2>, Key::theta2),
      of_state(member<&T::state, &StateOf<Output>::omega1>, Key::omega1),
      of_state(member<&T::state, &StateOf<Output>::omega2>, Key::omega2),
      {member<&T::ends, &Ends::x1>, "x1", "m", "x of the end of arm 1", true},
      {member<&T::ends, &Ends::y1>, "y1", "m", "y of the end of arm 1", false},
      {member<&T::ends, &Ends::x2>, "x2", "m", "x of the end of arm 2", true},
      {member<&T::ends, &Ends::y2>, "y2", "m", "y of the end of arm 2", false},
      {member<&T::energy>, "energy", "J", "energy above hanging rest", false},
      {member<&T::tensions, &Two::first>, "tension1", "N", "tension in rod 1", false,
       Given::for_point_masses},
      {member<&T::tensions, &Two::second>, "tension2", "N", "tension in rod 2", false,
       Given::for_point_masses},
      {member<&T::pivot, &Two::first>, "pivot_x", "m", "x of the pivot", true, Given::if_shaken},
      {member<&T::pivot, &Two::second>, "pivot_y", "m", "y of the pivot", false, Given::if_shaken},
      {member<&T::kinetic_energy>, "kinetic_energy", "J", "kinetic energy", false,
       Given::on_request},
      {member<&T::potential_energy>, "potential_energy", "J", "potential energy", false,
       Given::on_request},
      {member<&T::arm_energies, &Two::first>, "energy1", "J", "energy of arm 1", false,
       Given::on_request},
      {member<&T::arm_energies, &Two::second>, "energy2", "J", "energy of arm 2", false,
       Given::on_request},
      {member<&T::momenta, &Two::first>, "momentum1", "J s", "momentum of arm 1", true,
       Given::on_request},
      {member<&T::momenta, &Two::second>, "momentum2", "J s", "momentum of arm 2", true,
       Given::on_request}};
}

void check_trajectory(const Request& request, const Setup& largest) {
  for (const Offer& offer : offers()) {
    if (offer.given == Given::for_point_masses && largest.pendulum.shape != Shape::point &&
        std::ranges::count(request.option<Words>("variables"), offer.name) > 0)
      throw ConfigProblem("variables",
                          "has " + std::string(offer.name) + ", which only point masses have");
  }
}

}  // namespace

Measure Trajectory::declaration() {
  Words names;
  for (const Offer& offer : offers()) names.emplace_back(offer.name);
  return {.name = "trajectory",
          .options = {{"variables", Words(), names}},
          .history = History::always,
          .check = check_trajectory};
}

Trajectory::Trajectory(const Request& request, const Context& context) {
  symmetric = true;
  const std::vector<Offer> all = offers();
  Words wanted = request.option<Words>("variables");
  const bool is_chosen = !wanted.empty();
  for (const Offer& offer : all) {
    const bool by_default =
        offer.given == Given::always ||
        (offer.given == Given::if_shaken && context.forces.has_shake) ||
        (offer.given == Given::for_point_masses && context.shape == Shape::point);
    if (!is_chosen && by_default) wanted.emplace_back(offer.name);
  }
  for (const std::string& name : wanted) {
    const Offer& offer = *std::ranges::find(all, name, &Offer::name);
    offer.handle(*this) =
        declare({.name = name,
                 .units = std::string(offer.units),
                 .long_name = std::string(offer.long_name),
                 .axis = history_axis,
                 .odd = offer.odd,
                 .role = variables.size() < 4 || is_chosen ? Role::headline : Role::none,
                 .is_main = variables.size() < (is_chosen ? 4 : 2)});
  }
}

}  // namespace dpchaos::detail
