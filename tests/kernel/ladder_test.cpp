// Unless a test says otherwise, its true values are from heyoka 7.9.2 with 260 bits.
#include <gmock/gmock.h>

#include <numeric>

#include "config/config.hpp"
#include "dpchaos/orbit.hpp"
#include "kernel/isa.hpp"
#include "measures/registry.hpp"
#include "precise_reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

const std::string chaotic_start = "start: {theta1: 120 deg, theta2: -10 deg}\n";
const std::map<double, State> chaotic_states{
    {30, {-0.750996537330, -8.620274953542, 1.623203881051, 3.204143091054}},
    {60, {-1.587788449896, -12.265857484860, 0.227263934311, -4.203834569736}},
    {100, {0.022226673568, -13.925661441218, -2.030964872711, -5.579720655782}}};

State sample_of(const Values& v, std::size_t i) {
  return {v["theta1"][i], v["theta2"][i], v["omega1"][i], v["omega2"][i]};
}

TEST(Ladder, ALongChaoticOrbitIsRightForAsLongAsItHasValues) {
  const Values v = compute(chaotic_start + "duration: 1000\nmeasure: {trajectory: {every: 10}}");
  for (const auto& [time, truth] : chaotic_states)
    EXPECT_LT(distance(sample_of(v, static_cast<std::size_t>(time / 10)), truth), 1e-10) << time;
  const double until = v["trusted_until"][0];
  EXPECT_THAT(until, testing::AllOf(testing::Ge(120), testing::Le(150)));
  for (std::size_t i = 0; i <= 100; ++i) EXPECT_EQ(std::isnan(v["x2"][i]), 10.0 * i > until) << i;
  EXPECT_EQ(v["failed"][0], 0);
}

TEST(Ladder, EachModeOfVerifyDoesWhatItsNameSays) {
  const std::string config =
      chaotic_start + "duration: 160\nmeasure: {trajectory: {every: 10}}\nverify: ";
  const Values unchecked = compute(config + "false");
  const Values marked = compute(config + "true");
  const Values refined = compute(config + "refine");
  EXPECT_FALSE(unchecked.contains("trusted_until"));
  EXPECT_TRUE(same_bits(unchecked, marked));
  EXPECT_EQ(marked["trusted_until"][0], 20);
  EXPECT_GT(distance(sample_of(marked, 6), chaotic_states.at(60)), 1);
  EXPECT_LT(distance(sample_of(refined, 10), chaotic_states.at(100)), 1e-10);
  EXPECT_LT(refined["trusted_until"][0], 160);
  EXPECT_NEAR(refined["energy"][16], refined["energy"][0], 1e-10);
}

TEST(Ladder, BothMethodsClimbOnlyAsFarAsTheyNeed) {
  for (const std::string method : {"taylor", "taylor-cartesian"}) {
    const std::string config = fmt::format(
        "{}integrator: {{method: {}}}\nmeasure: {{trajectory: {{times: [", chaotic_start, method);
    EXPECT_EQ(compute(config + "10]}}")["trajectory_refined"][0], 0);
    const Values v = compute(config + "60]}}");
    EXPECT_LT(distance(sample_of(v, 0), chaotic_states.at(60)),
              v["trajectory_error_bound"][0] + 1e-11);
    EXPECT_LT(v["trajectory_error_bound"][0], 1e-4);
  }
}

TEST(Ladder, PrecisionIsWhereTheDigitsStart) {
  const std::string config =
      chaotic_start + "verify: true\nmeasure: {trajectory: {times: [10, 30, 100]}}\n";
  const Values twice = compute(config + "integrator: {precision: double-double}");
  EXPECT_LT(distance(sample_of(twice, 1), chaotic_states.at(30)), 1e-11);
  EXPECT_EQ(twice["trusted_until"][0], 30);
  const Values four = compute(config + "integrator: {precision: quad-double}");
  EXPECT_LT(distance(sample_of(four, 2), chaotic_states.at(100)), 1e-10);
  // None of these parameters' products is a double, and the start needs wrapping.
  const Pendulum rods{.shape = Shape::rod, .m1 = 0.9, .l2 = 1.1, .damping2 = 1e-3};
  const State start{2.5 + 6.25, 2.1};
  EXPECT_LT(distance(final_state(rods, start, "{precision: double-double}", 6),
                     precise_orbit(rods, start, 6, 1e-22, false).end),
            1e-14);
}

