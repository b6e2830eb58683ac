// Which forces act on the pendulum besides gravity, and what follows from that.
#pragma once

#include "model/quantities.hpp"

namespace dpchaos::detail {

/// Steppers take this as a template argument, so that a force that is absent costs nothing. Every
/// shortcut that rests on a law of the motion asks here whether that law holds.
struct Forces {
  bool has_friction;
  /// Whether the energy is constant. If not, the steppers add up the forces' work, so that the
  /// energy still checks the integration.
  bool keeps_energy;
  /// Whether the energy can rise. If not, it bounds the motion for ever, and rest is final.
  bool adds_energy;
  /// Whether negating a state negates its whole orbit.
  bool is_odd;

  bool operator==(const Forces&) const = default;
};

inline constexpr Forces gravity_alone{
    .has_friction = false, .keeps_energy = true, .adds_energy = false, .is_odd = true};
inline constexpr Forces with_friction{
    .has_friction = true, .keeps_energy = false, .adds_energy = false, .is_odd = true};

/// The fewest forces that are needed where `is_used(key)` says which numbers may differ from 0.
/// More forces than are needed give the same bits, only more slowly.
template <class IsUsed>
Forces forces_where(const IsUsed& is_used) {
  return is_used(Key::damping1) || is_used(Key::damping2) ? with_friction : gravity_alone;
}

inline Forces forces_of(const Setup& setup) {
  return forces_where([&setup](Key key) { return setup[key] != 0; });
}

/// Calls the template `body.operator()<forces>()`.
template <class Body>
auto with_forces(const Forces& forces, const Body& body) {
  if (forces == gravity_alone) return body.template operator()<gravity_alone>();
  return body.template operator()<with_friction>();
}

}  // namespace dpchaos::detail
