#include <fmt/format.h>

#include "report/describe.hpp"
#include "viewer/draw.hpp"

namespace dpchaos::viewer {
namespace {

constexpr std::array<Rgb, 2> arm_colors{0x5b86ff, 0x22d3ee};

void draw_twins(Canvas& canvas, const Mount& mount, const Pendulum& pendulum, const Swing& swing) {
  static const detail::ColorMap plasma = detail::color_map("plasma");
  std::array<Point, 2> last{};
  for (std::size_t i = 0; i < swing.twins.size(); ++i) {
    const auto bobs = mount.bobs(pendulum, swing.twins[i]);
    if (distance(bobs[0], last[0]) + distance(bobs[1], last[1]) < 0.3) continue;
    last = bobs;
    const Rgb color =
        rgb_of(plasma[plasma.size() * (swing.twins.size() + 3 * i) / (4 * swing.twins.size())]);
    if (i % 3 == 0) canvas.line(mount.pivot(), bobs[0], 0.8, color, 0.15);
    canvas.line(bobs[0], bobs[1], 0.8, color, 0.15);
    canvas.line(bobs[1], bobs[1], 3, color, 0.9);
  }
}

void draw_swing(Canvas& canvas, const Session& session, std::size_t index) {
  const Mount mount = session.mount(index);
  const Pendulum pendulum = as_drawn(session.scene.experiments[index].setup);
  const Swing& swing = session.scene.swings()[index];
  const LiveOrbit::Now& now = swing.orbit.now();
  const double unit = std::max(mount.area.width / 170.0, 1.5);
  const Drive& drive = session.scene.experiments[index].setup.drive;
  canvas.line(mount.at({drive.shake_x, drive.shake_y}), mount.at({-drive.shake_x, -drive.shake_y}),
              unit, dim_ink, 0.6);
  draw_twins(canvas, mount, pendulum, swing);
  for (std::size_t i = 1; i < swing.trail.size(); ++i) {
    const double fresh = std::max(1 - (now.time - swing.trail[i].time) / Scene::trail_seconds, 0.0);
    canvas.line(mount.at(swing.trail[i - 1].end), mount.at(swing.trail[i].end), unit / 2,
                arm_colors[1], 0.7 * fresh * fresh);
  }
  const auto draw = [&](const State& state, std::array<Rgb, 2> colors, double width,
                        double opacity) {
    const auto bobs = mount.bobs(pendulum, state);
    canvas.line(mount.pivot(), bobs[0], width, colors[0], opacity);
    canvas.line(bobs[0], bobs[1], width, colors[1], opacity);
    for (std::size_t arm = 0; arm < 2; ++arm) {
      const double fraction = (arm == 0 ? pendulum.m1 : pendulum.m2) / (pendulum.m1 + pendulum.m2);
      const double size = pendulum.shape == Shape::point ? 2 + 6 * std::cbrt(fraction) : 3;
      canvas.line(bobs[arm], bobs[arm], size * width, colors[arm], opacity);
    }
  };
  draw(now.state, arm_colors, unit, 1);
  if (session.shows_theory) draw(now.small_angles, {highlight, highlight}, unit / 2, 0.9);
  canvas.line(mount.pivot(), mount.pivot(), 2.5 * unit, ink);

  if (session.scene.swings().size() == 1) return;
  const double line = session.places.line;
  const Point below{mount.area.center().x, mount.area.bottom() + 0.3 * line};
  canvas.text(below, session.scene.experiments[index].name, ink, 0.5, mount.area.width);
  canvas.text({below.x, below.y + line},
              now.failed ? "failed" : session.scene.swings()[index].orbit.exponent_text(), dim_ink,
              0.5);
}

void draw_numbers(Canvas& canvas, const Session& session) {
  const Places& places = session.places;
  const Experiment& first = session.scene.experiments[0];
  const LiveOrbit::Now& now = session.scene.swings()[0].orbit.now();
  const double line = places.line;
  const auto write = [&](double column, double y, const std::string& words, Rgb color) {
    return canvas.text({(0.5 + column) * line, y}, words, color);
  };
  write(0, line, fmt::format("t {:.2f} s", session.scene.time()), ink);
  write(5, line,
        fmt::format("{}{}{}", session.paused ? "paused   " : "",
                    session.speed == 1 ? "" : fmt::format("speed {:g}   ", session.speed),
                    session.scene.lags() ? "slower than real time" : ""),
        highlight);
  double column = 0;
  for (std::size_t i = 0; i < Session::adjustable.size(); ++i) {
    const detail::Quantity& each = detail::quantity(Session::adjustable[i]);
    const std::string words = fmt::format("{} {:.3g} {}", each.name, first.setup[each.key],
                                          each.key == detail::Key::g ? "m/s²" : each.units);
    column +=
        0.6 + write(column, 2 * line, words, i == session.selected ? highlight : dim_ink) / line;
  }
  write(0, 3 * line, detail::drive_text({.base = first.setup}), dim_ink);
  write(0, 3 * line, first.orbit_words, highlight);
  if (session.shows_theory)
    write(0, (first.orbit_words.empty() ? 3 : 4) * line, "yellow: the small-angle solution",
          highlight);

  const double y = places.stage.bottom() + 0.2 * line;
  const State& state = now.state;
  for (std::size_t arm = 0; arm < 2; ++arm) {
    const double angle = std::remainder(arm == 0 ? state.theta1 : state.theta2, 2 * detail::pi);
    const double at = y + static_cast<double>(arm) * line;
    write(0, at, fmt::format("θ{} {:+.3f} rad", arm + 1, angle), arm_colors[arm]);
    write(6, at, fmt::format("ω{} {:+.2f} rad/s", arm + 1, arm == 0 ? state.omega1 : state.omega2),
          arm_colors[arm]);
  }
  write(13, y,
        now.failed ? "failed: use a smaller step"
                   : fmt::format("energy error {:.0e}", now.energy_error),
        now.failed ? highlight : dim_ink);
  write(13, y + line, "Lyapunov exponent " + session.scene.swings()[0].orbit.exponent_text(),
        dim_ink);
  write(0, places.window.height - 1.8 * line,
        session.message == first.orbit_words ? "" : session.message, ink);
  write(0, places.window.height - 0.8 * line, "H lists the keys", dim_ink);
}

void draw_help(Canvas& canvas, const Places& places) {
  const int line = places.line;
  const int height = (static_cast<int>(Session::help.size()) + 1) * line * 5 / 4;
  const Rect box{places.window.width / 2 - 14 * line, (places.window.height - height) / 2,
                 28 * line, height};
  canvas.fill({box.x - 1, box.y - 1, box.width + 2, box.height + 2}, dim_ink);
  canvas.fill(box, background);
  double y = box.y;
  for (const auto& [keys, words] : Session::help) {
    y += 1.25 * line;
    canvas.text({box.x + 1.0 * line, y}, keys, highlight);
    canvas.text({box.x + 7.5 * line, y}, words, ink);
  }
}

}  // namespace

void draw_scene(Canvas& canvas, const Session& session) {
  for (std::size_t i = 0; i < session.scene.swings().size(); ++i) draw_swing(canvas, session, i);
  draw_numbers(canvas, session);
  if (session.shows_help) draw_help(canvas, session.places);
}

}  // namespace dpchaos::viewer
