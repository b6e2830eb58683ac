#pragma once

#include <bitset>

#include "model/motion_variables.hpp"
#include "steppers/orbits.hpp"

namespace dpchaos::detail {

using MotionVariables = std::bitset<motion_variables.size()>;

/// Computes some of the motion's variables on a block of lanes.
template <class Real>
class Sampler {
 public:
  using Values = std::array<Real, motion_variables.size()>;

  explicit Sampler(const MotionVariables& wanted) : wanted_(wanted.to_ullong()) {}

  void load(std::size_t lane, const Setup& setup) {
    set_lane(lengths_, lane, Pair<double>{setup.pendulum.l1, setup.pendulum.l2});
    set_lane(shake_, lane, Pair<double>{setup.drive.shake_x, setup.drive.shake_y});
    if (!wants(V::energy1, V::energy2, V::kinetic_energy1, V::kinetic_energy2)) return;
    const auto [first, second] = coefficients_by_arm(setup.pendulum);
    set_lane(by_arm_.first, lane, first);
    set_lane(by_arm_.second, lane, second);
  }

  /// For a state that is `elapsed` seconds into the orbit's last step. Those that are not wanted
  /// have any values.
  [[gnu::noinline, gnu::flatten]] const Values& at(const BlockOrbit<Real>& orbit,
                                                   const StateOf<Real>& state,
                                                   const Real& elapsed) {
    const Coefficients<Real>& k = orbit.pendulum;
    const auto set = [this](std::size_t first, const Pair<Real>& both) {
      values_[first] = both.first;
      values_[first + 1] = both.second;
    };
    const StateOf<Real> unwrapped = orbit.unwrapped(state);
    for (std::size_t i = 0; i < 4; ++i) values_[i] = unwrapped[i];
    const SinCos<Real> wave =
        orbit.forces.is_driven() ? orbit.wave_at(elapsed) : SinCos<Real>{0.0, 0.0};
    const Pair<Real> pivot{shake_.first * wave.cos, shake_.second * wave.cos};
    set(V::pivot_x, pivot);
    if (wants(V::x1, V::y1, V::x2, V::y2, V::alpha1, V::alpha2, V::tension1, V::tension2)) {
      const SinCos<Real> arm1 = sin_cos(state.theta1);
      const SinCos<Real> arm2 = sin_cos(state.theta2);
      const Positions<Real> ends =
          positions(lengths_.first, lengths_.second, arm1, arm2).from(pivot.first, pivot.second);
      set(V::x1, {ends.x1, ends.y1});
      set(V::x2, {ends.x2, ends.y2});
      if (wants(V::alpha1, V::alpha2, V::tension1, V::tension2)) {
        const auto [alpha, pulls] =
            orbit.forces.is_rough()
                ? rough_loads(orbit, wave, state)
                : Loads<Real>{accelerations<smooth_forces>(
                                  k, arm1, arm2, state.omega1, state.omega2,
                                  drive_torques(orbit.drive, wave.cos, arm1, arm2)),
                              {}};
        set(V::alpha1, alpha);
        set(V::tension1, tensions(k, orbit.drive, wave, lengths_, arm1, arm2,
                                  {state.omega1, state.omega2}, {alpha, pulls}));
      }
    }
    if (wants(V::energy, V::kinetic_energy, V::potential_energy, V::energy1, V::energy2,
              V::kinetic_energy1, V::kinetic_energy2)) {
      const Energies energies(k, state);
      values_[V::energy] = energies.total(k);
      set(V::kinetic_energy, {energies.kinetic(k), energies.potential(k)});
      if (wants(V::energy1, V::energy2, V::kinetic_energy1, V::kinetic_energy2)) {
        set(V::energy1, {energies.total(by_arm_.first), energies.total(by_arm_.second)});
        set(V::kinetic_energy1,
            {energies.kinetic(by_arm_.first), energies.kinetic(by_arm_.second)});
      }
    }
    if (wants(V::momentum1, V::momentum2)) set(V::momentum1, momenta(k, state));
    return values_;
  }

 private:
  using V = MotionVariable;

  [[nodiscard]] bool wants(auto... any_of) const {
    return (wanted_ & ((std::uint64_t{1} << any_of) | ...)) != 0;
  }

  [[gnu::noinline, gnu::flatten]] static Loads<Real> rough_loads(const BlockOrbit<Real>& orbit,
                                                                 const SinCos<Real>& wave,
                                                                 const StateOf<Real>& state) {
    return loads(orbit.pendulum, orbit.drive, orbit.rough, wave, state);
  }

  Values values_{};
  Pair<Coefficients<Real>> by_arm_{};
  Pair<Real> lengths_{}, shake_{};
  std::uint64_t wanted_;
};

/// The state that an orbit from a reversed start stands for.
template <class Real>
StateOf<Real> reversed(const StateOf<Real>& state) {
  return {state.theta1, state.theta2, -state.omega1, -state.omega2};
}

}  // namespace dpchaos::detail
