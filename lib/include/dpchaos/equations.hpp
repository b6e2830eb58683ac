// The pendulum as a system in the sense of Boost.Odeint. It needs no header of Boost.
#pragma once

#include <array>

#include "dpchaos/pendulum.hpp"

#pragma GCC visibility push(default)
namespace dpchaos {

/// The equations of motion, for any stepper that calls `system(x, rate, t)`.
///
/// The state is (theta1, theta2, omega1, omega2), in rad and rad/s. The rates are the engine's own,
/// with the same bits on every machine under the default rounding mode. Dry friction makes them
/// jump where a joint stops, which no such stepper finds. `Orbit` does.
class Equations {
 public:
  using Vector = std::array<double, 4>;

  /// Throws InputError for a pendulum that cannot exist.
  explicit Equations(const Pendulum& pendulum);

  void operator()(const Vector& x, Vector& rate, double t) const;

  /// The same for other vectors of four numbers, such as std::vector.
  template <class In, class Out>
  void operator()(const In& x, Out& rate, double t) const {
    Vector found;
    (*this)(Vector{x[0], x[1], x[2], x[3]}, found, t);
    for (int i = 0; i < 4; ++i) rate[i] = found[static_cast<Vector::size_type>(i)];
  }

 private:
  Pendulum pendulum_;
  std::array<double, 7> coefficients_;
};

}  // namespace dpchaos
#pragma GCC visibility pop
