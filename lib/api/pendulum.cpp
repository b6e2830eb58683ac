#include "dpchaos/pendulum.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "dpchaos/equations.hpp"
#include "model/observables.hpp"
#include "model/quantities.hpp"
#include "numeric/default_arithmetic.hpp"
#include "numeric/fast_fma.hpp"

namespace dpchaos {

using detail::coefficients;
using detail::sin_cos;
using detail::state_of;

namespace {

/// Refuses a pendulum or a drive that cannot exist, and sets the default arithmetic for as long as
/// it lives.
struct Checked : detail::DefaultArithmetic {
  explicit Checked(const Pendulum& pendulum, const Drive& drive = {}) {
    const detail::Setup setup{.pendulum = pendulum, .drive = drive};
    for (const detail::Quantity& each : detail::quantities) {
      const bool is_rigid = each.group == detail::Group::rigid && pendulum.shape == Shape::rigid;
      if (each.group != detail::Group::pendulum && each.group != detail::Group::drive && !is_rigid)
        continue;
      const double value = setup[each.key];
      const bool any_sign = each.sign == detail::Sign::any;
      const bool may_be_zero = each.sign != detail::Sign::positive;
      if (each.can_be(value)) continue;
      throw InputError(fmt::format("{} must be finite{}, got {}", each.name,
                                   any_sign      ? ""
                                   : may_be_zero ? " and at least 0"
                                                 : " and above 0",
                                   value));
    }
  }
};

using Coefficients = detail::Coefficients<double>;

std::array<double, 4> positions_at(const detail::Setup& setup, double wave) {
  const Checked checked(setup.pendulum);
  const auto [x1, y1, x2, y2] =
      detail::positions(setup.pendulum.l1, setup.pendulum.l2, sin_cos(setup.start.theta1),
                        sin_cos(setup.start.theta2))
          .from(setup.drive.shake_x * wave, setup.drive.shake_y * wave);
  return {x1, y1, x2, y2};
}

std::array<double, 2> tensions_at(const detail::Setup& setup, const detail::SinCos<double>& wave) {
  const Pendulum& pendulum = setup.pendulum;
  const Checked checked(pendulum);
  if (pendulum.shape != Shape::point) {
    throw std::invalid_argument("only point masses have one tension per rod");
  }
  const auto k = coefficients(pendulum);
  const auto drive = detail::drive_coefficients(setup);
  const auto state = state_of(setup.start);
  const auto [first, second] = detail::tensions<double>(
      k, drive, wave, {pendulum.l1, pendulum.l2}, detail::sin_cos(state.theta1),
      detail::sin_cos(state.theta2), {state.omega1, state.omega2},
      loads(k, drive, detail::roughness(setup), wave, state));
  return {first, second};
}

void rate_of(const detail::Setup& setup, const Equations::Vector& x, Equations::Vector& rate,
             double t) {
  const auto [first, second] = detail::with_fast_fma([&] {
    return detail::accelerations(coefficients(setup.pendulum), detail::drive_coefficients(setup),
                                 detail::roughness(setup), detail::wave_at(setup.drive, t),
                                 std::bit_cast<detail::StateOf<double>>(x));
  });
  rate = {x[2], x[3], first, second};
}

}  // namespace

Equations::Equations(const Pendulum& pendulum) : pendulum_(pendulum) {
  const Checked checked(pendulum);
  const Coefficients k = coefficients(pendulum);
  if (!(k.a > 0 && k.b > 0))
    throw InputError("a rigid arm needs an inertia, or a centre of mass away from its pivot");
  coefficients_ = std::bit_cast<decltype(coefficients_)>(k);
}

void Equations::operator()(const Vector& x, Vector& rate, double /*t*/) const {
  const Pendulum& p = pendulum_;
  if (p.friction1 + p.friction2 + p.drag1 + p.drag2 > 0) return rate_of({p}, x, rate, 0);
  rate = std::bit_cast<Vector>(detail::with_fast_fma([&] {
    return detail::derivative(std::bit_cast<Coefficients>(coefficients_),
                              std::bit_cast<detail::StateOf<double>>(x));
  }));
}

std::array<double, 2> accelerations(const Pendulum& pendulum, const State& state) {
  const detail::DefaultArithmetic arithmetic;
  const Equations equations(pendulum);
  Equations::Vector rate;
  equations(std::bit_cast<Equations::Vector>(state), rate, 0);
  return {rate[2], rate[3]};
}

double energy(const Pendulum& pendulum, const State& state) {
  const Checked checked(pendulum);
  return detail::energy(coefficients(pendulum), state_of(state));
}

std::array<double, 4> positions(const Pendulum& pendulum, const State& state) {
  return positions_at({pendulum, state}, 0);
}

std::array<double, 2> tensions(const Pendulum& pendulum, const State& state) {
  return tensions_at({pendulum, state}, {0, 0});
}

DrivenEquations::DrivenEquations(const Pendulum& pendulum, const Drive& drive)
    : pendulum_(pendulum), drive_(drive) {
  const Checked checked(pendulum, drive);
  static_cast<void>(Equations(pendulum));
}

void DrivenEquations::operator()(const Vector& x, Vector& rate, double t) const {
  rate_of({pendulum_, {}, drive_}, x, rate, t);
}

std::array<double, 4> DrivenEquations::positions(const State& state, double t) const {
  const detail::DefaultArithmetic arithmetic;
  return positions_at({pendulum_, state, drive_}, detail::wave_at(drive_, t).cos);
}

std::array<double, 2> DrivenEquations::tensions(const State& state, double t) const {
  const detail::DefaultArithmetic arithmetic;
  return tensions_at({pendulum_, state, drive_}, detail::wave_at(drive_, t));
}

}  // namespace dpchaos
