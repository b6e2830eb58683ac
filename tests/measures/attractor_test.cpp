#include <gmock/gmock.h>

#include "kernel/isa.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::IsNan;

/// Chapter 12 of Taylor's Classical Mechanics.
std::string cascade(const std::string& gammas) {
  return single_pendulum("9 * pi^2", "3 * pi / 2") +
         "drive: {frequency: 1 Hz, torque1: gamma * g}\nstart: {theta1: -pi/2}\nsweep: {gamma: " +
         gammas + "}\n";
}

TEST(Strobe, MeetsTheReferenceAtWholePeriodsHoweverLate) {
  const auto speeds = [](const std::string& integrator, int transient) {
    return compute(cascade("[1.06]") + fmt::format("integrator: {}\nmeasure: {{strobe: "
                                                   "{{transient: {}, points: 3}}}}",
                                                   integrator, transient))["strobe_omega1"];
  };
  EXPECT_THAT(speeds("{}", 300), Each(DoubleNear(18.5257545839, 1e-10)));
  EXPECT_THAT(speeds("{precision: double-double}", 150), Each(DoubleNear(18.5257545839, 1e-10)));
  for (const char* rk4 : {"{dt: 0.0013}", "{method: odeint-rk4, dt: 0.0013}"})
    EXPECT_THAT(speeds(rk4, 300), Each(DoubleNear(18.5257545839, 1e-6)));
  EXPECT_THAT(speeds("{}", 10000), Each(DoubleNear(speeds("{}", 1000)[0], 3e-12)));
}

TEST(Strobe, SamplesTheTrajectoryFromTheFirstWholePeriodAfterTheTransient) {
  const Values v = compute(
      "drive: {frequency: 0.5 Hz, phase: 1, shake_x: 0.2}\nstart: {theta1: 3, omega2: 9}\n"
      "duration: 8\nmeasure: {strobe: {transient: 3, points: 4}, trajectory: {every: 2}}");
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_NEAR(v["strobe_omega1"][i], v["omega1"][i + 2], 1e-12);
    EXPECT_NEAR(v["strobe_theta2"][i], std::remainder(v["theta2"][i + 2], 2 * pi), 1e-12);
  }
  EXPECT_THAT(v["strobe_omega1"][3], IsNan());
}

TEST(Attractor, FindsThePeriodsOfTheCascadeWithEveryIntegrator) {
  for (const char* integrator : {"{}", "{dt: 0.002}", "{method: odeint-rk4, dt: 0.002}"}) {
    const Values v = compute(cascade("[1.06, 1.078, 1.081, 1.0826, 1.105]") +
                             "duration: 1000\nmeasure: attractor\nintegrator: " + integrator);
    EXPECT_THAT(v["attractor_period"], ElementsAre(1, 2, 4, 8, IsNan())) << integrator;
    EXPECT_THAT(v["attractor_outcome"], ElementsAre(2, 2, 2, 2, 0));
    EXPECT_THAT(v["rotation1"], ElementsAre(0, 0, 0, 0, IsNan()));
    EXPECT_NEAR(v["attractor_omega1"][0], 18.5257545839, 1e-4);
    EXPECT_LT(v["settling_time"][0], 200);
  }
}

TEST(Attractor, TakesNoDyingAlternationForTwiceThePeriod) {
  // The exponent of a periodic motion touches 0 at a doubling, which is thus found another way.
  for (const auto& [near, period] : {std::pair(1.0663, 1), {1.0793, 2}, {1.0821, 4}}) {
    const Values v =
        compute(cascade(fmt::format("{{center: {}, width: 0.0003, count: 16}}", near)) +
                    "measure: {attractor: {duration: 10000}, lyapunov: {transient: 1000, "
                    "duration: 1500}}",
                {.threads = 2});
    const auto doubling = std::ranges::max_element(v["lyapunov"]) - v["lyapunov"].begin();
    ASSERT_THAT(doubling, testing::AllOf(testing::Gt(1), testing::Lt(14)));
    for (std::ptrdiff_t i = 0; i < 16; ++i) {
      const double found = v["attractor_period"][static_cast<std::size_t>(i)];
      // Right beside a doubling, the wait is too short for any answer.
      if (i == doubling || (std::abs(i - doubling) == 1 && std::isnan(found))) continue;
      EXPECT_EQ(found, (i < doubling ? 1 : 2) * period) << near << " " << i;
    }
  }
}

TEST(Attractor, TellsRotationFromRestUnderAVerticalShake) {
  const std::string yaml =
      single_pendulum("1", "0.1") +
      "drive: {frequency: 4, shake_y: 0.3}\nsweep: {omega1: [-4.5, 0.1, 4.5]}\n"
      "measure: {attractor: {duration: 2000}, trajectory: {times: [200 * pi, "
      "205 * pi]}}";
  const Values v = compute(yaml, {.isa = "scalar"});
  EXPECT_THAT(v["attractor_outcome"], ElementsAre(2, 1, 2));
  EXPECT_THAT(v["rotation1"], ElementsAre(-1, 0, 1));
  EXPECT_NEAR(v["theta1"][5] - v["theta1"][4], 10 * 2 * pi, 1e-6);
  for (const detail::Isa& isa : detail::available_isas())
    EXPECT_TRUE(same_bits(v, compute(yaml, {2, isa.name}))) << isa.name;
}

