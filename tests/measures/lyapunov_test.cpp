#include <gmock/gmock.h>

#include <numeric>

#include "dpchaos/system.hpp"
#include "measures/exponent_limit.hpp"
#include "reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

using detail::ExponentLimit;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;

Values exponents(const Pendulum& pendulum, const State& start, const std::string& options,
                 const std::string& more = "") {
  return compute(yaml_of(pendulum, start) + more + "\nmeasure: {lyapunov: {" + options + "}}");
}

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

// From tangent equations in heyoka 7.9.2: the mean of 24 starts, and their standard deviation.
TEST(Lyapunov, MeetsTheReferenceExponentsWithAnHonestErrorBar) {
  for (const auto& [start, expected, scatter] : {std::tuple{swing, 1.042, 0.012},
                                                 {State{120 * degree, -10 * degree}, 0.941, 0.013},
                                                 {State{2, 2}, 1.340, 0.017}}) {
    Values v =
        exponents({}, start, "duration: 5000",
                  "ensemble: {count: 8, spread: {theta1: 1e-9}}\nintegrator: {tolerance: 1e-9}");
    EXPECT_NEAR(mean(v["lyapunov"]), expected, 1.5 * scatter);
    EXPECT_NEAR(mean(v["lyapunov_stderr"]), scatter, scatter / 2);
  }
}

TEST(Lyapunov, FallsWithTheDurationOnARegularOrbit) {
  Values v = exponents({}, {5 * degree, 5 * degree}, "duration: 20000, every: 5000");
  const std::vector<double>& history = v["lyapunov_history"];
  EXPECT_TRUE(std::isnan(history[0]));
  EXPECT_LT(history.back(), history[1]);
  EXPECT_EQ(history.back(), v["lyapunov"][0]);
  // The reference is 0.0008. Another first tangent adds a term of about 1 / t.
  EXPECT_NEAR(history[1], 0.0008, 2.0 / 5000);
}

TEST(Lyapunov, BothMethodsAndAllIntegratorsAgree) {
  const Values tangent = exponents(unequal, unequal_start, "duration: 6, spectrum: true");
  for (const char* integrator : {"{}", "{dt: 0.0005}", "{method: odeint-rk4, dt: 0.0005}"}) {
    for (const char* method : {"tangent", "two-orbit"}) {
      Values v = exponents(unequal, unequal_start,
                           fmt::format("duration: 6, spectrum: true, method: {}", method),
                           fmt::format("integrator: {}", integrator));
      EXPECT_THAT(v["lyapunov_spectrum"],
                  testing::Pointwise(DoubleNear(1e-4), tangent.at("lyapunov_spectrum")));
    }
  }
}

TEST(Lyapunov, AnUndampedSpectrumIsPaired) {
  Values v = exponents({}, {2, 2}, "duration: 1000, spectrum: true");
  const double largest = v["lyapunov"][0];
  EXPECT_GT(largest, 1.1);
  EXPECT_THAT(v["lyapunov_spectrum"], ElementsAre(largest, DoubleNear(0, 0.01), DoubleNear(0, 0.01),
                                                  DoubleNear(-largest, 0.01)));
}

TEST(Lyapunov, IsZeroAtRestAndTheSlowestDecayRateWithDamping) {
  EXPECT_THAT(exponents({}, {}, "duration: 1000, spectrum: true")["lyapunov_spectrum"],
              testing::AllOf(testing::SizeIs(4), Each(DoubleNear(0, 2e-3))));
  // The real parts of the roots of det(M s^2 + D s + K) = s^4 + 6 s^3 + 40.24 s^2 + 39.24 s +
  // 192.47.
  Values v = exponents({.damping1 = 1, .damping2 = 1}, {2, 1},
                       "duration: 1100, transient: 100, spectrum: true");
  EXPECT_THAT(v["lyapunov_spectrum"],
              ElementsAre(DoubleNear(-0.085786, 2e-3), DoubleNear(-0.085786, 2e-3),
                          DoubleNear(-2.914214, 2e-3), DoubleNear(-2.914214, 2e-3)));
}

TEST(Lyapunov, OfASinglePendulumLeavesOutTheIdleArm) {
  const std::string single =
      "pendulum: {shape: rigid, m1: 0.5, m2: 0.5, com1: 1, com2: 0, inertia1: 0, inertia2: 1, g: "
      "1,\n"
      "  damping1: 0.25}\nstart: {theta1: 1}\nduration: 500\n";
  const auto half_the_damping = DoubleNear(-0.125, 2e-3);
  EXPECT_THAT(compute(single + "measure: lyapunov")["lyapunov"][0], half_the_damping);
  const std::string spectrum = single + "measure: {lyapunov: {spectrum: true}}\n";
  EXPECT_THAT(compute(spectrum)["lyapunov_spectrum"],
              ElementsAre(half_the_damping, half_the_damping));
  const std::vector<double> mixed =
      compute(spectrum + "sweep: {com2: [0, 0.5]}")["lyapunov_spectrum"];
  for (std::size_t i = 0; i < 8; ++i) EXPECT_EQ(std::isnan(mixed[i]), i == 2 || i == 3) << i;
}

