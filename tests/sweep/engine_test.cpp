#include "sweep/engine.hpp"

#include <cfenv>
#include <set>

#include "config/config.hpp"
#include "dpchaos/run.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

class SameBits : public testing::TestWithParam<const char*> {
 protected:
  static std::string config(const std::string& starts,
                            const std::string& measures = "{flip: , trajectory: {every: 0.7}}") {
    return fmt::format("{}\nintegrator: {}\nduration: 4\nmeasure: {}", starts, GetParam(),
                       measures);
  }
  /// A case or an axis that changes the forces, or else the pendulum if the method has no friction.
  static std::string other(int joint = 1) {
    return std::string_view(GetParam()).find("cartesian") == std::string::npos
               ? fmt::format("damping{}", joint)
               : "g";
  }
};
INSTANTIATE_TEST_SUITE_P(, SameBits,
                         testing::Values("{method: rk4, dt: 0.01}",
                                         "{method: odeint-rk4, dt: 0.01}",
                                         "{method: taylor, tolerance: 1e-9, max_steps: 3000}",
                                         "{method: taylor-cartesian, max_steps: 3000}"));

TEST_P(SameBits, ForAnyThreadsAndInstructionSet) {
  // The short arm blows up under RK4, and the fast start takes the guard of the stages' sines.
  const std::string yaml = config(
      "sweep: {theta1: {from: 0, to: 7 rad, count: 12}, omega2: [0, 1e-50, 30], l2: [1e-4, 1], " +
      other(2) + (other() == "g" ? ": [0, 10]}" : ": [0, 0.01]}") +
      // The ladder has a test of its own, and would take minutes for the short arm.
      (std::string_view(GetParam()).find("rk4") == std::string::npos ? "\nverify: true" : ""));
  const Values plain = compute(yaml, {.isa = "scalar"});
  for (const detail::Isa& isa : detail::available_isas()) {
    for (const std::size_t threads : {1, 2, 7}) {
      if (threads == 1 && std::string_view(isa.name) == "scalar") continue;  // That is `plain`.
      EXPECT_TRUE(same_bits(plain, compute(yaml, {threads, isa.name}))) << isa.name;
    }
  }
}

TEST_P(SameBits, ForAnyNumberOfStartsAroundTheLanes) {
  // A block has 8 or 16 lanes, in registers of 2, 4 or 8. Threads claim 16 starts at a time.
  for (const int count : {1, 2, 3, 5, 7, 8, 9, 11, 12, 13, 15, 16, 17, 31, 32, 33}) {
    const std::string yaml =
        config(fmt::format("sweep: {{theta1: {{center: 2.5, width: 1, count: {}}}}}", count));
    const Values plain = compute(yaml, {.isa = "scalar"});
    for (const detail::Isa& isa : detail::available_isas())
      EXPECT_TRUE(same_bits(plain, compute(yaml, {.isa = isa.name}))) << count << isa.name;
  }
}

TEST_P(SameBits, WithAndWithoutCopyingTheMirrorImage) {
  for (const int count : {6, 7, 9}) {
    const std::string yaml =
        config(fmt::format("sweep: {{theta1: {{from: -pi, to: pi, count: 5}}, m2: [1, 2], theta2: "
                           "{{from: -pi, to: pi, count: {}}}}}\n"
                           "cases: {{free: {{}}, other: {{{}: 0.1}}}}",
                           count, other()));
    const detail::Run run = detail::parse_config(yaml, "test").run;
    EXPECT_LT(detail::Plan(run).computed().size(), run.start_count());
    EXPECT_TRUE(same_bits(compute(yaml, {.use_symmetry = false}), compute(yaml)));
  }
}

TEST_P(SameBits, InEachCellAsInItsOwnSingleRun) {
  Values map = compute(
      config("sweep: {theta1: [1, 1.5, 2, 2.5, 3], theta2: [-1, 0.5, 2]}\ncases: {a: {" + other() +
             ": 0}, "
             "b: {" +
             other() + ": 0.1}}"));
  std::size_t cell = 0;
  for (const double value : {0.0, 0.1}) {
    for (const double theta2 : {-1.0, 0.5, 2.0}) {
      for (const double theta1 : {1.0, 1.5, 2.0, 2.5, 3.0}) {
        Values single =
            compute(config(fmt::format("pendulum: {{{}: {}}}\nstart: {{theta1: {}, theta2: {}}}",
                                       other(), value, theta1, theta2)));
        EXPECT_TRUE(same_bits({{"flip_time", {map["flip_time"][cell]}},
                               {"energy_error", {map["energy_error"][cell]}}},
                              single));
        ++cell;
      }
    }
  }
}

