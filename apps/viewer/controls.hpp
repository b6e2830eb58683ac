// The keys and the adjustable numbers, for the list of keys and for a page's buttons and sliders.
#pragma once

#include <array>
#include <cmath>

#include "model/quantities.hpp"

namespace dpchaos::viewer {

struct Control {
  const char* keys;  ///< As the list shows them.
  const char* words;
  const char* button = "";  ///< The label of a button, which presses the key of that name.
};

inline constexpr std::array controls = std::to_array<Control>({
    {"P", "Pause, or go on", "Pause"},
    {"R", "Start again from the same start", "Restart"},
    {"0", "Go back to the first view", "Whole map"},
    {"Home", "Go back to the first pendulum too", "Reset"},
    {"Space", "Start again from random angles and masses", "Random"},
    {"Enter, drag a bob", "Type the start, or set it by hand"},
    {".", "One step of 1/60 s", "Step"},
    {"+  −", "Faster, slower"},
    {"←  →  ↑  ↓", "Choose a mass, a length, gravity or a friction, and change it"},
    {"C", "A cloud of a thousand twins", "Cloud"},
    {"L", "The small-angle solution", "Small angles"},
    {"O", "Snap to the nearest periodic orbit", "Orbit"},
    {"T", "A trace of both angles over time", "Trace"},
    {"D", "Degrees or radians", "Degrees"},
    {"V", "Hide or show the map", "Hide map"},
    {"M", "The next map: flip time or Lyapunov exponent", "Next map"},
    {"[", "Halve the map's duration", "Shorter"},
    {"]", "Double it", "Longer"},
    {"Drag, wheel, click", "Pan the map, zoom it, release the pendulum from a cell"},
    {"F", "The map as a film, in which each cell is a pendulum", "Film"},
    {"F11", "Full screen", "Full screen"},
    {"S", "Save a screenshot", "Screenshot"},
    {"W", "Write the map's view as a config", "Config"},
    {"Z", "Write a config and a command for a zoom to this view", "Zoom config"},
    {"H", "Show or hide this list"},
});

/// A slider is even in the logarithm, or in the square root if it begins at 0.
struct Adjustable {
  detail::Key key;
  double least, most;

  [[nodiscard]] double value_at(double place) const {
    return least > 0 ? least * std::pow(most / least, place) : most * place * place;
  }
  [[nodiscard]] double place_of(double value) const {
    return least > 0 ? std::log(value / least) / std::log(most / least) : std::sqrt(value / most);
  }
};

inline constexpr std::array adjustable = [] {
  using enum detail::Key;
  return std::to_array<Adjustable>({{m1, 0.1, 10},
                                    {m2, 0.1, 10},
                                    {l1, 0.1, 10},
                                    {l2, 0.1, 10},
                                    {g, 0, 25},
                                    {damping1, 0, 2},
                                    {damping2, 0, 2},
                                    {friction1, 0, 5},
                                    {friction2, 0, 5},
                                    {drag1, 0, 0.5},
                                    {drag2, 0, 0.5}});
}();

}  // namespace dpchaos::viewer
