// Dry friction and air drag.
#include <gmock/gmock.h>

#include <boost/math/tools/roots.hpp>

#include "config/config.hpp"
#include "dpchaos/orbit.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

using testing::ElementsAre, testing::HasSubstr;

const Pendulum sticking{.friction1 = 0.5, .friction2 = 1.5, .drag2 = 0.02};
const State stuck_at{0.0104723149, 0.0079736992, 0, 0};

/// After 5 s, from SciPy's DOP853 with events, on Newton's laws.
const struct {
  Pendulum pendulum;
  State start, end;
} rough_orbits[]{{{.drag1 = 0.02, .drag2 = 0.05},
                  {2, 1},
                  {0.0653116578, -0.3256939281, 2.7065219757, 1.4796336239}},
                 {{.friction1 = 0.3, .friction2 = 0.1},
                  {2, 1},
                  {-0.7955553140, -1.4465430982, 2.1139328070, 2.8957766195}},
                 {sticking, {1, 0.8}, {0.3957077992, 0.3932091835, 1.2563265094, 1.2563265094}}};

TEST(Friction, TheTaylorMethodMeetsTheReferenceOrbits) {
  for (const auto& [pendulum, start, end] : rough_orbits) {
    EXPECT_LT(distance(final_state(pendulum, start, "{}", 5), end), 1e-9);
    EXPECT_LT(distance(final_state(pendulum, start, "{precision: quad-double}", 5), end), 1e-9);
    EXPECT_LT(distance(Orbit(pendulum, start).at(5), end), 1e-9);
  }
}

TEST(Friction, BothRk4sConvergeToThem) {
  for (const auto& [pendulum, start, end] : rough_orbits) {
    for (const char* method : {"rk4", "odeint-rk4"}) {
      const auto error = [&, &pendulum = pendulum, &start = start, &end = end](double dt) {
        return distance(
            final_state(pendulum, start, fmt::format("{{method: {}, dt: {}}}", method, dt), 5),
            end);
      };
      EXPECT_LT(error(0.002), error(0.02) / 1000) << method;
      EXPECT_LT(error(0.0002), 1e-8) << method;
    }
  }
}

TEST(Friction, APendulumThatHasStuckRestsAtItsOwnAnglesAndCostsNothingMore) {
  // Steps of an ordinary length would take hours.
  for (const char* integrator : {"{max_steps: 2000}", "{dt: 0.001}"}) {
    const State end = final_state(sticking, {1, 0.8}, integrator, 1e7);
    EXPECT_LT(distance(end, stuck_at), 1e-8) << integrator;
    EXPECT_EQ(std::abs(end.omega1) + std::abs(end.omega2), 0);
  }
  const Values v = compute(yaml_of(sticking, {1, 0.8}) +
                           "duration: 100\nmeasure: {attractor: , chaos: , lyapunov: , flip: }");
  EXPECT_THAT(v["attractor_outcome"], ElementsAre(1));
  EXPECT_NEAR(v["settling_time"][0], 26.272019709, 1e-8);
  EXPECT_NEAR(v["attractor_theta1"][0], stuck_at.theta1, 1e-9);
  EXPECT_NEAR(v["attractor_theta2"][0], stuck_at.theta2, 1e-9);
  EXPECT_EQ(v["lyapunov_high"][0], 0);
  EXPECT_EQ(v["verdict"][0], 1);
}

/// The sizes of the first turning angles of a single arm with unit inertia and weight.
std::vector<double> amplitudes(Pendulum pendulum, double release, std::size_t count) {
  pendulum = {Shape::rigid,       0.5, 0.5,           1, 1, 1, pendulum.damping1, 0, 1, 0, 0, 1,
              pendulum.friction1, 0,   pendulum.drag1};
  Orbit orbit(pendulum, {release});
  std::vector<double> found;
  State last = orbit.at(1e-3);
  for (int i = 2; found.size() < count; ++i) {
    const State now = orbit.at(1e-3 * i);
    // Up to the turn, the angle is a parabola in time.
    if (now.omega1 * last.omega1 <= 0)
      found.push_back(std::abs(last.theta1 -
                               last.omega1 * last.omega1 / (2 * accelerations(pendulum, last)[0])));
    last = now;
  }
  return found;
}

