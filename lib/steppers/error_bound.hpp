#pragma once

#include "steppers/orbits.hpp"

namespace dpchaos::detail {

/// The bound is this many standard deviations. docs/trust.md gives the
/// evidence.
inline constexpr double bound_margin = 2;
/// A bound beyond this distance, in rad, is lost: the linearised equations no longer describe it.
inline constexpr double largest_bound = 0.25;

/// How far the true orbits can be from those that a Taylor method computes on a block of lanes.
///
/// Each step's error counts as noise, and the tangent equations carry the covariance of all noise
/// so far along the orbit. So the bound does not depend on which way the rounding happened to go,
/// as the difference between two runs does.
template <class Real>
class ErrorBound {
 public:
  virtual ~ErrorBound() = default;

  virtual void restart(std::size_t lane, const Setup& setup, const Errors& errors) = 0;
  /// For a state that has been replaced by a better one.
  virtual void set_errors(std::size_t lane, const Errors& errors) = 0;
  [[nodiscard]] virtual Errors errors(std::size_t lane) const = 0;

  /// Updates the bound for the step that the orbits have just made.
  template <class Number>
  void follow(BlockOrbit<Number>& orbit, const Real& length) {
    const Real& phase = plain(orbit.phase_before);
    const Real& leeway = orbit.leeway;
    const std::size_t lanes = orbit.lanes_in_use;
    const Slip<Real>& slip = orbit.slip;
    if (!takes_halves_)
      return follow_step(
          {rounded(orbit.before), rounded(orbit.state), length, phase, leeway, slip, lanes});
    const Real half = 0.5 * length;
    const StateOf<Real> middle = rounded(orbit.state_at(half));
    follow_step({rounded(orbit.before), middle, half, phase, leeway, {slip.ways, {}, {}}, lanes});
    follow_step({middle, rounded(orbit.state), half, fma(plain(orbit.drive.frequency), half, phase),
                 leeway, slip, lanes});
  }

  /// For the distance between states at the end of the last step, in rad. It may be NaN once it has
  /// passed `largest_bound`.
  Real distance{};
  Real swing{};  ///< As in `Errors`.

 protected:
  struct Step {
    const StateOf<Real>& before;
    const StateOf<Real>& after;
    const Real& length;
    const Real& phase;  ///< Of the drive, at the start.
    const Real& leeway;
    const Slip<Real>& slip;
    std::size_t lanes_in_use;
  };

  explicit ErrorBound(bool takes_halves) : takes_halves_(takes_halves) {}
  virtual void follow_step(const Step& step) = 0;

 private:
  bool takes_halves_;
};

/// The quick bound works in floats, and costs a quarter of a step in doubles. The careful one also
/// suits a mass matrix that is near singular, and motions of any size. It takes each step in four
/// parts, because over thousands of swings an error in the tangents makes a bound grow by itself.
enum class Bound { none, quick, careful };

template <class Real>
std::unique_ptr<ErrorBound<Real>> make_error_bound(Bound kind, const Integrator& integrator,
                                                   const Forces& forces);

inline bool suits_quick_bound(const Setup& setup) {
  const auto [theta1, theta2, omega1, omega2] = setup.start;
  double size = abs(theta1) + abs(theta2);
  if (size < 1e-10) size += time_scale(setup) * (abs(omega1) + abs(omega2));
  return (size == 0 || size >= 1e-10) && conditioning(coefficients(setup.pendulum)) > 1e-3;
}

/// Of a step, for a motion of size 1. The terms that it leaves out are smaller than its last.
inline double truncation_error(const Integrator& integrator) { return integrator.last_term() / 4; }

/// With its rounding, if the mass matrix does not magnify that.
inline double step_error(const Integrator& integrator) {
  return truncation_error(integrator) + rounding_of(integrator.limbs);
}

}  // namespace dpchaos::detail
