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
