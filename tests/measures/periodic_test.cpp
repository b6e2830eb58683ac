// The reference values are from heyoka 7.9.2, with equations derived from the Lagrangian.
#include <gmock/gmock.h>

#include "dpchaos/orbit.hpp"
#include "kernel/isa.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

using testing::HasSubstr;

struct ModeOrbit {
  const char* mode;
  double energy, theta1, theta2, period, stability;
};
constexpr std::array<ModeOrbit, 8> mode_orbits{{
    {"slow", 1, 0.2279477213, 0.3182042648, 2.6324039017, -0.90924946},
    {"slow", 10, 0.8023518819, 0.9389982334, 2.7323285454, -0.99767239},
    {"slow", 20, 1.2737310240, 1.1855003978, 2.8467493364, -0.94062349},
    {"slow", 40, 2.1256542208, 1.5946255113, 3.3412255060, 1.51437538},
    {"fast", 1, 0.2273256017, -0.3191005501, 1.1818762765, -0.95615952},
    {"fast", 10, 0.7862618441, -0.9671594189, 1.7791407201, -0.05126285},
    {"fast", 20, 1.3001640224, -1.1300855249, 2.1743739197, 3.71127889},
    {"fast", 40, 2.1649667875, -1.5286126246, 2.9385595593, 80.75624276},
}};
constexpr Pendulum two_rods{.shape = Shape::rod, .g = 9.8};
/// That of configs/real-rig.yaml, without its damping.
constexpr Pendulum kahemans_rig{Shape::rigid,
                                0.09384397479834065,
                                0.13759597049941155,
                                0.17271920381751893,
                                0.2,
                                9.808580233621502,
                                0,
                                0,
                                0.10856521461039578,
                                0.11677901844565573,
                                4.3752942975691005e-4,
                                1.268829392577409e-3};

Values periodic(const Pendulum& pendulum, const State& start, double longest,
                const std::string& more = "") {
  return compute(yaml_of(pendulum, start) +
                 fmt::format("measure: periodic\nduration: {}\n{}", longest, more));
}

State stored_state(const Values& found, const std::string& prefix, std::size_t i = 0) {
  return {found[prefix + "theta1"][i], found[prefix + "theta2"][i], found[prefix + "omega1"][i],
          found[prefix + "omega2"][i]};
}

std::vector<double> unpadded(std::vector<double> values) {
  std::erase_if(values, [](double x) { return std::isnan(x); });
  return values;
}

/// Even a multiplier of 1e8 leaves its error far below the tolerances of these tests.
Orbit in_double_double(const Pendulum& pendulum, const State& start) {
  return {pendulum, start, {.tolerance = 1e-20, .double_double = true}};
}

/// With whole turns left out.
double gap_between(State a, const State& b) {
  a.theta1 = b.theta1 + std::remainder(a.theta1 - b.theta1, 2 * pi);
  a.theta2 = b.theta2 + std::remainder(a.theta2 - b.theta2, 2 * pi);
  return distance(a, b);
}

TEST(Periodic, FindsTheNormalModesAndTheirLeastPeriodsWithBothTaylorMethods) {
  for (const ModeOrbit& known : mode_orbits) {
    for (const char* method : {"taylor", "taylor-cartesian"}) {
      Values found = periodic({}, {known.theta1, known.theta2}, 20,
                              fmt::format("integrator: {{method: {}}}", method));
      const double size = std::abs(known.stability);
      EXPECT_NEAR(found["period"][0], known.period, 1e-9);
      EXPECT_NEAR(found["stability"][0], known.stability, 1e-7);
      EXPECT_EQ(found["periodic_outcome"][0], size < 1 ? 1 : 2);
      EXPECT_EQ(std::isnan(found["stable_period"][0]), size > 1);
      const double multiplier = found["multiplier"][0];
      EXPECT_NEAR((multiplier + 1 / multiplier) / 2, std::max(size, 1.0), 1e-7);
      EXPECT_LT(distance(stored_state(found, "periodic_"), {known.theta1, known.theta2}), 1e-9);
    }
  }
}

