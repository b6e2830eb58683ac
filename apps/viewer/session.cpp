#include "viewer/session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>
#include <utility>

#include "config/limits.hpp"
#include "measures/registry.hpp"
#include "text/numbers.hpp"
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

bool can_exist(Setup setup) {
  setup.momenta = {};
  return is_allowed({.base = setup, .requests = {default_request("flip", 1)}});
}

std::string random_start_text(const Setup& setup) {
  return fmt::format("Random start: theta1 {:.4f} rad, theta2 {:.4f} rad, m1 {} kg, m2 {} kg",
                     setup.start.theta1, setup.start.theta2, setup.pendulum.m1, setup.pendulum.m2);
}

/// The pendulum starts from a lively place on the map, and at the first value of any other axis.
Run with_first_start(Run run) {
  if (!run.table.values.empty()) run.table.apply(0, run.base);
  for (std::size_t eighths = 8; eighths-- > 0;) {
    for (const Axis& axis : run.axes) {
      const bool on_map = &axis < run.axes.data() + 2 && run.axes.size() > 1;
      run.base[axis.key] = axis.values[on_map ? axis.values.size() * eighths / 8 : 0];
    }
    if (!run.form.is_off_section(run.center(0).start)) break;
  }
  return run;
}

Scene first_scene(const Run& run, bool is_given, Random& random) {
  Scene scene;
  for (std::size_t i = 0; i < std::min(run.case_count(), most_cases); ++i) {
    Setup setup = is_given ? run.center(i) : at_random(run.base, random);
    if (run.ensemble.shell) run.ensemble.draw(setup, 0);
    if (run.form.is_off_section(setup.start)) setup.start = {};
    scene.experiments.push_back(
        {run.cases.empty() ? "" : run.cases[i].name, setup, followed_integrator(run, i)});
  }
  return scene;
}

}  // namespace

Session::Session(const std::optional<Config>& config, std::uint64_t seed)
    : Session(config ? with_first_start(config->run)
                     : Run{.integrator = {taylor_method_for(gravity_alone)}},
              config.has_value(), seed) {
  for (const std::string& warning : config ? config->warnings : Names())
    note("warning: " + warning);
}

Session::Session(const Run& run, bool is_given, std::uint64_t seed)
    : random_{seed},
      scene(first_scene(run, is_given, random_)),
      explorer(run, scene.experiments[0].setup, places.map.width),
      shows_degrees(run.angles == "deg"),
      first_experiments_(scene.experiments) {
  scene.flip = explorer.flip_request();
  scene.verify = explorer.verify();
  scene.restart();
  if (!is_given) note(random_start_text(first_experiments_[0].setup));
  if (run.case_count() > most_cases) note(fmt::format("Showing the first {} cases", most_cases));
}

void Session::resize(int width, int height, double density) {
  places.wishes = {width, height, density};
  lay_out();
}

void Session::lay_out() {
  Places::Wishes wishes = places.wishes;
  wishes.has_map = shows_map;
  wishes.has_trace = shows_trace;
  places = Places(wishes);
  explorer.set_pixels(static_cast<int>(places.map.width / std::sqrt(wishes.density)));
}

void Session::tick(double seconds) {
  if ((message_age_ += seconds) > 8) message.clear();
  // A longer gap means that the process was suspended.
  if (!paused && !held_bob_) advance(speed * std::min(seconds, 1.0));
  if (!shows_map) return;
  if (!film) return explorer.update();
  if (filmed_view_ != explorer.view_number()) start_film();
  if (film) film->advance(0);
}

void Session::start_film() {
  filmed_view_ = explorer.view_number();
  const Run view = explorer.run(std::min<std::size_t>(places.map.width, largest_film()));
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
  const bool is_saved = save_config([&](const std::string& name) {
    command = fmt::format("dpchaos film {} {}", name, flags);
    return fmt::format("# Saved from dpchaos view, for this zoom:\n# {}\n{}", command,
                       resolved_yaml(explorer.home_run(Explorer::full_size)));
  });
  if (is_saved) note(command);
}

