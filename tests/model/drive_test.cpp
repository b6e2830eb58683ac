#include <gmock/gmock.h>

#include <numeric>

#include "config/config.hpp"
#include "dpchaos/errors.hpp"
#include "dpchaos/orbit.hpp"
#include "kernel/isa.hpp"
#include "model/upright.hpp"
#include "reference.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

using testing::Each;
using testing::HasSubstr;

const std::vector<std::string> driven_methods{"{method: rk4, dt: 0.002}",
                                              "{method: odeint-rk4, dt: 0.002}", "{method: taylor}",
                                              "{method: taylor-cartesian}"};

/// Simpson's rule, for an odd number of samples.
double mean_over_time(std::size_t count, const std::function<double(std::size_t)>& sample) {
  double sum = sample(0) + sample(count - 1);
  for (std::size_t i = 1; i + 1 < count; ++i) sum += (i % 2 == 1 ? 4 : 2) * sample(i);
  return sum / (3 * static_cast<double>(count - 1));
}

TEST(Drive, MeetsTheReferenceWithEveryIntegrator) {
  for (const DrivenOrbit& each : driven_orbits) {
    const auto at_end = [&](const OrbitOptions& options) {
      return Orbit(each.pendulum, each.start, options, each.drive).at(5);
    };
    const auto error = [&](const OrbitOptions& options) {
      return distance(at_end(options), each.after_5_s);
    };
    // The last of these orbits multiplies an error by 15,000.
    EXPECT_LT(error({}), 1e-9);
    EXPECT_LT(error({.method = Method::taylor}), 1e-9);
    EXPECT_LT(error({.double_double = true}), 1e-12);
    EXPECT_LT(error({.method = Method::taylor, .double_double = true}), 1e-12);
    for (const Method method : {Method::rk4, Method::odeint_rk4}) {
      EXPECT_LT(error({.method = method, .dt = 0.0005}), 1e-7);
      const double order = std::log2(error({.method = method, .dt = 0.002}) /
                                     error({.method = method, .dt = 0.001}));
      EXPECT_NEAR(order, 4, 0.4);
    }
    const Values run = compute(yaml_of(each.pendulum, each.start) + yaml_of(each.drive) +
                               "duration: 5\nmeasure: {trajectory: {every: 5}}");
    EXPECT_EQ(run["omega2"][1], at_end({}).omega2);
  }
}

TEST(Drive, GivesOneOrbitUnderBothTaylorMethods) {
  for_random_pendulums(Shape::rigid, false, [](const Pendulum& p, const State& s) {
    Drive shake = drive_like(s);
    shake.torque1 = shake.torque2 = 0;
    const auto end = [&](const OrbitOptions& options) { return Orbit(p, s, options, shake).at(1); };
    const State truth = end({.method = Method::taylor, .double_double = true});
    EXPECT_LT(distance(end({.method = Method::taylor_cartesian, .double_double = true}), truth),
              1e-14);
    EXPECT_LT(distance(end({.method = Method::taylor_cartesian}), truth), 1e-10);
    EXPECT_LT(distance(end({.method = Method::taylor}), truth), 1e-10);
    Orbit orbit(p, s, {}, shake);
    static_cast<void>(orbit.at(1));
    EXPECT_LT(orbit.energy_error(), 1e-11);
  });
}

TEST(Drive, ChangesTheEnergyByItsWorkLessTheFriction) {
  for_random_pendulums(Shape::rigid, true, [](const Pendulum& p, const State& s) {
    const Drive d = drive_like(s);
    const Values v =
        compute(yaml_of(p, s) + yaml_of(d) + "duration: 1\nmeasure: {trajectory: {every: 0.0005}}");
    const auto power = [&](std::size_t i) {
      const double omega1 = v["omega1"][i];
      const double omega2 = v["omega2"][i];
      const auto along_shake = [&](double theta) {
        return d.shake_x * std::cos(theta) + d.shake_y * std::sin(theta);
      };
      const double momentum = (p.m1 * p.com1 + p.m2 * p.l1) * omega1 * along_shake(v["theta1"][i]) +
                              p.m2 * p.com2 * omega2 * along_shake(v["theta2"][i]);
      const double bend = omega2 - omega1;
      return std::cos(d.frequency * 0.0005 * static_cast<double>(i) + d.phase) *
                 (d.frequency * d.frequency * momentum + d.torque1 * omega1 + d.torque2 * bend) -
             p.damping1 * omega1 * omega1 - p.damping2 * bend * bend;
    };
    EXPECT_NEAR(v["energy"].back() - v["energy"][0], mean_over_time(2001, power), 1e-6);
    EXPECT_LT(v["energy_error"][0], 1e-11);
  });
}

