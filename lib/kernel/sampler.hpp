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

  /// With a `time_sign` of -1, the orbit stands for one that runs back in time.
  Sampler(const MotionVariables& wanted, double time_sign)
      : wanted_(wanted.to_ullong()), time_sign_(time_sign) {}

  void load(std::size_t lane, const Setup& setup) {
    set_lane(lengths_, lane, Pair<double>{setup.pendulum.l1, setup.pendulum.l2});
    set_lane(shake_, lane, Pair<double>{setup.drive.shake_x, setup.drive.shake_y});
    if (!wants(V::energy1, V::energy2, V::kinetic_energy1, V::kinetic_energy2)) return;
    const auto [first, second] = coefficients_by_arm(setup.pendulum);
    set_lane(by_arm_.first, lane, first);
    set_lane(by_arm_.second, lane, second);
  }

  /// Whether a pose is not enough.
  [[nodiscard]] bool needs_angles(const Forces& forces) const {
    return wants(V::theta1, V::theta2) || forces.is_rough();
  }

  /// For a state that is `elapsed` seconds into the orbit's last step. Those that are not wanted
  /// have any values.
  [[gnu::noinline, gnu::flatten]] const Values& at(const BlockOrbit<Real>& orbit,
                                                   const StateOf<Real>& state,
                                                   const Real& elapsed) {
    const StateOf<Real> unwrapped = orbit.unwrapped(state);
    for (std::size_t i = 0; i < 2; ++i) values_[i] = unwrapped[i];
    set(V::omega1, {time_sign_ * state.omega1, time_sign_ * state.omega2});
    if (wanted_ >> state.size == 0) return values_;
    if (orbit.forces.is_rough() && wants_loads()) find_rough_loads(orbit, state, elapsed);
    return at(orbit, pose_of(state), elapsed);
  }

  [[gnu::noinline, gnu::flatten]] const Values& at(const BlockOrbit<Real>& orbit,
                                                   const Pose<Real>& pose, const Real& elapsed) {
    const Coefficients<Real>& k = orbit.pendulum;
    const auto& [arm1, arm2, omega1, omega2] = pose;
    const Pair<Real> omega{time_sign_ * omega1, time_sign_ * omega2};
    set(V::omega1, omega);
    const SinCos<Real> wave =
        orbit.forces.is_driven() ? orbit.wave_at(elapsed) : SinCos<Real>{0.0, 0.0};
    if (wants(V::pivot_x, V::pivot_y, V::x1, V::y1, V::x2, V::y2)) {
      const Pair<Real> pivot{shake_.first * wave.cos, shake_.second * wave.cos};
      const Positions<Real> ends =
          positions(lengths_.first, lengths_.second, arm1, arm2).from(pivot.first, pivot.second);
      set(V::pivot_x, pivot);
      set(V::x1, {ends.x1, ends.y1});
      set(V::x2, {ends.x2, ends.y2});
    }
    if (wants_loads()) {
      const Pair<Real> alpha =
          orbit.forces.is_rough()
              ? rough_.alpha
              : accelerations<smooth_forces>(k, arm1, arm2, omega1, omega2,
                                             drive_torques(orbit.drive, wave.cos, arm1, arm2));
      set(V::alpha1, alpha);
      if (wants(V::tension1, V::tension2))
        set(V::tension1,
            tensions(k, orbit.drive, wave, lengths_, arm1, arm2, omega, {alpha, rough_.pulls}));
    }
    if (wants(V::kinetic_energy)) values_[V::kinetic_energy] = Energies(k, pose).kinetic(k);
    if (wants(V::energy, V::potential_energy, V::energy1, V::energy2, V::kinetic_energy1,
              V::kinetic_energy2)) {
      const Energies energies(k, pose);
      values_[V::energy] = energies.total(k);
      values_[V::potential_energy] = energies.potential(k);
      set(V::energy1, {energies.total(by_arm_.first), energies.total(by_arm_.second)});
      set(V::kinetic_energy1, {energies.kinetic(by_arm_.first), energies.kinetic(by_arm_.second)});
    }
    if (wants(V::momentum1, V::momentum2))
      set(V::momentum1, momenta(k, difference(arm1, arm2).cos, omega));
    return values_;
  }

 private:
  using V = MotionVariable;

  [[nodiscard]] bool wants(auto... any_of) const {
    return (wanted_ & ((std::uint64_t{1} << any_of) | ...)) != 0;
  }

  [[nodiscard]] bool wants_loads() const {
    return wants(V::alpha1, V::alpha2, V::tension1, V::tension2);
  }

  void set(std::size_t first, const Pair<Real>& both) {
    values_[first] = both.first;
    values_[first + 1] = both.second;
  }

  [[gnu::noinline, gnu::flatten]] void find_rough_loads(const BlockOrbit<Real>& orbit,
                                                        const StateOf<Real>& state,
                                                        const Real& elapsed) {
    rough_ = loads(orbit.pendulum, orbit.drive, orbit.rough, orbit.wave_at(elapsed), state);
  }

  Loads<Real> rough_{};
  Values values_{};
  Pair<Coefficients<Real>> by_arm_{};
  Pair<Real> lengths_{}, shake_{};
  std::uint64_t wanted_;
  double time_sign_;
};

}  // namespace dpchaos::detail
