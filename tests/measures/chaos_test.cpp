#include <gmock/gmock.h>

#include "reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

constexpr double undecided = 0, regular = 1, chaotic = 2;
constexpr double too_short = 1, calmed_by_friction = 3, transient_chaos = 4;

Values chaos(const Pendulum& pendulum, const State& start, double duration) {
  return compute(yaml_of(pendulum, start) +
                 fmt::format("duration: {}\nmeasure: [chaos, lyapunov]", duration));
}

TEST(Chaos, MegnoTendsToTwoOnAQuasiPeriodicOrbit) {
  Values v = chaos({}, {0.6, 0.2}, 5000);
  EXPECT_NEAR(v["megno"][0], 2, 0.03);
  EXPECT_EQ(v["verdict"][0], regular);
}

TEST(Chaos, MegnoGrowsAsHalfTheExponentTimesTheTime) {
  Values v = chaos({}, {2, 2}, 2000);
  EXPECT_NEAR(2 * v["megno"][0] / 2000, 1.340, 0.1);
  EXPECT_LT(v["sali"][0], 1e-12);
  EXPECT_EQ(v["verdict"][0], chaotic);
}

TEST(Chaos, RegularMotionIsNeverCalledChaotic) {
  EXPECT_EQ(chaos({}, {0.1, 0.1}, 100)["verdict"][0], regular);
  Values longer = chaos({}, {0.1, 0.1}, 2000);
  EXPECT_GT(longer["lyapunov"][0], 0);
  EXPECT_EQ(longer["verdict"][0], regular);
  EXPECT_EQ(chaos({}, {}, 100)["verdict"][0], regular);
  // Without gravity the motion is integrable, and there two tangents line up as a power of time.
  EXPECT_THAT(
      compute("pendulum: {g: 0}\nensemble: {count: 24, energy: 10}\nduration: 500\nmeasure: chaos")
          ["verdict"],
      testing::AllOf(testing::Each(testing::AnyOf(regular, undecided)),
                     testing::Contains(regular)));
}

TEST(Chaos, WithoutADurationPlainChaosStopsEarlyAndHiddenChaosIsFound) {
  const auto decided = [](const State& start) {
    return compute(yaml_of({}, start) + "integrator: {tolerance: 1e-10}\nmeasure: chaos");
  };
  const Values plain = decided({2, 2});
  EXPECT_EQ(plain["verdict"][0], chaotic);
  EXPECT_LT(plain["verdict_time"][0], 40);
  // Its exponent is 0.078, but it keeps beside an island for over 500 s.
  const Values hidden =
      decided({0.365369507244914, -0.9244530601233201, 1.1673057656707297, 2.9999403738597796});
  EXPECT_EQ(hidden["verdict"][0], chaotic);
  EXPECT_GT(hidden["verdict_time"][0], 500);
  const Values calm = decided({0.1, 0.1});
  EXPECT_EQ(calm["verdict"][0], regular);
  EXPECT_NEAR(calm["verdict_time"][0], 2000 * 2 * pi / std::sqrt((2 - std::numbers::sqrt2) * 9.81),
              1e-6);
}

TEST(Chaos, WithoutADurationEachStartHasTheSameBitsEverywhere) {
  const std::string yaml =
      "sweep: {damping1: [0, 0.5]}\nensemble: {count: 9, spread: {theta1: 1, theta2: 1}}\n"
      "measure: {chaos: {periods: 60}}";
  EXPECT_TRUE(same_bits(compute(yaml), compute(yaml, {2, "scalar"})));
  EXPECT_THAT(refusal(yaml + "\nduration: 10"), testing::HasSubstr("cannot go with a duration"));
  EXPECT_THAT(refusal("measure: {chaos: {every: 1}}"), testing::HasSubstr("a history of chaos"));
}

