// Uses everything in the headers of release 1, as it stood then.
#include <cstdio>
#include <dpchaos/errors.hpp>
#include <dpchaos/pendulum.hpp>
#include <dpchaos/run.hpp>
#include <dpchaos/system.hpp>

using namespace dpchaos;

int main() {
  const Pendulum pendulum{Shape::point, 1, 1, 1, 1, 9.81, 0, 0, 0, 0, 0, 0};
  const auto [theta1, theta2, omega1, omega2] = State{1, 2, 3, 4};
  const State state{theta1, theta2, omega1, omega2};
  std::printf("%.12g %.12g %.12g %.12g\n", accelerations(pendulum, state)[1],
              energy(pendulum, state), positions(pendulum, state)[3], tensions(pendulum, state)[0]);

  const System decay = [](const std::vector<double>& x, std::vector<double>& rate) {
    rate[0] = -x[0];
  };
  for (const Scheme scheme : {Scheme::rk4, Scheme::odeint_rk4})
    std::printf("%.12g\n", integrate(decay, {1}, Stepping{0.01, 1, scheme})[0]);
  std::printf("%.5f\n", lyapunov_spectrum(decay, {1}, {.dt = 0.01, .duration = 2}, 0.5)[0]);

  const RunOptions options{{"duration=10"}, 1, true};
  run("{cases: {a: {theta1: 2, theta2: 2}}, integrator: {method: taylor}, measure: flip}", "old.h5",
      options);
  const Result result("old.h5");
  const auto [axes, shape, values, units] = result["flip_time"];
  std::printf("%s %zu %.12g %s %s %s\n", axes[0].c_str(), shape[0], values[0], units.c_str(),
              result.cases()[0].c_str(), result.names()[0].c_str());
  try {
    run(result.config() + result.summary(), "bad.h5");
  } catch (const InputError&) {
    std::puts("refused");
  }
}