TEST_P(SameBits, WhateverElseIsMeasured) {
  const std::string starts = "sweep: {theta1: {from: 1, to: 3, count: 9}}";
  Values alone = compute(config(starts, "flip"));
  alone.erase("energy_error");
  EXPECT_TRUE(same_bits(alone, compute(config(starts))));
  EXPECT_EQ(compute(config(starts, "{trajectory: {every: 0.013}}"))["theta2"].back(),
            compute(config(starts))["theta2"].back());
}

TEST_P(SameBits, InEveryMeasureOfChaos) {
  const std::string sweep = "sweep: {theta1: {from: -3, to: 3, count: 7}, " + other() +
                            (other() == "g" ? ": [1, 10]}\n" : ": [0, 0.1]}\n");
  for (const std::string measure : {"divergence: {threshold: 1e-8", "lyapunov: {spectrum: true",
                                    "lyapunov: {method: two-orbit", "linear: {duration: 3"}) {
    const std::string yaml = config(sweep, "{" + measure + ", every: 0.3}, chaos: , trajectory: }");
    const Values plain = compute(yaml, {.isa = "scalar", .use_symmetry = false});
    for (const detail::Isa& isa : detail::available_isas()) {
      EXPECT_TRUE(same_bits(plain, compute(yaml, {3, isa.name}))) << isa.name << measure;
    }
    // A history may ask for more digits, but changes no step.
    Values alone = compute(config(sweep, "{" + measure + "}, flip: }") + "\nverify: true");
    std::erase_if(alone, [](const auto& each) {
      return each.first.starts_with("flip") || each.first.ends_with("_until") ||
             each.first.ends_with("_bound");
    });
    alone.erase("energy_error");
    EXPECT_TRUE(same_bits(alone, compute(yaml + "\nverify: true"))) << measure;
  }
  const std::string shell = config("ensemble: {count: 50, energy: 30}", "poincare");
  EXPECT_TRUE(same_bits(compute(shell, {.isa = "scalar"}), compute(shell, {.threads = 7})));
}

TEST(Ensemble, DrawsAnewInEachCellOnlyIfItIsIndependent) {
  const std::string cells =
      "sweep: {g: [9.81, 19.62]}\ncases: {a: {}, b: {}}\nduration: 0.1\nmeasure: flip\n";
  for (const std::string kind : {"energy_ratio: 2", "spread: {theta1: 1}"}) {
    const std::string config = fmt::format("{}ensemble: {{count: 50, {}", cells, kind);
    const auto distinct = [](const std::vector<double>& all) {
      return std::set(all.begin(), all.end()).size();
    };
    EXPECT_EQ(distinct(compute(config + "}")["initial_theta1"]), 50U);
    const std::string anew = config + ", independent: true}";
    const Values v = compute(anew);
    EXPECT_EQ(distinct(v["initial_theta1"]), 200U);
    const std::string resolved = detail::resolved_yaml(detail::parse_config(anew, "test").run);
    EXPECT_TRUE(same_bits(v, compute(resolved, {.threads = 3})));
  }
}

TEST(Cases, MayDifferInTheirIntegrator) {
  const std::string rest = "\nstart: {theta1: 2}\nduration: 3\nmeasure: {trajectory: {every: 3}}";
  Values both = compute(
      "integrator: {dt: 0.01}\ncases: {a: {}, b: {integrator: {method: odeint-rk4, dt: 0.02}}}" +
      rest);
  EXPECT_EQ(both["theta1"][1], compute("integrator: {dt: 0.01}" + rest)["theta1"][1]);
  EXPECT_EQ(both["theta1"][3],
            compute("integrator: {method: odeint-rk4, dt: 0.02}" + rest)["theta1"][1]);
}

TEST(Engine, TheCallersRoundingModeChangesNoBitAndIsKept) {
  const std::string yaml =
      "sweep: {theta1: {from: 0.1, to: 3, count: 7}}\nduration: 5\nmeasure: [flip, lyapunov]";
  const auto in_a_file = [&] {
    return run(yaml, testing::TempDir() + "rounding.h5", {.force = true})["lyapunov"].values;
  };
  const std::vector<double> expected = in_a_file();
  const double expected_energy = energy({}, {0.3, 0.7, 1.1, 1.3});
  std::fesetround(FE_UPWARD);
  const std::vector<double> found = in_a_file();
  const double found_energy = energy({}, {0.3, 0.7, 1.1, 1.3});
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(found, expected);
  EXPECT_EQ(found_energy, expected_energy);
}

}  // namespace
}  // namespace dpchaos::test
