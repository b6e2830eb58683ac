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
  const double unit = std::max(std::min(mount.area.width, mount.area.height) / 170.0, 1.5);
  const Drive& drive = session.scene.experiments[index].setup.drive;
  canvas.line(mount.at({drive.shake_x, drive.shake_y}), mount.at({-drive.shake_x, -drive.shake_y}),
              unit, dim_ink, 0.6);
  draw_twins(canvas, mount, pendulum, swing);
  for (std::size_t i = 1; i < swing.trail.size(); ++i) {
    const double fresh = 1 - (now.time - swing.trail[i].time) / Scene::trail_seconds;
    if (fresh <= 0) continue;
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

void draw_trace(Canvas& canvas, const Session& session) {
  const Rect& box = session.places.trace;
  const double line = session.places.line;
  const std::deque<Swing::Mark>& marks = session.scene.swings()[0].trail;
  const auto angle = [](const Swing::Mark& mark, std::size_t arm) {
    return std::remainder(mark.angles[arm], 2 * detail::pi);
  };
  double reach = 1e-6;
  for (const Swing::Mark& mark : marks)
    reach = std::max({reach, std::abs(angle(mark, 0)), std::abs(angle(mark, 1))});
  reach = std::ldexp(detail::pi, static_cast<int>(std::ceil(std::log2(reach / detail::pi))));
  const double first = std::max(session.scene.time() - Scene::trace_seconds, 0.0);
  const auto at = [&](double time, double value) {
    return box.at_fraction({(time - first) / Scene::trace_seconds, 0.5 + 0.5 * value / reach});
  };
  for (const double value : {-reach, 0.0, reach}) {
    const Point left = at(first, value);
    canvas.line(left, {1.0 * box.right(), left.y}, 1, dim_ink, 0.35);
    canvas.text(left, fmt::format("{:.3g}", value * session.shown_units("rad").first), dim_ink, 1);
  }
  for (auto tick = static_cast<long>(std::ceil(first / 2));
       2.0 * tick <= first + Scene::trace_seconds; ++tick)
    canvas.text({at(2.0 * tick, 0).x, box.bottom() + 0.9 * line}, fmt::format("{} s", 2 * tick),
                dim_ink, 0.5);
  for (std::size_t arm = 2; arm-- > 0;) {
    for (std::size_t i = 1; i < marks.size(); ++i) {
      const double from = angle(marks[i - 1], arm), to = angle(marks[i], arm);
      if (std::abs(to - from) < detail::pi)
        canvas.line(at(marks[i - 1].time, from), at(marks[i].time, to), line / 11, arm_colors[arm]);
    }
  }
}

void draw_numbers(Canvas& canvas, const Session& session) {
  const Places& places = session.places;
  const Experiment& first = session.scene.experiments[0];
  const LiveOrbit::Now& now = session.scene.swings()[0].orbit.now();
  const double line = places.line;
  const auto write = [&](double column, double y, const std::string& words, Rgb color) {
    return canvas.text({(0.5 + column) * line, y}, words, color);
  };
  const bool is_typical = std::ranges::any_of(
      session.scene.swings(), [](const Swing& each) { return each.orbit.now().is_typical; });
  write(0, line, fmt::format("t {:.2f} s", session.scene.time()), ink);
  write(5, line,
        fmt::format("{}{}{}{}", is_typical ? "only typical by now   " : "",
                    session.paused ? "paused   " : "",
                    session.speed == 1 ? "" : fmt::format("speed {:.3g}   ", session.speed),
                    session.scene.lags() ? "slower than real time" : ""),
        highlight);
  std::array<double, 2> columns{};
  for (std::size_t i = 0; i < adjustable.size(); ++i) {
    const detail::Key key = adjustable[i].key;
    const bool is_friction = std::ranges::count(detail::friction_keys, key) > 0;
    const bool is_selected = i == session.selected && session.has_keyboard;
    if (is_friction && first.setup[key] == 0 && !is_selected) continue;
    double& column = columns[is_friction ? 1 : 0];
    column += 0.6 + write(column, (is_friction ? 3 : 2) * line, session.number_text(i),
                          is_selected ? highlight : dim_ink) /
                        line;
  }
  double row = columns[1] > 0 ? 4 : 3;
  for (const std::string& words :
       {detail::drive_text({.base = first.setup}), first.orbit_words,
        std::string(session.shows_theory ? "yellow: the small-angle solution" : "")}) {
    if (!words.empty()) write(0, row++ * line, words, highlight);
  }

  const double y = places.numbers + 0.2 * line;
  const State& state = now.state;
  const auto [factor, units] = session.shown_units("rad");
  const int digits = session.shows_degrees ? 1 : 3;
  for (std::size_t arm = 0; arm < 2; ++arm) {
    const double angle = std::remainder(arm == 0 ? state.theta1 : state.theta2, 2 * detail::pi);
    const double at = y + static_cast<double>(arm) * line;
    write(0, at, fmt::format("θ{} {:+.{}f} {}", arm + 1, factor * angle, digits, units),
          arm_colors[arm]);
    write(6, at,
          fmt::format("ω{} {:+.{}f} {}/s", arm + 1,
                      factor * (arm == 0 ? state.omega1 : state.omega2), digits - 1, units),
          arm_colors[arm]);
  }
  write(13, y,
        now.failed ? "failed: use a smaller step"
                   : fmt::format("energy error {:.1g}", now.energy_error),
        now.failed ? highlight : dim_ink);
  write(13, y + line, "Lyapunov exponent " + session.scene.swings()[0].orbit.exponent_text(),
        dim_ink);
  const double last = places.window.height - 0.8 * line;
  if (session.typed) {
    write(0, last - line, fmt::format("Start ({}): {}|", Session::start_form, *session.typed),
          highlight);
  } else if (session.message != first.orbit_words) {
    write(0, last - (places.is_tall() ? 0 : line), session.message, ink);
  }
  if (session.has_keyboard && !places.is_tall()) write(0, last, "H lists the keys", dim_ink);
}

void draw_help(Canvas& canvas, const Places& places) {
  const int line = places.line;
  const int count = static_cast<int>(controls.size()) + 1;
  const int height = count * std::min(line * 5 / 4, places.window.height / count);
  const Rect box{std::max(places.window.width / 2 - 16 * line, 1),
                 (places.window.height - height) / 2, 32 * line, height};
  canvas.fill({box.x - 1, box.y - 1, box.width + 2, box.height + 2}, dim_ink);
  canvas.fill(box, background);
  double y = box.y;
  for (const Control& each : controls) {
    y += 1.0 * height / count;
    canvas.text({box.x + 1.0 * line, y}, each.keys, highlight);
    canvas.text({box.x + 8.5 * line, y}, each.words, ink);
  }
}

}  // namespace

void draw(Canvas& canvas, MapPainter& map, const Session& session) {
  const Rect& window = session.places.window;
  if (window.width != canvas.whole().width || window.height != canvas.whole().height)
    canvas = Canvas(session.places);
  canvas.fill(window, background);
  if (session.shows_map) map.draw(canvas, session);
  for (std::size_t i = 0; i < session.scene.swings().size(); ++i) draw_swing(canvas, session, i);
  if (session.shows_trace) draw_trace(canvas, session);
  draw_numbers(canvas, session);
  if (session.shows_help) draw_help(canvas, session.places);
}

}  // namespace dpchaos::viewer
