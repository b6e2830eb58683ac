// These also run under ThreadSanitizer.
#include <future>
#include <thread>

#include "config/config.hpp"
#include "dpchaos/run.hpp"
#include "support.hpp"
#include "sweep/engine.hpp"

namespace dpchaos::test {
namespace {

TEST(Engine, PassesOnAnErrorOfTheConsumerAndStopsWhenAsked) {
  const std::string sweep =
      "sweep: {theta1: {from: 2, to: 3, count: 20000}}\nintegrator: {dt: 0.01}\n";
  const detail::Plan quick(
      detail::parse_config(sweep + "duration: 0.1\nmeasure: flip", "test").run);
  EXPECT_THROW(detail::compute(quick, {.threads = 3},
                               [](const detail::Tile&) { throw std::domain_error("full"); }),
               std::domain_error);
  const detail::Plan endless(
      detail::parse_config(sweep + "duration: 1e7\nmeasure: {trajectory: {every: 1e7}}", "test")
          .run);
  EXPECT_FALSE(detail::compute(endless, {.on_progress = [](double) { return false; }},
                               [](const detail::Tile&) {})
                   .complete);
}

TEST(Engine, OtherThreadsWorkOnWhileOneWaitsForItsNextTile) {
  const detail::Plan plan(
      detail::parse_config("cases: {a: {theta1: 2}, b: }\nduration: 9\nmeasure: flip", "test").run);
  std::promise<void> asked;
  std::promise<void> answered;
  std::size_t next = 0;
  detail::Dispatcher dispatcher(
      plan,
      [&] {
        if (next == 1) {
          asked.set_value();
          answered.get_future().wait();
        }
        return next++;
      },
      2);
  const detail::Dispatcher::Claim first = dispatcher.claim(true);
  const std::jthread waiting([&] { dispatcher.claim(true); });
  asked.get_future().wait();
  EXPECT_EQ(dispatcher.claim(false).tile, nullptr);
  plan.job(*first.tile, 0).row.close({});
  EXPECT_NE(dispatcher.take_finished(std::chrono::seconds(60)), nullptr);
  answered.set_value();
}

TEST(Engine, ThreadsShareTilesAndFilesAndRunsGoSideBySide) {
  const std::string yaml =
      "sweep: {theta1: {from: -3, to: 3, count: 40}, theta2: [-1, 0, 1]}\n"
      "cases: {a: , b: {m2: 2}, c: {integrator: {dt: 0.02}}}\nintegrator: {tolerance: 1e-6}\n"
      "duration: 1\nmeasure: {flip: , trajectory: {every: 0.5}, lyapunov: }\nverify: true";
  const auto exponents = [](const Result& result) {
    return Values{{"", result["lyapunov"].values}};
  };
  const Values expected = exponents(run(yaml, {.threads = 1}));
  std::future<Result> beside =
      std::async(std::launch::async, [&] { return run(yaml, {.threads = 3}); });
  EXPECT_TRUE(same_bits(expected, exponents(run(yaml, testing::TempDir() + "threads.h5",
                                                {.threads = 5, .force = true}))));
  EXPECT_TRUE(same_bits(expected, exponents(beside.get())));
}

}  // namespace
}  // namespace dpchaos::test
