// An arm whose centre of mass lies behind its joint is an ordinary arm that points the other way.
#include <gmock/gmock.h>

#include "support.hpp"

namespace dpchaos::test {
namespace {

constexpr Pendulum ordinary{Shape::rigid, 1.2, 0.8, 0.9, 0.7, 9.81, 0, 0, 0.4, 0.3, 0.1, 0.05};

Pendulum counterweighted() {
  Pendulum pendulum = ordinary;
  pendulum.com2 = -pendulum.com2;
  return pendulum;
}

TEST(Counterweight, MovesAsTheOrdinaryArmHalfATurnAway) {
  for (const std::string integrator : {"{}", "{method: taylor}", "{dt: 0.001}"}) {
    const std::string rest = "integrator: " + integrator +
                             "\nduration: 3\nmeasure: {trajectory: {every: 1}, linear: {every: 1}}";
    const Values a = compute(yaml_of(ordinary, {0.5, -0.7, 1, 2}) + rest);
    const Values b = compute(yaml_of(counterweighted(), {0.5, pi - 0.7, 1, 2}) + rest);
    for (std::size_t i = 0; i < 4; ++i) {
      EXPECT_NEAR(b["theta1"][i], a["theta1"][i], 1e-10);
      EXPECT_NEAR(b["theta2"][i], a["theta2"][i] + pi, 1e-10);
      EXPECT_NEAR(b["linear_theta2"][i], a["linear_theta2"][i] + pi, 1e-10);
      EXPECT_NEAR(b["energy"][i], a["energy"][i], 1e-10);
    }
    EXPECT_EQ(b["mode_frequency"], a["mode_frequency"]);
  }
}

TEST(Counterweight, FlipsHalfATurnFromWhereItHangs) {
  const std::string flips =
      "duration: 6\nmeasure: flip\nsweep: {theta1: {from: -3, to: 3, count: 7}, ";
  const Values a = compute(yaml_of(ordinary, {}) + flips + "theta2: [-3, -1.5, 0.02, 1, 2.9]}");
  const Values b = compute(yaml_of(counterweighted(), {}) + flips +
                           "theta2: [pi - 3, pi - 1.5, pi + 0.02, pi + 1, pi + 2.9]}");
  EXPECT_THAT(a["flip_outcome"], testing::IsSupersetOf({0, 1, 2}));
  EXPECT_EQ(b["flip_outcome"], a["flip_outcome"]);
  EXPECT_EQ(b["flip_arm"], a["flip_arm"]);
  EXPECT_THAT(b["flip_time"],
              testing::Pointwise(testing::NanSensitiveDoubleNear(1e-8), a["flip_time"]));
}

TEST(Counterweight, ASwingOfOneDegreeIsNoFlip) {
  const Values v = compute(yaml_of(ordinary, {0, 179 * pi / 180}) +
                           "sweep: {com2: [-0.3, -0.1]}\nduration: 5\nmeasure: flip");
  EXPECT_THAT(v["flip_outcome"], testing::Each(2));
}

TEST(Counterweight, AShellHasItsEnergyAboveTheLowestRest) {
  const Values v = compute(
      "pendulum: {shape: rigid, com1: 0.4, com2: -0.3, inertia1: 0.1, inertia2: 0.05}\n"
      "ensemble: {count: 50, energy: 0.01}\nduration: 0.1\nmeasure: flip");
  EXPECT_THAT(v["initial_energy"], testing::Each(testing::DoubleNear(0.01, 1e-14)));
  for (const double angle : v["initial_theta2"]) EXPECT_GT(std::abs(angle), 3);
}

}  // namespace
}  // namespace dpchaos::test