TEST(Drive, HasASpectrumThatAddsUpToTheMeanDivergenceOfTheFlow) {
  for (const bool has_friction : {false, true}) {
    for_random_pendulums(Shape::rigid, has_friction, [&](const Pendulum& p, const State& s) {
      Drive d = drive_like(s);
      if (!has_friction) d.torque1 = d.torque2 = 0;
      const Values v =
          compute(yaml_of(p, s) + yaml_of(d) +
                  "duration: 1\nmeasure: {trajectory: {every: 0.001}, lyapunov: {spectrum: true}}");
      const DrivenEquations equations(p, d);
      // The rates are quadratic in the velocities, so a central difference is exact.
      const auto divergence = [&](std::size_t i) {
        double sum = 0;
        for (const std::size_t arm : {2, 3}) {
          for (const double side : {-1.0, 1.0}) {
            std::array x{v["theta1"][i], v["theta2"][i], v["omega1"][i], v["omega2"][i]};
            x[arm] += side;
            DrivenEquations::Vector rate;
            equations(x, rate, 0.001 * static_cast<double>(i));
            sum += side * rate[arm] / 2;
          }
        }
        return sum;
      };
      const std::vector<double>& spectrum = v["lyapunov_spectrum"];
      EXPECT_NEAR(std::reduce(spectrum.begin(), spectrum.end()), mean_over_time(1001, divergence),
                  1e-6);
    });
  }
}

TEST(Drive, HasTangentsThatFollowATwin) {
  for (const std::string& integrator : driven_methods) {
    const auto exponent = [&](const char* method) {
      return compute(
          fmt::format("drive: {{frequency: 7, shake_x: 0.05, shake_y: 0.1}}\nstart: {{theta1: 2}}\n"
                      "integrator: {}\nduration: 4\nmeasure: {{lyapunov: {{method: {}}}}}",
                      integrator, method))["lyapunov"][0];
    };
    EXPECT_NEAR(exponent("tangent"), exponent("two-orbit"), 1e-4) << integrator;
  }
}

TEST(Drive, HoldsBothArmsUpsideDownBetweenMathieusBounds) {
  const auto stands = [](double shake) {
    return detail::upright_margin({{}, {}, {.frequency = 60, .shake_y = shake}}) > 0;
  };
  EXPECT_THAT(
      (std::array{stands(0.0965231), stands(0.0965233), stands(0.1375456), stands(0.1375458)}),
      testing::ElementsAre(false, true, true, false));
  // So near a bound the fall is slow.
  const Values v = compute(
      "drive: {frequency: 60}\nstart: {theta1: pi - 1e-8, theta2: pi}\n"
      "sweep: {shake_y: [0.096522, 0.096524, 0.137545, 0.137547]}\nduration: 900\n"
      "measure: {divergence: {perturb: {theta1: 1e-6}, threshold: 0.002, metric: angles}}");
  EXPECT_THAT(v["divergence_outcome"], testing::ElementsAre(1, 0, 0, 1));
}

TEST(Drive, MovesAPendulumThatHasNoEnergy) {
  for (const std::string& integrator : driven_methods) {
    const Values v = compute("drive: {frequency: 2, shake_x: 0.8}\nintegrator: " + integrator +
                             "\nduration: 20\nmeasure: [flip, lyapunov]");
    EXPECT_EQ(v["flip_outcome"][0], 1) << integrator;
    EXPECT_EQ(v["failed"][0], 0);
    EXPECT_GT(v["energy_error"][0], 0);
  }
  // The energy still finds out a step that is too long.
  EXPECT_EQ(compute("drive: {frequency: 2.4, shake_x: 0.3}\nintegrator: {dt: 0.2}\n"
                    "duration: 20\nmeasure: trajectory")["failed"][0],
            1);
}

TEST(Drive, IsMirroredOnlyWhereItIsOdd) {
  for (const std::string key : {"shake_y", "shake_x", "torque1", "torque2"}) {
    const std::string yaml = "drive: {frequency: 5, " + key +
                             ": 0.2}\nsweep: {theta1: {from: -3, to: 3, count: 7}}\nduration: 4\n"
                             "measure: {flip: , trajectory: {every: 1}, strobe: {points: 3}}";
    const detail::Run run = detail::parse_config(yaml, "test").run;
    EXPECT_EQ(detail::Plan(run).computed().size() < run.start_count(), key == "shake_y");
    EXPECT_TRUE(same_bits(compute(yaml, {.use_symmetry = false}), compute(yaml))) << key;
  }
}

TEST(Drive, GivesTheSameBitsEverywhereAndLeavesUndrivenCellsTheirs) {
  for (const std::string& integrator : driven_methods) {
    const bool is_cartesian = integrator.find("cartesian") != std::string::npos;
    const std::string rest =
        "sweep: {theta1: {from: 0, to: 3, count: 7}}\nintegrator: " + integrator +
        "\nduration: 3\nmeasure: {flip: , trajectory: {every: 0.7, variables: [theta2, y2]}, "
        "lyapunov: , chaos: , divergence: }\n";
    const std::string yaml = rest +
                             "drive: {frequency: 6}\ncases: {a: {}, b: {shake_y: 0.1}, c: {" +
                             (is_cartesian ? "shake_x" : "torque2") + ": 0.3, phase: 1}}";
    const Values plain = compute(yaml, {.isa = "scalar"});
    for (const detail::Isa& isa : detail::available_isas())
      EXPECT_TRUE(same_bits(plain, compute(yaml, {3, isa.name}))) << isa.name << integrator;
    Values first_case = compute(rest);
    for (auto& [name, values] : first_case) {
      const std::vector<double> undriven = values;
      values.assign(plain[name].begin(), plain[name].begin() + std::ssize(undriven));
      EXPECT_TRUE(same_bits({{name, undriven}}, first_case)) << integrator;
    }
  }
}

