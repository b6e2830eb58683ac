#include <gmock/gmock.h>

#include <numeric>

#include "kernel/isa.hpp"
#include "precise_reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

using testing::HasSubstr;

const std::string double_double = "{precision: double-double}";

TEST(DoubleDouble, FollowsChaosLongAfterDoublesHaveLostIt) {
  // None of these parameters' products is a double, and the starts need wrapping.
  const Pendulum points{.m1 = 1.3, .m2 = 0.7, .l1 = 1.1, .l2 = 0.6, .damping2 = 1e-3};
  const Pendulum rods{.shape = Shape::rod, .m1 = 0.9, .l2 = 1.1};
  for (const Pendulum& pendulum : {points, rods}) {
    const State start{2.5 + 6.25, 2.1};
    const State truth = precise_orbit(pendulum, start, 25, 1e-30, false).end;
    const double precise = distance(final_state(pendulum, start, double_double, 25), truth);
    const double plain = distance(final_state(pendulum, start, "{tolerance: 1e-16}", 25), truth);
    EXPECT_LT(precise, 1e-10);
    EXPECT_GT(plain, 1e10 * precise);
  }
}

TEST(Verify, TrustedFlipsAreRightAndTheDoubtfulOnesOftenWrong) {
  const std::string map =
      "sweep: {theta1: {from: 1.25, to: 3.125, count: 61}, theta2: {from: -3, to: 3, count: 49}}\n"
      "duration: 70\nmeasure: flip\n";
  const std::vector<double> truth =
      compute(map + "integrator: " + double_double, {.threads = 2})["flip_time"];
  for (const char* integrator : {"{dt: 0.005}", "{}"}) {
    Values v = compute(map + "verify: true\nintegrator: " + integrator, {.threads = 2});
    std::array<int, 2> cells{};
    std::array<int, 2> wrong{};
    std::map<double, std::size_t, std::greater<>> latest;
    for (std::size_t i = 0; i < truth.size(); ++i) {
      const double time = v["flip_time"][i];
      const auto trusted = static_cast<std::size_t>(v["flip_trusted"][i]);
      cells[trusted] += v["flip_outcome"][i] == 2 ? 0 : 1;
      wrong[trusted] +=
          std::isnan(time) != std::isnan(truth[i]) || std::abs(time - truth[i]) > 0.01 ? 1 : 0;
      if (trusted == 1 && time > 0) latest[time] = i;
    }
    EXPECT_GT(cells[1], 2000);
    EXPECT_EQ(wrong[1], 0);
    EXPECT_GT(5 * wrong[0], cells[0]);
    // The hardest of them are also held to the independent reference.
    for (auto each = latest.begin(); each != std::next(latest.begin(), 2); ++each) {
      const auto [row, column] = std::div(static_cast<int>(each->second), 61);
      const State start{1.25 + column / 32.0, -3 + row / 8.0};
      EXPECT_NEAR(each->first, precise_orbit({}, start, 70, 1e-20, true).flip_time, 0.01);
    }
  }
}

TEST(Verify, TwoRunsThatAgreeByChanceAreNotBelieved) {
  const std::string lucky =
      yaml_of({}, {1.694890245007124, 2.1509256888235773}) + "duration: 60\nmeasure: flip\n";
  EXPECT_EQ(compute(lucky + "verify: true")["flip_trusted"][0], 0);
  const Values refined = compute(lucky + "verify: refine");
  EXPECT_EQ(refined["flip_trusted"][0], 1);
  EXPECT_NEAR(refined["flip_time"][0], 28.2575782, 1e-7);  // From heyoka in quad precision.
}

TEST(Verify, NoTrustedCellOfADeepZoomIsWrong) {
  const std::string zoom =
      "start: {theta1: 1.6948902450065977, theta2: 2.150925688806209}\nduration: 60\n"
      "sweep: {theta1: {width: 1e-10, count: 32}, theta2: {width: 1e-10, count: 32}}\n"
      "measure: flip\n";
  const std::vector<double> truth =
      compute(zoom + "integrator: " + double_double, {.threads = 2})["flip_time"];
  for (const char* verify : {"verify: true", "verify: refine"}) {
    const Values v = compute(zoom + verify, {.threads = 2});
    for (std::size_t i = 0; i < truth.size(); ++i) {
      if (v["flip_trusted"][i] == 0) continue;
      EXPECT_THAT(v["flip_time"][i], testing::NanSensitiveDoubleNear(truth[i], 0.01)) << i;
    }
    EXPECT_GT(std::ranges::count(v["flip_trusted"], 1), v.contains("flip_refined") ? 1020 : 100);
  }
}

TEST(Verify, AnErrorThatBothRunsShareIsFound) {
  // Beside pi, both runs round away every change of the angle, and the arm seems to stay upright.
  const std::string upright =
      "start: {theta1: pi}\nintegrator: {dt: 0.001}\nduration: 100\nmeasure: flip\n";
  EXPECT_EQ(compute(upright + "verify: true")["flip_trusted"][0], 0);
  EXPECT_NEAR(compute(upright + "verify: refine")["flip_time"][0], 16.917797, 1e-6);
}

