// The equations in their cheapest form, for a method that evaluates them at many states.
#pragma once

#include <array>

#include "model/drive.hpp"

namespace dpchaos::detail {

/// Both equations are divided by b, and arm 2's sine and cosine come multiplied by c / b. The
/// accelerations then take nine operations and a division.
template <class Number, Forces Acting>
class Rates {
 public:
  using Real = Constant<Number>;
  /// The rates of the state and, unless the energy is kept, the power of the forces.
  using Vector = std::array<Number, Acting.keeps_energy() ? 4 : 5>;

  Rates(const Coefficients<Real>& k, const PerInertia<Real>& scaled,
        const DriveCoefficients<Real>& drive)
      : k_(k),
        drive_(drive),
        per_b_(scaled.unit.second),
        coupling_(scaled.coupling.second),
        // Where c is 0, so is all that depends on the direction of arm 2.
        uncoupling_(Real(1.0) / select(abs(coupling_) > 0.0, coupling_, Real(1.0))),
        inertia_(k.a * per_b_),
        weight_{k.p * per_b_, scaled.weight.second * uncoupling_} {}

  [[nodiscard]] SinCos<Real> coupled(const SinCos<Real>& arm2) const {
    return {coupling_ * arm2.sin, coupling_ * arm2.cos};
  }

  /// `wave` is the drive's cosine.
  Vector operator()(const SinCos<Number>& arm1, const SinCos<Number>& coupled2,
                    const Number& omega1, const Number& omega2, const Real& wave) const {
    const SinCos<Number> delta = difference(arm1, coupled2);
    Number minus_torque1 = fma(weight_.first, arm1.sin, delta.sin * (omega2 * omega2));
    Number torque2 = fnma(weight_.second, coupled2.sin, delta.sin * (omega1 * omega1));
    Vector rates{omega1, omega2};
    const auto add = [&](const Pair<Number>& more) {
      minus_torque1 = fnma(per_b_, more.first, minus_torque1);
      torque2 = fma(per_b_, more.second, torque2);
    };
    if constexpr (Acting.has_friction) {
      add(friction(k_, omega1, omega2));
      rates[4] = power_of_friction(k_, omega1, omega2);
    }
    if constexpr (Acting.is_driven()) {
      const SinCos<Number> arm2{uncoupling_ * coupled2.sin, uncoupling_ * coupled2.cos};
      const Pair<Number> torques = drive_torques(drive_, wave, arm1, arm2);
      add(torques);
      rates[4] = fma(torques.first, omega1, fma(torques.second, omega2, rates[4]));
    }
    rates[2] = fma(delta.cos, torque2, minus_torque1) / fms(delta.cos, delta.cos, Number(inertia_));
    rates[3] = fnma(delta.cos, rates[2], torque2);
    return rates;
  }

 private:
  const Coefficients<Real>& k_;
  const DriveCoefficients<Real>& drive_;
  Real per_b_, coupling_, uncoupling_, inertia_;
  Pair<Real> weight_;
};

}  // namespace dpchaos::detail