TEST(Lyapunov, OfTheUprightEquilibriumIsTheFastModesFrequency) {
  Values v = exponents({}, {std::numbers::pi, std::numbers::pi}, "duration: 4, transient: 3");
  EXPECT_NEAR(v["lyapunov"][0], std::sqrt((2 + std::numbers::sqrt2) * 9.81), 1e-3);
}

TEST(Lyapunov, AStepThatIsUnstableForTheTangentsFailsEvenAtRest) {
  constexpr double step_too_long = 4;
  const Pendulum sticky{.damping1 = 20, .damping2 = 20};
  for (const auto& [pendulum, dt] : {std::pair{sticky, 0.05}, {Pendulum{.m2 = 1000}, 0.025}}) {
    for (const char* measure : {"lyapunov", "chaos", "{lyapunov: {method: two-orbit}}"}) {
      const Values v =
          compute(yaml_of(pendulum, {}) +
                  fmt::format("integrator: {{dt: {}}}\nduration: 100\nmeasure: {}", dt, measure));
      EXPECT_EQ(v["failure"][0], step_too_long) << measure << dt;
    }
  }
  // The slowest root of det(M s^2 + D s + K).
  for (const char* integrator : {"integrator: {}", "integrator: {dt: 0.01}"}) {
    EXPECT_NEAR(exponents(sticky, {}, "duration: 100, transient: 50", integrator)["lyapunov"][0],
                -0.28804, 1e-5);
  }
}

TEST(Lyapunov, ASpectrumFailsIfAStableStepDampsAModeThatTheOrbitLacks) {
  const Values v =
      exponents({.m2 = 1000}, {}, "duration: 100, spectrum: true", "integrator: {dt: 0.01}");
  EXPECT_EQ(v["failed"][0], 1);
  EXPECT_TRUE(std::isnan(v["lyapunov_spectrum"][3]));
}

TEST(Lyapunov, TwinsKeepTheVolumeAtAnySpin) {
  const Values v =
      exponents({}, {0, 1, 1e6, 3e6}, "duration: 1e-3, spectrum: true, method: two-orbit");
  // Only the mass matrix's determinant, between 1 and 2, can change the volume.
  EXPECT_LT(std::abs(4 * mean(v["lyapunov_spectrum"])) * 1e-3, std::numbers::ln2);
}

TEST(ExponentLimit, HoldsZeroOnRegularOrbitsWhoseEstimateSeemsPositive) {
  const Values v = exponents({}, {50 * degree, 20 * degree}, "duration: 60");
  EXPECT_GT(v["lyapunov"][0], 2 * v["lyapunov_stderr"][0]);
  EXPECT_EQ(v["lyapunov_low"][0], 0);
  EXPECT_EQ(v["lyapunov_outcome"][0], ExponentLimit::zero_so_far);
  const Values shell =
      compute("ensemble: {count: 32, energy_ratio: 0.03}\nduration: 60\nmeasure: lyapunov");
  EXPECT_THAT(shell["lyapunov_low"], Each(0));
  EXPECT_THAT(shell["lyapunov_high"], Each(testing::Lt(0.3)));
}

TEST(ExponentLimit, CoversALongRunBesideIslandsOrIsWithheld) {
  const auto shell = [](int duration) {
    return compute(fmt::format("ensemble: {{count: 48, energy_ratio: 0.3}}\nduration: {}\n"
                               "integrator: {{tolerance: 1e-8}}\nmeasure: lyapunov",
                               duration),
                   {.threads = 2});
  };
  const Values v = shell(300);
  const std::vector<double> limits = shell(6000)["lyapunov"];
  int given = 0;
  int covered = 0;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    given += std::isnan(v["lyapunov_low"][i]) ? 0 : 1;
    covered += v["lyapunov_low"][i] <= limits[i] && limits[i] <= v["lyapunov_high"][i] ? 1 : 0;
  }
  EXPECT_GE(given, 24);
  EXPECT_GE(covered, 0.9 * given);
}

