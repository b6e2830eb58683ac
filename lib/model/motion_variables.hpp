// The variables of a motion, by name: what a trajectory can store, and a formula can use.
#pragma once

#include <array>
#include <string_view>

namespace dpchaos::detail {

struct MotionVariable {
  /// In the order of `motion_variables`.
  enum Index {
    theta1,
    theta2,
    omega1,
    omega2,
    x1,
    y1,
    x2,
    y2,
    energy,
    tension1,
    tension2,
    pivot_x,
    pivot_y,
    kinetic_energy,
    potential_energy,
    energy1,
    energy2,
    momentum1,
    momentum2,
    alpha1,
    alpha2,
    kinetic_energy1,
    kinetic_energy2,
  };
  /// When a trajectory has it without being asked.
  enum class Given { always, for_point_masses, if_shaken, on_request };

  std::string_view name, units, long_name;
  bool odd;  ///< Whether it changes sign when the start does.
  Given given = Given::on_request;
};

inline constexpr auto motion_variables = [] {
  using enum MotionVariable::Given;
  return std::to_array<MotionVariable>({
      {"theta1", "rad", "angle of arm 1", true, always},
      {"theta2", "rad", "angle of arm 2", true, always},
      {"omega1", "rad/s", "angular velocity of arm 1", true, always},
      {"omega2", "rad/s", "angular velocity of arm 2", true, always},
      {"x1", "m", "x of the end of arm 1", true, always},
      {"y1", "m", "y of the end of arm 1", false, always},
      {"x2", "m", "x of the end of arm 2", true, always},
      {"y2", "m", "y of the end of arm 2", false, always},
      {"energy", "J", "energy above hanging rest", false, always},
      {"tension1", "N", "tension in rod 1", false, for_point_masses},
      {"tension2", "N", "tension in rod 2", false, for_point_masses},
      {"pivot_x", "m", "x of the pivot", true, if_shaken},
      {"pivot_y", "m", "y of the pivot", false, if_shaken},
      {"kinetic_energy", "J", "kinetic energy", false},
      {"potential_energy", "J", "potential energy", false},
      {"energy1", "J", "energy of arm 1", false},
      {"energy2", "J", "energy of arm 2", false},
      {"momentum1", "J s", "momentum of arm 1", true},
      {"momentum2", "J s", "momentum of arm 2", true},
      {"alpha1", "rad/s^2", "angular acceleration of arm 1", true},
      {"alpha2", "rad/s^2", "angular acceleration of arm 2", true},
      {"kinetic_energy1", "J", "kinetic energy of arm 1", false},
      {"kinetic_energy2", "J", "kinetic energy of arm 2", false},
  });
}();

}  // namespace dpchaos::detail
