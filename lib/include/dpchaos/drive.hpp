// A pendulum whose pivot is shaken, or whose joints are turned by motors.
#pragma once

#include <array>

#include "dpchaos/pendulum.hpp"

#pragma GCC visibility push(default)
namespace dpchaos {

/// The `drive` section of a config. Each amplitude is multiplied by cos(frequency t + phase).
struct Drive {
  double frequency = 0;  ///< rad/s
  double phase = 0;      ///< rad
  double shake_x = 0;    ///< m, of the pivot
  double shake_y = 0;    ///< m, of the pivot
  double torque1 = 0;    ///< N m, on arm 1 at the pivot
  double torque2 = 0;    ///< N m, on arm 2, with its opposite on arm 1
};

/// As `Equations`, for a driven pendulum. Times are in s.
class DrivenEquations {
 public:
  using Vector = std::array<double, 4>;

  /// Throws InputError for a pendulum or a drive that cannot exist.
  DrivenEquations(const Pendulum& pendulum, const Drive& drive);

  void operator()(const Vector& x, Vector& rate, double t) const;

  /// The same for other vectors of four numbers, such as std::vector.
  template <class In, class Out>
  void operator()(const In& x, Out& rate, double t) const {
    Vector found;
    (*this)(Vector{x[0], x[1], x[2], x[3]}, found, t);
    for (int i = 0; i < 4; ++i) rate[i] = found[static_cast<Vector::size_type>(i)];
  }

  /// The ends of the two arms in the laboratory, in m: x1, y1, x2, y2.
  [[nodiscard]] std::array<double, 4> positions(const State& state, double t) const;

  /// As the function `tensions`.
  [[nodiscard]] std::array<double, 2> tensions(const State& state, double t) const;

 private:
  Pendulum pendulum_;
  Drive drive_;
};

}  // namespace dpchaos
#pragma GCC visibility pop
