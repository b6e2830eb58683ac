#pragma once

#include "model/observables.hpp"
#include "numeric/random.hpp"

namespace dpchaos::detail {

/// A state with this energy above hanging rest, uniform in the Liouville measure.
///
/// Integrating out the momenta leaves the allowed angles with a density proportional to the root of
/// the mass matrix's determinant. The velocity's direction is uniform once that matrix is whitened.
inline State draw_from_shell(const Coefficients<double>& k, double total, Random& random) {
  const auto rest = [&k](std::size_t arm) { return hangs_upward(k, arm) ? pi : 0; };
  if (total == 0) return {rest(0), rest(1)};
  // The allowed angles lie in this box around hanging rest, because asin(x) <= pi x / 2.
  const double reach1 = pi * sqrt(smaller(total / lifting_energy(k, 0), 1.0));
  const double reach2 = pi * sqrt(smaller(total / lifting_energy(k, 1), 1.0));
  const double least = conditioning(k);
  const auto determinant = [least](double sine) { return fma(1 - least, sine * sine, least); };
  const double most = determinant(smaller(reach1 + reach2, 1.0));
  // No draw has less energy than the double nearest pi, which is not quite at rest.
  if (energy(k, StateOf<double>{rest(0), rest(1), 0, 0}) > total / 2) return {rest(0), rest(1)};
  while (true) {
    const double theta1 = wrapped(rest(0) + reach1 * random.centred());
    const double theta2 = wrapped(rest(1) + reach2 * random.centred());
    const double kinetic = total - energy(k, StateOf<double>{theta1, theta2, 0, 0});
    const SinCos<double> delta = sin_cos(theta1 - theta2);
    if (kinetic < 0 || random.uniform() > sqrt(determinant(delta.sin) / most)) continue;
    const SinCos<double> direction = sin_cos(pi * random.centred());
    const double omega2 = direction.sin * sqrt(2 * kinetic / (k.b * determinant(delta.sin)));
    const double omega1 = direction.cos * sqrt(2 * kinetic / k.a) - k.c / k.a * delta.cos * omega2;
    return {theta1, theta2, omega1, omega2};
  }
}

}  // namespace dpchaos::detail
