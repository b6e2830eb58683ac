#include <gmock/gmock.h>

#include "reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

using testing::HasSubstr;

std::string asking(const std::string& questions, double duration = 6) {
  return fmt::format("duration: {}\nmeasure: {{observe: {{{}}}}}\n", duration, questions);
}
constexpr const char* from_two = "start: {theta1: 2, theta2: 2}\n";
constexpr const char* small_grid =
    "sweep: {theta1: {from: 1, to: 3, count: 5}, theta2: {from: -3, to: 2, count: 5}}\n";
/// Both arms turn as one, at 2 rad/s.
constexpr const char* wheel = "pendulum: {g: 0}\nstart: {omega1: 2, omega2: 2}\n";

TEST(Observe, MeetsTheReference) {
  for (const char* integrator :
       {"{}", "{method: taylor}", "{dt: 1e-4}", "{precision: double-double}"}) {
    Values v = compute(fmt::format("{}integrator: {}\n", from_two, integrator) +
                       asking("low: {least: tension2}, kinetic: {mean: kinetic_energy}, "
                              "taut: {first: tension2 > 0}, slacks: {count: tension2 < 0}"));
    EXPECT_NEAR(v["low"][0], -22.13732985, 1e-7) << integrator;
    EXPECT_NEAR(v["low_time"][0], 5.819376, 1e-6) << integrator;
    EXPECT_NEAR(v["kinetic"][0], 18.95965362, 1e-7) << integrator;
    EXPECT_NEAR(v["taut"][0], 0.1800117066, 1e-9) << integrator;
    EXPECT_EQ(v["slacks"][0], 3) << integrator;
  }
}

TEST(Observe, MeetsTheClosedFormsOfAWheel) {
  Values v =
      compute(wheel + asking("high: {most: x2}, kinks: {integral: abs(sin(theta1))}, fast: {count: "
                             "sin(200 * t) > 0.5}, "
                             "graze: {first: x2 > 1.99999999}, never: {first: x2 > 2.00000001}, "
                             "both: {first: (x1 < 0 and y1 < 0) or t > 3}, now: {first: y1 < 0}",
                             pi));
  EXPECT_NEAR(v["high"][0], 2, 1e-9);
  EXPECT_NEAR(v["high_time"][0], pi / 4, 1e-6);
  EXPECT_NEAR(v["kinks"][0], 2, 1e-7);
  EXPECT_EQ(v["fast"][0], 100);
  EXPECT_NEAR(v["graze"][0], std::asin(1.99999999 / 2) / 2, 1e-6);
  EXPECT_EQ(v["never_outcome"][0], 0);
  EXPECT_NEAR(v["both"][0], 0.75 * pi, 1e-8);
  EXPECT_EQ(v["now"][0], 0);

  Values late =
      compute(wheel + asking("transient: 1, angle: {mean: theta1}, least: {least: theta1}", 3));
  EXPECT_NEAR(late["angle"][0], 4, 1e-12);
  EXPECT_NEAR(late["least"][0], 2, 1e-12);
  Values each_way = compute(
      wheel + asking("time: both, square: {integral: theta1^2}, past: {first: theta1 < -1}", 3));
  EXPECT_NEAR(each_way["square"][0], 72, 1e-10);
  EXPECT_NEAR(each_way["past"][0], -0.5, 1e-12);
}

TEST(Observe, AStartOnTheBorderOfAConditionLeavesItTheRightWay) {
  Values v = compute(
      "sweep: {theta1: {from: 0.1, to: 1.5, count: 100}}\n" +
      asking("up: {count: theta1 > start_theta1}, down: {first: theta1 < start_theta1}", 0.2));
  EXPECT_THAT(v["up"], testing::Each(0));
  EXPECT_THAT(v["down"], testing::Each(0));
  // Arm 2 first rises as the cube of the time. The time is SciPy's.
  Values cubic = compute("start: {omega1: 1}\n" + asking("a: {first: theta2 < 0}", 2));
  EXPECT_NEAR(cubic["a"][0], 1.21396, 1e-5);
}