TEST(Ladder, APreciseFlipIsRightToTheLastBitsHoweverFewDigitsItWasGiven) {
  const std::string config =
      "sweep: {theta1: {from: 1.5, to: 3, count: 7}, theta2: [-2, 0.5, 2]}\nduration: 30\n"
      "measure: flip\n";
  // A wish for 13 right digits leaves the choice of the rung to another rule.
  const Values truth = compute(config + "integrator: {method: taylor}\nverify: {within: 1e-12}");
  const Values found = compute(config + "integrator: {precision: double-double}\nverify: false");
  EXPECT_THAT(truth["flip_time"], testing::Contains(testing::Gt(10)));
  EXPECT_THAT(found["flip_time"],
              testing::Pointwise(testing::NanSensitiveDoubleNear(1e-12), truth["flip_time"]));
}

TEST(Leeway, IsTakenOnlyInChaosAndWithinTheErrorOfTheEnergyThatIsAllowed) {
  const auto drift = [](const std::string& more) {
    return compute("duration: 300\nmeasure: lyapunov\n" + more)["energy_error"][0];
  };
  EXPECT_THAT(drift(chaotic_start), testing::AllOf(testing::Gt(1e-12), testing::Lt(1e-8)));
  EXPECT_LT(drift(chaotic_start + "integrator: {max_energy_error: 1e-11}"), 1e-12);
  EXPECT_LT(drift("start: {theta1: 50 deg, theta2: 20 deg}"), 1e-12);
}

TEST(Ladder, ARegularOrbitOf10000SecondsNeedsNoMoreThanDoubles) {
  const std::string config =
      "start: {theta1: 50 deg, theta2: 20 deg}\nduration: 10000\nmeasure: {trajectory: {every: "
      "5000}}\n";
  const Values v = compute(config);
  EXPECT_EQ(v["trusted_until"][0], 10000);
  EXPECT_GT(v["trajectory_error_bound"][0], 1e-11) << "it had a guide";
  EXPECT_LT(distance(sample_of(v, 2), sample_of(compute(config + "verify: false"), 2)), 1e-7);
}

TEST(Ladder, LateFlipsAreTheTrueOnes) {
  const Values v = compute(
      "starts: [[0.11130653266331658, -3.006532663316583, 0, 0],\n"
      "  [1.6592964824120604, -0.7633165829145729, 0, 0], [0.6477386934673367, -2.663819095477387, "
      "0, 0]]\n"
      "duration: 150\nmeasure: flip");
  EXPECT_THAT(v["flip_outcome"], ElementsAre(1, 1, 0));
  EXPECT_THAT(v["flip_trusted"], Each(1));
  for (const auto& [i, truth] : {std::pair(0, 99.4755327295), {1, 98.0055690109}}) {
    EXPECT_NEAR(v["flip_time"][i], truth, v["flip_time_error"][i] + 1e-10);
    EXPECT_LT(v["flip_time_error"][i], 0.01);
  }
}

TEST(Ladder, NoCellOfAMapOrADeepZoomIsWrongOrWithheld) {
  const std::string map =
      "sweep: {theta1: {from: 1.25, to: 3.125, count: 31}, theta2: {from: -3, to: 3, count: 25}}\n";
  // Around this start, two runs in doubles often agree by chance.
  const std::string zoom =
      "start: {theta1: 1.6948902450065977, theta2: 2.150925688806209}\n"
      "sweep: {theta1: {width: 1e-10, count: 16}, theta2: {width: 1e-10, count: 16}}\n";
  for (const std::string& starts : {map, zoom}) {
    const std::string config = starts + "duration: 60\nmeasure: flip\n";
    const Values truth =
        compute(config + "integrator: {precision: double-double}\nverify: {within: 1e-7}");
    const Values v = compute(config);
    EXPECT_THAT(v["flip_trusted"], Each(1));
    EXPECT_EQ(v["flip_arm"], truth["flip_arm"]);
    const auto is_right =
        testing::Pointwise(testing::NanSensitiveDoubleNear(0.01), truth["flip_time"]);
    EXPECT_THAT(v["flip_time"], is_right);
    EXPECT_THAT(v["flip_refined"], testing::Contains(1));
  }
  const Values lucky =
      compute(yaml_of({}, {1.694890245007124, 2.1509256888235773}) + "duration: 60\nmeasure: flip");
  EXPECT_NEAR(lucky["flip_time"][0], 28.2575782, lucky["flip_time_error"][0] + 1e-7);
}