TEST(Verify, RunsThatComeToRestAWholeTurnApartDoNotAgree) {
  const std::string settling =
      yaml_of({.damping1 = 0.03, .damping2 = 0.03}, {2.4000000000000004, 2}) +
      "integrator: {dt: 0.01}\nduration: 1500\nmeasure: {trajectory: {every: 1500}}\n";
  EXPECT_EQ(compute(settling + "verify: true")["trusted_until"][0], 0);
  const Values refined = compute(settling + "verify: refine");
  EXPECT_NEAR(refined["theta2"][1], -4 * pi, 0.01);
}

TEST(Verify, StoresTheFinerRunAndItsDistanceFromTheOther) {
  const std::string flips =
      "sweep: {theta1: [0.1, 2, 3]}\nstart: {theta2: 2}\nduration: 9\nmeasure: flip\n";
  const Values fine = compute(flips + "integrator: {dt: 0.005}");
  Values both = compute(flips + "integrator: {dt: 0.01}\nverify: {within: 1e-9}");
  EXPECT_TRUE(same_bits(fine, both));
  EXPECT_EQ(
      both["flip_time_error"][1],
      std::abs(compute(flips + "integrator: {dt: 0.01}")["flip_time"][1] - both["flip_time"][1]));
  EXPECT_THAT(both["flip_trusted"], testing::ElementsAre(1, 0, 0));
}

TEST(Verify, NoFlipIsTrustedOnlyWhileTheEndsAgree) {
  const std::string start = "start: {theta1: 2, theta2: 2}\nverify: true\nintegrator: {dt: 0.01}\n";
  Values early = compute(start + "measure: {flip: {arm: 1, duration: 2}}");
  Values late = compute(start + "measure: {flip: {arm: 1, duration: 12}}");
  EXPECT_EQ(early["flip_trusted"][0], 1);
  EXPECT_EQ(late["flip_outcome"][0], 0);
  EXPECT_EQ(late["flip_trusted"][0], 0);
}

TEST(Verify, ATrajectoryIsRightUntilItIsNoLongerTrusted) {
  const std::string swing =
      "sweep: {theta1: [2, 0]}\nstart: {omega2: 1e-6}\nduration: 60\nmeasure: trajectory\n";
  Values truth = compute(swing + "integrator: " + double_double);
  Values checked = compute(swing + "verify: true");
  const double until = checked["trusted_until"][0];
  const auto sample = static_cast<std::size_t>(100 * until);
  EXPECT_THAT(until, testing::AllOf(testing::Gt(20), testing::Lt(50)));
  EXPECT_NEAR(checked["theta2"][sample], truth["theta2"][sample], 0.01);
  EXPECT_EQ(checked["trusted_until"][1], 60);
  EXPECT_LT(
      compute(swing +
              "verify: true\nintegrator: {dt: 0.05, max_energy_error: 9}")["trusted_until"][1],
      60)
      << "a tiny swing is always trusted";
  Values refined = compute(swing + "verify: refine");
  EXPECT_GT(refined["trusted_until"][0], 1.5 * until);
  EXPECT_THAT(refined["trajectory_refined"], testing::ElementsAre(1, 0));
}

TEST(Verify, RefiningMendsOnlyTheFailuresWithTheSameBitsEverywhere) {
  const std::string map =
      "sweep: {theta1: [-2.5, -2, -1, 1, 2, 2.5], theta2: [-2, -0.3, 0.3, 2]}\nduration: 8\n"
      "integrator: {dt: 0.03}\nmeasure: flip\n";
  Values checked = compute(map + "verify: true");
  Values refined = compute(map + "verify: refine");
  EXPECT_THAT(refined["flip_trusted"], testing::Each(1));
  EXPECT_THAT(refined["flip_refined"], testing::Contains(1));
  for (std::size_t i = 0; i < 24; ++i)
    EXPECT_EQ(refined["flip_refined"][i], 1 - checked["flip_trusted"][i]);
  for (const detail::Isa& isa : detail::available_isas()) {
    EXPECT_TRUE(same_bits(refined, compute(map + "verify: refine", {3, isa.name, false})));
  }
}

TEST(Verify, ABlownUpRunIsNeverTrustedAndRefiningReplacesIt) {
  const std::string tiny =
      "pendulum: {l1: 1e-4, l2: 1e-4}\nstart: {theta1: 2, theta2: 2}\nintegrator: {dt: "
      "0.05}\nduration: 1\nmeasure: flip\n";
  EXPECT_EQ(compute(tiny + "verify: true")["flip_trusted"][0], 0);
  Values refined = compute(tiny + "verify: refine");
  EXPECT_NEAR(refined["flip_time"][0], 0.0482498551935, 1e-11);
  EXPECT_EQ(refined["failed"][0], 0);
}

TEST(Verify, WhatCannotBeCheckedIsRefused) {
  const std::string start = "duration: 1\nmeasure: lyapunov\n";
  EXPECT_EQ(refusal(start + "verify: true"),
            "a.yaml:3:1: verify needs the measure trajectory or flip");
  EXPECT_THAT(refusal(start + "verify: refin"), HasSubstr("true, false or refine"));
  EXPECT_THAT(refusal(start + "integrator: " + double_double), HasSubstr("not for lyapunov"));
  EXPECT_THAT(refusal(start + "integrator: {dt: 1, precision: double-double}"),
              HasSubstr("needs a Taylor method"));
  EXPECT_EQ(refusal(start + "verify: false"), "accepted");
}

}  // namespace
}  // namespace dpchaos::test