TEST(Periodic, FindsAStableOrbitFromAHundredthOfARadianAway) {
  for (const ModeOrbit& known : mode_orbits) {
    if (std::abs(known.stability) > 1) continue;
    for (const double off : {-0.01, 0.01}) {
      const double theta2 = known.theta2 + off;
      const double theta1 = std::acos(1 - (known.energy / 9.81 - 1 + std::cos(theta2)) / 2);
      for (const double longest : {3.0, 30.0}) {
        Values found = periodic({}, {theta1, theta2}, longest);
        EXPECT_NEAR(found["period"][0], known.period, 1e-9) << known.mode << known.energy;
        EXPECT_NEAR(found["periodic_distance"][0], std::hypot(off, theta1 - known.theta1), 1e-9);
      }
    }
  }
}

TEST(Periodic, FindsAnIslandThatFlips) {
  Values found = periodic(two_rods, {2.49, 0.25}, 8);
  EXPECT_NEAR(found["period"][0], 6.8175315866, 1e-9);
  EXPECT_NEAR(found["stability"][0], 0.28538680, 1e-7);
  EXPECT_LT(distance(stored_state(found, "periodic_"), {2.4922089777, 0.2332275086}), 1e-9);
  EXPECT_EQ(periodic(two_rods, {2.49, 0.25}, 6.81)["periodic_outcome"][0], 0);
}

TEST(Periodic, AnIslandHoldsNoChaoticStart) {
  const Values outside = periodic({}, {-2.174948760177549, -1.5865568250570528}, 10);
  EXPECT_EQ(outside["periodic_outcome"][0], 1);
  EXPECT_TRUE(std::isnan(outside["stable_period"][0]));
  const Values map = compute(
      "sweep: {theta1: {from: 0.1, to: 2.2, count: 16}, theta2: {from: -2, to: 2, count: 16}}\n"
      "measure: {periodic: {duration: 10}, chaos: {duration: 300}}",
      {.threads = 2});
  int held = 0;
  for (std::size_t i = 0; i < 256; ++i) {
    if (std::isnan(map["stable_period"][i])) continue;
    ++held;
    EXPECT_NE(map["verdict"][i], 2) << i;
  }
  EXPECT_GT(held, 30);
}

// The states are from Kaheman, Bramburger, Kutz and Brunton, arXiv:2209.10132.
TEST(Periodic, FindsVeryUnstableAndRotatingOrbits) {
  Values swinging = periodic(kahemans_rig, {0, pi, 14.75091676562244, 8.84629055058124}, 2);
  EXPECT_NEAR(swinging["period"][0], 0.94456426, 1e-8);
  EXPECT_NEAR(swinging["stability"][0], 998.635, 1e-3);
  EXPECT_EQ(swinging["winding2"][0], 0);
  Values turning = periodic(kahemans_rig, {0, -pi, -9.65638354688606, -20.5152473222608}, 2);
  EXPECT_NEAR(turning["period"][0], 0.31259873, 1e-8);
  EXPECT_NEAR(turning["stability"][0], -1.48033, 1e-5);
  EXPECT_EQ(turning["winding1"][0], 0);
  EXPECT_EQ(turning["winding2"][0], -1);
}

TEST(Periodic, WithoutGravityTheStretchedPendulumTurnsEvenly) {
  Values found = periodic({.g = 0}, {0.3, 0.3, 2, 2}, 10);
  EXPECT_NEAR(found["period"][0], pi, 1e-10);
  EXPECT_EQ(found["winding1"][0], 1);
  EXPECT_EQ(found["winding2"][0], 1);
}

TEST(Periodic, AnEquilibriumIsNoOrbit) {
  const Pendulum counterweight{
      .shape = Shape::rigid, .com1 = 0.5, .com2 = -0.5, .inertia1 = 0.1, .inertia2 = 0.1};
  for (const Pendulum& pendulum : {Pendulum(), Pendulum{.g = 0}, counterweight}) {
    for (const State& start : {State{0, 0}, {0, pi}, {pi, 0}, {pi, pi}, {2 * pi, 0}})
      EXPECT_EQ(periodic(pendulum, start, 6)["periodic_outcome"][0], 0) << yaml_of(pendulum, start);
  }
  EXPECT_NEAR(periodic({}, {1e-9, 1.4e-9}, 6)["period"][0],
              2 * pi / std::sqrt(9.81 * (2 - std::sqrt(2))), 1e-10);
}

