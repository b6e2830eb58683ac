// The Runge-Kutta steppers and the Lyapunov algorithm, for a system of your own.
#pragma once

#include <functional>
#include <vector>

#include "dpchaos/errors.hpp"

#pragma GCC visibility push(default)
namespace dpchaos {

/// An autonomous system: it fills `rate`, which has the size of `state`, with the state's
/// derivative.
using System = std::function<void(const std::vector<double>& state, std::vector<double>& rate)>;

enum class Scheme { rk4, odeint_rk4 };

struct Stepping {
  double dt = 0;
  double duration = 0;  ///< If dt does not divide it, the last step is shorter.
  Scheme scheme = Scheme::rk4;
};

/// The state after the duration. Throws InputError unless dt > 0 and the duration is at least 0.
[[nodiscard]] std::vector<double> integrate(const System& system, std::vector<double> state,
                                            const Stepping& stepping);

/// All finite-time Lyapunov exponents, largest first, by Benettin's method.
///
/// A twin for each dimension is put back near the orbit after every `interval`. A second twin
/// checks it, and where the two disagree the gap or the interval is made smaller. If nothing helps,
/// it throws std::runtime_error. On a regular orbit the estimates fall like ln(t)/t, so a small
/// positive value is no evidence of chaos. To leave out a transient, start from the result of
/// `integrate`.
[[nodiscard]] std::vector<double> lyapunov_spectrum(const System& system, std::vector<double> state,
                                                    const Stepping& stepping, double interval);

}  // namespace dpchaos
#pragma GCC visibility pop