void Session::advance(double seconds) {
  const LiveOrbit::Now before = scene.swings()[0].orbit.now();
  scene.advance(seconds);
  if (film) film->advance(seconds);
  const LiveOrbit::Now& now = scene.swings()[0].orbit.now();
  if (scene.swings().size() == 1 && std::isnan(before.flip_time) && !std::isnan(now.flip_time)) {
    note(now.is_typical ? "Flipped, but this motion is only typical by now"
                        : fmt::format("Flipped after {:.{}g} s", now.flip_time, now.flip_digits));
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
  if (name == "=" || name == "+") speed = std::min(speed * 2, fastest);
  if (name == "-") speed = std::max(speed / 2, slowest);
  if (name == "Left" || name == "Right" || name == "Up" || name == "Down") has_keyboard = true;
  if (name == "Left") selected = (selected + adjustable.size() - 1) % adjustable.size();
  if (name == "Right") selected = (selected + 1) % adjustable.size();
  if (name == "Up" || name == "Down") adjust(name == "Up");
  if (name == "C") scene.toggle_cloud();
  if (name == "L") toggle_theory();
  if (name == "O") snap();
  if (name == "M") explorer.next_measure();
  if (name == "[" || name == "]")
    explorer.choose_measure("", explorer.request().duration * (name == "]" ? 2 : 0.5));
  if (name == "0") explorer.go_home();
  if (name == "Home") reset();
  if (name == "H" || name == "F1" || name == "/" || name == "?") shows_help = !shows_help;
  if (name == "W")
    save_config([this](const std::string& /*name*/) {
      return "# Saved from dpchaos view.\n" + resolved_yaml(explorer.run(Explorer::full_size));
    });
  if (name == "D") shows_degrees = !shows_degrees;
  if (name == "T") shows_trace = !shows_trace;
  if (name == "V") shows_map = !shows_map;
  if (name == "T" || name == "V") lay_out();
  if (name == "Return") typed = "";
}

bool Session::is_on(const std::string& key) const {
  const std::map<std::string, bool> all{
      {"P", paused},        {"C", scene.has_cloud()}, {"L", shows_theory},    {"T", shows_trace},
      {"D", shows_degrees}, {"V", !shows_map},        {"F", film.has_value()}};
  return all.contains(key) && all.at(key);
}

bool Session::type_start(const std::string& text) {
  Names parts;
  boost::split(parts, text, boost::is_any_of(text.find(',') == std::string::npos ? " " : ","));
  std::erase(parts, "");
  Setup setup = scene.experiments[0].setup;
  setup.start = {};
  try {
    if (parts.size() != 2 && parts.size() != 4)
      throw std::invalid_argument(fmt::format("must be {}", start_form));
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const TypedNumber number = parse_number(parts[i], quantity(start_keys[i]).units);
      setup[start_keys[i]] =
          number.bare && shows_degrees ? from_degrees(number.value) : number.value;
      if (i < 2 && number.bare && !shows_degrees && abs(number.value) > limits::bare_angle)
        throw std::invalid_argument(
            fmt::format("may be in degrees; write {0} deg or {0} rad", number.value));
    }
    if (!can_exist(setup)) throw std::invalid_argument("is too large");
  } catch (const std::invalid_argument& error) {
    note(fmt::format("The start {}", error.what()));
    return false;
  }
  paused = false;
  message.clear();
  release({"", setup, scene.experiments[0].integrator});
  return true;
}

void Session::press_button(Point at) {
  pointer_ = at;
  panning_ = false;
  if (places.is_on_map(at)) pressed_on_map_ = at;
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
  if (!pressed_on_map_ || (!panning_ && distance(to, *pressed_on_map_) <
                                            4 * places.wishes.density * places.wishes.density))
    return;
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
    const bool needs_tilt = is_balanced(cell->setup);
    note("Released from " + cell_text(*cell) +
         (needs_tilt ? "; a cloud (C) shows what a tilt does" : ""));
  }
  if (held_bob_) explorer.set_pendulum(scene.experiments[0].setup, scene.experiments[0].integrator);
  pressed_on_map_.reset();
  held_bob_.reset();
}

void Session::pinch(Point resting, Point from, Point to) {
  pressed_on_map_.reset();
  if (places.is_on_map(resting) && std::min(distance(resting, from), distance(resting, to)) > 1)
    explorer.zoom(places.map.fraction_of(resting), distance(resting, from) / distance(resting, to));
}