TEST(Ladder, AFlipBeyondTheTopRungIsWithheldWithItsReason) {
  // Arm 1 of this chaotic start has barely the energy to flip.
  const std::string config =
      "start: {theta1: 1.75, theta2: 2.3}\nduration: 300\nmeasure: {flip: {arm: 1}}\n";
  const Values v = compute(config);
  EXPECT_THAT(v["flip_time"][0], IsNan());
  EXPECT_EQ(v["flip_outcome"][0], 4);
  EXPECT_EQ(v["flip_trusted"][0], 0);
  EXPECT_LE(compute(config + "verify: refine")["flip_outcome"][0], 1);
}

TEST(Ladder, AnArmThatGrazesTheTopIsNotGuessedAt) {
  // A single pendulum with 2 rad/s at the bottom just reaches the top, so it neither flips nor
  // fails to.
  const std::string single =
      "pendulum: {shape: rigid, m1: 0.5, m2: 0.5, com1: 1, com2: 0, inertia1: 0, inertia2: 1, g: "
      "1}\n"
      "sweep: {omega1: [2, 2.0000000000000004, 2.000001]}\nduration: 60\nmeasure: {flip: {arm: "
      "1}}\n";
  const Values v = compute(single);
  EXPECT_NE(v["flip_outcome"][0], 1);
  // From the closed form: 2 K(m) / omega, with m = 4 / omega^2, and K = ln(4 / sqrt(1 - m)) near m
  // = 1.
  EXPECT_THAT(v["flip_time"][1],
              testing::AnyOf(IsNan(), testing::DoubleNear(std::log(4 / std::sqrt(0x1p-51)), 0.01)));
  EXPECT_NEAR(v["flip_time"][2], std::log(4 / std::sqrt(1e-6)), 1e-4);
}

TEST(Ladder, AnArmThatLeavesTheTopOutwardFlipsAtOnceHoweverSlowly) {
  const Values v =
      compute("starts: [[pi/2, -pi, 0, 0], [pi, -pi/2, 0, 0]]\nduration: 5\nmeasure: flip");
  EXPECT_THAT(v["flip_time"], Each(0));
}

TEST(Ladder, TheWhipsOfALightUpperMassDoNotLoseTheBound) {
  const Values v = compute(
      "start: {theta1: 2, theta2: 2}\nsweep: {m1: [1e-4, 1e-5]}\nduration: 5\nmeasure: flip");
  EXPECT_NEAR(v["flip_time"][0], 4.1999006, 1e-5);
  EXPECT_THAT(v["flip_trusted"], Each(1));
}

TEST(Ladder, AStartThatWillRunOutOfStepsDoesNotClimb) {
  const Values v = compute(
      "start: {omega1: 1e20}\nduration: 1\nmeasure: trajectory\nintegrator: {tolerance: 1e-4, "
      "max_steps: 2e4}");
  EXPECT_EQ(v["failure"][0], 2);
  EXPECT_EQ(v["trajectory_refined"][0], 0);
}

TEST(Ladder, TheOtherMeasuresOfAChaoticStartAreItsOwn) {
  const Values v = compute(chaotic_start +
                           "duration: 60\nmeasure: {divergence: {every: 1}, poincare: , linear: }");
  EXPECT_NEAR(v["final_separation"][0], 3.91559, 1e-5);
  EXPECT_EQ(v["section_count"][0], 29);
  EXPECT_NEAR(v["linear_error"][0], 6.157, 0.01);
  EXPECT_EQ(v["poincare_trusted_until"][0], 60);
}

TEST(Ladder, LesserVariablesAreWithheldAndTypicalOnesKept) {
  const Values v =
      compute(chaotic_start + "duration: 1000\nmeasure: [divergence, poincare, linear]");
  EXPECT_NEAR(v["divergence_time"][0], 18.88497, 1e-3);
  EXPECT_EQ(v["divergence_refined"][0], 0);
  EXPECT_THAT(v["final_separation"][0], IsNan());
  EXPECT_THAT(v["linear_error"][0], IsNan());
  EXPECT_EQ(v["linear_refined"][0], 0) << "no rung reaches that far";
  EXPECT_GT(v["section_count"][0], 300);
  EXPECT_LT(v["poincare_trusted_until"][0], 40);
}

