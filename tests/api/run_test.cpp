#include "dpchaos/run.hpp"

#include <gmock/gmock.h>

#include "support.hpp"

namespace dpchaos::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(PublicFunctions, RefuseAPendulumThatCannotExist) {
  const auto refused = [](const char* cause) {
    return ThrowsMessage<InputError>(HasSubstr(cause));
  };
  EXPECT_THAT([] { return accelerations({.m1 = -1}, {}); }, refused("m1 must be"));
  EXPECT_THAT([] { return energy({.l2 = 0}, {}); }, refused("l2 must be"));
  EXPECT_THAT([] { return positions({.l1 = NAN}, {}); }, refused("l1 must be"));
  EXPECT_THAT([] { return tensions({.g = -1}, {}); }, refused("g must be"));
  EXPECT_THAT([] { return accelerations({.shape = Shape::rigid}, {}); }, refused("an inertia"));
}

TEST(PublicRun, PassesOnTheWarningsOfTheCommand) {
  std::vector<std::string> warnings;
  run("{drive: {frequency: 0, shake_y: 1}, duration: 1, measure: flip}",
      testing::TempDir() + "warned.h5",
      {.force = true, .on_warning = [&](const std::string& line) { warnings.push_back(line); }});
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("shakes nothing")));
}

TEST(PublicRun, GivesTheSameInMemoryAsInAFile) {
  for (const std::string starts :
       {"start: {theta1: 2}",
        "sweep: {theta1: {from: -3, to: 3, count: 5}, theta2: [-1, 1]}\nverify: true",
        "cases: {a: , b: {m2: 2}}\nensemble: {count: 3, energy: 30}"}) {
    const std::string yaml =
        starts + "\nduration: 3\nmeasure: {flip: , chaos: , trajectory: {every: 1}, divergence: }";
    const Result in_memory = run(yaml);
    const Result in_file = run(yaml, testing::TempDir() + "same.h5", {.force = true});
    ASSERT_EQ(in_memory.names(), in_file.names());
    for (const std::string& name : in_file.names()) {
      EXPECT_EQ(in_memory[name].axes, in_file[name].axes);
      EXPECT_TRUE(same_bits({{name, in_file[name].values}}, {{name, in_memory[name].values}}));
    }
    EXPECT_EQ(in_memory.summary(), in_file.summary());
    EXPECT_EQ(in_memory.config(), in_file.config());
    EXPECT_EQ(in_memory.cases(), in_file.cases());
  }
}

TEST(PublicRun, ATypedConfigCanAskQuestions) {
  const Result found =
      run(RunConfig{.start = {2, 2},
                    .duration = 6,
                    .measures = {{"observe", {{"low", RunConfig::Question{"least", "tension2"}}}},
                                 {"poincare", {{"where", std::string("tension2")}}}}});
  EXPECT_NEAR(found["low"].values[0], -22.13732985, 1e-7);
  EXPECT_NEAR(found["section_time"].values[0], 0.1800117066, 1e-8);
}

TEST(PublicRun, ATypedConfigIsTheRunOfItsYaml) {
  const RunConfig typed{
      .pendulum = {.shape = Shape::rod, .damping1 = 0.1},
      .drive = {.frequency = 3, .shake_y = 0.1},
      .start = {.theta1 = 2},
      .sweep = {{"m2", evenly(0.1, 0.7, 3)}},
      .ensemble = {.count = 2, .seed = 5, .spread = {{"theta2", 0.1}}},
      .integrator = {.tolerance = 1e-10},
      .duration = 3,
      .measures = {{"flip", {{"arm", 2}}},
                   {"divergence", {{"perturb", RunConfig::Offsets{{"l1", 1e-6}}}, {"every", 1}}},
                   {"trajectory",
                    {{"times", std::vector{1.0, 2.0}},
                     {"variables", std::vector<std::string>{"x2"}}}},
                   {"strobe", {{"points", 1}}}},
      .verify = RunConfig::Verify::refine};
  const Result found = run(typed);
  const Result expected =
      run("{pendulum: {shape: rod, damping1: 0.1}, drive: {frequency: 3, shake_y: 0.1}, start: "
          "{theta1: 2}, "
          "sweep: {m2: {from: 0.1, to: 0.7, count: 3}}, ensemble: {count: 2, seed: 5, spread: "
          "{theta2: 0.1}}, "
          "integrator: {tolerance: 1e-10}, duration: 3, verify: refine, measure: {flip: {arm: 2}, "
          "divergence: {perturb: {l1: 1e-6}, every: 1}, trajectory: {times: [1, 2], variables: "
          "x2}, strobe: {points: 1}}}");
  ASSERT_EQ(found.names(), expected.names());
  for (const std::string& name : found.names())
    EXPECT_TRUE(same_bits({{name, expected[name].values}}, {{name, found[name].values}}));
  EXPECT_EQ(run(found.config()).summary(), found.summary());
}

