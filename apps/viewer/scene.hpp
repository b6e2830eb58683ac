// The pendulums that swing in the window.
#pragma once

#include <deque>

#include "model/drive.hpp"
#include "sweep/run.hpp"
#include "viewer/geometry.hpp"
#include "viewer/live_orbit.hpp"

namespace dpchaos::viewer {

struct Experiment {
  std::string name;
  detail::Setup setup;
  detail::Integrator integrator;
  std::string orbit_words{};  ///< If the start is on a periodic orbit.
};

/// The arm 2 of a single pendulum is only a mass at the end of arm 1.
inline Pendulum as_drawn(const detail::Setup& setup) {
  Pendulum pendulum = setup.pendulum;
  if (has_idle_arm(setup)) pendulum.l2 = 1e-9 * pendulum.l1;
  return pendulum;
}

struct Swing {
  struct Mark {
    double time;
    Point end;  ///< Of arm 2, in m.
    std::array<double, 2> angles;
  };
  LiveOrbit orbit;
  std::deque<Mark> trail{};
  std::vector<State> twins{};
};

class Scene {
 public:
  static constexpr double trail_seconds = 3, trace_seconds = 10;

  std::vector<Experiment> experiments;
  /// As the map has them.
  detail::Request flip;
  detail::Verify verify;

  /// Puts every experiment back at its start.
  void restart();
  /// All pendulums keep one clock. If one needs too many steps for a frame, that clock runs slow.
  void advance(double seconds);
  /// Adds a thousand twins around the present states, or takes them away.
  void toggle_cloud();

  [[nodiscard]] const std::vector<Swing>& swings() const { return swings_; }
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] bool has_cloud() const { return cloud_; }
  [[nodiscard]] bool lags() const { return lags_; }

 private:
  void add_twins();

  std::vector<Swing> swings_;
  double time_ = 0;
  bool cloud_ = false;
  bool lags_ = false;
};

}  // namespace dpchaos::viewer