/// The traces of the monodromy matrix and of its square, by differences in double-double.
std::array<double, 2> traces_by_differences(const Pendulum& pendulum, const State& state,
                                            double period) {
  using Vector = std::array<double, 4>;
  std::array<Vector, 4> columns{};
  for (std::size_t j = 0; j < 4; ++j) {
    for (const double step : {-0x1p-24, 0x1p-24}) {
      auto start = std::bit_cast<Vector>(state);
      start[j] += step;
      const auto end =
          std::bit_cast<Vector>(in_double_double(pendulum, std::bit_cast<State>(start)).at(period));
      for (std::size_t i = 0; i < 4; ++i) columns[j][i] += end[i] / (2 * step);
    }
  }
  std::array<double, 2> traces{};
  for (std::size_t i = 0; i < 4; ++i) {
    traces[0] += columns[i][i];
    for (std::size_t j = 0; j < 4; ++j) traces[1] += columns[i][j] * columns[j][i];
  }
  return traces;
}

TEST(Periodic, OrbitsOfRandomPendulumsCloseAndHaveReciprocalMultipliers) {
  int count = 0;
  for (const Shape shape : {Shape::point, Shape::rod, Shape::rigid}) {
    for_random_pendulums(shape, false, [&](const Pendulum& pendulum, const State& start) {
      Values found = periodic(pendulum, start, 12);
      const double period = found["period"][0];
      if (std::isnan(period)) return;
      ++count;
      const State first = stored_state(found, "periodic_");
      Orbit orbit = in_double_double(pendulum, first);
      for (const int parts : {3, 2}) EXPECT_GT(gap_between(first, orbit.at(period / parts)), 1e-5);
      const State last = orbit.at(period);
      EXPECT_LT(gap_between(first, last), 1e-6);
      EXPECT_NEAR(last.theta2 - first.theta2, 2 * pi * found["winding2"][0], 1e-6);
      EXPECT_NEAR(energy(pendulum, first) / energy(pendulum, start), 1, 1e-11);
      // The multipliers 1, 1, m and 1/m have these sums, and these sums of squares.
      const double stability = found["stability"][0];
      if (std::abs(stability) > 100) return;
      const auto [sum, squares] = traces_by_differences(pendulum, first, period);
      EXPECT_NEAR(sum, 2 + 2 * stability, 1e-3 * (1 + std::abs(stability)));
      EXPECT_NEAR(squares, 4 * stability * stability, 1e-2 * (1 + stability * stability));
    });
  }
  EXPECT_GT(count, 20);
}

TEST(Periodic, BothMeasuresHaveTheSameBitsEverywhere) {
  for (const std::string yaml :
       {"sweep: {theta1: {from: -2, to: 2, count: 7}, theta2: {from: -2, to: 2, count: "
        "6}}\nduration: 6\nmeasure: periodic",
        "sweep: {theta1: [0.3, 1]}\nstart: {theta2: 1}\nintegrator: {method: taylor}\nduration: "
        "3\nmeasure: {periodic: , family: {energy: 16, points: 4}}",
        "sweep: {m2: [0.5, 1]}\nmeasure: {family: {from: fast, energy: 15, points: 3}}"}) {
    const Values plain = compute(yaml, {.use_symmetry = false});
    for (const detail::Isa& isa : detail::available_isas())
      EXPECT_TRUE(same_bits(plain, compute(yaml, {3, isa.name}))) << isa.name << yaml;
  }
}