void Session::turn_wheel(double notches) {
  if (places.is_on_map(pointer_))
    explorer.zoom(places.map.fraction_of(pointer_), std::pow(1.5, -notches));
}

void Session::drag_bob() {
  const auto [swing, arm] = *held_bob_;
  Setup& setup = scene.experiments[swing].setup;
  scene.experiments[swing].orbit_words.clear();
  message.clear();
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

void Session::reset() {
  held_bob_.reset();
  message.clear();
  scene.experiments = first_experiments_;
  scene.restart();
  explorer.set_pendulum(scene.experiments[0].setup, scene.experiments[0].integrator);
  explorer.go_home();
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
  const auto [key, least, most] = adjustable[selected];
  const double value = scene.experiments[0].setup[key];
  // What can be 0 jumps between that and a small value, and then changes faster.
  const double smallest = least > 0 ? 0 : most / 250;
  const double factor = least > 0 || key == Key::g ? 1.1 : 1.5;
  set_number(selected, up                          ? std::max(value * factor, smallest)
                       : value / factor < smallest ? 0
                                                   : value / factor);
}

void Session::set_number(std::size_t index, double value) {
  Setup setup = scene.experiments[0].setup;
  const Key key = adjustable.at(index).key;
  const bool is_a_cell = scene.experiments.size() == 1 && explorer.holds(setup);
  setup[key] = value;
  if (const Setup cell = explorer.tied(setup); is_a_cell && cell[key] == value && can_exist(cell))
    setup = cell;
  if (change_to(setup)) restart();
}

bool Session::change_to(const Setup& setup) {
  const Setup before = scene.experiments[0].setup;
  std::vector<Experiment> changed = scene.experiments;
  for (const Quantity& number : quantities) {
    const Key key = number.key;
    if (setup[key] == before[key]) continue;
    if (number.is_of_start()) changed.resize(1);
    for (Experiment& each : changed) {
      // Cases keep their ratios.
      double& own = each.setup[key];
      own = own == before[key] || own == 0 || before[key] == 0 ? setup[key]
                                                               : own * (setup[key] / before[key]);
      each.orbit_words.clear();
      if (each.integrator.is_adaptive() && std::ranges::count(friction_keys, key) > 0)
        each.integrator.method = taylor_method_for(forces_of(each.setup));
    }
  }
  if (!std::ranges::all_of(changed, can_exist, &Experiment::setup)) return false;
  held_bob_.reset();
  message.clear();
  scene.experiments = changed;
  scene.restart();
  return true;
}

std::pair<double, std::string> Session::shown_units(std::string_view units) const {
  if (!shows_degrees || !units.starts_with("rad")) return {1, std::string(units)};
  return {180 / pi, "deg" + std::string(units.substr(3))};
}

std::string Session::number_text(std::size_t index) const {
  const Quantity& each = quantity(adjustable.at(index).key);
  return fmt::format("{} {:.3g} {}", each.name, scene.experiments[0].setup[each.key],
                     each.key == Key::g ? "m/s²" : each.units);
}

void Session::note(const std::string& text) {
  message = text;
  message_age_ = 0;
  on_note(text);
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
  return places.is_on_map(pointer_) && !film ? explorer.cell_at(places.map.fraction_of(pointer_))
                                             : std::nullopt;
}

std::string Session::cell_text(const Cell& cell) const {
  Names parts;
  for (const Span& span : explorer.spans()) {
    const int digits = std::clamp(
        4 - static_cast<int>(std::log10(span.width / (1 + std::abs(span.center)))), 4, 17);
    const auto [factor, units] = shown_units(span.swept().units);
    parts.push_back(fmt::format("{} {:.{}g} {}", span.swept().name, factor * cell.setup[span.key],
                                digits, units == "1" ? "" : units));
  }
  const Variable& variable = explorer.variable();
  const std::string outcome = cell.fate == Fates::has_value
                                  ? fmt::format("{} {:.5g} {}", variable.name, cell.value,
                                                variable.units == "1" ? "" : variable.units)
                                  : with_spaces(explorer.fates().meanings[cell.fate]);
  return fmt::format("{}: {}", fmt::join(parts, ", "), outcome);
}

}  // namespace dpchaos::viewer
