#include "viewer/file_session.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "config/config.hpp"
#include "dpchaos/run.hpp"
#include "measures/registry.hpp"
#include "report/colors.hpp"
#include "support.hpp"

namespace dpchaos::test {
namespace {

namespace fs = std::filesystem;
using viewer::Point;
using Session = viewer::FileSession;

class Viewer : public testing::Test {
 protected:
  void SetUp() override {
    std::string folder = fs::temp_directory_path() / "dpchaos-XXXXXX";
    fs::current_path(mkdtemp(folder.data()));
  }
  void TearDown() override {
    const fs::path folder = fs::current_path();
    fs::current_path(before_);
    fs::remove_all(folder);
  }

  static std::string config(const std::string& yaml) {
    std::ofstream("a.yaml") << yaml;
    return "a.yaml";
  }
  static std::string swing(const std::string& more = "") {
    return config("start: {theta1: 77 deg, theta2: 135 deg}\nduration: 1\nmeasure: flip\n" + more);
  }
  static const viewer::LiveOrbit::Now& now(const Session& session, std::size_t i = 0) {
    return session.scene.swings()[i].orbit.now();
  }
  static void play(Session& session, int frames, double seconds) {
    for (int i = 0; i < frames; ++i) session.tick(seconds);
  }
  static void wait_for_map(Session& session) {
    do {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      session.explorer.update();
    } while (session.explorer.levels_done() == 0);
  }
  static viewer::Cell click(Session& session, Point fraction) {
    session.press_button(session.places.map.at_fraction(fraction));
    const viewer::Cell cell = session.hovered().value();
    session.release_button();
    return cell;
  }

