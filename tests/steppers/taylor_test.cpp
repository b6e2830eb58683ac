#include "model/recurrence.hpp"
#include "reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

TEST(Recurrence, GivesASeriesThatSolvesThePlainEquations) {
  for_random_pendulums(Shape::rigid, true, [](const Pendulum& p, const State& s) {
    constexpr std::size_t order = 30;
    detail::Recurrence<double, detail::with_friction, order + 1> recurrence{};
    detail::Pair<double> omega[order + 1];
    recurrence.start(detail::coefficients(p), detail::state_of(s), omega);
    for (std::size_t n = 0; n < order; ++n) recurrence.extend(n, 1 / (n + 1.0), omega);
    // Far enough out that a dozen orders count, and well inside the radius of convergence.
    const double t =
        0.2 * std::pow(std::abs(omega[order].first) + std::abs(omega[order].second), -1.0 / order);
    State at = s;
    std::array<double, 2> slope{};
    for (std::size_t n = 0; n <= order; ++n) {
      const double term1 = omega[n].first * std::pow(t, n);
      const double term2 = omega[n].second * std::pow(t, n);
      at.theta1 += term1 * t / (n + 1.0);
      at.theta2 += term2 * t / (n + 1.0);
      at.omega1 += n > 0 ? term1 : 0;
      at.omega2 += n > 0 ? term2 : 0;
      slope = {slope[0] + n * term1 / t, slope[1] + n * term2 / t};
    }
    EXPECT_NEAR(slope[0], accelerations(p, at)[0], 1e-12);
    EXPECT_NEAR(slope[1], accelerations(p, at)[1], 1e-12);
  });
}

class EitherTaylor : public testing::TestWithParam<std::string> {
 protected:
  static std::string integrator(const std::string& keys = "") {
    return "{method: " + GetParam() + ", " + keys + "}";
  }
};
INSTANTIATE_TEST_SUITE_P(, EitherTaylor, testing::Values("taylor", "taylor-cartesian"));

TEST_P(EitherTaylor, MeetsTheReferenceOrbits) {
  for (const auto& [pendulum, start, time, end] : reference_orbits) {
    if (pendulum.damping1 + pendulum.damping2 > 0 && GetParam() != "taylor") continue;
    EXPECT_LT(distance(final_state(pendulum, start, integrator(), time), end),
              time <= 5 ? 1e-10 : 1e-8);
  }
}

TEST_P(EitherTaylor, ErrorFollowsTheTolerance) {
  for (int digits = 4; digits <= 16; ++digits) {
    for (const ReferenceOrbit& orbit : {reference_orbits[0], reference_orbits[3]}) {
      const State end = final_state(orbit.pendulum, orbit.start,
                                    integrator(fmt::format("tolerance: 1e-{}", digits)), 1);
      // The reference has 14 digits.
      EXPECT_LT(distance(end, orbit.end), 3 * std::pow(10.0, -digits) + 1e-13) << digits;
    }
  }
}

TEST(Taylor, ClosesTheRigsPeriodicOrbit) {
  State end = final_state(rig, rig_periodic_start, "{}", rig_period);
  end.theta1 = std::remainder(end.theta1, 2 * detail::pi);
  end.theta2 = detail::pi + std::remainder(end.theta2 - detail::pi, 2 * detail::pi);
  // The period has nine decimals, and the orbit is unstable.
  EXPECT_LT(distance(end, rig_periodic_start), 1e-6);
}

TEST_P(EitherTaylor, FollowsTheSameOrbitAtAnyScale) {
  const ReferenceOrbit& orbit = reference_orbits[1];
  for (const double length : {1e-20, 1e-3, 1e20}) {
    const double unit = std::sqrt(length);
    const State end = final_state({.m1 = 1e-9, .m2 = 1e-9, .l1 = length, .l2 = length}, swing,
                                  integrator(), 5 * unit);
    EXPECT_LT(distance({end.theta1, end.theta2, end.omega1 * unit, end.omega2 * unit}, orbit.end),
              1e-10);
  }
}

TEST_P(EitherTaylor, KeepsItsRelativeAccuracyInATinySwing) {
  const double frequency = std::sqrt((2 - std::sqrt(2)) * 9.81);
  const State end = final_state({}, {1e-100, std::sqrt(2) * 1e-100}, integrator(), 100);
  EXPECT_NEAR(end.theta1 * 1e100, std::cos(100 * frequency), 1e-11);
}