TEST(Periodic, WhatMakesNoSenseIsRefused) {
  for (const std::string measure :
       {"duration: 5\nmeasure: periodic\n", "measure: {family: {from: slow, energy: 1}}\n"}) {
    EXPECT_THAT(refusal(measure + "pendulum: {damping2: 0.1}"), HasSubstr("friction"));
    EXPECT_THAT(refusal(measure + "cases: {a: {}, b: {damping1: 1}}"), HasSubstr("friction"));
    EXPECT_THAT(refusal(measure + "integrator: {dt: 0.01}"), HasSubstr("needs a Taylor method"));
  }
  EXPECT_THAT(refusal("measure: {family: {from: slow}}"), HasSubstr("energy is required"));
  EXPECT_THAT(refusal("measure: {family: {energy: 1}}"), HasSubstr("duration"));
  EXPECT_THAT(refusal("measure: {family: {energy: 1, duration: 1}}"), HasSubstr("a normal mode"));
  EXPECT_THAT(refusal("measure: {family: {from: slow, energy: 1, duration: 2}}"),
              HasSubstr("no meaning"));
  EXPECT_THAT(refusal("measure: {family: {from: slow, energy: 1}}\npendulum: {g: 0}"),
              HasSubstr("no normal modes"));
  EXPECT_THAT(refusal("measure: {family: {from: slow, energy: 1}}\nsweep: {theta1: [1, 2]}"),
              HasSubstr("the same result"));
}

Values family(const std::string& from, double energy, int points, const std::string& more = "") {
  return compute(fmt::format("measure: {{family: {{from: {}, energy: {}, points: {}}}}}\n{}", from,
                             energy, points, more));
}

/// How far a stored orbit is from its state after its period.
double closure_of(const Pendulum& pendulum, const Values& found, std::size_t i) {
  const State state = stored_state(found, "family_", i);
  return gap_between(state, in_double_double(pendulum, state).at(found["family_period"][i]));
}

TEST(Family, TheModesEndOnTheReferenceOrbits) {
  for (const ModeOrbit& known : mode_orbits) {
    Values found = family(known.mode, known.energy, 2);
    EXPECT_EQ(found["family_end"][0], 0);
    EXPECT_EQ(found["family_energy"][1], known.energy);
    EXPECT_NEAR(found["family_period"][1], known.period, 1e-9);
    EXPECT_NEAR(found["family_stability"][1], known.stability, 1e-7);
    EXPECT_LT(distance(stored_state(found, "family_", 1), {known.theta1, known.theta2}), 1e-9);
  }
}

TEST(Family, EachModeTurnsUnstableOnceThoughItTouchesMinusOne) {
  for (const auto& [mode, energy] : {std::pair{"slow", 39.626169}, {"fast", 14.035999}}) {
    Values found = family(mode, 45, 40);
    EXPECT_THAT(unpadded(found["bifurcation_energy"]),
                testing::ElementsAre(testing::DoubleNear(energy, 1e-6)));
    EXPECT_THAT(unpadded(found["bifurcation_kind"]), testing::ElementsAre(1));
    EXPECT_LT(std::ranges::min(found["family_stability"]), -0.99);
    const auto before = static_cast<std::size_t>(found["bifurcation_orbit"][0]);
    EXPECT_LT(found["family_energy"][before], energy);
    EXPECT_GT(found["family_energy"][before + 1], energy);
    EXPECT_EQ(family(mode, 45, 1)["bifurcation_energy"][0], found["bifurcation_energy"][0]);
  }
}

TEST(Family, AtSmallEnergyItIsTheLinearTheory) {
  const std::string counterweight =
      "pendulum: {shape: rigid, com1: 0.6, com2: -0.3, inertia1: 0.1, inertia2: 0.2}\n";
  for (const std::string& pendulum :
       {std::string(), std::string("pendulum: {shape: rod, m2: 3, l2: 0.4}\n"), counterweight}) {
    const std::vector<double> frequencies =
        compute(pendulum + "duration: 1\nmeasure: linear")["mode_frequency"];
    for (const std::size_t mode : {0, 1}) {
      Values found = family(mode == 0 ? "slow" : "fast", 1e-6, 1, pendulum);
      const double period = 2 * pi / frequencies[mode];
      EXPECT_NEAR(found["family_period"][0], period, 1e-5);
      EXPECT_NEAR(found["family_stability"][0], std::cos(frequencies[1 - mode] * period), 1e-5);
    }
  }
}

