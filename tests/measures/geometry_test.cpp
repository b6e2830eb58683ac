// Sections as starts, the saddles' orbits, their tubes, and branches. The values of orbits are from
// heyoka's variational equations.
#include <gmock/gmock.h>

#include <span>

#include "dpchaos/run.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

using testing::HasSubstr;

constexpr const char* at_the_start =
    "measure: {trajectory: {times: [0, 0.01], variables: [theta1, theta2, omega1, omega2, energy, "
    "momentum1, momentum2]}}\n";

std::string pendulum_alone(const Pendulum& pendulum) { return yaml_of(pendulum, {}); }

TEST(SectionStarts, HaveTheEnergyAndTheMomentumThatWereAsked) {
  for (const Shape shape : {Shape::point, Shape::rod, Shape::rigid}) {
    for_random_pendulums(shape, false, [](const Pendulum& pendulum, const State& state) {
      const double total = energy(pendulum, state);
      const std::string whole = pendulum_alone(pendulum);
      const int arm = state.theta1 > 0 ? 1 : 2;
      const std::string own = std::to_string(arm), other = std::to_string(3 - arm);
      const Values known = compute(yaml_of(pendulum, state) + at_the_start);
      const double rate = known["omega" + own][0];
      Values v = compute(
          fmt::format("{}section: {{energy: {}, arm: {}, at: {} rad, direction: {}}}\n"
                      "start: {{theta{}: {} rad}}\nsweep: {{momentum{}: [{}, 1e9]}}\n{}",
                      whole.substr(0, whole.find("start:")), total, arm, known["theta" + own][0],
                      rate > 0 ? "forward" : "backward", other, known["theta" + other][0], other,
                      known["momentum" + other][0], at_the_start));
      EXPECT_THAT(v["on_section"], testing::ElementsAre(1, 0));
      EXPECT_THAT(v["failed"], testing::Each(0));
      EXPECT_NEAR(v["energy"][0], total, 1e-13 * total);
      EXPECT_NEAR(v["omega1"][0], state.omega1, 1e-6);
      EXPECT_NEAR(v["omega2"][0], state.omega2, 1e-6);
      EXPECT_TRUE(std::isnan(v["energy"][2]));
    });
  }
}

TEST(SectionStarts, MomentaGiveAStartWithoutASectionToo) {
  // With both arms down, p1 = 2 omega1 + omega2 and p2 = omega1 + omega2.
  Values both =
      compute(std::string("start: {momentum1: 4, momentum2: momentum1 - 1}\n") + at_the_start);
  EXPECT_NEAR(both["omega1"][0], 1, 1e-14);
  EXPECT_NEAR(both["omega2"][0], 2, 1e-14);
  Values one =
      compute(std::string("start: {omega1: 1}\ncases: {a: {momentum2: 0}, b: , c: {omega2: 3}}\n") +
              at_the_start);
  EXPECT_NEAR(one["omega2"][0], -1, 1e-14);
  EXPECT_EQ(one["omega2"][2], 0);
  EXPECT_EQ(one["omega2"][4], 3);
  const Result typed = run(RunConfig{.sweep = {{"momentum2", {0}}},
                                     .duration = 1,
                                     .measures = {{"trajectory"}},
                                     .section = RunConfig::Section{.energy = 2}});
  EXPECT_NEAR(typed["omega1"].values[0], 2, 1e-14);
}

TEST(SectionStarts, RefuseWhatNamesNoOnePoint) {
  const std::pair<const char*, const char*> faults[]{
      {"section: {energy: 5}\nstart: {omega2: 1}", "give momentum2"},
      {"section: {energy: 5}\nsweep: {theta1: [0, 1]}", "the section fixes"},
      {"section: {energy: 5}\nstart: {momentum1: 1}", "the section fixes"},
      {"section: {energy: 5}\nstart: {theta2: 3}", "J more"},
      {"section: {arm: 2}", "is required"},
      {"section: {energy: 5}\nensemble: {count: 2, energy: 5}", "its own energy"},
      {"start: {omega1: 1, momentum1: 1}", "keep one"},
      {"ensemble: {count: 2, spread: {momentum2: 0.1}}", "set start.momentum2"},
      {"sweep: {momentum2: {width: 1, count: 3}}", "needs a center"},
      {"start: {theta1: momentum2}", "does not set"},
      {"start: {theta1: omega1, momentum1: 1}", "depends on itself"}};
  for (const auto& [starts, words] : faults)
    EXPECT_THAT(refusal(starts + std::string("\nduration: 1\nmeasure: flip")), HasSubstr(words));
  EXPECT_THAT(refusal("duration: 1\nmeasure: {divergence: {perturb: {momentum1: 1e-6}}}"),
              HasSubstr("change an omega"));
}

