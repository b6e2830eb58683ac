// The hand-written classical Runge-Kutta method, as a stepper in the sense of Boost.Odeint.
// It needs neither Boost nor the compiled library.
#pragma once

#include <cmath>
#include <cstddef>
#include <type_traits>

// NOLINTNEXTLINE(bugprone-forward-declaration-namespace)
namespace boost::numeric::odeint {
struct stepper_tag;
}

namespace dpchaos {
namespace detail {

/// to = factor x + y, rounded once if the numbers have a fused multiply-add.
template <class Element, class Factor>
[[gnu::always_inline]] inline void assign_multiply_add(Element& to, const Factor& factor,
                                                       const Element& x, const Element& y) {
  using std::fma;
  if constexpr (std::is_floating_point_v<Element>) {
    to = fma(static_cast<Element>(factor), x, y);
  } else if constexpr (requires { to = fma(factor, x, y); }) {
    to = fma(factor, x, y);
  } else {
    to = factor * x + y;
  }
}

template <class Vector>
struct Rk4Workspace {
  Vector stage, rate, middle;
};

/// Advances y by h, given the rate at y. `system(stage, rate, fraction)` is told which fraction of
/// the step has passed at each stage. The engine and the public stepper both run this.
template <class System, class Vector, class Time>
void rk4_step(const System& system, Vector& y, const Vector& first_rate, const Time& h,
              Rk4Workspace<Vector>& workspace) {
  using Index = decltype(y.size());
  const auto each = [size = y.size()](const auto& body) {
#pragma GCC unroll 8
    for (Index i = 0; i < size; ++i) body(i);
  };
  Vector& stage = workspace.stage = y;
  Vector& rate = workspace.rate = first_rate;
  Vector& middle = workspace.middle = first_rate;
  const Time half = 0.5 * h;

  each([&](Index i) { assign_multiply_add(stage[i], half, first_rate[i], y[i]); });
  system(stage, middle, 0.5);
  each([&](Index i) { assign_multiply_add(stage[i], half, middle[i], y[i]); });
  system(stage, rate, 0.5);
  each([&](Index i) {
    assign_multiply_add(stage[i], h, rate[i], y[i]);
    middle[i] = middle[i] + rate[i];
    middle[i] = (middle[i] + middle[i]) + first_rate[i];
  });
  system(stage, rate, 1.0);
  const Time sixth = (1.0 / 6) * h;
  each([&](Index i) {
    middle[i] = middle[i] + rate[i];
    assign_multiply_add(y[i], sixth, middle[i], y[i]);
  });
}

}  // namespace detail

/// A stepper of order 4 with a fixed step, which any of Odeint's integrate functions takes.
///
/// A `Vector` has `size()` and `operator[]`, and can be copied: std::array, std::vector,
/// std::valarray, or a vector of uBLAS or Eigen. A step on arrays allocates nothing, and on other
/// vectors only the first does. The system is called as `system(x, rate, t)`, four times in a step.
template <class Vector>
class Rk4 {
 public:
  using state_type = Vector;
  using deriv_type = Vector;
  using value_type = double;
  using time_type = double;
  using order_type = unsigned short;
  using stepper_category = boost::numeric::odeint::stepper_tag;

  static constexpr order_type order() { return 4; }

  /// Advances `x` from `t` to `t + dt`.
  template <class System>
  void do_step(System&& system, Vector& x, double t, double dt) {
    auto& equations = unwrapped(system);
    first_rate_ = x;
    equations(static_cast<const Vector&>(x), first_rate_, t);
    const auto at_stage = [&](const Vector& stage, Vector& rate, double fraction) {
      equations(stage, rate, t + fraction * dt);
    };
    detail::rk4_step(at_stage, x, first_rate_, dt, workspace_);
  }

  /// The same, from `in` into `out`.
  template <class System>
  void do_step(System&& system, const Vector& in, double t, Vector& out, double dt) {
    out = in;
    do_step(system, out, t, dt);
  }

 private:
  /// Odeint lets a system be passed by boost::ref, which cannot be called.
  template <class System>
  static auto& unwrapped(System& system) {
    if constexpr (std::is_invocable_v<System&, const Vector&, Vector&, double>) {
      return system;
    } else {
      return system.get();
    }
  }

  Vector first_rate_{};
  detail::Rk4Workspace<Vector> workspace_{};
};

}  // namespace dpchaos
