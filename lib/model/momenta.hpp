// Angular velocities from momenta, and from the energy.
#pragma once

#include "model/observables.hpp"

namespace dpchaos::detail {

/// In J, from the value of the key `energy` or `energy_ratio`.
inline double shell_energy(const Coefficients<double>& k, Key key, double value) {
  return value * (key == Key::energy ? 1 : upright_energy(k));
}

/// For an arm whose momentum is given. The other has a momentum too, or else an angular velocity.
inline double velocity_from_momenta(const Setup& setup, std::array<bool, 2> is_given,
                                    std::size_t arm) {
  const Coefficients<double> k = coefficients(setup.pendulum);
  const StateOf<double> state = state_of(setup.start);
  const double cos_delta = sin_cos(state.theta1 - state.theta2).cos;
  const std::array inertia{k.a, k.b};
  const std::size_t other = 1 - arm;
  if (!is_given[other])
    return (setup.momenta[arm] - k.c * cos_delta * state[2 + other]) / inertia[arm];
  return (inertia[other] * setup.momenta[arm] - k.c * cos_delta * setup.momenta[other]) /
         mass_determinant(k, cos_delta);
}

/// The one state that has these angles, this momentum of the other arm and this energy, and in
/// which `arm` turns the given way.
struct SectionPoint {
  SectionPoint(const Coefficients<double>& k, const StateOf<double>& angles, std::size_t arm,
               double momentum, double total_energy, bool is_backward) {
    const double cos_delta = sin_cos(angles.theta1 - angles.theta2).cos;
    const double inertia = arm == 0 ? k.b : k.a;
    // Twice the kinetic energy is (momentum^2 + determinant omega^2) / inertia.
    margin = total_energy - Energies(k, angles).potential(k) - momentum * momentum / (2 * inertia);
    omega[arm] =
        (is_backward ? -1 : 1) * sqrt(2 * margin * inertia / mass_determinant(k, cos_delta));
    omega[1 - arm] = (momentum - k.c * cos_delta * omega[arm]) / inertia;
  }

  double margin;                  ///< The energy that is left for the speed of `arm`.
  std::array<double, 2> omega{};  ///< NaN if that is below 0.
};

}  // namespace dpchaos::detail
