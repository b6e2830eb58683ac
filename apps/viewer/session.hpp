// What keys and the mouse do. Nothing here needs a window.
#pragma once

#include "config/config.hpp"
#include "numeric/random.hpp"
#include "viewer/controls.hpp"
#include "viewer/explorer.hpp"
#include "viewer/live_film.hpp"
#include "viewer/scene.hpp"

namespace dpchaos::viewer {

/// Where one pendulum hangs in the window.
struct Mount {
  Rect area;
  double pixels_per_metre;
  Point shift;  ///< Of the pivot, in m.

  [[nodiscard]] Point at(Point metres) const {
    return {area.center().x + pixels_per_metre * metres.x,
            area.center().y - pixels_per_metre * metres.y};
  }
  [[nodiscard]] Point pivot() const { return at(shift); }
  [[nodiscard]] std::array<Point, 2> bobs(const Pendulum& pendulum, const State& state) const {
    const auto [x1, y1, x2, y2] = positions(pendulum, state);
    return {at({shift.x + x1, shift.y + y1}), at({shift.x + x2, shift.y + y2})};
  }
};

class Session {
  detail::Random random_;  // The scene is made from it.

 public:
  static constexpr const char* start_form = "θ1, θ2, or θ1, θ2, ω1, ω2";
  static constexpr double slowest = 1.0 / 64, fastest = 16;

  /// Without a config, the first start is random. Throws InputError.
  Session(const std::optional<detail::Config>& config, std::uint64_t seed);
  virtual ~Session() = default;

  void resize(int width, int height, double density = 1);
  /// Lets real time pass.
  void tick(double seconds);
  /// By SDL's name for the key.
  void press_key(const std::string& name);
  void press_button(Point at);
  void move_pointer(Point to);
  void release_button();
  /// One finger rests, and the other has moved.
  void pinch(Point resting, Point from, Point to);
  void turn_wheel(double notches);
  /// In the units that are shown, unless the text has its own. Returns whether it could be read.
  bool type_start(const std::string& text);
  void set_number(std::size_t index, double value);

  /// Shows a line for a while, and passes it to `on_note`.
  void note(const std::string& text);

  /// The view, the start and what is shown, for a link.
  [[nodiscard]] std::string address() const;
  void visit(const std::string& address);

  /// Whether the key has switched something on.
  [[nodiscard]] bool is_on(const std::string& key) const;
  /// The factor from these units to those that are shown, and the latter.
  [[nodiscard]] std::pair<double, std::string> shown_units(std::string_view units) const;
  /// An adjustable number with its name and units.
  [[nodiscard]] std::string number_text(std::size_t index) const;
  [[nodiscard]] Mount mount(std::size_t swing) const;
  [[nodiscard]] std::optional<Cell> hovered() const;
  [[nodiscard]] std::string cell_text(const Cell& cell) const;

  std::function<void(const std::string&)> on_note = [](const std::string& /*text*/) {};
  Places places{{}};
  Scene scene;
  Explorer explorer;
  std::optional<LiveFilm> film;  ///< It takes the place of the map.
  std::string message;
  double speed = 1;
  std::size_t selected = 1;  ///< Among the adjustable numbers.
  bool paused = false;
  bool shows_theory = false;
  bool shows_help = false;
  bool shows_map = true, shows_trace = false, shows_degrees = false;
  bool has_keyboard = true;
  std::optional<std::string> typed;  ///< While a start is being typed.

 protected:
  /// Gives a file's text, for its name.
  using Composer = std::function<std::string(const std::string& name)>;
  /// Notes the outcome, and returns whether it was saved.
  virtual bool save_config(const Composer& compose) = 0;

 private:
  Session(const detail::Run& run, bool is_given, std::uint64_t seed);
  void lay_out();
  /// Gives the pendulums the numbers in which `setup` differs from the first's. If those include
  /// the start, only that one is left. Returns false, and changes nothing, if one could not exist.
  bool change_to(const detail::Setup& setup);
  void restart();
  void reset();
  void release(const Experiment& experiment);
  void release_at_random();
  void toggle_theory();
  void snap();
  void adjust(bool up);
  void advance(double seconds);
  void drag_bob();
  void start_film();
  void save_zoom();

  std::vector<Experiment> first_experiments_;
  Point pointer_{-1, -1};
  std::optional<Point> pressed_on_map_;
  bool panning_ = false;
  std::optional<std::array<std::size_t, 2>> held_bob_;  ///< Its swing and its arm.
  double message_age_ = 0;
  std::size_t filmed_view_ = 0;
};

}  // namespace dpchaos::viewer
