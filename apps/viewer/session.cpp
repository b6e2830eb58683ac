#include "viewer/session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <utility>

#include "config/config.hpp"
#include "measures/registry.hpp"
#include "store/bytes.hpp"
#include "store/replacement.hpp"
#include "viewer/snap.hpp"

namespace dpchaos::viewer {

using namespace detail;

namespace {

constexpr std::size_t most_cases = 9;
constexpr double frame_seconds = 1.0 / 60;

/// With other masses and angles. Arm 1 starts above the horizontal, so the motion is lively.
Setup at_random(Setup setup, Random& random) {
  const double side = random.centred();
  setup.start = {std::copysign(pi / 2, side) + side * pi / 2, pi * random.centred()};
  for (const Key key : {Key::m1, Key::m2})
    setup[key] = std::round(175 + 125 * random.centred()) / 100;
  return setup;
}

std::string random_start_text(const Setup& setup) {
  return fmt::format("Random start: theta1 {:.4f} rad, theta2 {:.4f} rad, m1 {} kg, m2 {} kg",
                     setup.start.theta1, setup.start.theta2, setup.pendulum.m1, setup.pendulum.m2);
}

}  // namespace

const std::vector<std::array<std::string, 2>> Session::help{
    {"Space", "Start again from random angles and masses"},
    {"R", "Start again from the same start"},
    {"P", "Pause, or go on"},
    {".", "One step of 1/60 s"},
    {"+  −", "Faster, slower"},
    {"←  →  ↑  ↓", "Choose a mass, a length or gravity, and change it"},
    {"Drag a bob", "Set the start"},
    {"C", "A cloud of a thousand twins"},
    {"L", "The small-angle solution"},
    {"O", "Snap to the nearest periodic orbit"},
    {"M", "The next map: flip time or Lyapunov exponent"},
    {"[  ]", "Halve or double the map's duration"},
    {"Drag, wheel, 0", "Pan the map, zoom it, go back to the first view"},
    {"Click", "Release the pendulum from that cell"},
    {"F", "The map as a film, in which each cell is a pendulum"},
    {"S", "Save a screenshot"},
    {"W", "Write the map's view as a config"},
    {"Z", "Write a config and a command for a zoom to this view"},
    {"H", "Show or hide this list"},
    {"Q, Escape", "Quit"},
};

struct Session::Input {
  explicit Input(const std::string& path) : given(!path.empty()) {
    config.run.integrator.method = taylor_method_for(gravity_alone);
    if (!given) return;
    if (is_hdf5(path)) {
      config.run = result.emplace(path).run();
    } else {
      config = load_config(path);
    }
    // The pendulum starts from a lively place on the map, and at the first value of any other axis.
    Run& run = config.run;
    if (!run.table.values.empty()) run.table.apply(0, run.base);
    for (std::size_t eighths = 8; eighths-- > 0;) {
      for (const Axis& axis : run.axes) {
        const bool on_map = &axis < run.axes.data() + 2 && run.axes.size() > 1;
        run.base[axis.key] = axis.values[on_map ? axis.values.size() * eighths / 8 : 0];
      }
      if (!run.form.is_off_section(run.center(0).start)) break;
    }
  }