TEST(Friction, OneArmMeetsTheClosedFormsForItsAmplitudes) {
  const auto check = [](const Pendulum& pendulum, double release, const auto& balance) {
    double from = release;
    for (const double found : amplitudes(pendulum, release, 5)) {
      const auto [low, high] =
          boost::math::tools::bisect([&](double to) { return balance(from, to); }, 0.0, from,
                                     boost::math::tools::eps_tolerance<double>());
      from = (low + high) / 2;
      EXPECT_NEAR(found, from, 1e-9 * release);
    }
  };
  // The height that is lost is the friction times the angle that is turned.
  check({.friction1 = 0.05}, 2,
        [](double a, double b) { return std::cos(b) - std::cos(a) - 0.05 * (a + b); });
  // Under drag, the squared velocity obeys a linear equation in the angle.
  check({.drag1 = 0.1}, 2, [](double a, double b) {
    return (std::cos(b) - 0.2 * std::sin(b)) * std::exp(0.2 * b) -
           (std::cos(a) + 0.2 * std::sin(a)) * std::exp(-0.2 * a);
  });
  // Viscous damping takes a fixed share of a small swing.
  check({.damping1 = 0.2}, 1e-6,
        [](double a, double b) { return a * std::exp(-0.1 * pi / std::sqrt(0.99)) - b; });
}

TEST(Friction, TheEnergyThatIsLostIsTheWorkThatIsDone) {
  for (const Shape shape : {Shape::point, Shape::rod, Shape::rigid}) {
    for_random_pendulums(shape, true, [](const Pendulum& smooth, const State& s) {
      const Pendulum p = roughened(smooth, s);
      const std::string rest = "duration: 3\nmeasure: {trajectory: {every: 0.0005}}\n";
      const Values v = compute(yaml_of(p, s) + rest);
      const auto power = [&](std::size_t i) {
        const double first = v["omega1"][i], second = v["omega2"][i], slip = second - first;
        const double delta = v["theta1"][i] - v["theta2"][i];
        const double tip = std::hypot(p.l1 * first + p.l2 * second * std::cos(delta),
                                      p.l2 * second * std::sin(delta));
        return p.damping1 * first * first + p.damping2 * slip * slip +
               p.friction1 * std::abs(first) + p.friction2 * std::abs(slip) +
               p.drag1 * std::pow(std::abs(p.l1 * first), 3) + p.drag2 * std::pow(tip, 3);
      };
      double work = 0;
      for (std::size_t i = 0; i < 6000; ++i) work += 0.00025 * (power(i) + power(i + 1));
      EXPECT_NEAR(v["energy"].front() - v["energy"].back(), work, 2e-5 * work);
      EXPECT_LT(v["energy_error"][0], 1e-11);
      const std::string driven = yaml_of(p, s) + yaml_of(drive_like(s)) +
                                 "duration: 3\nmeasure: {trajectory: {every: 3}}\n";
      const Values taylor = compute(driven), fixed = compute(driven + "integrator: {dt: 0.0002}");
      EXPECT_LT(taylor["energy_error"][0], 1e-11);
      EXPECT_LT(fixed["energy_error"][0], 1e-7);
      EXPECT_NEAR(fixed["theta2"][1], taylor["theta2"][1], 1e-4);
    });
  }
}

TEST(Friction, TangentsGiveTheExponentsOfTwoOrbits) {
  for_random_pendulums(Shape::rigid, false, [](const Pendulum& smooth, const State& s) {
    if (s.omega1 == 0 || s.omega1 == s.omega2) return;  // There the two sides of a start differ.
    for (const std::string& more :
         {std::string(), yaml_of(drive_like(s)), std::string("integrator: {dt: 0.001}\n")}) {
      const auto exponent = [&](const std::string& method) {
        return compute(fmt::format("{}{}duration: 4\nmeasure: {{lyapunov: {{method: {}}}}}",
                                   yaml_of(roughened(smooth, s), s), more, method))["lyapunov"][0];
      };
      EXPECT_NEAR(exponent("tangent"), exponent("two-orbit"), 1e-3) << more;
    }
  });
}

TEST(Friction, NoLaneDependsOnAnother) {
  for (const std::string integrator : {"{}", "{dt: 0.01}", "{precision: double-double}"}) {
    const std::string config =
        "sweep: {theta1: [0.01, 1, 2.9], friction1: [0, 1], friction2: [0, 0.8], drag2: [0, 0.1], "
        "shake_x: [0, 0.1]}\ndrive: {frequency: 3}\nduration: 6\nmeasure: {flip: , trajectory: "
        "{every: 2}}\nintegrator: " +
        integrator;
    EXPECT_TRUE(same_bits(compute(config, {.isa = "scalar"}), compute(config, {.threads = 2})))
        << integrator;
  }
}