TEST(Chaos, TheEscapeFromAnUnstableRestIsNoChaos) {
  for (const char* duration : {"", "duration: 10\n"}) {
    const Values free = compute(single_pendulum("1", "0") + duration +
                                "start: {theta1: 179.999 deg}\nmeasure: chaos");
    EXPECT_EQ(free["verdict"][0], regular);
  }
  // In 200,000 s, its mean MEGNO falls to 1.75.
  const Values resonant =
      compute(single_pendulum("1", "0") +
              "drive: {frequency: 2, shake_y: 0.005}\nstart: {theta1: 1e-6}\nmeasure: chaos");
  EXPECT_NE(resonant["verdict"][0], chaotic);
  EXPECT_EQ(compute("start: {theta1: pi - 1e-9, theta2: pi}\nmeasure: chaos")["verdict"][0],
            chaotic);
}

TEST(Chaos, AShortRunIsUndecided) {
  const Values v = chaos({}, {2, 2}, 2);
  EXPECT_EQ(v["verdict"][0], undecided);
  EXPECT_EQ(v["verdict_reason"][0], too_short);
}

TEST(Chaos, UnderFrictionTheVerdictIsOnTheMotionAtTheEnd) {
  const Pendulum light{.damping1 = 0.01, .damping2 = 0.01};
  const Values stopped = chaos(light, {2.5, 2.5}, 5000);
  EXPECT_GT(stopped["megno"][0], 4) << "the early chaos no longer misleads the indicators";
  EXPECT_EQ(stopped["verdict"][0], regular);
  EXPECT_EQ(stopped["verdict_reason"][0], calmed_by_friction);

  const Values still_wild = chaos(light, {2.5, 2.5}, 40);
  EXPECT_EQ(still_wild["verdict"][0], chaotic);
  EXPECT_EQ(still_wild["verdict_reason"][0], transient_chaos);

  const Values creeping = chaos({.damping1 = 20, .damping2 = 20}, {0.1, 0.1}, 300);
  EXPECT_EQ(creeping["verdict"][0], regular);
}

TEST(Chaos, DoesNotDependOnTheUnitOfTime) {
  // A power of two scales every number exactly.
  const Values slow = chaos({.g = 0}, {0, 1, 1, 3}, 384);
  const Values fast = chaos({.g = 0}, {0, 1, 128, 384}, 3);
  EXPECT_EQ(fast["verdict"][0], regular);
  EXPECT_EQ(fast["megno"], slow["megno"]);
  EXPECT_EQ(fast["sali"], slow["sali"]);
  EXPECT_NEAR(fast["lyapunov"][0] / slow["lyapunov"][0], 128, 1e-9);
}

TEST(Chaos, SpinsThatDwarfGravityAreJudgedAsWithoutIt) {
  // The shell's energy is 10,000 times 58.86 J, so a turn takes about 0.013 s.
  const Values v = compute("ensemble: {count: 24, energy_ratio: 1e4}\nduration: 3\nmeasure: chaos");
  EXPECT_THAT(v["verdict"], testing::Each(testing::AnyOf(regular, undecided)));
  EXPECT_GE(std::ranges::count(v["verdict"], regular), 18);
}

TEST(Chaos, AHistoryHasWhatShorterRunsEndWithAndChangesNoBit) {
  const std::string start = yaml_of({}, {2, 2});
  const Values v = compute(start + "duration: 20\nmeasure: {chaos: {every: 5}}");
  EXPECT_TRUE(same_bits(compute(start + "duration: 20\nmeasure: chaos"), v));
  for (const std::size_t i : {2, 3, 4}) {
    const Values shorter = compute(start + fmt::format("duration: {}\nmeasure: chaos", 5 * i));
    // The two runs sum MEGNO's integrals over different nodes.
    EXPECT_NEAR(v["megno_history"][i], shorter["megno"][0], 0.05);
    EXPECT_NEAR(v["sali_history"][i] / shorter["sali"][0], 1, 1e-4);
  }
}

}  // namespace
}  // namespace dpchaos::test