TEST(Ladder, ATinyOffsetIsAddedExactly) {
  const auto twin = [](const char* offset) {
    return compute(
        fmt::format("start: {{theta1: 120 deg, theta2: 120 deg}}\nduration: 22\n"
                    "measure: {{divergence: {{every: 0.37, perturb: {{theta1: {}}}}}}}",
                    offset));
  };
  const Values tiny = twin("1e-15");
  EXPECT_NEAR(tiny["divergence_time"][0], 20.8304, 1e-4);
  // While both are small, the separations are in proportion to the offsets.
  const Values larger = twin("1e-9");
  for (std::size_t i = 0; i < 20; ++i)
    EXPECT_NEAR(1e6 * tiny["separation"][i] / larger["separation"][i], 1, 0.01) << i;
}

TEST(Ladder, ABasinIsThatOfTheTrueOrbit) {
  const Values v = compute(
      "pendulum: {shape: rigid, m1: 0.5, m2: 0.5, com1: 1, com2: 0, inertia1: 0, inertia2: 1, g: "
      "1,\n"
      "  damping1: 0.1}\ndrive: {frequency: 1, torque1: 1.75}\n"
      "start: {theta1: 0.3700622925281212, omega1: 0.5488721804511276}\nduration: 3000\nmeasure: "
      "attractor");
  EXPECT_EQ(v["rotation1"][0], -1);
  EXPECT_NEAR(v["attractor_theta1"][0], 0.0530904928, 1e-5);
  EXPECT_NEAR(v["attractor_omega1"][0], -1.0700326410, 1e-5);
}

TEST(Ladder, ABalancedStartStaysBalanced) {
  for (const std::string integrator : {"{}", "{method: taylor}", "{dt: 0.01}"}) {
    const Values v = compute(
        "cases: {a: {theta1: 180 deg}, b: {theta2: -pi}, c: {theta1: pi, theta2: 540 deg}}\n"
        "duration: 40\nmeasure: {flip: , chaos: , trajectory: {every: 40}}\nintegrator: " +
        integrator);
    EXPECT_THAT(v["flip_outcome"], Each(5));
    EXPECT_THAT(v["flip_time"], Each(IsNan()));
    EXPECT_THAT(v["verdict"], Each(0));
    EXPECT_THAT(v["verdict_reason"], Each(7));
    EXPECT_THAT(v["omega1"], Each(testing::DoubleNear(0, 1e-13)));
  }
  // Just beside that it falls, as the orbit of exactly that start does.
  const State beside{pi - 1e-13};
  EXPECT_NEAR(compute(yaml_of({}, beside) + "duration: 40\nmeasure: flip")["flip_time"][0],
              precise_orbit({}, beside, 40, 1e-24, true).flip_time, 0.01);
}

TEST(Ladder, WithinShrinksWithThePendulum) {
  const auto errors = [](double length) {
    return compute(
        fmt::format("pendulum: {{l1: {0}, l2: {0}}}\nduration: {1}\nmeasure: flip\n"
                    "sweep: {{theta1: {{from: 1, to: 1.3, count: 60}}}}\nstart: {{theta2: 2}}\n"
                    "integrator: {{tolerance: 1e-4}}",
                    length, 16 * std::sqrt(length)))["flip_time_error"];
  };
  const auto largest = [](const std::vector<double>& all) {
    return std::accumulate(all.begin(), all.end(), 0.0,
                           [](double a, double b) { return std::fmax(a, b); });
  };
  EXPECT_GT(largest(errors(1)), 1e-3);
  EXPECT_LE(largest(errors(1e-4)), 1.25e-4);
}

TEST(Ladder, GivesTheSameBitsEverywhere) {
  const std::string config =
      "sweep: {theta1: [-2.5, -2, 0.3, -0.3, 2, 2.5], theta2: [-0.3, 0.3]}\nintegrator: "
      "{tolerance: 1e-6}\n"
      "measure: {flip: {duration: 20, arm: 1}, divergence: {duration: 6, perturb: {theta1: "
      "1e-14}}}";
  const std::string long_one =
      chaotic_start +
      "measure: {trajectory: {times: [1]}}\ndrive: {frequency: 3, shake_y: 0.1}\n"
      "integrator: {precision: quad-double}";
  for (const std::string& each : {config, long_one}) {
    const Values plain = compute(each);
    for (const detail::Isa& isa : detail::available_isas())
      EXPECT_TRUE(same_bits(plain, compute(each, {3, isa.name, false}))) << isa.name;
  }
  const std::string mirrored =
      "sweep: {theta1: [-2.1, -2, 2, 2.1], theta2: [-0.2, 0.2]}\nmeasure: {trajectory: {times: "
      "[35]}}";
  EXPECT_TRUE(same_bits(compute(mirrored), compute(mirrored, {.use_symmetry = false})));
}

