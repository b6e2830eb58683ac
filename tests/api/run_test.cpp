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
  run("{start: {theta1: 120}, duration: 1, measure: flip}", testing::TempDir() + "warned.h5",
      {.force = true, .on_warning = [&](const std::string& line) { warnings.push_back(line); }});
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("120 deg")));
}

}  // namespace
}  // namespace dpchaos::test