TEST(Observe, CountsTheSlipsOfAJointThatSticks) {
  Values v = compute(
      "pendulum: {friction1: 0.5, friction2: 1.5}\nstart: {theta1: 1, theta2: 0.8}\nduration: 30\n"
      "measure: {trajectory: {every: 2e-4, variables: [omega1, omega2]}, observe: {pivot: {count: "
      "omega1 > 0}, joint: {count: omega2 > omega1}}}");
  int pivot = 0, joint = 0;
  const auto &one = v["omega1"], &two = v["omega2"];
  for (std::size_t i = 1; i < one.size(); ++i) {
    pivot += one[i - 1] <= 0 && one[i] > 0 ? 1 : 0;
    joint += two[i - 1] <= one[i - 1] && two[i] > one[i] ? 1 : 0;
  }
  EXPECT_GT(joint, 0);
  EXPECT_EQ(v["pivot"][0], pivot);
  EXPECT_EQ(v["joint"][0], joint);
}

TEST(Observe, AQuestionCanSweepANameOfItsOwn) {
  EXPECT_THAT(compute(wheel + asking("a: {first: theta1 > level}") + "sweep: {level: [1, 3]}")["a"],
              testing::Pointwise(testing::DoubleNear(1e-12), {0.5, 1.5}));
}

TEST(Observe, TheStandardErrorIsThatOfTenBlocks) {
  // The means of t over the blocks are 1.1, 1.3, ... 2.9.
  EXPECT_NEAR(compute(from_two + asking("transient: 1, a: {mean: t}", 3))["a_stderr"][0],
              0.2 * std::sqrt(82.5 / 90), 1e-12);
}

TEST(Observe, FindsAPeakThatIsFarNarrowerThanAStep) {
  Values v = compute(wheel + asking("a: {integral: exp(-((theta1 - 2.3) / 1e-4)^2)}"));
  EXPECT_NEAR(v["a"][0], 0.5e-4 * std::sqrt(pi), 1e-10);
  EXPECT_EQ(compute(wheel + asking("a: {count: 1 / (1 + (x1 / 1e-4)^2) > 0.5}"))["a"][0], 3);
  EXPECT_NEAR(compute(wheel + asking("a: {first: exp(-((t - 2.3) / 0.001)^2) > 0.5}"))["a"][0],
              2.3 - 0.001 * std::sqrt(std::numbers::ln2), 1e-8);
}

TEST(Observe, TheFlipsOwnConditionGivesItsTimes) {
  for (const char* time : {"forward", "backward"}) {
    Values v = compute(fmt::format(
        "{0}start: {{omega1: 0.5}}\nduration: 40\nmeasure: {{flip: {{time: {1}}}, observe: "
        "{{time: {1}, over: {{first: abs(theta1) > pi or abs(theta2) > pi}}}}}}",
        small_grid, time));
    for (std::size_t i = 0; i < 25; ++i) {
      EXPECT_EQ(v["observe_trusted"][i], 1);
      EXPECT_THAT(v["over"][i], testing::NanSensitiveDoubleNear(
                                    v["flip_time"][i], 1e-8 + v["over_error"][i] +
                                                           std::fmax(v["flip_time_error"][i], 0)));
    }
  }
}

TEST(Observe, TheIntegralOfAnAccelerationIsTheChangeOfItsVelocity) {
  for_random_pendulums(Shape::rigid, true, [](const Pendulum& smooth, const State& start) {
    const Pendulum pendulum = start.theta1 > 0 ? roughened(smooth, start) : smooth;
    Values v = compute(
        yaml_of(pendulum, start) + yaml_of(drive_like(start)) +
        "duration: 1\nmeasure: {trajectory: {every: 1}, observe: {gain: {integral: alpha2}}}");
    EXPECT_NEAR(v["gain"][0], v["omega2"][1] - start.omega2, 1e-6);
  });
}

TEST(Observe, ALateExtremeGetsDigitsOrIsWithheldWhileAMeanStays) {
  const std::string questions =
      "low: {least: theta2}, kinetic: {mean: kinetic_energy}, soon: {first: t > 1}";
  const double truth =
      compute(from_two + asking(questions, 40) + "integrator: {precision: quad-double}")["low"][0];
  EXPECT_NEAR(compute(from_two + asking(questions, 40))["low"][0], truth, 1e-3);
  Values v = compute(from_two + asking(questions, 1000));
  EXPECT_TRUE(std::isnan(v["low"][0]));
  EXPECT_NEAR(v["soon"][0], 1, 1e-12);
  EXPECT_NEAR(v["kinetic"][0], 20, 3);
}