TEST(Ladder, EveryVariableIsTypicalOrJudgedOrRestsOnNoOrbit) {
  for (const detail::Measure& measure : detail::measures()) {
    detail::Request request = detail::default_request(measure.name, 1);
    request.every = 1;
    const auto outputs = measure.outputs(request, {.verify = detail::Verify::Mode::strict});
    // These solve for an orbit, and test that it closes.
    if (measure.obstacle == detail::obstacle_to_shooting) continue;
    for (const detail::Variable& each : outputs->variables) {
      EXPECT_TRUE(each.basis == detail::Basis::typical || each.basis == detail::Basis::start ||
                  !each.trusted_by.empty())
          << each.name;
    }
  }
}

TEST(Orbit, IsRightOrThrowsPastItsLastRightTime) {
  const State start{120 * pi / 180, -10 * pi / 180};
  Orbit orbit({}, start);
  for (const auto& [time, truth] : chaotic_states)
    EXPECT_LT(distance(orbit.at(time), truth), 1e-4) << time;
  EXPECT_THAT([&] { return orbit.at(200); },
              testing::ThrowsMessage<std::runtime_error>(
                  testing::AllOf(HasSubstr("right only until 1"), HasSubstr("verify"))));
  EXPECT_GT(distance(Orbit({}, start, {.verify = false}).at(60), chaotic_states.at(60)), 1);
  EXPECT_LT(distance(Orbit({}, start, {.double_double = true, .verify = false}).at(30),
                     chaotic_states.at(30)),
            1e-10);
}

TEST(VerifiedRk4, TrustedFlipsAreRightAndTheDoubtfulOnesOftenWrong) {
  const std::string map =
      "sweep: {theta1: {from: 1.25, to: 3.125, count: 31}, theta2: {from: -3, to: 3, count: 25}}\n"
      "duration: 40\nmeasure: flip\n";
  const std::vector<double> truth = compute(map)["flip_time"];
  const Values v = compute(map + "verify: true\nintegrator: {dt: 0.01}");
  std::array<int, 2> cells{};
  std::array<int, 2> wrong{};
  for (std::size_t i = 0; i < truth.size(); ++i) {
    const double time = v["flip_time"][i];
    const auto trusted = static_cast<std::size_t>(v["flip_trusted"][i]);
    ++cells[trusted];
    wrong[trusted] +=
        std::isnan(time) != std::isnan(truth[i]) || std::abs(time - truth[i]) > 0.01 ? 1 : 0;
  }
  EXPECT_GT(cells[1], 700);
  EXPECT_EQ(wrong[1], 0);
  EXPECT_GT(2 * wrong[0], cells[0]);
}

TEST(VerifiedRk4, StoresItsOwnRunAtHalfTheStepAndHowFarOffThatIs) {
  const std::string flips =
      "sweep: {theta1: [0.1, 2, 3]}\nstart: {theta2: 2}\nduration: 9\nmeasure: flip\n";
  const Values both = compute(flips + "integrator: {dt: 0.01}\nverify: {within: 1e-9}");
  EXPECT_TRUE(same_bits(compute(flips + "integrator: {dt: 0.005}"), both));
  const double error = std::abs(compute(flips)["flip_time"][1] - both["flip_time"][1]);
  EXPECT_NEAR(both["flip_time_error"][1], 1.13 * error, 0.13 * error);
  EXPECT_THAT(both["flip_trusted"], ElementsAre(1, 0, 0));
}

TEST(VerifiedRk4, RunsThatComeToRestAWholeTurnApartDoNotAgree) {
  const std::string settling =
      yaml_of({.damping1 = 0.03, .damping2 = 0.03}, {2.4000000000000004, 2}) +
      "integrator: {dt: 0.01}\nduration: 1500\nmeasure: {trajectory: {every: 1500}}\n";
  EXPECT_EQ(compute(settling + "verify: true")["trusted_until"][0], 0);
  EXPECT_NEAR(compute(settling + "verify: refine")["theta2"][1], -4 * pi, 0.01);
}

