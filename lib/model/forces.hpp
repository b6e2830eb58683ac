// Which forces act on the pendulum besides gravity, and what follows from that.
#pragma once

#include <algorithm>

#include "model/quantities.hpp"

namespace dpchaos::detail {

/// Steppers take this as a template argument, so that a force that is absent costs nothing. Every
/// shortcut that rests on a law of the motion asks here whether that law holds.
struct Forces {
  bool has_friction = false;  ///< Of any kind: viscous, dry, or the drag of the air.
  bool has_dry = false;
  bool has_drag = false;
  bool has_shake = false;
  bool has_torque = false;
  /// Whether negating a state negates its whole orbit.
  bool is_odd = true;

  [[nodiscard]] constexpr bool is_driven() const { return has_shake || has_torque; }
  /// Whether a force jumps or has a kink.
  [[nodiscard]] constexpr bool is_rough() const { return has_dry || has_drag; }
  /// Whether the energy is constant. If not, the steppers add up the forces' work, so that the
  /// energy still checks the integration.
  [[nodiscard]] constexpr bool keeps_energy() const { return !has_friction && !is_driven(); }
  /// Whether the energy can rise. If not, it bounds the motion for ever, and rest is final.
  [[nodiscard]] constexpr bool adds_energy() const { return is_driven(); }

  bool operator==(const Forces&) const = default;
};

inline constexpr Forces gravity_alone{};
inline constexpr Forces with_friction{.has_friction = true};
inline constexpr Forces smooth_forces{
    .has_friction = true, .has_shake = true, .has_torque = true, .is_odd = false};
inline constexpr Forces rough_forces{.has_friction = true,
                                     .has_dry = true,
                                     .has_drag = true,
                                     .has_shake = true,
                                     .has_torque = true,
                                     .is_odd = false};

/// The fewest forces that are needed where `is_used(key)` says which numbers may differ from 0.
/// More smooth forces than are needed give the same bits, only more slowly.
template <class IsUsed>
Forces forces_where(const IsUsed& is_used) {
  const bool has_torque = is_used(Key::torque1) || is_used(Key::torque2);
  const bool moves_sideways = is_used(Key::shake_x);
  return {.has_friction = std::ranges::any_of(friction_keys, is_used),
          .has_dry = is_used(Key::friction1) || is_used(Key::friction2),
          .has_drag = is_used(Key::drag1) || is_used(Key::drag2),
          .has_shake = moves_sideways || is_used(Key::shake_y),
          .has_torque = has_torque,
          .is_odd = !has_torque && !moves_sideways};
}

inline Forces forces_of(const Setup& setup) {
  return forces_where([&setup](Key key) { return setup[key] != 0; });
}

/// Calls the template `body.operator()<Acting>()`, with one of three sets that covers smooth
/// forces.
template <class Body>
auto with_forces(const Forces& forces, const Body& body) {
  if (forces.is_driven()) return body.template operator()<smooth_forces>();
  if (forces == gravity_alone) return body.template operator()<gravity_alone>();
  return body.template operator()<with_friction>();
}

}  // namespace dpchaos::detail