TEST(Family, ASinglePendulumHasThePeriodOfTheEllipticIntegral) {
  Values found =
      family("fast", 25, 6, "pendulum: {shape: rigid, com1: 1, com2: 0, inertia1: 0, inertia2: 1}");
  EXPECT_EQ(found["family_end"][0], 0);
  for (std::size_t i = 0; i < 6; ++i) {
    EXPECT_NEAR(found["family_period"][i],
                4 / std::sqrt(9.81) * std::comp_ellint_1(std::sin(found["family_theta1"][i] / 2)),
                1e-9);
  }
  EXPECT_EQ(unpadded(found["bifurcation_energy"]).size(), 0);
}

TEST(Family, ItPassesFoldsAndFindsAStretchThatIsNarrowerThanItsSteps) {
  Values found = family("slow", 100, 60, "pendulum: {m2: 3}");
  const std::vector<double> energies = unpadded(found["bifurcation_energy"]);
  ASSERT_THAT(unpadded(found["bifurcation_kind"]), testing::ElementsAre(1, 1, 1, 1, 0));
  EXPECT_LT(energies[1] - energies[0], 0.1);
  EXPECT_LE(std::ranges::max(found["family_energy"]), energies[4]);
  const Pendulum heavy{.m2 = 3};
  for (std::size_t i = 0; i < energies.size(); ++i) {
    EXPECT_NEAR(traces_by_differences(heavy, stored_state(found, "bifurcation_", i),
                                      found["bifurcation_period"][i])[0],
                4, 1e-5);
  }
  // After the fold it comes down to where it is the fast mode, three times over.
  EXPECT_EQ(found["family_end"][0], 4);
  EXPECT_NEAR(
      found["family_period"].back(),
      3 * family("fast", found["family_end_energy"][0], 1, "pendulum: {m2: 3}")["family_period"][0],
      0.01);
}

TEST(Family, ItSaysWhyItEnds) {
  Values upright = family("fast", 70, 2);
  EXPECT_EQ(upright["family_end"][0], 2);
  EXPECT_NEAR(upright["family_end_energy"][0], 6 * 9.81, 1e-3);
  EXPECT_EQ(family("start", 5, 2, "duration: 1\nstart: {theta1: 1, theta2: 1}")["family_end"][0],
            1);
  // This one heads down, turns back at a fold, and climbs to the upright pendulum too.
  Values folded = family("start", 1, 1, yaml_of({}, {2.7, 0.4, 0, 2}) + "duration: 10");
  EXPECT_THAT(folded["bifurcation_kind"], testing::Contains(0));
  EXPECT_EQ(folded["family_end"][0], 2);
  EXPECT_NEAR(folded["family_end_energy"][0], 6 * 9.81, 1e-3);
  EXPECT_EQ(family("start", 30, 1, "duration: 3\nstart: {omega1: 10, omega2: 10}")["family_end"][0],
            6);
  // A swing of arm 1 under a balanced arm 2 shrinks onto that equilibrium.
  Values balanced = family("start", 1, 2,
                           "duration: 3\nstart: {theta1: 0.01, theta2: pi + 0.01 * (2 - sqrt(2))}");
  EXPECT_EQ(balanced["family_end"][0], 3);
  EXPECT_NEAR(balanced["family_end_energy"][0], 2 * 9.81, 1e-3);
}

TEST(Family, ItKnowsAJunctionFromAnyStart) {
  for (const State& start :
       {State{0.9927030697556538, -1.0795880778792568, 0.18762591566477618, 0.3729533638376305},
        {0.9927, -1.0796, 0.1876, 0.373},
        {0.99, -1.08, 0.19, 0.37}}) {
    Values found = family("start", 10, 2, yaml_of({}, start) + "duration: 2.4");
    EXPECT_EQ(found["family_end"][0], 4);
    EXPECT_NEAR(found["family_end_energy"][0], 14.036, 2e-3);
    EXPECT_THAT(unpadded(found["bifurcation_kind"]), testing::IsEmpty());
  }
}