 private:
  fs::path before_ = fs::current_path();
};

TEST_F(Viewer, SnapsToAPeriodicOrbitAndThenRepeats) {
  const std::string island =
      "start: {theta1: 2.49, theta2: 0.25}\nduration: 1\nmeasure: flip\npendulum: {shape: rod, g: "
      "9.8";
  Session session(config(island + "}"), 1);
  session.press_key("O");
  EXPECT_EQ(session.scene.experiments[0].orbit_words,
            "Stable orbit: period 6.81753 s, stability 0.2854");
  play(session, 100, 0.068175315866);
  EXPECT_LT(distance(now(session).state, {2.4922089777, 0.2332275086}), 1e-7);
  session.press_key("Up");
  EXPECT_EQ(session.scene.experiments[0].orbit_words, "");

  Session damped(config(island + ", damping1: 0.1}"), 1);
  damped.press_key("O");
  EXPECT_THAT(damped.message, testing::HasSubstr("friction"));
}

TEST_F(Viewer, APendulumWithDryFrictionSticks) {
  Session session(config("pendulum: {friction1: 0.5, friction2: 1.5, drag2: 0.02}\n"
                         "start: {theta1: 1, theta2: 0.8}\nduration: 1\nmeasure: flip"),
                  1);
  play(session, 600, 0.05);
  EXPECT_LT(distance(now(session).state, {0.0104723149, 0.0079736992}), 1e-8);
}

TEST_F(Viewer, TheMapKeepsItsStartsWhenThePendulumSnapsToAnOrbit) {
  Session session(
      config("start: {theta1: 0.3, theta2: 0.42, omega1: 0.25}\nduration: 1\nmeasure: flip"), 1);
  session.press_key("O");
  ASSERT_NE(session.scene.experiments[0].setup.start.omega1, 0.25);
  for (const char* key : {"R", "Up", "W"}) session.press_key(key);
  const State saved = detail::load_config("dpchaos-1.yaml").run.base.start;
  EXPECT_EQ(std::pair(saved.omega1, saved.omega2), std::pair(0.25, 0.0));
  EXPECT_EQ(session.explorer.title(), "flip for 30 s, omega1 0.25 rad/s");
}

TEST_F(Viewer, TheOrbitKeepsRealTimeWithTheSameBitsAtAnyFrameRate) {
  Session slow(swing(), 0);
  Session fast(swing(), 0);
  play(slow, 20, 0.25);
  play(fast, 640, 1.0 / 128);
  EXPECT_EQ(slow.scene.time(), 5);
  EXPECT_EQ(distance(now(slow).state, now(fast).state), 0);
  EXPECT_NEAR(now(slow).state.theta2, 14.725934854629, 1e-9);
  EXPECT_NEAR(now(slow).flip_time, 3.02182038691, 1e-9);
  EXPECT_LT(now(slow).energy_error, 1e-12);
}

TEST_F(Viewer, TheExponentIsShownAsAnIntervalThatHoldsItsLimit) {
  viewer::LiveOrbit orbit({.start = {2, 2}}, {.tolerance = 1e-8},
                          detail::default_request("flip", 1), {});
  orbit.advance_to(1000, 1'000'000);
  EXPECT_THAT(orbit.exponent().low, testing::AllOf(testing::Gt(1.1), testing::Lt(1.34)));
  EXPECT_THAT(orbit.exponent().high, testing::AllOf(testing::Gt(1.34), testing::Lt(1.6)));

  viewer::LiveOrbit beats({.start = {0.2, 0}}, {}, detail::default_request("flip", 1), {});
  beats.advance_to(7, 1'000'000);
  EXPECT_THAT(beats.exponent_text(), testing::StartsWith("λ below "));
}

TEST_F(Viewer, PauseStepAndSpeedSetTheClock) {
  Session session(swing(), 0);
  session.press_key(".");
  play(session, 3, 0.25);
  EXPECT_EQ(session.scene.time(), 1.0 / 60);
  for (const char* key : {"R", "P", "="}) session.press_key(key);
  session.tick(0.25);
  EXPECT_EQ(session.scene.time(), 0.5);
}

TEST_F(Viewer, ASeedRepeatsTheSequenceOfStarts) {
  const auto starts = [](std::uint64_t seed) {
    Session session("", seed);
    const std::string first = session.message;
    session.press_key("Space");
    return std::pair(first, session.message);
  };
  EXPECT_EQ(starts(1), starts(1));
  EXPECT_NE(starts(1).first, starts(1).second);
  EXPECT_NE(starts(1).second, starts(2).second);
}

TEST_F(Viewer, ADraggedBobIsReleasedFromRestWhereItIsLeft) {
  Session session(swing(), 0);
  session.tick(0.5);
  const viewer::Mount mount = session.mount(0);
  session.press_button(mount.bobs({}, now(session).state)[0]);
  session.move_pointer({mount.pivot().x - 50, mount.pivot().y});
  session.tick(0.5);
  session.release_button();
  EXPECT_EQ(now(session).state.theta1, -detail::pi / 2);
  EXPECT_EQ(now(session).state.omega2, 0);
}

TEST_F(Viewer, TwinsFollowAndThenFanOutWhileTheLinearTheoryHoldsOnlyAtSmallAngles) {
  Session session(swing("cases: {small: {theta1: 0.01, theta2: 0.01}, wild: {theta1: 2.5}}"), 0);
  session.press_key("C");
  play(session, 12, 1);
  const auto spread = [&](std::size_t i) {
    const std::vector<State>& twins = session.scene.swings()[i].twins;
    EXPECT_EQ(twins.size(), 500U);
    return std::max(distance(twins[0], now(session, i).state),
                    distance(twins[400], now(session, i).state));
  };
  EXPECT_LT(spread(0), 1e-3);
  EXPECT_GT(spread(1), 1);
  EXPECT_NEAR(now(session).small_angles.theta1, now(session).state.theta1, 1e-4);
}

TEST_F(Viewer, AClickedPendulumFlipsAtItsCellsTimeAfterAnyChange) {
  for (const char* integrator : {"", "integrator: {dt: 0.01}"}) {
    Session session(swing(integrator), 0);
    wait_for_map(session);
    session.press_key("Up");
    EXPECT_FALSE(session.explorer.cell_at({0.5, 0.5})) << "a cell of the old pendulum is left";
    session.explorer.zoom({0.9, 0.7}, 0.1);
    wait_for_map(session);
    const viewer::Cell cell = click(session, {0.8, 0.3});
    EXPECT_DOUBLE_EQ(cell.setup.pendulum.m2, 1.1);
    play(session, 120, 0.25);
    EXPECT_EQ(now(session).flip_time, cell.value);
  }
}

TEST_F(Viewer, ThePendulumStaysRightInChaosAndSaysWhenItNoLongerIs) {
  const std::string start = "start: {theta1: 1.75, theta2: 0.3}\n";
  const Result right = run(start + "measure: {trajectory: {times: [60]}}");
  Session session(config(start + "duration: 100\nmeasure: flip"), 0);
  play(session, 240, 0.25);
  EXPECT_NEAR(now(session).state.omega1, right["omega1"].values[0], 0.05);
  EXPECT_FALSE(now(session).is_typical);
  play(session, 1000, 0.25);
  EXPECT_TRUE(now(session).is_typical);
}

TEST_F(Viewer, LateFlipsHaveTheBitsOfARun) {
  const std::string rest = "duration: 80\nmeasure: flip";
  const Result row =
      run("sweep: {theta1: {from: 1.76, to: 1.77, count: 16}, theta2: [0.1]}\n" + rest);
  int late = 0;
  for (std::size_t i = 0; i < 16; ++i) {
    const double time = row["flip_time"].values[i];
    if (!(time > 35) || row["flip_refined"].values[i] == 0) continue;
    ++late;
    const double angle = detail::spaced_values(detail::Axis::Form::range, 1.76, 1.77, 16)[i];
    Session session(config(fmt::format("start: {{theta1: {}, theta2: 0.1}}\n{}", angle, rest)), 0);
    play(session, static_cast<int>(4 * time) + 1, 0.25);
    EXPECT_EQ(now(session).flip_time, time);
  }
  EXPECT_GT(late, 1);
}

TEST_F(Viewer, ASliderKeepsThePendulumOnItsSectionAndHomeBringsAllBack) {
  Session session(config("section: {energy: 22}\nduration: 2\nmeasure: flip\nsweep: {theta2: "
                         "{from: -1, to: 1, count: 9}, momentum2: {from: -1, to: 1, count: 9}}"),
                  0);
  const std::string first = session.address();
  wait_for_map(session);
  click(session, {0.6, 0.4});
  session.set_number(1, 1.3);
  const detail::Setup& setup = session.scene.experiments[0].setup;
  EXPECT_NEAR(detail::energy_of(setup.pendulum, setup.start), 22, 1e-12);
  EXPECT_EQ(session.message, "") << "it is about the old pendulum";
  session.type_start("0.1, 0.1");
  EXPECT_FALSE(session.explorer.holds(session.scene.experiments[0].setup));
  session.press_key("Home");
  EXPECT_EQ(session.address(), first);
  session.visit(first.substr(0, 20));
  EXPECT_THAT(session.message, testing::HasSubstr("damaged"));
}

TEST_F(Viewer, ZoomingKeepsThePointUnderThePointerAndEndsAtTheLimitOfDoubles) {
  Session session(swing(), 0);
  const auto& across = session.explorer.spans()[0];
  const double held = across.value_at(0.85);
  for (int i = 0; i < 60; ++i) session.explorer.zoom({0.85, 0.7}, 0.5);
  EXPECT_LT(across.width, 2e-12);
  EXPECT_NEAR(across.value_at(0.85), held, 1e-14);
  session.explorer.pan({0.25, 0});
  EXPECT_NEAR(across.value_at(0.85), held - across.width / 4, 1e-14);

  std::ofstream("dpchaos-1.yaml") << "mine";
  session.press_key("W");
  EXPECT_EQ(fs::file_size("dpchaos-1.yaml"), 4U);
  const detail::Run saved = detail::load_config("dpchaos-2.yaml").run;
  EXPECT_EQ(saved.axes[0].values, across.axis(1024).values);
}

TEST_F(Viewer, AResultShowsItsOwnCellsTheRightWayUp) {
  const Result result = run(
      "{sweep: {theta1: {from: 3, to: 2, count: 5}, m2: {from: 0.1, to: 10, count: 3, scale: log}},"
      " start: {theta2: 2}, duration: 20, measure: flip}",
      "a.h5");
  Session session("a.h5", 0);
  session.tick(0.01);
  EXPECT_EQ(session.explorer.level_count(), 0U) << "a stored map is computed again";
  const viewer::Cell cell = click(session, {0.9, 0.9});
  EXPECT_EQ(cell.setup.start.theta1, 3);
  EXPECT_EQ(cell.setup.pendulum.m2, 10);
  EXPECT_EQ(cell.value, result["flip_time"].values[10]);
  session.press_key("M");
  wait_for_map(session);
  EXPECT_THAT(session.cell_text(session.hovered().value()), testing::HasSubstr("lyapunov"));
}

TEST_F(Viewer, TheFilmShowsEachCellsAnglesAndStartsAgainWithTheView) {
  Session session(swing(), 1);
  session.resize(800, 480);
  session.press_key("F");
  while (session.film->frame().time < 0.5) session.tick(0.01);
  const viewer::LiveFilm::Frame frame = session.film->frame();
  const std::size_t side = session.film->side;
  const std::vector<double> angles = session.explorer.run(side).axes[0].values;
  const Values v = compute(
      fmt::format("start: {{theta1: {}, theta2: {}}}\nmeasure: {{trajectory: {{times: [{}]}}}}",
                  angles[40], angles[side - 1 - 70], frame.time));
  using detail::Torus;
  const detail::Color expected = Torus::colors()[Torus::step_of(v["theta2"][0]) * Torus::steps +
                                                 Torus::step_of(v["theta1"][0])];
  EXPECT_TRUE(
      std::ranges::equal(std::span(frame.rgb).subspan(3 * (70 * side + 40), 3), expected.srgb()));
  session.explorer.zoom({0.7, 0.7}, 0.5);
  session.tick(0);
  EXPECT_EQ(session.film->frame().time, 0);
}

TEST_F(Viewer, ShakesThePivotAndSaysWhatADriveRulesOut) {
  Session session(swing("drive: {frequency: 7, shake_x: 0.1}"), 1);
  std::string said;
  session.on_note = [&](const std::string& text) { said = text; };
  play(session, 16, 0.0625);
  const Values v = compute(
      "start: {theta1: 77 deg, theta2: 135 deg}\ndrive: {frequency: 7, shake_x: 0.1}\n"
      "measure: {trajectory: {times: [1, 2]}}");
  EXPECT_EQ(now(session).state.theta2, v["theta2"][0]);
  EXPECT_NEAR(session.mount(0).shift.x, 0.1 * std::cos(7), 1e-14);
  for (const char* key : {"L", "O"}) {
    said.clear();
    session.press_key(key);
    EXPECT_THAT(said, testing::HasSubstr("drive")) << key;
  }
  EXPECT_FALSE(session.shows_theory);
}

TEST_F(Viewer, ATypedStartIsInTheUnitsThatAreShown) {
  Session session(swing(), 1);
  const auto start = [&] { return session.scene.experiments[0].setup.start; };
  EXPECT_TRUE(session.type_start("90 -45"));
  EXPECT_EQ(start().theta2, -pi / 4);
  session.press_key("D");
  EXPECT_TRUE(session.type_start("pi/2, 30 deg, 0, 2"));
  EXPECT_EQ(start().omega2, 2);
  for (const char* bad : {"120, 30", "1", "1, x", "1, 1, 1e99, 0"}) {
    EXPECT_FALSE(session.type_start(bad)) << bad;
    EXPECT_EQ(start().theta1, pi / 2);
  }
}

TEST_F(Viewer, FrictionActsAsInARun) {
  Session session(swing(), 1);
  session.set_number(5, 0.3);
  play(session, 16, 0.0625);
  const Values v = compute(
      "start: {theta1: 77 deg, theta2: 135 deg}\npendulum: {damping1: 0.3}\nmeasure: {trajectory: "
      "{times: [1, 2]}}");
  EXPECT_EQ(now(session).state.theta2, v["theta2"][0]);
  wait_for_map(session);
}

TEST_F(Viewer, AnAddressShowsAnotherSessionTheSame) {
  Session first(swing(), 1);
  first.explorer.zoom({0.3, 0.8}, 1e-5);
  first.type_start("100, 20, 30, 0");
  first.set_number(7, 0.2);
  for (const char* key : {"M", "]", "T", "D"}) first.press_key(key);
  Session second(swing(), 2);
  second.visit(first.address());
  EXPECT_EQ(second.address(), first.address());
  EXPECT_EQ(resolved_yaml(second.explorer.run(8)), resolved_yaml(first.explorer.run(8)));
  for (const char* damaged : {"m1=-1", "width=0", "x=abc", "duration=1e9", "measure=foo"}) {
    second.message.clear();
    second.visit(first.address() + "&" + damaged);
    EXPECT_THAT(second.message, testing::HasSubstr("damaged")) << damaged;
  }
}

TEST_F(Viewer, ZSavesTheFirstViewAndTheFlagsThatZoomToThisOne) {
  Session session(swing(), 1);
  std::string said;
  session.on_note = [&](const std::string& text) { said = text; };
  session.press_key("Z");
  EXPECT_THAT(said, testing::HasSubstr("needs a view inside"));
  session.explorer.zoom({0.75, 0.25}, 0.5);
  session.press_key("Z");
  EXPECT_EQ(said, fmt::format("dpchaos film dpchaos-1.yaml --zoom 3.142 --toward {},{}", pi / 4,
                              -pi / 4));
  EXPECT_NEAR(detail::load_config("dpchaos-1.yaml").run.axes[0].values.back(), pi, 0.01);
}

}  // namespace
}  // namespace dpchaos::test
