#include <gmock/gmock.h>

#include "measures/registry.hpp"
#include "reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

Values divergence(const std::string& starts, const std::string& options) {
  return compute(starts + "\nmeasure: {divergence: {" + options + "}}");
}

double separation(const State& a, const State& b, double tau) {
  return std::hypot(std::hypot(std::remainder(a.theta1 - b.theta1, 2 * pi),
                               std::remainder(a.theta2 - b.theta2, 2 * pi)),
                    tau * std::hypot(a.omega1 - b.omega1, a.omega2 - b.omega2));
}

TEST(Divergence, AtItsTimeTwoSeparateRunsAreTheThresholdApart) {
  State twin = unequal_start;
  twin.omega2 += 1e-3;
  for (const std::string integrator : {"{}", "{dt: 0.001}", "{method: odeint-rk4, dt: 0.001}"}) {
    for (const auto& [metric, tau] : {std::pair{"state", std::sqrt(1.1 / 9.81)}, {"angles", 0.0}}) {
      Values v = divergence(
          yaml_of(unequal, unequal_start) + "integrator: " + integrator,
          fmt::format("duration: 20, every: 0.01, perturb: {{omega2: 1e-3}}, metric: {}", metric));
      const double time = v["divergence_time"][0];
      EXPECT_NEAR(separation(final_state(unequal, unequal_start, integrator, time),
                             final_state(unequal, twin, integrator, time), tau),
                  0.1, 1e-6);
      const auto first = std::ranges::find_if(v["separation"], [](double s) { return s > 0.1; });
      EXPECT_GE(0.01 * static_cast<double>(first - v["separation"].begin()), time);
    }
  }
}

TEST(Divergence, TheFitStopsBeforeSaturation) {
  Values v = divergence(yaml_of({}, {2, 2}), "duration: 100");
  EXPECT_NEAR(v["divergence_rate"][0], std::log(0.1 / 1e-9) / v["divergence_time"][0], 0.3);
  EXPECT_GT(v["divergence_rate"][0], 1);
  EXPECT_EQ(v["divergence_rate"],
            divergence(yaml_of({}, {2, 2}), "duration: 50")["divergence_rate"]);
}

TEST(Divergence, AQuietOrbitNeverDivergesAndADampedOneConverges) {
  Values rest = divergence("", "duration: 100");
  EXPECT_TRUE(std::isnan(rest["divergence_time"][0]));
  EXPECT_NEAR(rest["divergence_rate"][0], 0, 1e-3);
  EXPECT_NEAR(divergence(yaml_of({.damping1 = 1, .damping2 = 1}, {}),
                         "duration: 200")["divergence_rate"][0],
              -0.085786, 2e-3);
}

TEST(Divergence, ARateIsWithheldWithItsReason) {
  constexpr double fitted = 0, too_far_apart = 1, too_short = 2, no_separation = 3;
  const std::string quiet = yaml_of({}, {0.1, 0.1});
  for (const auto& [starts, options, reason] :
       {std::tuple{quiet, "duration: 100, perturb: {theta1: 5 deg}", too_far_apart},
        {quiet, "duration: 100, perturb: {theta1: 0.011}", too_far_apart},
        {quiet, "duration: 0.2", too_short},
        {quiet + "sweep: {theta1: [0.1]}", "duration: 10, against: start", no_separation}}) {
    const Values v = divergence(starts, options);
    EXPECT_THAT(v["divergence_rate"], testing::ElementsAre(testing::IsNan())) << options;
    EXPECT_EQ(v["divergence_fit"][0], reason) << options;
  }
  const Values near = divergence(quiet, "duration: 100, perturb: {theta1: 0.01}");
  EXPECT_EQ(near["divergence_fit"][0], fitted);
  EXPECT_NEAR(near["divergence_rate"][0], 0, 0.03);
}

TEST(Divergence, AnglesAreComparedAroundTheCircle) {
  Values v = divergence("start: {theta1: pi - 1e-9}\nsweep: {theta1: [-pi + 1e-9]}",
                        "duration: 0.1, every: 0.1, against: start");
  EXPECT_NEAR(v["separation"][0], 2e-9, 1e-15);
}

TEST(Divergence, AgainstTheStartUsesEachCasesOwnCentre) {
  Values v = divergence(
      "cases: {a: {theta2: 1}, b: {theta2: 2}}\nstart: {theta1: 2}\n"
      "sweep: {theta1: [2, 2.000001, 3]}",
      "duration: 30, against: start");
  EXPECT_THAT(v["divergence_outcome"], testing::ElementsAre(0, 1, 1, 0, 1, 1));
  EXPECT_EQ(v["final_separation"][3], 0);
  EXPECT_EQ(v["divergence_time"][5], 0);
  EXPECT_NEAR(v["divergence_time"][4],
              divergence(yaml_of({}, {2, 2}),
                         "duration: 30, perturb: {theta1: 1e-6}")["divergence_time"][0],
              1e-5);
}

TEST(Horizon, MembersThatNeverDivergeRankLast) {
  const std::vector<double> times{3, NAN, 1, NAN, NAN, NAN};
  const std::vector<double> outcomes{1, 0, 1, 0, 0, 2};
  const detail::Divergence outputs(detail::default_request("divergence", 1), {});
  EXPECT_THAT(outputs.statistics[0].compute({times, outcomes}),
              testing::ElementsAre(1, 1, testing::IsNan(), 3));
}

TEST(Divergence, ChangesSmoothlyWhereTheSpinTakesOverTheTimeScale) {
  // Ten times gravity's rate is 31.32 rad/s.
  const Values v = divergence("start: {theta1: 1}\nsweep: {omega2: [31.3, 31.35]}\nduration: 20",
                              "perturb: {omega2: 0.01}");
  EXPECT_NEAR(v["divergence_time"][0], v["divergence_time"][1], 0.02);
}

TEST(Divergence, RefusesAPerturbationOfAWholeTurn) {
  EXPECT_THAT(refusal("{duration: 1, measure: {divergence: {perturb: {theta1: 360 deg}}}}"),
              testing::HasSubstr("whole number of turns"));
}

TEST(Divergence, ATwinCanBeAnotherPendulum) {
  const State a = final_state({}, {1, 0.5}, "{}", 3);
  const State b = final_state({.l2 = 1.01}, {1, 0.5}, "{}", 3);
  for (const std::string change : {"1%", "0.01"}) {
    const Values v = compute(
        yaml_of({}, {1, 0.5}) +
        "duration: 3\nmeasure: {divergence: {metric: angles, perturb: {l2: " + change + "}}}");
    EXPECT_NEAR(v["final_separation"][0], std::hypot(a.theta1 - b.theta1, a.theta2 - b.theta2),
                1e-10);
  }
}

}  // namespace
}  // namespace dpchaos::test