TEST(Drive, TrustsOnlyFlipsThatAreRight) {
  for (const std::string drive : {"shake_y: 0.1", "torque1: 5"}) {
    const std::string map = "drive: {frequency: 5, " + drive +
                            "}\nsweep: {theta1: {from: 0.5, to: 1.6, count: 64}}\n"
                            "duration: 60\nmeasure: flip\n";
    const Values truth = compute(map + "integrator: {precision: double-double}");
    const Values v = compute(map + "verify: true\nintegrator: {dt: 0.01}");
    std::array<int, 2> right_and_wrong{};
    for (std::size_t i = 0; i < 64; ++i) {
      const double time = v["flip_time"][i];
      const bool is_wrong = std::isnan(time) != std::isnan(truth["flip_time"][i]) ||
                            std::abs(time - truth["flip_time"][i]) > 0.01;
      EXPECT_FALSE(is_wrong && v["flip_trusted"][i] == 1) << drive << i;
      if (is_wrong || v["flip_trusted"][i] == 1) ++right_and_wrong[is_wrong ? 1 : 0];
    }
    EXPECT_THAT(right_and_wrong, Each(testing::Gt(0))) << drive;
  }
}

TEST(Drive, StoresPositionsInTheLaboratory) {
  const Drive drive{.frequency = 3, .phase = 0.4, .shake_x = 0.2, .shake_y = -0.1};
  const Values v = compute(yaml_of(unequal, unequal_start) + yaml_of(drive) +
                           "measure: {trajectory: {times: [0, 2]}}");
  const State end{v["theta1"][1], v["theta2"][1], v["omega1"][1], v["omega2"][1]};
  EXPECT_NEAR(v["pivot_y"][1], -0.1 * std::cos(6.4), 1e-15);
  EXPECT_NEAR(v["x2"][1], positions(unequal, end)[2] + 0.2 * std::cos(6.4), 1e-14);
  EXPECT_NEAR(v["x2"][1], DrivenEquations(unequal, drive).positions(end, 2)[2], 1e-14);
  EXPECT_NEAR(v["tension1"][1], DrivenEquations(unequal, drive).tensions(end, 2)[0], 1e-11);
}

TEST(Drive, RefusesWhatHasNoMeaningUnderIt) {
  const std::string driven = "drive: {frequency: 1 Hz, torque1: 1}\nduration: 1\n";
  for (const char* more :
       {"measure: linear", "measure: periodic", "measure: {family: {from: slow, energy: 2}}",
        "measure: flip\nensemble: {count: 2, energy: 1}"})
    EXPECT_THAT(refusal(driven + more), HasSubstr("drive")) << more;
  EXPECT_THAT(refusal(driven + "measure: flip\nintegrator: {method: taylor-cartesian}"),
              HasSubstr("torque"));
  EXPECT_THAT(refusal(driven + "measure: attractor"), HasSubstr("needs friction"));
  EXPECT_THAT(refusal("measure: strobe"), HasSubstr("drive.frequency must be above 0"));
  EXPECT_THAT(refusal(driven + "measure: strobe\nsweep: {frequency: [0, 1]}"),
              HasSubstr("for every start"));
  EXPECT_THAT(refusal(driven + "measure: flip", {"drive.frequency=-1"}), HasSubstr("frequency"));
  EXPECT_THROW(DrivenEquations({}, {.frequency = NAN}), InputError);
  EXPECT_EQ(detail::parse_config(driven + "measure: flip", "test").run.base.drive.frequency,
            2 * pi);
}

TEST(Drive, ItsNamesThatAStoredConfigUsedAsItsOwnStillDriveNothing) {
  const auto config = [](const char* name) {
    return fmt::format(
        "sweep: {{{0}: [1, 2]}}\nstart: {{theta1: {0} + 1}}\nduration: 3\nmeasure: flip", name);
  };
  for (const char* name : {"phase", "frequency"})
    EXPECT_TRUE(same_bits(compute(config("amplitude")), compute(config(name)))) << name;
  for (const char* name : {"torque1", "shake_y"}) {
    const detail::Run run = detail::parse_config(config(name), "", {}, {.resolved = true}).run;
    EXPECT_TRUE(run.has_own_name(name) && !run.forces().is_driven());
    EXPECT_THAT(refusal(config(name)), testing::HasSubstr("drive.frequency"));
  }
}

}  // namespace
}  // namespace dpchaos::test