TEST(ExponentLimit, IsWithheldAfterAFewSecondsOfChaos) {
  const Values v = exponents({}, {2, 2}, "duration: 12");
  EXPECT_TRUE(std::isnan(v["lyapunov_low"][0]) && std::isnan(v["lyapunov_high"][0]));
  EXPECT_EQ(v["lyapunov_outcome"][0], ExponentLimit::too_short);
}

TEST(ExponentLimit, IsWithheldForChaosThatMayBeATransient) {
  // It settles after 660 s, on a cycle whose multipliers are complex, so that each has half of the
  // damping.
  const std::string yaml =
      single_pendulum("1", "0.1") +
      "drive: {frequency: 2, shake_y: 0.29}\nstart: {theta1: 0.1}\nmeasure: lyapunov\nduration: ";
  EXPECT_EQ(compute(yaml + "300")["lyapunov_outcome"][0], ExponentLimit::too_short);
  const Values late = compute(yaml + "10000");
  EXPECT_LT(late["lyapunov_low"][0], -0.05);
  EXPECT_GT(late["lyapunov_high"][0], -0.05);
}

TEST(ExponentLimit, HoldsZeroWhereChaosIsImpossible) {
  for (const std::string& yaml :
       {single_pendulum("1", "0") + "start: {theta1: 179.9 deg}\n",
        single_pendulum("1", "0.5") + "start: {omega1: 3}\ndrive: {frequency: 0, torque1: 1.5}\n",
        std::string("pendulum: {g: 0, damping1: 0.1, damping2: 0.1}\nstart: {omega1: 3}\n")}) {
    const Values v = compute(yaml + "duration: 1000\nmeasure: lyapunov");
    EXPECT_THAT(v["lyapunov_low"][0], testing::AllOf(testing::Le(0), testing::Gt(-0.03))) << yaml;
    EXPECT_THAT(v["lyapunov_high"][0], testing::AllOf(testing::Ge(0), testing::Lt(0.03))) << yaml;
  }
}

// Each is the largest real part among the roots of det(M s^2 + D s + K).
TEST(ExponentLimit, OfAnOrbitThatComesToRestIsThatOfTheRest) {
  const Pendulum single{Shape::rigid, 0.5, 0.5, 1, 1, 1, 0.25, 0, 1, 0, 0, 1};
  for (const auto& [pendulum, start, limit] :
       {std::tuple{Pendulum{.damping1 = 0.1, .damping2 = 0.1}, State{2, 2}, -0.0085786438},
        {{.damping1 = 1, .damping2 = 1}, {2, 1}, -0.0857864376},
        {single, {1}, -0.125},
        {{}, {pi, pi}, std::sqrt((2 + std::numbers::sqrt2) * 9.81)}}) {
    const Values v = exponents(pendulum, start, "duration: 300");
    EXPECT_THAT(v["lyapunov_low"][0], testing::AllOf(testing::Lt(limit), DoubleNear(limit, 1e-5)));
    EXPECT_THAT(v["lyapunov_high"][0], testing::AllOf(testing::Gt(limit), DoubleNear(limit, 1e-5)));
  }
}

TEST(OwnSystem, LorenzHasSprottsSpectrumAtAnyScaleAndInterval) {
  for (const auto& [scale, interval] : {std::pair{1.0, 0.1}, {1e-9, 0.1}, {1.0, 2.0}}) {
    const System lorenz = [s = scale](const std::vector<double>& x, std::vector<double>& rate) {
      rate[0] = 10 * (x[1] - x[0]);
      rate[1] = x[0] * (28 - x[2] / s) - x[1];
      rate[2] = x[0] * x[1] / s - 8.0 / 3 * x[2];
    };
    const auto start = integrate(lorenz, {scale, scale, scale}, {0.01, 20, Scheme::odeint_rk4});
    // Runs of this length scatter by 0.005.
    EXPECT_THAT(
        lyapunov_spectrum(lorenz, start, {0.01, 1000}, interval),
        ElementsAre(DoubleNear(0.9056, 0.015), DoubleNear(0, 0.005), DoubleNear(-14.5723, 0.015)))
        << scale << " " << interval;
  }
}

TEST(OwnSystem, GrowthAfterTheLastRenormalisationCounts) {
  const System growth = [](const auto& x, auto& rate) { rate[0] = 0.1 * x[0]; };
  EXPECT_NEAR(lyapunov_spectrum(growth, {1}, {0.01, 1}, 5)[0], 0.1, 1e-6);
  EXPECT_NEAR(integrate(growth, {1}, {0.3, 1})[0], std::exp(0.1), 1e-8);
  EXPECT_THROW(static_cast<void>(integrate(growth, {1}, {0, 1})), InputError);
}

}  // namespace
}  // namespace dpchaos::test
