#include "steppers/error_bound.hpp"

#include "steppers/orbits.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

/// The true error of an orbit in double precision, over the bound on it.
double fraction_of_bound(const Pendulum& pendulum, const State& start, double duration,
                         detail::Method method) {
  const detail::Setup setup{pendulum, start};
  const detail::Integrator integrator = detail::Integrator{method}.best_in_double({});
  detail::Orbits<double> orbits(integrator, detail::with_friction, duration, 1);
  detail::ErrorBound<double> bound(integrator);
  orbits[0].load(0, setup);
  bound.restart(0, setup);
  while (orbits.time() < duration) {
    orbits.step();
    bound.follow(orbits[0], orbits.length());
  }
  const State truth = final_state(pendulum, start, "{precision: double-double}", duration);
  const double tau = detail::time_scale({pendulum, start});
  return detail::distance(orbits[0].state, detail::state_of(truth), tau) / bound.distance();
}

TEST(ErrorBound, HoldsWithRoomToSpareAndIsNotFarTooWide) {
  for (const detail::Method method : {detail::Method::taylor, detail::Method::taylor_cartesian}) {
    double closest = 0;
    for (const Shape shape : {Shape::point, Shape::rod, Shape::rigid}) {
      for_random_pendulums(shape, shape == Shape::rod && method == detail::Method::taylor,
                           [&](const Pendulum& p, const State& s) {
                             const double fraction = fraction_of_bound(p, s, 8, method);
                             EXPECT_LT(fraction, 0.5);
                             closest = std::max(closest, fraction);
                           });
    }
    EXPECT_GT(closest, 0.02);
  }
}

}  // namespace
}  // namespace dpchaos::test