TEST(PublicRun, ATypedConfigIsHeldToTheSameRules) {
  using Change = void (*)(RunConfig&);
  for (const auto& [change, cause] : std::vector<std::pair<Change, std::string>>{
           {[](RunConfig& c) { c.pendulum.l1 = 0; }, "pendulum.l1 must be above 0"},
           {[](RunConfig& c) { c.start.omega1 = NAN; }, "start.omega1 must be finite"},
           {[](RunConfig& c) {
              c.sweep = {{"m3", {1}}};
            },
            "did you mean m1"},
           {[](RunConfig& c) {
              c.sweep = {{"m2", {1, -1}}};
            },
            "sweep.m2 reaches -1"},
           {[](RunConfig& c) {
              c.sweep = {{"g", {1}}, {"g", {2}}};
            },
            "swept twice"},
           {[](RunConfig& c) {
              c.sweep = {{"g", {}}};
            },
            "sweep.g must have 1 to"},
           {[](RunConfig& c) {
              c.sweep = {{"com1", {1}}};
            },
            "needs pendulum.shape: rigid"},
           {[](RunConfig& c) { c.starts = {{INFINITY}}; }, "theta1 at index 0"},
           {[](RunConfig& c) { c.ensemble.energy = 5; }, "ensemble.count"},
           {[](RunConfig& c) { c.ensemble.count = 5; }, "needs a spread"},
           {[](RunConfig& c) { c.duration = 0; }, "duration is required"},
           {[](RunConfig& c) { c.duration = -1; }, "duration must be above 0"},
           {[](RunConfig& c) { c.measures = {}; }, "measure is required"},
           {[](RunConfig& c) { c.measures[0].options["arms"] = 1; }, "did you mean arm"},
           {[](RunConfig& c) { c.measures[0].options["arm"] = 1.5; },
            "flip.arm must be either, 1 or 2"},
           {[](RunConfig& c) { c.drive.shake_y = 0.1; }, "shakes nothing"},
           {[](RunConfig& c) { c.drive.frequency = 3; }, "drives nothing"},
           {[](RunConfig& c) { c.pendulum.com1 = 0.5; }, "com1 needs pendulum.shape: rigid"},
           {[](RunConfig& c) {
              c.pendulum = {.shape = Shape::rigid, .inertia1 = 0.1, .inertia2 = 0.1};
            },
            "needs com1, com2"},
           {[](RunConfig& c) {
              c.sweep = {{"m2", evenly(1, 2, 1)}};
            },
            "count must be"},
           {[](RunConfig& c) {
              c.sweep = {{"theta1", {1, 2}}};
              c.measures = {{"divergence", {{"against", "start"}}}};
            },
            "set start.theta1"},
           {[](RunConfig& c) {
              c.measures = {{"lyapunov", {{"transient", 5}}}};
            },
            "shorter than"},
           {[](RunConfig& c) { c.measures = {{"attractor"}}; }, "needs friction"},
           {[](RunConfig& c) { c.integrator = {.dt = 1e-12}; }, "the limit is"}}) {
    RunConfig config{.duration = 1, .measures = {{"flip"}}};
    const auto& mistake = change;
    const auto attempt = [&] {
      mistake(config);
      run(config);
    };
    EXPECT_THAT(attempt, testing::ThrowsMessage<InputError>(testing::HasSubstr(cause)));
  }
}

TEST(PublicRun, TakesTypedWhatItTakesAsYaml) {
  const RunConfig shells{
      .sweep = {{"energy", {5, 10}}},
      .ensemble = {.count = 3},
      .duration = 1,
      .measures = {{"poincare", {{"points", 1e2}}}, {"trajectory", {{"variables", "theta1"}}}}};
  EXPECT_EQ(run(shells).config(),
            run("{sweep: {energy: [5, 10]}, ensemble: {count: 3}, duration: 1, measure: {poincare: "
                "{points: 1e2}, trajectory: {variables: theta1}}}")
                .config());
  std::vector<std::string> warnings;
  run(RunConfig{.drive = {.torque1 = 1},
                .start = {.theta1 = 120},
                .duration = 1,
                .measures = {{"trajectory"}}},
      {.on_warning = [&](const std::string& each) { warnings.push_back(each); }});
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("radians, not degrees")));
}

TEST(PublicRun, ReportsProgressAndCanBeCancelled) {
  const std::string endless = "{start: {theta1: 2}, duration: 1e6, measure: lyapunov}";
  std::vector<double> seen;
  const RunOptions options{.force = true, .on_progress = [&](double done) {
                             seen.push_back(done);
                             return done == 0;
                           }};
  EXPECT_THROW(run(endless, options), Cancelled);
  EXPECT_THAT(seen.back(), testing::AllOf(testing::Gt(0), testing::Lt(1)));
  const std::filesystem::path file = testing::TempDir() + "cancelled.h5";
  EXPECT_THROW(run(endless, file, options), Cancelled);
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST(PublicRun, RefusesAResultThatMemoryCannotHold) {
  EXPECT_THAT(
      [] {
        run("{sweep: {theta1: {width: 1, count: 1e5}, theta2: {width: 1, count: 1e6}}, duration: "
            "1, measure: flip}");
      },
      ThrowsMessage<InputError>(HasSubstr("give it an output file")));
}

}  // namespace
}  // namespace dpchaos::test