TEST(SectionStarts, PoincareFindsTheirReturns) {
  Values v = compute(
      "section: {energy: 9, arm: 2, at: 0.3, direction: backward}\nstart: {theta1: 0.2}\nduration: "
      "0.1\nmeasure: poincare");
  EXPECT_NEAR(v["section_theta1"][0], 0.2, 1e-12);
  EXPECT_EQ(
      compute(
          "measure: {manifold: {from: down-up, energy: 22, at: pi, points: 8}}")["manifold_outcome"]
                                                                                [0],
      4);
}

TEST(Saddles, TheirOrbitsMeetTheReference) {
  Values low = compute("measure: {family: {from: down-up, energy: 22, points: 1}}");
  EXPECT_NEAR(low["family_period"][0], 1.7342213002, 1e-9);
  EXPECT_NEAR(low["family_stability"][0], 359.906417, 1e-5);
  EXPECT_NEAR(low["family_theta1"][0], 0.5470392899, 1e-9);
  EXPECT_NEAR(low["family_theta2"][0], 3.4567545788, 1e-9);
  Values high = compute("measure: {family: {from: up-down, energy: 42, points: 1}}");
  EXPECT_NEAR(high["family_period"][0], 1.8402699085, 1e-9);
  EXPECT_NEAR(high["family_stability"][0], 393.314480, 1e-5);
  EXPECT_EQ(compute("measure: {family: {from: up-down, energy: 39}}")["family_end"][0], 1);
}

TEST(Branches, TheFastModesFirstMeetsTheReference) {
  Values v = compute("measure: {family: {from: fast, energy: 16, points: 2, branches: 1}}");
  EXPECT_NEAR(v["family_energy"][2], 14.035999, 1e-6);
  EXPECT_NEAR(v["family_period"][3], 1.9460201810, 1e-9);
  EXPECT_NEAR(v["family_stability"][3], -0.02405305, 1e-8);
  EXPECT_EQ(v["branch_parent"][1], 0);
  EXPECT_TRUE(std::isnan(v["family_end"][2]));
}

TEST(Branches, APeriodDoublingGivesAnOrbitThatClosesOnlyAfterTwoRounds) {
  Values v = compute("measure: {family: {from: fast, energy: 30, points: 2, branches: 3}}");
  ASSERT_EQ(v["branch_parent"][3], 2);
  const State state{v["family_theta1"][7], v["family_theta2"][7], v["family_omega1"][7],
                    v["family_omega2"][7]};
  const double period = v["family_period"][7];
  EXPECT_NEAR(period, 2 * v["family_period"][5], 0.05);
  EXPECT_LT(distance(final_state({}, state, "{}", period), state), 1e-8);
  EXPECT_GT(distance(final_state({}, state, "{}", period / 2), state), 1e-2);
}

/// Of a closed curve, by the trapezoid rule.
double area_of(std::span<const double> angles, std::span<const double> momenta) {
  double sum = 0;
  for (std::size_t i = 0, last = angles.size() - 1; i < angles.size(); last = i++)
    sum += std::remainder(angles[i] - angles[last], 2 * pi) * (momenta[i] + momenta[last]) / 2;
  return std::abs(sum);
}

/// Each tube is cut on its own side of the saddle, and so before it has gone far.
void expect_action_inside_each_tube(const std::string& pendulum, int arm, double total,
                                    double action) {
  for (const std::size_t side : {0, 1}) {
    Values v = compute(fmt::format(
        "{}measure: {{manifold: {{from: {}, energy: {}, arm: {}, at: {}, points: 1000}}}}",
        pendulum, arm == 1 ? "up-down" : "down-up", total, arm, side == 0 ? pi + 1 : pi - 1));
    if (action > 0) {
      EXPECT_NEAR(v["manifold_action"][0], action, 1e-8);
    }
    for (const std::size_t tube : {side, side + 2}) {
      const auto cut = [&](const char* name) {
        return std::span(v[fmt::format("manifold_{}{}", name, 3 - arm)]).subspan(1000 * tube, 1000);
      };
      EXPECT_NEAR(area_of(cut("theta"), cut("p")) / v["manifold_action"][0], 1, 1e-4)
          << pendulum << tube;
    }
  }
}

TEST(Tubes, ACutAroundEachEnclosesTheAction) {
  expect_action_inside_each_tube("", 2, 22, 4.07045493);
  expect_action_inside_each_tube("", 1, 42, 4.86887310);
}

