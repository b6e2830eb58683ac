#include <gmock/gmock.h>

#include <boost/core/ref.hpp>
#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/integrate/integrate_const.hpp>
#include <boost/numeric/odeint/integrate/integrate_n_steps.hpp>
#include <boost/numeric/odeint/integrate/integrate_times.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_runge_kutta_dopri5.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <complex>
#include <valarray>

#include "dpchaos/equations.hpp"
#include "dpchaos/orbit.hpp"
#include "dpchaos/rk4.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

namespace odeint = boost::numeric::odeint;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Four = std::array<double, 4>;

TEST(Equations, MeetTheEngineUnderOdeintsSteppersAndOurs) {
  for_random_pendulums(Shape::rigid, true, [](const Pendulum& pendulum, const State& start) {
    const State expected = final_state(pendulum, start, "{tolerance: 1e-15}", 0.5);
    const Equations system(pendulum);
    const auto error_of = [&](const auto& x) {
      return distance({x[0], x[1], x[2], x[3]}, expected);
    };
    Four ours = std::bit_cast<Four>(start);
    Four theirs = ours;
    std::vector<double> adaptive(ours.begin(), ours.end());
    odeint::integrate_n_steps(Rk4<Four>(), system, ours, 0.0, 0.0005, 1000);
    odeint::integrate_n_steps(odeint::runge_kutta4<Four>(), system, theirs, 0.0, 0.0005, 1000);
    odeint::integrate_adaptive(
        odeint::make_controlled<odeint::runge_kutta_dopri5<std::vector<double>>>(1e-11, 1e-11),
        system, adaptive, 0.0, 0.5, 0.01);
    // The rates are below 30/s, so RK4's error is about (30 dt)^4.
    EXPECT_LT(error_of(ours), 1e-7);
    EXPECT_LT(error_of(adaptive), 1e-7);
    EXPECT_LT(distance(std::bit_cast<State>(ours), std::bit_cast<State>(theirs)), 1e-11);
  });
}

/// x' = x cos t, whose solution is exp(sin t). The second component adds up t^3, which RK4 does
/// exactly.
const auto timed_system = [](const auto& x, auto& rate, double t) {
  rate[0] = x[0] * std::cos(t);
  rate[1] = t * t * t;
};

template <class Vector>
class AnyVector : public testing::Test {};
using Vectors = testing::Types<std::array<double, 2>, std::vector<double>, std::valarray<double>,
                               std::vector<long double>, std::vector<std::complex<double>>>;
TYPED_TEST_SUITE(AnyVector, Vectors);

TYPED_TEST(AnyVector, Rk4HasOrderFourOnATimeDependentSystem) {
  const auto error = [](int steps) {
    TypeParam x{1.0, 0.0};
    odeint::integrate_n_steps(Rk4<TypeParam>(), timed_system, x, 0.0, 2.0 / steps, steps);
    EXPECT_LT(std::abs(x[1] - 4.0), 1e-13);
    return static_cast<double>(std::abs(x[0] - std::exp(std::sin(2.0))));
  };
  EXPECT_NEAR(std::log2(error(50) / error(100)), 4, 0.1);
}

TEST(PublicRk4, SuitsEveryIntegrateFunctionOfOdeint) {
  using Two = std::array<double, 2>;
  std::vector<double> seen;
  const auto observer = [&](const Two& x, double t) {
    EXPECT_NEAR(x[0], std::exp(std::sin(t)), 1e-8);
    seen.push_back(t);
  };
  Rk4<Two> stepper;
  std::array<Two, 3> x{{{1, 0}, {1, 0}, {1, 0}}};
  odeint::integrate_const(stepper, std::cref(timed_system), x[0], 0.0, 1.0, 1.0 / 64, observer);
  odeint::integrate_adaptive(std::ref(stepper), boost::cref(timed_system), x[1], 0.0, 1.0, 1.0 / 64,
                             observer);
  const std::vector times{0.0, 0.3, 0.77};
  odeint::integrate_times(stepper, timed_system, x[2], times, 1.0 / 64, observer);
  EXPECT_EQ(seen.size(), 65 + 65 + 3);
}

TEST(PublicOrbit, HasTheBitsOfARunsTrajectory) {
  const State start{8, 2, 0.5, -1};
  for (const auto& [yaml, options] : std::vector<std::pair<std::string, OrbitOptions>>{
           {"{}", {}},
           {"{method: taylor, tolerance: 1e-9}", {.method = Method::taylor, .tolerance = 1e-9}},
           {"{dt: 0.003}", {.dt = 0.003}},
           {"{method: odeint-rk4, dt: 0.003}", {.method = Method::odeint_rk4, .dt = 0.003}}}) {
    for (const Pendulum& pendulum : {Pendulum{}, Pendulum{.shape = Shape::rod, .damping2 = 0.01}}) {
      const Values run = compute(yaml_of(pendulum, start) + "integrator: " + yaml +
                                 "\nduration: 10.1\nmeasure: {trajectory: {every: 0.25}}");
      Orbit orbit(pendulum, start, options);
      for (const std::size_t i : {0, 1, 2, 17, 40, 40}) {
        const Four expected{run["theta1"][i], run["theta2"][i], run["omega1"][i], run["omega2"][i]};
        EXPECT_EQ(std::bit_cast<Four>(orbit.at(0.25 * static_cast<double>(i))), expected)
            << yaml << i;
      }
      EXPECT_LT(orbit.energy_error(), 1e-4);
    }
  }
}

TEST(PublicOrbit, SaysWhatIsWrong) {
  const auto refused = [](const char* cause) {
    return ThrowsMessage<InputError>(HasSubstr(cause));
  };
  EXPECT_THAT([] { Orbit({.m2 = -1}, {}); }, refused("pendulum.m2 must be above 0"));
  EXPECT_THAT([] { Orbit({}, {NAN}); }, refused("start.theta1 must be finite"));
  EXPECT_THAT([] { Orbit({}, {}, {.method = Method::rk4}); }, refused("dt is required"));
  EXPECT_THAT([] { Orbit({}, {}, {.dt = 0.1, .tolerance = 1e-9}); }, refused("no meaning for rk4"));
  Orbit orbit({}, {2, 2});
  EXPECT_TRUE(std::isfinite(orbit.at(5).theta1));
  for (const double time : {1.0, double{NAN}, double{INFINITY}})
    EXPECT_THAT([&] { return orbit.at(time); }, refused("where its last step began"));

  const auto fails = [](const char* cause) {
    return ThrowsMessage<std::runtime_error>(HasSubstr(cause));
  };
  EXPECT_THAT([] { return Orbit({}, {2, 2}, {.dt = 0.3}).at(100); }, fails("use a smaller dt"));
  EXPECT_THAT([] { return Orbit({}, {2, 2}, {.max_steps = 10}).at(100); }, fails("max_steps"));
}

}  // namespace
}  // namespace dpchaos::test