TEST(Observe, AFormulaThatIsNotFiniteFailsItsStart) {
  for (const char* formula : {"sqrt(theta1)", "1 / theta1", "log(abs(theta1))"}) {
    Values v =
        compute("sweep: {theta1: [0.3]}\n" + asking(fmt::format("a: {{least: {}}}", formula)));
    EXPECT_EQ(v["failure"][0], 5) << formula;
    EXPECT_TRUE(std::isnan(v["a"][0])) << formula;
  }
}

TEST(Observe, HasTheSameBitsEverywhere) {
  const std::string yaml =
      small_grid +
      std::string(
          "duration: 5\nmeasure: {poincare: {where: x2, direction: both, points: 8}, observe: {a: "
          "{most: alpha1}, b: {mean: abs(omega2)^1.5}, c: {count: y2 > 0}, d: {first: y1 > 0}}}");
  EXPECT_TRUE(same_bits(compute(yaml, {.isa = "scalar"}), compute(yaml, {.threads = 2})));
}

TEST(Observe, RefusesWhatItCannotAnswer) {
  const std::pair<const char*, const char*> faults[]{
      {"a: {least: tenson2}", "did you mean"},
      {"a: {least: x1 < 0}", "not a condition"},
      {"a: {first: x1}", "must be a condition"},
      {"a: {first: 0 < x1 < 1}", "two comparisons"},
      {"a: {first: abs(theta1) > 90}", "may be degrees"},
      {"a: {mean: sin(30 + theta2)}", "may be degrees"},
      {"a: {lest: x1}", "least"},
      {"a: x1", "must ask one thing"},
      {"failed: {most: x1}", "already has"},
      {"a: {most: x1}, a_time: {mean: t}", "already has"},
      {"transient: 6, a: {most: x1}", "shorter than"},
      {"", "needs a question"}};
  for (const auto& [questions, words] : faults)
    EXPECT_THAT(refusal(asking(questions)), HasSubstr(words));
  EXPECT_THAT(refusal("pendulum: {shape: rod}\n" + asking("a: {most: tension1}")),
              HasSubstr("point masses"));
  EXPECT_THAT(refusal("pendulum: {damping1: 1}\n" + asking("time: both, a: {most: x1}")),
              HasSubstr("no friction"));
}

TEST(Backward, ThenForwardReturnsToTheStart) {
  const std::string motion = "duration: 4\nmeasure: {trajectory: {every: 4, time: ";
  Values v = compute(yaml_of(unequal, unequal_start) + motion + "backward}}");
  EXPECT_EQ(v["omega1"][0], unequal_start.omega1);
  const State past{v["theta1"][1], v["theta2"][1], v["omega1"][1], v["omega2"][1]};
  EXPECT_LT(distance(final_state(unequal, past, "{}", 4), unequal_start), 1e-8);
}

TEST(Section, OnAFormulaIsThatOfAnArmWhereTheyAgree) {
  for (const char* options : {"direction: forward", "direction: both, time: backward"}) {
    const auto section = [&](const char* place) {
      return compute(fmt::format(
          "start: {{theta1: 2, omega1: 6}}\nduration: 8\nmeasure: {{poincare: {{at: 1, {}, {}}}}}",
          place, options));
    };
    Values plain = section("arm: 1");
    Values general = section("where: theta1");
    ASSERT_EQ(plain["section_count"], general["section_count"]);
    ASSERT_GT(plain["section_count"][0], 2);
    for (std::size_t i = 0; static_cast<double>(i) < plain["section_count"][0]; ++i) {
      EXPECT_NEAR(general["section_time"][i], plain["section_time"][i], 1e-7);
      EXPECT_NEAR(general["section_theta1"][i], 1, 1e-7);
    }
  }
  Values v = compute(std::string(wheel) +
                     "duration: 4\nmeasure: {poincare: {where: x2, at: 1, time: backward}}");
  EXPECT_NEAR(v["section_time"][0], pi / 12 - pi, 1e-8);
  EXPECT_NEAR(v["section_omega2"][0], 2, 1e-9);
}

}  // namespace
}  // namespace dpchaos::test
