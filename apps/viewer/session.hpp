// What keys and the mouse do. Nothing here needs a window.
#pragma once

#include "numeric/random.hpp"
#include "store/destination.hpp"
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
  static constexpr std::array adjustable{detail::Key::m1, detail::Key::m2, detail::Key::l1,
                                         detail::Key::l2, detail::Key::g};
  static const std::vector<std::array<std::string, 2>> help;

  /// `file` is a config or a result; without one, the first start is random. Throws InputError.
  Session(const std::string& file, std::uint64_t seed);

  void resize(int width, int height);
  /// Lets real time pass.
  void tick(double seconds);
  /// By SDL's name for the key.
  void press_key(const std::string& name);
  void press_button(Point at);
  void move_pointer(Point to);
  void release_button();
  void turn_wheel(double notches);

  /// Shows a line for a while, and passes it to `on_note`.
  void note(const std::string& text);
  /// Calls `write` with the first free name of the form dpchaos-N, for a config or an image, and
  /// notes the outcome.
  void save(detail::Content content, const std::function<void(const detail::Destination&)>& write);

  [[nodiscard]] Mount mount(std::size_t swing) const;
  [[nodiscard]] std::optional<Cell> hovered() const;
  [[nodiscard]] std::string cell_text(const Cell& cell) const;

  std::function<void(const std::string&)> on_note = [](const std::string& /*text*/) {};
  Places places{1200, 680};
  Scene scene;
  Explorer explorer;
  std::optional<LiveFilm> film;  ///< It takes the place of the map.
  std::string message;
  double speed = 1;
  std::size_t selected = 1;  ///< Among the adjustable numbers.
  bool paused = false;
  bool shows_theory = false;
  bool shows_help = false;

 private:
  struct Input;
  Session(const Input& input, std::uint64_t seed);
  static Scene first_scene(const Input& input, detail::Random& random);
  void restart();
  void release(const Experiment& experiment);
  void release_at_random();
  void toggle_theory();
  void snap();
  void adjust(bool up);
  void advance(double seconds);
  void drag_bob();
  void start_film();
  void save_zoom();

  Point pointer_{-1, -1};
  std::optional<Point> pressed_on_map_;
  bool panning_ = false;
  std::optional<std::array<std::size_t, 2>> held_bob_;  ///< Its swing and its arm.
  double message_age_ = 0;
  std::size_t filmed_view_ = 0;
};

}  // namespace dpchaos::viewer
