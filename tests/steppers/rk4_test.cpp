#include <gmock/gmock.h>

#include "reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

class EachRk4 : public testing::TestWithParam<const char*> {
 protected:
  static std::string with_step(double dt) {
    return fmt::format("{{method: {}, dt: {}}}", GetParam(), dt);
  }
};
INSTANTIATE_TEST_SUITE_P(, EachRk4, testing::Values("rk4", "odeint-rk4"));

TEST_P(EachRk4, MeetsTheReferenceOrbits) {
  for (const auto& [pendulum, start, time, end] : reference_orbits) {
    // The step's error is about 1e-11 after a second, and chaos multiplies it by e each second.
    EXPECT_LT(distance(final_state(pendulum, start, with_step(2e-4), time), end),
              1e-10 * std::exp(time))
        << time;
  }
}

TEST_P(EachRk4, MatchesTenStepsOfMyPhysicsLab) {
  // From DoublePendulumTest.ts, whose state has five decimals and whose energy has all.
  const Pendulum pendulum{.m1 = 1, .m2 = 1.2, .l1 = 1.2, .l2 = 0.9, .g = 5};
  const State end = final_state(pendulum, {22.5 * degree}, with_step(0.025), 0.25);
  EXPECT_LT(distance(end, {0.30155, 0.11152, -0.70497, 0.85156}), 1e-5);
  EXPECT_NEAR(energy(pendulum, end) - energy(pendulum, {end.theta1, end.theta2}),
              0.37563230349452903, 1e-14);
}

TEST_P(EachRk4, HalvingTheStepCutsTheErrorSixteenfold) {
  for (const ReferenceOrbit& orbit : {reference_orbits[3], reference_orbits[6]}) {
    const auto error = [&](double dt) {
      return distance(final_state(orbit.pendulum, orbit.start, with_step(dt), orbit.time),
                      orbit.end);
    };
    // 0.2 leaves room for the dt^5 term and still rejects orders 3 and 5.
    EXPECT_NEAR(std::log2(error(0.001) / error(0.0005)), 4.0, 0.2);
  }
}

TEST_P(EachRk4, EndsExactlyAtTheDuration) {
  // With no gravity, a straight pendulum turns evenly, so its angle is a clock.
  for (const auto& [duration, dt] :
       {std::pair{30.0, 0.01}, {100.0, 0.01}, {1.0, 0.3}, {0.1, 0.3}}) {
    EXPECT_NEAR(final_state({.g = 0}, {0, 0, 1, 1}, with_step(dt), duration).theta1, duration,
                1e-11);
  }
}

TEST_P(EachRk4, NegatingTheStartNegatesTheOrbitExactly) {
  for_random_pendulums(Shape::rigid, true, [](const Pendulum& p, const State& s) {
    const State end = final_state(p, s, with_step(0.004), 2);
    const State mirror =
        final_state(p, {-s.theta1, -s.theta2, -s.omega1, -s.omega2}, with_step(0.004), 2);
    EXPECT_EQ(distance(end, {-mirror.theta1, -mirror.theta2, -mirror.omega1, -mirror.omega2}), 0);
  });
}

TEST_P(EachRk4, ReversingTheVelocitiesLeadsBackWithTheSameEnergy) {
  for_random_pendulums(Shape::rod, false, [](const Pendulum& p, const State& s) {
    const State end = final_state(p, s, with_step(2e-4), 0.5);
    const State back =
        final_state(p, {end.theta1, end.theta2, -end.omega1, -end.omega2}, with_step(2e-4), 0.5);
    EXPECT_LT(distance(back, {s.theta1, s.theta2, -s.omega1, -s.omega2}), 1e-7);
    EXPECT_NEAR(energy(p, end) / energy(p, s), 1, 1e-9);
  });
}

TEST_P(EachRk4, AccountsForTheWorkOfFriction) {
  for_random_pendulums(Shape::point, true, [](const Pendulum& p, const State& s) {
    Values v =
        compute(yaml_of(p, s) + "duration: 1\nmeasure: trajectory\nintegrator: " + with_step(2e-4));
    EXPECT_THAT(v["energy"], testing::AllOf(testing::SizeIs(101), testing::Each(testing::Ge(0))));
    EXPECT_TRUE(std::is_sorted(v["energy"].rbegin(), v["energy"].rend()));
    EXPECT_LT(v["energy_error"][0], 1e-7);
  });
}

TEST_P(EachRk4, CoastingChangesNoBitOfAFlip) {
  for (const char* more : {"", "pendulum: {damping2: 0.01}", "pendulum: {g: 150}"}) {
    const auto flips = [&](const char* shakes) {
      return compute(fmt::format(
          "sweep: {{theta1: {{from: 1.3, to: 3.1, count: 7}}, theta2: {{from: -3, to: 3.1, count: "
          "9}}, shake_y: {}}}\ndrive: {{frequency: 3}}\nduration: 20.003\nmeasure: flip\n"
          "integrator: {}\n{}",
          shakes, with_step(0.005), more));
    };
    const Values coasted = flips("[0]");
    const Values stepped = flips("[0, 0.01]");  // A run with a drive sees every step.
    for (const char* name : {"flip_time", "energy_error"}) {
      const std::vector<double> unshaken(stepped[name].begin(), stepped[name].begin() + 63);
      EXPECT_THAT(coasted[name], testing::Pointwise(testing::NanSensitiveDoubleNear(0), unshaken));
    }
  }
}

TEST(Rk4, AgreesWithOdeintToRounding) {
  for_random_pendulums(Shape::point, true, [](const Pendulum& p, const State& s) {
    EXPECT_LT(distance(final_state(p, s, "{method: rk4, dt: 0.005}", 0.5),
                       final_state(p, s, "{method: odeint-rk4, dt: 0.005}", 0.5)),
              1e-12);
  });
}

}  // namespace
}  // namespace dpchaos::test
