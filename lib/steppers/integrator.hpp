#pragma once

#include <array>
#include <string_view>

#include "model/forces.hpp"
#include "numeric/exponential.hpp"
#include "numeric/multi_double.hpp"

namespace dpchaos::detail {

enum class Method { rk4, odeint_rk4, taylor, taylor_cartesian };
inline constexpr std::array<std::string_view, 4> method_names{"rk4", "odeint-rk4", "taylor",
                                                              "taylor-cartesian"};

/// The fastest Taylor method that has these forces.
inline Method taylor_method_for(const Forces& forces) {
  return forces.has_friction || forces.has_torque ? Method::taylor : Method::taylor_cartesian;
}

/// What `integrator.precision` can be.
struct Precision {
  std::string_view name;
  std::size_t limbs;  ///< How many doubles make up a number.
  double usual_tolerance, least_tolerance;
};
inline constexpr std::array precisions{Precision{"double", 1, 1e-13, 1e-16},
                                       Precision{"double-double", 2, 1e-30, 1e-32},
                                       Precision{"quad-double", 4, 1e-60, 1e-60}};

/// The highest order of a Taylor method, for numbers of so many limbs.
constexpr std::size_t highest_order(std::size_t limbs) { return limbs <= 2 ? 44 : 60; }

/// The `integrator` section of a config.
struct Integrator {
  Method method = Method::taylor;
  double dt = 0;                                     ///< For the RK4s.
  double tolerance = precisions[0].usual_tolerance;  ///< For the Taylor methods.
  double max_steps = 1e8;                            ///< For the Taylor methods: of one orbit.
  double max_energy_error = 0.05;
  std::size_t limbs = 1;  ///< For the Taylor methods.

  [[nodiscard]] std::string_view name() const {
    return method_names[static_cast<std::size_t>(method)];
  }
  [[nodiscard]] bool is_adaptive() const { return method == Method::taylor || is_cartesian(); }
  [[nodiscard]] bool is_cartesian() const { return method == Method::taylor_cartesian; }
  [[nodiscard]] const Precision& precision() const {
    return *std::ranges::find(precisions, limbs, &Precision::limbs);
  }

  /// The most that each of the last two terms may be. Their margin pays for the terms left out.
  [[nodiscard]] double last_term() const { return tolerance / (is_cartesian() ? 64 : 32); }

  /// The Taylor order that meets the tolerance at the least cost. High orders are cheap as floats.
  /// In doubles, taylor-cartesian finds its orders in pairs.
  [[nodiscard]] std::size_t order() const {
    const auto best =
        static_cast<std::size_t>((is_cartesian() ? 10 : 4.5) - 0.48 * logarithm(tolerance / 32));
    return std::min(is_cartesian() && limbs == 1 ? best / 2 * 2 : best, highest_order(limbs));
  }

  /// The terms from this order on are so small that so many limbs hold all of them that counts, or
  /// a float if that is 0.
  [[nodiscard]] std::size_t first_order_for(std::size_t fewer_limbs) const {
    const double size = fewer_limbs == 0 ? 3e-7 : 9 * rounding_of(fewer_limbs);
    const double above =
        larger(1 - logarithm(size) / logarithm(tolerance / 32), 0.0) * static_cast<double>(order());
    return fewer_limbs == 0 ? static_cast<std::size_t>(larger(1.5 + above, 7.0)) | 1U
                            : static_cast<std::size_t>(larger(1 + above, 3.0));
  }
  /// From this order on, about half the digits are enough.
  [[nodiscard]] std::size_t precise_orders() const {
    return first_order_for(std::min<std::size_t>(limbs - 1, 2));
  }

  /// The most that rounding may change the terms beyond those.
  [[nodiscard]] double coarse_error() const { return tolerance / 64; }

  /// The largest `Motion::leeway`. It keeps the energy far closer than any result can show, and
  /// than `max_energy_error` asks.
  [[nodiscard]] double most_leeway() const {
    return std::clamp(smaller(1e-9, 2e-8 * max_energy_error) / tolerance, 1.0, 1e4);
  }

  /// Roughly the cost of one orbit, in RK4 steps.
  [[nodiscard]] double work(double duration) const {
    if (!is_adaptive()) return duration / dt;
    return duration * static_cast<double>(order() * order() * limbs * limbs);
  }

  bool operator==(const Integrator&) const = default;
};

}  // namespace dpchaos::detail