  bool given;
  Config config;
  std::optional<ResultFile> result;
};

Scene Session::first_scene(const Input& input, Random& random) {
  const Run& run = input.config.run;
  Scene scene;
  for (std::size_t i = 0; i < std::min(run.case_count(), most_cases); ++i) {
    Setup setup = input.given ? run.center(i) : at_random(run.base, random);
    if (run.ensemble.shell) run.ensemble.draw(setup, 0);
    if (run.form.is_off_section(setup.start)) setup.start = {};
    scene.experiments.push_back(
        {run.cases.empty() ? "" : run.cases[i].name, setup, followed_integrator(run, i)});
  }
  return scene;
}

Session::Session(const std::string& file, std::uint64_t seed) : Session(Input(file), seed) {}

Session::Session(const Input& input, std::uint64_t seed)
    : random_{seed},
      scene(first_scene(input, random_)),
      explorer(input.config.run, scene.experiments[0].setup, places.map.width) {
  const Run& run = input.config.run;
  scene.watched_arms = explorer.watched_arms();
  scene.restart();
  if (!input.given) note(random_start_text(scene.experiments[0].setup));
  if (input.result && input.result->is_as_computed()) {
    explorer.show(*input.result);
  } else if (input.result) {
    note("The file was changed after its run, so the map is computed again from its config");
  }
  if (run.case_count() > most_cases) note(fmt::format("Showing the first {} cases", most_cases));
  for (const std::string& warning : input.config.warnings) note("warning: " + warning);
}

void Session::resize(int width, int height) {
  places = {width, height};
  explorer.set_pixels(places.map.width);
}

void Session::tick(double seconds) {
  if ((message_age_ += seconds) > 8) message.clear();
  // A longer gap means that the process was suspended.
  if (!paused && !held_bob_) advance(speed * std::min(seconds, 1.0));
  if (!film) return explorer.update();
  if (filmed_view_ != explorer.view_number()) start_film();
  if (film) film->advance(0);
}

void Session::start_film() {
  filmed_view_ = explorer.view_number();
  const Run view = explorer.run(std::min(places.map.width, 384));
  if (is_allowed(view)) {
    film.emplace(view);
  } else {
    film.reset();
  }
}

void Session::save_zoom() {
  const std::string flags = explorer.zoom_flags();
  if (flags.empty())
    return note("A zoom needs a view inside the first one, on axes without a log scale");
  std::string command;
  save(Content::config, [&](const Destination& file) {
    const std::string line = fmt::format("dpchaos film {} {}", file.path.string(), flags);
    write_text(file, fmt::format("# Saved from dpchaos view, for this zoom:\n# {}\n{}", line,
                                 resolved_yaml(explorer.home_run(Explorer::full_size))));
    command = line;
  });
  if (!command.empty()) on_note(command);
}

void Session::advance(double seconds) {
  const LiveOrbit::Now before = scene.swings()[0].orbit.now();
  scene.advance(seconds);
  if (film) film->advance(seconds);
  const LiveOrbit::Now& now = scene.swings()[0].orbit.now();
  if (scene.swings().size() == 1 && std::isnan(before.flip_time) && !std::isnan(now.flip_time)) {
    note(fmt::format("Flipped after {:.10g} s", now.flip_time));
  }
}

void Session::press_key(const std::string& name) {
  if (name == "Space") release_at_random();
  if (name == "R") restart();
  if (name == "R" && film) start_film();
  if (name == "F") film ? film.reset() : start_film();
  if (name == "Z") save_zoom();
  if (name == "P") paused = !paused;
  if (name == ".") {
    paused = true;
    advance(frame_seconds);
  }
  if (name == "=" || name == "+") speed = std::min(speed * 2, 16.0);
  if (name == "-") speed = std::max(speed / 2, 1.0 / 64);
  if (name == "Left") selected = (selected + adjustable.size() - 1) % adjustable.size();
  if (name == "Right") selected = (selected + 1) % adjustable.size();
  if (name == "Up" || name == "Down") adjust(name == "Up");
  if (name == "C") scene.toggle_cloud();
  if (name == "L") toggle_theory();
  if (name == "O") snap();
  if (name == "M") explorer.next_measure();
  if (name == "[" || name == "]") explorer.scale_duration(name == "]" ? 2 : 0.5);
  if (name == "0") explorer.go_home();
  if (name == "H" || name == "F1" || name == "/" || name == "?") shows_help = !shows_help;
  if (name == "W") {
    save(Content::config, [this](const Destination& file) {
      write_text(file,
                 "# Saved from dpchaos view.\n" + resolved_yaml(explorer.run(Explorer::full_size)));
    });
  }
}

void Session::press_button(Point at) {
  pointer_ = at;
  panning_ = false;
  if (places.map.contains(at)) pressed_on_map_ = at;
  double nearest = 1.5 * places.line;
  for (std::size_t i = 0; i < scene.swings().size() && !pressed_on_map_; ++i) {
    const auto bobs =
        mount(i).bobs(as_drawn(scene.experiments[i].setup), scene.swings()[i].orbit.now().state);
    for (std::size_t arm = 0; arm < 2; ++arm) {
      if (distance(at, bobs[arm]) >= nearest) continue;
      nearest = distance(at, bobs[arm]);
      held_bob_ = {i, arm};
    }
  }
}

void Session::move_pointer(Point to) {
  const Point from = std::exchange(pointer_, to);
  if (held_bob_) drag_bob();
  if (!pressed_on_map_ || (!panning_ && distance(to, *pressed_on_map_) < 4)) return;
  const Point first = places.map.fraction_of(panning_ ? from : *pressed_on_map_);
  const Point last = places.map.fraction_of(to);
  explorer.pan({last.x - first.x, last.y - first.y});
  panning_ = true;
}

void Session::release_button() {
  const std::optional<Cell> cell = hovered();
  if (pressed_on_map_ && !panning_ && cell && !std::isnan(cell->setup.start.omega1)) {
    paused = false;
    release({"", cell->setup, scene.experiments[0].integrator});
    note("Released from " + cell_text(*cell));
  }
  if (held_bob_) explorer.set_pendulum(scene.experiments[0].setup, scene.experiments[0].integrator);
  pressed_on_map_.reset();
  held_bob_.reset();
}

void Session::turn_wheel(double notches) {
  if (places.map.contains(pointer_))
    explorer.zoom(places.map.fraction_of(pointer_), std::pow(1.5, -notches));
}

void Session::drag_bob() {
  const auto [swing, arm] = *held_bob_;
  Setup& setup = scene.experiments[swing].setup;
  scene.experiments[swing].orbit_words.clear();
  const State now = scene.swings()[swing].orbit.now().state;
  const Point joint = arm == 0 ? mount(swing).pivot() : mount(swing).bobs(setup.pendulum, now)[0];
  setup.start = {std::remainder(now.theta1, 2 * pi), std::remainder(now.theta2, 2 * pi)};
  (arm == 0 ? setup.start.theta1 : setup.start.theta2) =
      std::atan2(pointer_.x - joint.x, pointer_.y - joint.y);
  scene.restart();
}

void Session::restart() {
  scene.restart();
  // The map follows a start that the user has chosen, and not that of an orbit that was snapped to.
  Setup setup = scene.experiments[0].setup;
  setup.start = explorer.setup().start;
  explorer.set_pendulum(setup, scene.experiments[0].integrator);
}

void Session::release(const Experiment& experiment) {
  held_bob_.reset();
  scene.experiments = {experiment};
  scene.restart();
  explorer.set_pendulum(experiment.setup, experiment.integrator);
}

void Session::toggle_theory() {
  const auto is_driven = [](const Experiment& each) { return forces_of(each.setup).is_driven(); };
  if (!shows_theory && std::ranges::any_of(scene.experiments, is_driven))
    return note("The small-angle solution is that of a pendulum without a drive");
  shows_theory = !shows_theory;
  if (shows_theory) restart();
}

void Session::snap() {
  Experiment first = scene.experiments[0];
  const auto [start, words] = nearest_periodic_orbit(
      {first.setup.pendulum, scene.swings()[0].orbit.now().state, first.setup.drive});
  note(words);
  if (!start) return;
  first.setup.start = *start;
  first.orbit_words = words;
  scene.experiments = {first};
  held_bob_.reset();
  restart();
}

void Session::release_at_random() {
  const Setup setup = at_random(scene.experiments[0].setup, random_);
  paused = false;
  release({"", setup, scene.experiments[0].integrator});
  note(random_start_text(setup));
}

void Session::adjust(bool up) {
  std::vector<Experiment> changed = scene.experiments;
  for (Experiment& each : changed) {
    each.orbit_words.clear();
    double& value = each.setup[adjustable[selected]];
    value = up ? (value == 0 ? 0.1 : value * 1.1) : value / 1.1;
    if (adjustable[selected] == Key::g && value < 0.1) value = up ? 0.1 : 0;
    if (!is_allowed({.base = each.setup, .requests = {default_request("flip", 1)}})) return;
  }
  scene.experiments = changed;
  restart();
}

void Session::note(const std::string& text) {
  message = text;
  message_age_ = 0;
  on_note(text);
}

void Session::save(Content content, const std::function<void(const Destination&)>& write) {
  try {
    // Running dpchaos-N.yaml makes dpchaos-N.png, so the two kinds never share a number.
    std::string name = "dpchaos-1";
    for (int n = 2;
         std::filesystem::exists(name + ".yaml") || std::filesystem::exists(name + ".png"); ++n)
      name = fmt::format("dpchaos-{}", n);
    name += content == Content::image ? ".png" : ".yaml";
    write({name, content});
    note("Saved " + name);
  } catch (const std::exception& error) {
    note(error.what());
  }
}

Mount Session::mount(std::size_t swing) const {
  const auto count = static_cast<int>(scene.experiments.size());
  const int columns = count == 1 ? 1 : count <= 4 ? 2 : 3;
  const int width = places.stage.width / columns;
  const int height = places.stage.height / ((count - 1) / columns + 1);
  const int caption = count == 1 ? 0 : 2 * places.line;
  const auto i = static_cast<int>(swing);
  const Rect area{places.stage.x + i % columns * width, places.stage.y + i / columns * height,
                  width, height - caption};
  double reach = 0;
  for (const Experiment& each : scene.experiments)
    reach = std::max(reach, each.setup.pendulum.l1 + as_drawn(each.setup).l2 +
                                std::hypot(each.setup.drive.shake_x, each.setup.drive.shake_y));
  return {area, 0.46 * std::min(area.width, area.height) / reach,
          scene.swings()[swing].orbit.now().pivot};
}

std::optional<Cell> Session::hovered() const {
  return places.map.contains(pointer_) && !film ? explorer.cell_at(places.map.fraction_of(pointer_))
                                                : std::nullopt;
}

std::string Session::cell_text(const Cell& cell) const {
  Names parts;
  for (const Span& span : explorer.spans()) {
    const int digits = std::clamp(
        4 - static_cast<int>(std::log10(span.width / (1 + std::abs(span.center)))), 4, 17);
    parts.push_back(fmt::format("{} {:.{}g} {}", span.swept().name, cell.setup[span.key], digits,
                                span.swept().units == "1" ? "" : span.swept().units));
  }
  const Variable& variable = explorer.variable();
  const std::string outcome = cell.fate == Fates::has_value
                                  ? fmt::format("{} {:.10g} {}", variable.name, cell.value,
                                                variable.units == "1" ? "" : variable.units)
                                  : with_spaces(explorer.fates().meanings[cell.fate]);
  return fmt::format("{}: {}", fmt::join(parts, ", "), outcome);
}

}  // namespace dpchaos::viewer
