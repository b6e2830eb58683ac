#pragma once

#include <array>
#include <string_view>

#include "model/forces.hpp"
#include "numeric/exponential.hpp"

namespace dpchaos::detail {

enum class Method { rk4, odeint_rk4, taylor, taylor_cartesian };
inline constexpr std::array<std::string_view, 4> method_names{"rk4", "odeint-rk4", "taylor",
                                                              "taylor-cartesian"};

/// The fastest Taylor method that has these forces.
inline Method taylor_method_for(const Forces& forces) {
  return forces.has_friction || forces.has_torque ? Method::taylor : Method::taylor_cartesian;
}

inline constexpr std::array<std::string_view, 2> precision_names{"double", "double-double"};

/// The `integrator` section of a config.
struct Integrator {
  Method method = Method::taylor;
  double dt = 0;             ///< For the RK4s.
  double tolerance = 1e-13;  ///< For the Taylor methods.
  double max_steps = 1e8;    ///< For the Taylor methods: of one orbit.
  double max_energy_error = 0.05;
  bool double_double = false;  ///< For the Taylor methods.

  static constexpr std::size_t highest_order = 44;
  static constexpr std::size_t highest_precise_order = 30;
  static constexpr double double_double_tolerance = 1e-30;  ///< The default.

  [[nodiscard]] std::string_view name() const {
    return method_names[static_cast<std::size_t>(method)];
  }
  [[nodiscard]] bool is_adaptive() const { return method == Method::taylor || is_cartesian(); }
  [[nodiscard]] bool is_cartesian() const { return method == Method::taylor_cartesian; }

  /// The most that each of the last two terms may be. Their margin pays for the terms left out.
  [[nodiscard]] double last_term() const { return tolerance / (is_cartesian() ? 64 : 32); }

  /// The Taylor order that meets the tolerance at the least cost. High orders are cheap as floats.
  [[nodiscard]] std::size_t order() const {
    const double least = !is_cartesian() ? 4.5 : double_double ? 5.5 : 8.5;
    return static_cast<std::size_t>(
        smaller(least - 0.48 * logarithm(tolerance / 32), 1.0 * highest_order));
  }

  /// The terms from this order on are so small that half the digits hold all of them that counts.
  [[nodiscard]] std::size_t precise_orders() const {
    const auto orders_above = [this](double size) {
      return larger(1 - logarithm(size) / logarithm(tolerance / 32), 0.0) *
             static_cast<double>(order());
    };
    if (!is_cartesian()) return static_cast<std::size_t>(orders_above(1e-14));
    return static_cast<std::size_t>(double_double ? larger(1 + orders_above(1e-15), 3.0)
                                                  : larger(2 + orders_above(3e-7), 7.0));
  }

  /// The most that rounding may change the terms beyond those, under taylor-cartesian.
  [[nodiscard]] double coarse_error() const { return tolerance / 64; }

  /// What a result is checked against. Another order gives other steps, and so other rounding.
  [[nodiscard]] Integrator finer() const {
    Integrator next = *this;
    next.dt /= 2;
    next.tolerance /= double_double ? 100 : 1000;
    return next;
  }

  /// What a result that fails the check is computed again with.
  [[nodiscard]] Integrator refined(const Forces& forces) const {
    return {is_adaptive() ? method : taylor_method_for(forces),
            0,
            double_double_tolerance,
            max_steps,
            max_energy_error,
            true};
  }

  /// What checks an integrator that has no error bound of its own.
  [[nodiscard]] Integrator best_in_double(const Forces& forces) const {
    return {is_adaptive() ? method : taylor_method_for(forces), 0, 1e-16, max_steps,
            max_energy_error};
  }

  /// Whether the terms that a step leaves out are smaller than its rounding errors.
  [[nodiscard]] bool is_limited_by_rounding() const {
    return is_adaptive() && tolerance < (double_double ? 2e-32 : 2e-16);
  }

  /// Roughly the cost of one orbit, in RK4 steps.
  [[nodiscard]] double work(double duration) const {
    if (!is_adaptive()) return duration / dt;
    return duration * static_cast<double>(order() * order()) * (double_double ? 6 : 1);
  }

  bool operator==(const Integrator&) const = default;
};

}  // namespace dpchaos::detail