TEST(Tubes, ACutEnclosesTheActionOfRandomPendulums) {
  Values drawn = compute(
      "ensemble: {count: 6, seed: 7, distribution: uniform, spread: {m1: 0.7, m2: 0.7, l1: 0.5, "
      "l2: 0.5}}\n"
      "duration: 0.01\nmeasure: flip");
  for (std::size_t i = 0; i < 6; ++i) {
    const Pendulum pendulum{i % 2 == 0 ? Shape::point : Shape::rod, drawn["drawn_m1"][i],
                            drawn["drawn_m2"][i], drawn["drawn_l1"][i], drawn["drawn_l2"][i]};
    const double first = energy(pendulum, {pi, 0}), second = energy(pendulum, {0, pi});
    const double excess = 0.03 * std::min(first, second);
    expect_action_inside_each_tube(pendulum_alone(pendulum), 1, first + excess, 0);
    expect_action_inside_each_tube(pendulum_alone(pendulum), 2, second + excess, 0);
  }
}

TEST(Tubes, StartsInsideTheStableCutPassTheSaddleAndThoseOutsideTurnBack) {
  Values v =
      compute("measure: {manifold: {from: down-up, energy: 22, arm: 2, at: 2.5, points: 100}}");
  const auto angles = std::span(v["manifold_theta1"]).subspan(300);
  const auto momenta = std::span(v["manifold_p1"]).subspan(300);
  const auto middle = [](std::span<const double> all) {
    return (std::ranges::min(all) + std::ranges::max(all)) / 2;
  };
  for (const double factor : {0.5, 1 - 1e-6, 1 + 1e-6, 1.01}) {
    std::string rows;
    for (std::size_t i = 0; i < 100; ++i)
      rows += fmt::format("[{}, {}], ", std::lerp(middle(angles), angles[i], factor),
                          std::lerp(middle(momenta), momenta[i], factor));
    Values ends = compute(
        "section: {energy: 22, arm: 2, at: 2.5}\nstarts: {columns: [theta1, momentum1], rows: [" +
        rows +
        "]}\nduration: 10\nmeasure: {observe: {through: {first: theta2 > 2 * pi - 2.5}, back: "
        "{first: theta2 < 2.49}}}");
    for (std::size_t i = 0; i < 100; ++i) {
      ASSERT_EQ(ends["on_section"][i], 1);
      EXPECT_EQ(ends["through"][i] < std::fmin(ends["back"][i], 11), factor < 1)
          << factor << " " << i;
    }
  }
}

TEST(Tubes, TheCutsOfAnOrbitThatMeetsItsSectionLeadBackToIt) {
  // An orbit with a negative multiplier, and the fast mode beyond its pitchfork.
  Values tree = compute("measure: {family: {from: fast, energy: 31, points: 1, branches: 2}}");
  for (const std::size_t branch : {0, 2}) {
    const State state{tree["family_theta1"][branch], tree["family_theta2"][branch],
                      tree["family_omega1"][branch], tree["family_omega2"][branch]};
    Values v = compute(yaml_of({}, state) + "measure: {manifold: {points: 8, cuts: 4}}");
    EXPECT_NEAR(v["manifold_period"][0], tree["family_period"][branch], 1e-8);
    EXPECT_EQ(v["manifold_multiplier"][0] < 0, branch == 2);
    for (const std::size_t side : {0, 3}) {
      const std::size_t i = 32 * side + 29;
      const State point{v["manifold_theta1"][i], v["manifold_theta2"][i], v["manifold_omega1"][i],
                        v["manifold_omega2"][i]};
      const double time = v["manifold_time"][i];
      Values near = compute(
          yaml_of({}, point) +
          fmt::format("measure: {{observe: {{duration: {}, transient: {}, time: {}, gap: {{least: "
                      "(omega1 - ({}))^2 + (omega2 - ({}))^2 + (sin(theta1) - sin({} rad))^2}}}}}}",
                      std::abs(time) + 2, std::abs(time) - 2, time > 0 ? "backward" : "forward",
                      state.omega1, state.omega2, state.theta1));
      EXPECT_LT(near["gap"][0], 1e-6) << branch << side;
    }
  }
}

TEST(Tubes, HaveTheSameBitsEverywhereAndAStableOrbitHasNone) {
  const std::string yaml =
      "sweep: {m2: [0.8, 1]}\nmeasure: {manifold: {from: down-up, energy: 22, arm: 2, points: 50, "
      "cuts: 2}, "
      "family: {from: fast, energy: 16, branches: 1, points: 3}}";
  EXPECT_TRUE(same_bits(compute(yaml, {.isa = "scalar"}), compute(yaml, {.threads = 2})));
  EXPECT_EQ(
      compute(
          "start: {theta1: 0.1, theta2: 0.141}\nduration: 4\nmeasure: manifold")["manifold_outcome"]
                                                                                [0],
      2);
}

}  // namespace
}  // namespace dpchaos::test
