// Small displacements that ride along an orbit: what exponents and chaos indicators are made from.
#pragma once

#include "model/recurrence.hpp"
#include "numeric/dual.hpp"
#include "numeric/vectors.hpp"
#include "steppers/orbits.hpp"

namespace dpchaos::detail {

/// With dual numbers each displacement is a tangent, on as many copies of the orbit as it takes.
/// With plain numbers it leads from orbit 0 to a twin, in units of the gap at which the twins are
/// held.
template <class Number, std::size_t Count>
class Neighbours {
 public:
  using Real = Plain<Number>;
  using Vectors = std::array<Displacement<Real>, Count>;
  static constexpr bool by_tangent = tangent_count<Number> > 0;
  static constexpr std::size_t per_orbit = by_tangent ? tangent_count<Number> : 1;
  static constexpr std::size_t orbit_count = by_tangent ? Count / per_orbit : Count + 1;

  explicit Neighbours(Orbits<Number>& orbits) : orbits_(orbits) {}

  /// Orbit 0 has been loaded.
  void begin(std::size_t lane, const Setup& setup) {
    const double tau = time_scale(setup);
    // Near the root of the rounding error, so that noise and curvature are both small.
    const double gap =
        0x1p-26 * larger(1.0, tau * larger(abs(setup.start.omega1), abs(setup.start.omega2)));
    set_lane(tau_, lane, tau);
    set_lane(gap_, lane, gap);
    began_stable_[lane] = is_stable_now(lane);
    for (std::size_t k = 1; by_tangent && k < orbit_count; ++k) orbits_[k].load(lane, setup);
    const bool is_single = has_free_arm(setup.pendulum);
    for (std::size_t k = 0; k < Count; ++k) {
      [[maybe_unused]] Setup twin = setup;
      for (std::size_t i = 0; i < 4; ++i) {
        const double offset = (is_single ? arm_by_arm : directions)[k][i] / (i < 2 ? 1 : tau);
        if constexpr (by_tangent) {
          set_lane(orbits_[k / per_orbit].state[i].along(k % per_orbit), lane, offset);
        } else {
          const double start = state_of(setup.start)[i];
          twin[start_keys[i]] = fma(gap, offset, i < 2 ? wrapped(start) : start);
        }
      }
      if constexpr (!by_tangent) orbits_[k + 1].load(lane, twin);
    }
  }

  [[nodiscard]] Vectors now() const {
    return read([this](std::size_t k) -> const auto& { return orbits_[k].state; });
  }
  [[nodiscard]] Vectors at(const Real& elapsed) const {
    return read([&](std::size_t k) { return orbits_[k].state_at(elapsed); });
  }

  /// The lanes on which twins are passing an event of dry friction. Their displacements are about
  /// to jump, and a twin that was moved now could meet its event again.
  [[nodiscard]] MaskOf<Real> are_switching() const {
    Real differences = 0.0;
    for (std::size_t k = 0; !by_tangent && orbits_[0].forces.has_dry && k < orbit_count; ++k) {
      const Pair<Real> now = ways_of_motion(orbits_[k].state);
      for (std::size_t joint = 0; joint < 2; ++joint) {
        const Real& way = orbits_[0].slip.ways[joint];
        differences = differences + abs(now[joint] - way) + abs(orbits_[k].slip.ways[joint] - way);
      }
    }
    return differences > 0.0;
  }

  /// The inside of the last step cannot be read afterwards. Twins that are switching stay as they
  /// are.
  void replace(const Vectors& vectors) {
    [[maybe_unused]] const auto stays = are_switching();
    const Real inverse_tau = 1.0 / tau_;
    for (std::size_t k = 0; k < Count; ++k) {
      const Displacement<Real>& v = vectors[k];
      const StateOf<Real> offset{v[0], v[1], v[2] * inverse_tau, v[3] * inverse_tau};
      if constexpr (by_tangent) {
        for (std::size_t i = 0; i < 4; ++i)
          orbits_[k / per_orbit].state[i].along(k % per_orbit) = offset[i];
      } else {
        const auto move = [&](const Real& twin, const Real& x, const Real& by) {
          return select(stays, twin, fma(gap_, by, x));
        };
        orbits_[k + 1].steer(each_component(move, orbits_[k + 1].state, orbits_[0].state, offset));
      }
    }
  }

  /// Whether a fixed step was too long for RK4 to be stable. An orbit that moves shows that in its
  /// energy. One that starts or ends at rest does not, while its displacements explode.
  [[nodiscard]] Failure failure(std::size_t lane) const {
    return began_stable_[lane] && is_stable_now(lane) ? Failure::none : Failure::step_too_long;
  }

 private:
  [[nodiscard]] bool is_stable_now(std::size_t lane) const {
    const Coefficients<double> k = orbits_[0].pendulum_on(lane);
    const StateOf<double> state = orbits_[0].state_on(lane);
    const double determinant = mass_determinant(k, sin_cos(state.theta1 - state.theta2).cos);
    const auto drive =
        each_coefficient([lane](const Real& x) { return lane_of(x, lane); }, orbits_[0].drive);
    const double rate = sqrt(
        fastest_rate_squared<with_friction>(k, drive, 1 / determinant, state.omega1, state.omega2));
    // RK4 is stable up to 2.79 for a decay, and up to 2.83 for an oscillation.
    return orbits_.integrator().is_adaptive() || rate * orbits_.integrator().dt < 2.75;
  }

  /// Orthonormal, and along no axis or mode.
  static constexpr double directions[4][4] = {
      {0.1, 0.7, 0.5, -0.5}, {-0.7, 0.1, 0.5, 0.5}, {-0.5, -0.5, 0.1, -0.7}, {0.5, -0.5, 0.7, 0.1}};
  /// The first two stay in arm 1, or the shear of a free arm 2 would hide arm 1's own exponents.
  static constexpr double arm_by_arm[4][4] = {
      {0.6, 0, 0.8, 0}, {-0.8, 0, 0.6, 0}, {0, 0.6, 0, 0.8}, {0, -0.8, 0, 0.6}};

  template <class StateOfOrbit>
  [[nodiscard]] Vectors read(const StateOfOrbit& state_of_orbit) const {
    Vectors vectors;
    if constexpr (by_tangent) {
      for (std::size_t orbit = 0; orbit < orbit_count; ++orbit) {
        const auto& [theta1, theta2, omega1, omega2] = state_of_orbit(orbit);
        for (std::size_t k = 0; k < per_orbit; ++k) {
          vectors[orbit * per_orbit + k] = {theta1.along(k), theta2.along(k),
                                            tau_ * omega1.along(k), tau_ * omega2.along(k)};
        }
      }
    } else {
      const auto& center = state_of_orbit(0);
      const Real scale = 1.0 / gap_;
      for (std::size_t k = 0; k < Count; ++k) {
        vectors[k] = displacement(center, state_of_orbit(k + 1), tau_);
        for (Real& component : vectors[k]) component = component * scale;
      }
    }
    return vectors;
  }

  Real tau_ = 1.0;
  Real gap_ = 1.0;
  std::array<bool, Traits<Number>::lanes> began_stable_{};
  Orbits<Number>& orbits_;
};

}  // namespace dpchaos::detail
