// What a periodic motion of a driven pendulum does to the orbits beside it.
#pragma once

#include "model/small_angles.hpp"
#include "numeric/vectors.hpp"
#include "steppers/orbits.hpp"

namespace dpchaos::detail {

/// It has lanes of its own, on which it follows one motion with a tangent for each direction.
template <class Real>
class Floquet {
 public:
  explicit Floquet(const Forces& forces) : orbits_({.tolerance = 1e-10}, forces, infinity, 1) {}

  /// The start has changed by `change` in the last `periods` of its drive. This is how much further
  /// it will move, to first order, or nothing if its neighbours leave it.
  std::optional<Displacement<double>> way_to_go(const Setup& setup, double tau, std::size_t periods,
                                                const Displacement<double>& change) {
    Matrix power = monodromy(setup, tau, periods);
    Displacement<double> way = times(power, change);
    // Each squaring doubles the time that is looked ahead, up to 100,000 swings.
    const double rounds = smaller(1e5 * periods_in_a_swing(setup), 0x1p44);
    for (std::uint64_t done = 1; static_cast<double>(done) < rounds; done *= 2) {
      const Displacement<double> more = times(power, way);
      for (std::size_t i = 0; i < 4; ++i) way[i] += more[i];
      const Matrix half = power;
      for (Displacement<double>& column : power) column = times(half, column);
    }
    const auto stays = [](const Displacement<double>& column) { return dot(column, column) < 1e6; };
    return std::ranges::all_of(power, stays) ? std::optional(way) : std::nullopt;
  }

 private:
  using Matrix = std::array<Displacement<double>, 4>;  ///< Its columns.

  static Displacement<double> times(const Matrix& matrix, const Displacement<double>& vector) {
    Displacement<double> product{};
    for (std::size_t n = 0; n < 16; ++n) product[n % 4] += matrix[n / 4][n % 4] * vector[n / 4];
    return product;
  }

  /// Where each unit displacement is after so many periods. Those of a free arm are left at 0.
  Matrix monodromy(const Setup& setup, double tau, std::size_t periods) {
    const std::size_t stride = has_free_arm(setup.pendulum) ? 2 : 1;
    const std::size_t count = std::min(4 / stride, Traits<Real>::lanes);
    const double end = static_cast<double>(periods) * (2 * pi / setup.drive.frequency);
    const auto unit = [tau](std::size_t i) { return i < 2 ? 1 : tau; };
    auto& state = orbits_[0].state;
    orbits_.use_lanes((1U << count) - 1);
    Matrix matrix{};
    for (std::size_t first = 0; first < 4; first += count * stride) {
      for (std::size_t lane = 0; lane < count; ++lane) {
        orbits_.restart_clock(lane);
        orbits_[0].load(lane, setup);
        const std::size_t i = first + lane * stride;
        set_lane(state[i].tangent, lane, 1 / unit(i));
      }
      for (std::size_t lane = 0; lane < count; ++lane) {
        while (lane_of(orbits_.time(), lane) < end) {
          orbits_.step(end);
          if (!(abs(lane_of(state[0].tangent, lane)) + abs(lane_of(state[1].tangent, lane)) < 1e30))
            return {{{infinity}}};
        }
        for (std::size_t i = 0; i < 4; ++i)
          matrix[first + lane * stride][i] = unit(i) * lane_of(state[i].tangent, lane);
      }
    }
    return matrix;
  }

  Orbits<Dual<Real>> orbits_;
};

}  // namespace dpchaos::detail