TEST(Friction, AJointHoldsUpToItsLimitAndNoMore) {
  // The weight turns the pivot with 2 g sin(theta1), and the joint not at all.
  const auto moves = [](double friction) {
    return final_state({.friction1 = friction}, {0.5, 0}, "{}", 1).theta1 != 0.5;
  };
  EXPECT_FALSE(moves(2 * 9.81 * std::sin(0.5) * (1 + 1e-9)));
  EXPECT_TRUE(moves(2 * 9.81 * std::sin(0.5) * (1 - 1e-9)));
  // A torque of 2 cos(t - pi / 2) reaches a limit of 1 after pi / 6 seconds.
  const Values v = compute(
      "pendulum: {friction1: 1, friction2: 9}\ndrive: {frequency: 1, phase: -90 deg, torque1: 2}\n"
      "measure: {trajectory: {times: [0.5235, 0.5237]}}");
  EXPECT_THAT(v["omega1"], ElementsAre(0, testing::Gt(0)));
}

TEST(Friction, ADriveThatGrowsFromNothingBreaksThePivotLoose) {
  // From an independent integration with events.
  const Values v = compute(
      "pendulum: {friction1: 0.5}\nsweep: {drag2: [0, 0.1]}\nduration: 3\n"
      "drive: {frequency: 2, torque1: 3, phase: -pi/2}\nmeasure: {trajectory: {every: 3}}");
  EXPECT_NEAR(v["theta1"][1], -0.24461189, 1e-8);
  EXPECT_NEAR(v["theta1"][3], -0.23845427, 1e-8);
  EXPECT_THAT(v["trajectory_refined"], ElementsAre(0, 0));
}

TEST(Friction, TheAirTurnsAWeightlessArmThatIsShaken) {
  const Values v =
      compute(single_pendulum("1", "0, drag2: 0.1") +
              "start: {theta2: 1}\nduration: 3\n"
              "drive: {frequency: 5, shake_y: 0.2}\nmeasure: {trajectory: {every: 3}}");
  EXPECT_GT(std::abs(v["theta2"][1] - 1), 1e-3);
}

TEST(Friction, AnArmThatCreepsToItsLimitEndsThere) {
  const Values v = compute(
      "pendulum: {damping1: 60, friction1: 3, friction2: 30}\nstart: {theta1: 1, theta2: 1}\n"
      "duration: 500\nmeasure: {attractor: , trajectory: {every: 500}}");
  EXPECT_NEAR(v["theta1"][1], std::asin(3 / (3 * 9.81)), 1e-12);
  EXPECT_NEAR(v["attractor_theta1"][0], v["theta1"][1], 1e-5);
  EXPECT_TRUE(std::isnan(v["settling_time"][0]));
}

TEST(Friction, ADriveThatIsTooWeakLeavesItAtRestAndAStrongerOneMakesItRepeat) {
  const Values v = compute(
      "pendulum: {friction1: 1, friction2: 9, damping1: 0.5}\nstart: {theta1: 0.3, theta2: 0.3}\n"
      "drive: {frequency: 1}\nsweep: {torque1: [0.1, 3]}\nduration: 900\nmeasure: attractor");
  EXPECT_THAT(v["attractor_outcome"], ElementsAre(1, 2));
}

TEST(Friction, AStoredConfigKeepsANameOfItsOwnThatIsNowAKey) {
  const auto has_drag = [](const std::string& yaml) {
    return detail::parse_config(yaml, "test", {}, {.stored = true}).run.forces({0}).has_drag;
  };
  const std::string old =
      "pendulum: {damping1: drag1}\nsweep: {drag1: [1, 2]}\nmeasure: {flip: {duration: 1}}";
  EXPECT_FALSE(has_drag(old));
  EXPECT_TRUE(has_drag(detail::resolved_yaml(detail::parse_config(old, "test").run)));
}

TEST(Friction, WhatHasNoMeaningWithItIsRefused) {
  const std::string dry = "pendulum: {friction2: 0.1}\nstart: {theta1: 1}\nduration: 1\n";
  EXPECT_THAT(refusal(dry + "measure: linear"), HasSubstr("dry friction"));
  EXPECT_THAT(refusal(dry + "measure: {lyapunov: {spectrum: true}}"), HasSubstr("minus infinity"));
  EXPECT_THAT(refusal(dry + "measure: periodic"), HasSubstr("friction"));
  EXPECT_THAT(refusal(dry + "measure: flip\nintegrator: {method: taylor-cartesian}"),
              HasSubstr("no friction"));
  EXPECT_THAT(
      refusal(
          "{pendulum: {drag1: 0.1}, ensemble: {count: 2, energy: 9}, duration: 1, measure: flip}"),
      HasSubstr("energy shell"));
}

}  // namespace
}  // namespace dpchaos::test
