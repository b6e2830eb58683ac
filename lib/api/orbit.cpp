#include "dpchaos/orbit.hpp"

#include <fmt/format.h>

#include <variant>

#include "config/limits.hpp"
#include "config/rules.hpp"
#include "numeric/default_arithmetic.hpp"
#include "steppers/single_orbit.hpp"

namespace dpchaos {
namespace {

template <class Number>
State follow(detail::SingleOrbit<Number>& orbit, double time) {
  const detail::Integrator& integrator = orbit.integrator();
  if (!(time >= orbit.began() && time < detail::infinity)) {
    throw InputError(fmt::format(
        "an orbit can give only finite times from {} s on, where its last step began; got {}",
        orbit.began(), time));
  }
  if (!integrator.is_adaptive() && time / integrator.dt > detail::limits::steps)
    throw InputError(
        fmt::format("{} s takes more than {} steps", time, detail::grouped(detail::limits::steps)));
  while ((orbit.time() < time || orbit.time() == 0) && orbit.ended() == 0) orbit.step();
  const detail::Failure failure = orbit.health(0).failure;
  if (failure == detail::Failure::none) return orbit.state_at(time);
  throw std::runtime_error(
      fmt::format("the integration had failed by {} s: {}", orbit.time(),
                  failure == detail::Failure::too_many_steps ? "it takes more than max_steps"
                  : failure == detail::Failure::energy_error
                      ? "the energy error passed max_energy_error; use a smaller dt or tolerance"
                      : "it blew up; use a smaller dt or tolerance"));
}

}  // namespace

struct Orbit::Steps {
  using InDouble = detail::SingleOrbit<double>;
  using InDoubleDouble = detail::SingleOrbit<detail::DoubleDouble<double>>;
  std::variant<InDouble, InDoubleDouble> orbit;
};

Orbit::Orbit(const Pendulum& pendulum, const State& start, const OrbitOptions& options)
    : Orbit(pendulum, start, options, {}) {}

Orbit::Orbit(const Pendulum& pendulum, const State& start, const OrbitOptions& options,
             const Drive& drive) {
  const detail::DefaultArithmetic arithmetic;
  const detail::Setup setup{pendulum, start, drive};
  const detail::Integrator integrator = detail::make_run({.pendulum = pendulum,
                                                          .drive = drive,
                                                          .start = start,
                                                          .integrator = options,
                                                          .duration = detail::limits::smallest,
                                                          .measures = {{"trajectory"}}})
                                            .integrator;
  steps_ = std::make_unique<Steps>(integrator.double_double
                                       ? Steps{Steps::InDoubleDouble(setup, integrator)}
                                       : Steps{Steps::InDouble(setup, integrator)});
}

Orbit::Orbit(Orbit&& other) noexcept = default;
Orbit& Orbit::operator=(Orbit&& other) noexcept = default;
Orbit::~Orbit() = default;

State Orbit::at(double time) {
  const detail::DefaultArithmetic arithmetic;
  return std::visit([time](auto& orbit) { return follow(orbit, time); }, steps_->orbit);
}

double Orbit::energy_error() const {
  const detail::DefaultArithmetic arithmetic;
  return std::visit([](const auto& orbit) { return orbit[0].energy_error(0); }, steps_->orbit);
}

}  // namespace dpchaos
