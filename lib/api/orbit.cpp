#include "dpchaos/orbit.hpp"

#include <fmt/format.h>

#include "config/limits.hpp"
#include "config/rules.hpp"
#include "numeric/default_arithmetic.hpp"
#include "sweep/climbing_orbit.hpp"

namespace dpchaos {

struct Orbit::Steps : detail::ClimbingOrbit {
  using ClimbingOrbit::ClimbingOrbit;
};

Orbit::Orbit(const Pendulum& pendulum, const State& start, const OrbitOptions& options)
    : Orbit(pendulum, start, options, {}) {}

Orbit::Orbit(const Pendulum& pendulum, const State& start, const OrbitOptions& options,
             const Drive& drive) {
  const detail::DefaultArithmetic arithmetic;
  steps_ = std::make_unique<Steps>(detail::make_run({.pendulum = pendulum,
                                                     .drive = drive,
                                                     .start = start,
                                                     .integrator = options,
                                                     .duration = detail::limits::smallest,
                                                     .measures = {{"trajectory"}}}));
}

Orbit::Orbit(Orbit&& other) noexcept = default;
Orbit& Orbit::operator=(Orbit&& other) noexcept = default;
Orbit::~Orbit() = default;

State Orbit::at(double time) {
  const detail::DefaultArithmetic arithmetic;
  const detail::Integrator& integrator = steps_->spec.integrator;
  const double began = steps_->orbit->began();
  if (!(time >= began && time < detail::infinity)) {
    throw InputError(fmt::format(
        "an orbit can give only finite times from {} s on, where its last step began; got {}",
        began, time));
  }
  if (!integrator.is_adaptive() && time / integrator.dt > detail::limits::steps)
    throw InputError(
        fmt::format("{} s takes more than {} steps", time, detail::grouped(detail::limits::steps)));
  return steps_->at(time);
}

double Orbit::energy_error() const {
  const detail::DefaultArithmetic arithmetic;
  return (*steps_->orbit)[0].energy_error(0);
}

}  // namespace dpchaos
