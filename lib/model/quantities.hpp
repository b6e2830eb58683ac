// The numbers that describe one experiment, by name: what a config can set, sweep or spread.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "dpchaos/drive.hpp"

namespace dpchaos::detail {

enum class Key {
  theta1,
  theta2,
  omega1,
  omega2,
  momentum1,
  momentum2,
  m1,
  m2,
  l1,
  l2,
  g,
  damping1,
  damping2,
  friction1,
  friction2,
  drag1,
  drag2,
  com1,
  com2,
  inertia1,
  inertia2,
  frequency,
  phase,
  shake_x,
  shake_y,
  torque1,
  torque2,
  energy,
  energy_ratio,
  own1,  ///< Axes with names of the user's own, for formulas.
  own2,
  own3,
  own4,
};

enum class Group { start, momentum, pendulum, rigid, drive, shell, own };
enum class Sign { any, positive, non_negative };

/// A pendulum, where it starts and what drives it.
struct Setup {
  Pendulum pendulum;
  State start;
  Drive drive{};
  /// The energy of the shell that the start is drawn from, in the terms of the key that set it.
  double shell = 0;
  std::array<double, 4> own{};
  std::array<double, 2> momenta{};  ///< Only those that a config gives in place of velocities.

  double& operator[](Key key);
  double operator[](Key key) const { return const_cast<Setup&>(*this)[key]; }
};

struct Quantity {
  Key key;
  std::string_view name;
  std::string_view units;
  std::string_view long_name;
  Group group;
  Sign sign;
  double& (*place)(Setup&);
  /// Seeds the key's random numbers in a cloud. Stored results depend on it, so it never changes,
  /// and a new key takes a new one.
  std::uint64_t stream;