TEST(Attractor, NamesNoRestThatItsNeighboursLeave) {
  const Values v = compute(
      "pendulum: {damping1: 0.1, damping2: 0.05}\ndrive: {frequency: 4.8}\n"
      "sweep: {shake_y: [0.001, 0.1], theta1: [0, 1e-9]}\nduration: 3000\nmeasure: attractor");
  EXPECT_THAT(v["attractor_outcome"], ElementsAre(1, 5, 1, 2));
  EXPECT_EQ(v["attractor_period"][3], 2);
}

TEST(Attractor, CallsATinyForcedSwingNoRest) {
  const Values v = compute(single_pendulum("1", "1") +
                           "drive: {frequency: 30, shake_y: 0.1, torque1: 0.05}\n"
                           "start: {theta1: pi - 0.01}\nduration: 100\nmeasure: attractor");
  EXPECT_EQ(v["attractor_period"][0], 1);
}

TEST(Attractor, TakesNoSlowCreepForAMotionThatRepeats) {
  const Values creep = compute(
      single_pendulum("9.81", "5") +
      "drive: {frequency: 50 Hz, shake_y: 0.0142}\nsweep: {theta1: [pi - 0.001, pi + 0.05]}\n"
      "duration: 1500\nmeasure: attractor");
  EXPECT_THAT(creep["attractor_outcome"], Each(1));
  for (const double angle : creep["attractor_theta1"]) EXPECT_NEAR(std::abs(angle), pi, 1e-6);
  const Values fresh = compute(
      "pendulum: {damping1: 0.1, damping2: 0.1}\nstart: {theta1: 1}\n"
      "drive: {frequency: 1e9, torque1: 1}\nduration: 1e-5\nmeasure: attractor");
  EXPECT_EQ(fresh["attractor_outcome"][0], 0);
}

TEST(Attractor, CountsTheTurnsAfterWhichAnUndrivenPendulumRests) {
  const std::string yaml =
      "pendulum: {damping1: 0.5, damping2: 0.3}\n"
      "sweep: {theta1: {from: -3, to: 3, count: 7}, omega2: [-14, -8, 0, 8, 14]}\n"
      "duration: 200\nmeasure: {attractor: , trajectory: {every: 200}}";
  const Values v = compute(yaml);
  EXPECT_THAT(v["attractor_outcome"], Each(1));
  for (const std::string arm : {"1", "2"}) {
    for (std::size_t i = 0; i < 35; ++i)
      EXPECT_NEAR(v["theta" + arm][2 * i + 1], 2 * pi * v["turns" + arm][i], 1e-3) << i;
  }
  EXPECT_GE(std::ranges::max(v["turns2"]), 2);
  EXPECT_LT(std::ranges::max(v["settling_time"]), 20);
  EXPECT_TRUE(same_bits(v, compute(yaml, {.isa = "scalar", .use_symmetry = false})));
}

TEST(Attractor, ThatIsStrangeHasTheReferenceExponent) {
  const std::string strange = single_pendulum("1", "0.25") +
                              "drive: {frequency: 2/3, torque1: 1.5}\nstart: {theta1: 0.1}\n";
  const Values v = compute(strange + "duration: 1e5\nmeasure: {lyapunov: {spectrum: true}}");
  EXPECT_NEAR(v["lyapunov"][0], 0.165, 0.002 + v["lyapunov_stderr"][0]);
  EXPECT_LT(v["lyapunov_low"][0], 0.1655);
  EXPECT_GT(v["lyapunov_high"][0], 0.1645);
  EXPECT_NEAR(v["lyapunov_spectrum"][0] + v["lyapunov_spectrum"][1], -0.25, 1e-4);
}

TEST(Attractor, GetsItsVerdictFromChaos) {
  const Values v = compute(cascade("[0.2, 1.06, 1.081, 1.105, 1.13, 1.5]") +
                           "duration: 400\nmeasure: [chaos, attractor]");
  EXPECT_THAT(v["verdict"], ElementsAre(1, 1, 1, 2, 1, 2));
  EXPECT_THAT(v["verdict_reason"], Each(6));
  EXPECT_THAT(compute(cascade("[1.06, 1.105]") + "measure: chaos")["verdict"], ElementsAre(1, 2));
  // The window of period 3 in the chaos.
  EXPECT_EQ(v["attractor_period"][4], 3);
  EXPECT_EQ(compute(cascade("[1.06]") + "duration: 10\nmeasure: chaos")["verdict"][0], 0);
}

}  // namespace
}  // namespace dpchaos::test
