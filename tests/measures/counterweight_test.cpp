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

TEST(Counterweight, NoFlipIsCalledImpossibleThatTheTrajectoryShows) {
  Pendulum both = counterweighted();
  both.com1 = -1;
  for (const Pendulum& pendulum : {counterweighted(), both}) {
    const Values v = compute(
        yaml_of(pendulum, {}) +
        "sweep: {theta1: {from: -3, to: 3, count: 7}, theta2: {from: -2.9, to: 3, count: 7}}\n"
        "duration: 4\nmeasure: {flip: {arm: 1}, trajectory: {every: 0.01, variables: [theta1, "
        "energy]}}");
    for (std::size_t cell = 0; cell < 49; ++cell) {
      const auto angles = std::span(v["theta1"]).subspan(401 * cell, 401);
      const bool flips =
          std::ranges::any_of(angles, [](double angle) { return std::abs(angle) > pi; });
      EXPECT_EQ(v["flip_outcome"][cell] == 1, flips) << cell;
      EXPECT_GE(v["energy"][401 * cell], 0);
    }
    EXPECT_EQ(std::ranges::count(v["flip_outcome"], 2) > 0, pendulum.com1 > 0);
  }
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