TEST(Taylor, KeepsTheEnergyAtExtremeMassRatiosAndUnderStiffDamping) {
  for (const Pendulum& p :
       {Pendulum{.m2 = 1e-6}, Pendulum{.m2 = 1e6}, Pendulum{.damping1 = 300, .damping2 = 0.1}}) {
    Values v = compute(yaml_of(p, {2, 1}) + "duration: 10\nmeasure: trajectory");
    // A mass ratio of 1e6 costs the equations six digits.
    EXPECT_LT(v["energy_error"][0], p.m2 > 1 ? 1e-7 : 1e-12) << p.m2;
  }
}

TEST(Taylor, IsNotMisledByTheGapsInTheSeriesOfLevelArms) {
  for (const double second : {pi / 2, -pi / 2, pi / 2 + 1e-9}) {
    const State start{pi / 2, second};
    const State truth = final_state({}, start, "{dt: 1e-4}", 0.6);
    for (const char* method : {"taylor", "taylor-cartesian"}) {
      for (int digits = 6; digits <= 13; ++digits) {
        const std::string integrator =
            fmt::format("{{method: {}, tolerance: 1e-{}}}", method, digits);
        EXPECT_LT(distance(final_state({}, start, integrator, 0.6), truth),
                  std::pow(10, 1 - digits) + 1e-12)
            << integrator;
      }
      for (const char* precision : {"double-double", "quad-double"})
        EXPECT_LT(
            distance(
                final_state({}, start,
                            fmt::format("{{method: {}, precision: {}}}", method, precision), 0.6),
                truth),
            1e-12);
    }
  }
}

TEST_P(EitherTaylor, LeavesEquilibriaAlone) {
  EXPECT_EQ(distance(final_state({}, {}, integrator(), 100), {}), 0);
  EXPECT_EQ(distance(final_state({.g = 0}, {1, 2}, integrator(), 1e20), {1, 2}), 0);
  // The double nearest pi stands for upright.
  EXPECT_LT(distance(final_state({}, {detail::pi, detail::pi}, integrator(), 100),
                     {detail::pi, detail::pi}),
            1e-9);
}

TEST_P(EitherTaylor, KeepsAngularMomentumWithoutGravity) {
  const auto momentum = [](const State& s) {
    return 2 * s.omega1 + s.omega2 + std::cos(s.theta1 - s.theta2) * (s.omega1 + s.omega2);
  };
  EXPECT_NEAR(momentum(final_state({.g = 0}, unequal_start, integrator(), 100)),
              momentum(unequal_start), 1e-11);
}

TEST(Taylor, AgreesWithRk4ForAnyPendulumAndAccountsForFriction) {
  for (const Shape shape : {Shape::point, Shape::rod, Shape::rigid}) {
    for_random_pendulums(shape, true, [](const Pendulum& p, const State& s) {
      const State end = final_state(p, s, "{}", 0.5);
      EXPECT_LT(distance(end, final_state(p, s, "{dt: 1e-4}", 0.5)), 1e-8);
      const State mirror = final_state(p, {-s.theta1, -s.theta2, -s.omega1, -s.omega2}, "{}", 0.5);
      EXPECT_EQ(distance(end, {-mirror.theta1, -mirror.theta2, -mirror.omega1, -mirror.omega2}), 0);
      EXPECT_LT(compute(yaml_of(p, s) + "duration: 2\nmeasure: trajectory")["energy_error"][0],
                1e-12);
    });
  }
}

TEST_P(EitherTaylor, FailsAsDataAtTheBoundOnSteps) {
  constexpr double too_many_steps = 2;
  EXPECT_EQ(compute(yaml_of({}, swing) + "integrator: " + integrator("max_steps: 50") +
                    "\nduration: 10\nmeasure: trajectory")["failure"][0],
            too_many_steps);
  Values v = compute(yaml_of({}, {0, 0, 1e25, 0}) + "integrator: " + integrator("max_steps: 1e4") +
                     "\nduration: 10\nmeasure: trajectory");
  EXPECT_EQ(v["failure"][0], too_many_steps);
  EXPECT_TRUE(std::isnan(v["theta1"][0]));
}

}  // namespace
}  // namespace dpchaos::test