TEST(Family, AClosedFamilyEndsOnItsFirstOrbitEitherWayRound) {
  const Pendulum short_arm{.l2 = 0.1};
  const std::string start = yaml_of(short_arm, {1.3, 2.2}) + "duration: 3";
  std::vector<double> folds;
  for (const double goal : {1.0, 30.0}) {
    Values found = family("start", goal, 5, start);
    EXPECT_EQ(found["family_end"][0], 5);
    EXPECT_LT(distance(stored_state(found, "family_", 0), stored_state(found, "family_", 4)), 1e-9);
    for (std::size_t i = 0; i < 5; ++i) EXPECT_LT(closure_of(short_arm, found, i), 1e-8);
    // A closed curve has a lowest and a highest energy, and is gone round once.
    ASSERT_THAT(unpadded(found["bifurcation_kind"]), testing::ElementsAre(0, 0));
    folds.insert(folds.end(), {found["bifurcation_energy"][0], found["bifurcation_energy"][1]});
  }
  EXPECT_NEAR(folds[0], folds[3], 1e-8);
  EXPECT_NEAR(folds[1], folds[2], 1e-8);
}

TEST(Family, APeriodOfAHundredSwingsIsBeyondItsLimit) {
  // Arm 2 is a wheel that is almost balanced, so it swings 100 times as slowly as arm 1.
  Values found = family("slow", 1, 1,
                        "pendulum: {shape: rigid, com1: 1, com2: 1e-4, inertia1: 0, inertia2: 1}");
  EXPECT_EQ(found["family_end"][0], 7);
  // The amplitude of 0.006 rad lengthens the period by 5e-4 s.
  EXPECT_NEAR(found["family_period"][0], 2 * pi / std::sqrt(9.81e-4), 1e-3);
}

TEST(Family, ALostFamilyKeepsTheOrbitsThatItHad) {
  // Larger swings need more steps of the integrator, so beyond some energy no orbit can be closed.
  Values found = family("fast", 50, 1, "integrator: {max_steps: 8}");
  EXPECT_EQ(found["family_end"][0], 8);
  const double reached = found["family_end_energy"][0];
  EXPECT_THAT(reached, testing::AllOf(testing::Gt(0.01), testing::Lt(50)));
  EXPECT_NEAR(found["family_period"][0], family("fast", reached, 1)["family_period"][0], 1e-9);
  EXPECT_LT(closure_of({}, found, 0), 1e-9);
}

TEST(Family, AFailedIntegrationGivesItsCauseAndNoOrbits) {
  const std::string start = "start: {theta1: 1, theta2: 1}\nduration: 3\n";
  for (const auto& [limit, failure] :
       {std::pair{"max_energy_error: 1e-20", 1}, {"max_steps: 1", 2}}) {
    const std::string integrator = fmt::format("integrator: {{{}}}", limit);
    for (const Values& found :
         {family("fast", 30, 2, integrator), family("start", 30, 2, start + integrator)}) {
      EXPECT_EQ(found["family_end"][0], 9) << limit;
      EXPECT_EQ(found["failure"][0], failure);
      EXPECT_THAT(unpadded(found["family_energy"]), testing::IsEmpty());
    }
  }
}

TEST(Family, FromAStartItGoesEitherWayAndKeepsToMomentsOfRest) {
  const State moving = Orbit({}, {0.7862618441, -0.9671594189}).at(0.7);
  for (const ModeOrbit& known : {mode_orbits[4], mode_orbits[7]}) {
    Values found = family("start", known.energy, 2, yaml_of({}, moving) + "duration: 2");
    EXPECT_NEAR(found["family_energy"][0], 10, 1e-8);
    EXPECT_LT(distance(stored_state(found, "family_", 1), {known.theta1, known.theta2}), 1e-9);
  }
}

TEST(Family, ARotatingOrbitDoublesItsPeriod) {
  Values found =
      family("start", 3, 5,
             yaml_of(kahemans_rig, {0, pi, 9.65638354688606, 20.5152473222608}) + "duration: 0.4");
  ASSERT_EQ(found["bifurcation_kind"][0], 2);
  EXPECT_NEAR(traces_by_differences(kahemans_rig, stored_state(found, "bifurcation_"),
                                    found["bifurcation_period"][0])[0],
              0, 1e-5);
  EXPECT_LT(closure_of(kahemans_rig, found, 4), 1e-8);
}

}  // namespace
}  // namespace dpchaos::test