  [[nodiscard]] constexpr bool is_angle() const { return units == "rad"; }
  [[nodiscard]] constexpr bool is_of_start() const { return group <= Group::momentum; }
  [[nodiscard]] bool can_be(double value) const {
    return std::isfinite(value) &&
           (sign == Sign::any || value > 0 || (value == 0 && sign == Sign::non_negative));
  }
};

template <double State::*Member>
double& in_start(Setup& setup) {
  return setup.start.*Member;
}
template <double Pendulum::*Member>
double& in_pendulum(Setup& setup) {
  return setup.pendulum.*Member;
}
template <double Drive::*Member>
double& in_drive(Setup& setup) {
  return setup.drive.*Member;
}
inline double& in_shell(Setup& setup) { return setup.shell; }

template <std::size_t Arm>
double& in_momenta(Setup& setup) {
  return setup.momenta[Arm];
}
template <std::size_t Index>
double& in_own(Setup& setup) {
  return setup.own[Index];
}

inline constexpr std::array quantities = std::to_array<Quantity>({
    {Key::theta1, "theta1", "rad", "angle of arm 1", Group::start, Sign::any,
     in_start<&State::theta1>, 0},
    {Key::theta2, "theta2", "rad", "angle of arm 2", Group::start, Sign::any,
     in_start<&State::theta2>, 1},
    {Key::omega1, "omega1", "rad/s", "angular velocity of arm 1", Group::start, Sign::any,
     in_start<&State::omega1>, 2},
    {Key::omega2, "omega2", "rad/s", "angular velocity of arm 2", Group::start, Sign::any,
     in_start<&State::omega2>, 3},
    {Key::momentum1, "momentum1", "J s", "momentum of arm 1", Group::momentum, Sign::any,
     in_momenta<0>, 31},
    {Key::momentum2, "momentum2", "J s", "momentum of arm 2", Group::momentum, Sign::any,
     in_momenta<1>, 32},
    {Key::m1, "m1", "kg", "mass of arm 1", Group::pendulum, Sign::positive,
     in_pendulum<&Pendulum::m1>, 4},
    {Key::m2, "m2", "kg", "mass of arm 2", Group::pendulum, Sign::positive,
     in_pendulum<&Pendulum::m2>, 5},
    {Key::l1, "l1", "m", "length of arm 1", Group::pendulum, Sign::positive,
     in_pendulum<&Pendulum::l1>, 6},
    {Key::l2, "l2", "m", "length of arm 2", Group::pendulum, Sign::positive,
     in_pendulum<&Pendulum::l2>, 7},
    {Key::g, "g", "m/s^2", "gravity", Group::pendulum, Sign::non_negative,
     in_pendulum<&Pendulum::g>, 8},
    {Key::damping1, "damping1", "N m s", "damping of the pivot", Group::pendulum,
     Sign::non_negative, in_pendulum<&Pendulum::damping1>, 9},
    {Key::damping2, "damping2", "N m s", "damping of the joint", Group::pendulum,
     Sign::non_negative, in_pendulum<&Pendulum::damping2>, 10},
    {Key::friction1, "friction1", "N m", "dry friction of the pivot", Group::pendulum,
     Sign::non_negative, in_pendulum<&Pendulum::friction1>, 27},
    {Key::friction2, "friction2", "N m", "dry friction of the joint", Group::pendulum,
     Sign::non_negative, in_pendulum<&Pendulum::friction2>, 28},
    {Key::drag1, "drag1", "kg/m", "air drag of arm 1", Group::pendulum, Sign::non_negative,
     in_pendulum<&Pendulum::drag1>, 29},
    {Key::drag2, "drag2", "kg/m", "air drag of arm 2", Group::pendulum, Sign::non_negative,
     in_pendulum<&Pendulum::drag2>, 30},
    {Key::com1, "com1", "m", "centre of mass of arm 1", Group::rigid, Sign::any,
     in_pendulum<&Pendulum::com1>, 11},
    {Key::com2, "com2", "m", "centre of mass of arm 2", Group::rigid, Sign::any,
     in_pendulum<&Pendulum::com2>, 12},
    {Key::inertia1, "inertia1", "kg m^2", "moment of inertia of arm 1", Group::rigid,
     Sign::non_negative, in_pendulum<&Pendulum::inertia1>, 13},
    {Key::inertia2, "inertia2", "kg m^2", "moment of inertia of arm 2", Group::rigid,
     Sign::non_negative, in_pendulum<&Pendulum::inertia2>, 14},
    {Key::frequency, "frequency", "rad/s", "angular frequency of the drive", Group::drive,
     Sign::non_negative, in_drive<&Drive::frequency>, 21},
    {Key::phase, "phase", "rad", "phase of the drive", Group::drive, Sign::any,
     in_drive<&Drive::phase>, 22},
    {Key::shake_x, "shake_x", "m", "sideways shake of the pivot", Group::drive, Sign::any,
     in_drive<&Drive::shake_x>, 23},
    {Key::shake_y, "shake_y", "m", "vertical shake of the pivot", Group::drive, Sign::any,
     in_drive<&Drive::shake_y>, 24},
    {Key::torque1, "torque1", "N m", "torque at the pivot", Group::drive, Sign::any,
     in_drive<&Drive::torque1>, 25},
    {Key::torque2, "torque2", "N m", "torque at the joint", Group::drive, Sign::any,
     in_drive<&Drive::torque2>, 26},
    {Key::energy, "energy", "J", "energy above hanging rest", Group::shell, Sign::non_negative,
     in_shell, 15},
    {Key::energy_ratio, "energy_ratio", "1", "energy over that with both arms upright",
     Group::shell, Sign::non_negative, in_shell, 16},
    {Key::own1, "", "1", "", Group::own, Sign::any, in_own<0>, 17},
    {Key::own2, "", "1", "", Group::own, Sign::any, in_own<1>, 18},
    {Key::own3, "", "1", "", Group::own, Sign::any, in_own<2>, 19},
    {Key::own4, "", "1", "", Group::own, Sign::any, in_own<3>, 20},
});

inline const Quantity& quantity(Key key) {
  static constexpr auto rows = [] {
    std::array<std::size_t, quantities.size()> found{};
    for (std::size_t row = 0; row < found.size(); ++row)
      found.at(static_cast<std::size_t>(quantities[row].key)) = row;
    return found;
  }();
  return quantities[rows[static_cast<std::size_t>(key)]];
}

inline double& Setup::operator[](Key key) { return quantity(key).place(*this); }

/// The keys of a state, in the order of its components.
inline constexpr std::array start_keys{Key::theta1, Key::theta2, Key::omega1, Key::omega2};

inline constexpr std::array momentum_keys{Key::momentum1, Key::momentum2};

inline constexpr std::array friction_keys{Key::damping1,  Key::damping2, Key::friction1,
                                          Key::friction2, Key::drag1,    Key::drag2};

inline constexpr std::array rough_keys{Key::friction1, Key::friction2, Key::drag1, Key::drag2};

inline constexpr std::array amplitude_keys{Key::shake_x, Key::shake_y, Key::torque1, Key::torque2};

inline constexpr std::array own_keys{Key::own1, Key::own2, Key::own3, Key::own4};

/// In the order of Shape.
inline constexpr std::array<std::string_view, 3> shape_names{"point", "rod", "rigid"};

/// A value for one key.
struct Setting {
  Key key;
  double value;
  bool operator==(const Setting&) const = default;
};

/// A change to one key, or the width of its spread.
struct Offset {
  Key key;
  double value;
  bool in_percent = false;  ///< Of the size of the key's own value.

  [[nodiscard]] double beside(double own) const {
    return in_percent ? std::fabs(own) * value / 100 : value;
  }
  bool operator==(const Offset&) const = default;
};

}  // namespace dpchaos::detail
