#include <gmock/gmock.h>

#include "reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

constexpr double turn = 2 * std::numbers::pi;

TEST(Poincare, EachPointLiesOnTheSectionAndNoneIsMissed) {
  for (const State& start : {State{2, 2}, State{1, 0, 12, 3}, State{1, 0, -12, 3}}) {
    for (const std::string integrator : {"{}", "{dt: 0.0005}"}) {
      Values v = compute(yaml_of({}, start) + "integrator: " + integrator +
                         "\nduration: 8\nmeasure: {poincare: , trajectory: {every: 0.001}}");
      double rises = 0;
      for (std::size_t i = 1; i < v["theta1"].size(); ++i) {
        rises += std::floor(v["theta1"][i] / turn) > std::floor(v["theta1"][i - 1] / turn) ? 1 : 0;
      }
      ASSERT_EQ(v["section_count"][0], rises);
      for (std::size_t i = 0; i < static_cast<std::size_t>(rises); ++i) {
        const State at = final_state({}, start, integrator, v["section_time"][i]);
        EXPECT_NEAR(std::remainder(at.theta1, turn), 0, 1e-7);
        EXPECT_GT(at.omega1, 0);
        EXPECT_NEAR(v["section_theta2"][i], std::remainder(at.theta2, turn), 1e-7);
        EXPECT_NEAR(v["section_p2"][i], at.omega2 + at.omega1 * std::cos(at.theta2), 1e-6);
        EXPECT_NEAR(energy({}, at), energy({}, start), 1e-5);
      }
      EXPECT_TRUE(std::isnan(v["section_time"][static_cast<std::size_t>(rises)]));
    }
  }
}

TEST(Poincare, TheRigsPeriodicOrbitIsAFixedPoint) {
  Values v = compute(yaml_of(rig, rig_periodic_start) + "duration: 1\nmeasure: poincare");
  const auto last = static_cast<std::size_t>(v["section_count"][0]) - 1;
  EXPECT_NEAR(v["section_time"][last], rig_period, 1e-8);
  EXPECT_NEAR(v["section_p2"][last], v["section_p2"][0], 1e-8);
}

TEST(Poincare, StopsWhenFullAndIsEmptyWithNoCrossing) {
  Values full = compute("start: {theta1: 1}\nduration: 1e6\nmeasure: {poincare: {points: 3}}");
  EXPECT_EQ(full["section_count"][0], 3);
  Values none =
      compute("cases: {rest: , free: {g: 0, theta1: 1}}\nduration: 100\nmeasure: poincare");
  EXPECT_THAT(none["section_count"], testing::Each(0));
  EXPECT_THAT(none["section_p2"], testing::Each(testing::IsNan()));
}

TEST(Poincare, TakesEitherArmAtAnyAngleInEitherDirection) {
  const State start{2, 2, -1, -6};
  for (const auto& [arm, at, sign] :
       {std::tuple{2, 0.0, 1}, {2, pi, -1}, {1, -1.0, -1}, {2, 7.0, 1}}) {
    const Values v = compute(yaml_of({}, start) +
                             fmt::format("duration: 9\nmeasure: {{poincare: {{arm: {}, at: {} rad, "
                                         "direction: {}}}, trajectory: {{every: 0.001}}}}",
                                         arm, at, sign > 0 ? "forward" : "backward"));
    const std::vector<double>& angles = v[arm == 1 ? "theta1" : "theta2"];
    std::size_t passes = 0;
    for (std::size_t i = 1; i < angles.size(); ++i)
      passes += std::floor(sign * (angles[i] - at) / turn) >
                        std::floor(sign * (angles[i - 1] - at) / turn)
                    ? 1
                    : 0;
    ASSERT_GT(passes, 0);
    ASSERT_EQ(v["section_count"][0], passes);
    const State s = final_state({}, start, "{}", v["section_time"][passes - 1]);
    const double coupling = std::cos(s.theta1 - s.theta2);
    EXPECT_NEAR(std::remainder((arm == 1 ? s.theta1 : s.theta2) - at, turn), 0, 1e-7);
    EXPECT_NEAR(v[arm == 1 ? "section_theta2" : "section_theta1"][passes - 1],
                std::remainder(arm == 1 ? s.theta2 : s.theta1, turn), 1e-7);
    EXPECT_NEAR(v[arm == 1 ? "section_p2" : "section_p1"][passes - 1],
                arm == 1 ? s.omega2 + s.omega1 * coupling : 2 * s.omega1 + s.omega2 * coupling,
                1e-6);
  }
}

}  // namespace
}  // namespace dpchaos::test