TEST(VerifiedRk4, ATrajectoryIsRightUntilItIsNoLongerTrusted) {
  const std::string swing =
      "sweep: {theta1: [2, 0]}\nstart: {omega2: 1e-6}\nduration: 30\nmeasure: trajectory\n";
  const Values checked = compute(swing + "verify: true\nintegrator: {dt: 0.005}");
  const double until = checked["trusted_until"][0];
  const auto sample = static_cast<std::size_t>(100 * until);
  EXPECT_THAT(until, testing::AllOf(testing::Gt(5), testing::Lt(25)));
  EXPECT_NEAR(checked["theta2"][sample], compute(swing)["theta2"][sample], 0.01);
  EXPECT_EQ(checked["trusted_until"][1], 30);
  EXPECT_LT(compute(swing +
                    "verify: true\nintegrator: {dt: 0.1, max_energy_error: 9}")["trusted_until"][1],
            30)
      << "a tiny swing is always trusted";
}

TEST(VerifiedRk4, RefiningReplacesOnlyWhatIsWrongOrHasFailed) {
  const std::string map =
      "sweep: {theta1: [-2.5, -2, -1, 1, 2, 2.5], theta2: [-2, -0.3, 0.3, 2]}\nduration: 8\n"
      "integrator: {dt: 0.05}\nmeasure: flip\n";
  const Values checked = compute(map + "verify: true");
  const Values refined = compute(map + "verify: refine");
  EXPECT_THAT(refined["flip_trusted"], Each(1));
  EXPECT_THAT(refined["flip_refined"], testing::Contains(1));
  for (std::size_t i = 0; i < 24; ++i)
    EXPECT_EQ(refined["flip_refined"][i], 1 - checked["flip_trusted"][i]);

  const std::string tiny =
      "pendulum: {l1: 1e-4, l2: 1e-4}\nstart: {theta1: 2, theta2: 2}\n"
      "integrator: {dt: 0.05}\nduration: 1\nmeasure: flip\n";
  EXPECT_EQ(compute(tiny + "verify: true")["flip_trusted"][0], 0);
  const Values mended = compute(tiny + "verify: refine");
  EXPECT_NEAR(mended["flip_time"][0], 0.0482498551935, 1e-11);
  EXPECT_EQ(mended["failed"][0], 0);
}

TEST(Verify, EachFormReadsBackAsItself) {
  const std::string mixed =
      "cases: {a: {}, b: {integrator: {dt: 0.01}}}\nduration: 1\nmeasure: flip\n";
  using enum detail::Verify::Mode;
  for (const auto& [text, checks] :
       std::vector<std::pair<std::string, std::pair<detail::Verify::Mode, detail::Verify::Mode>>>{
           {"", {no, strict}},
           {"verify: false", {no, no}},
           {"verify: true", {yes, yes}},
           {"verify: refine", {refine, refine}},
           {"verify: strict", {strict, strict}},
           {"verify: {within: 1e-3}", {yes, strict}},
           {"verify: {refine: false}", {yes, yes}}}) {
    const detail::Run run = detail::parse_config(mixed + text, "test").run;
    EXPECT_EQ(run.checks(), checks) << text;
    EXPECT_EQ(detail::parse_config(detail::resolved_yaml(run), "test").run.verify, run.verify)
        << text;
  }
}

TEST(Verify, WhatCannotBeCheckedIsRefused) {
  const std::string start = "duration: 1\nmeasure: lyapunov\n";
  EXPECT_THAT(refusal(start + "verify: true"),
              HasSubstr("a.yaml:3:1: verify needs the measure trajectory, flip, "));
  EXPECT_THAT(refusal(start + "verify: refin"), HasSubstr("strict, refine, true or false"));
  EXPECT_THAT(refusal(start + "integrator: {precision: double-double}"),
              HasSubstr("not for lyapunov"));
  EXPECT_THAT(refusal(start + "integrator: {dt: 1, precision: quad-double}"),
              HasSubstr("needs a Taylor method"));
  EXPECT_EQ(refusal(start + "verify: false"), "accepted");
}

}  // namespace
}  // namespace dpchaos::test
