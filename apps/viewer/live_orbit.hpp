#pragma once

#include <memory>
#include <string>

#include "measures/exponent_limit.hpp"
#include "sweep/run.hpp"
#include "viewer/geometry.hpp"

namespace dpchaos::viewer {

/// One orbit, followed as time passes, with what the window shows of it. Under a check, it gets as
/// many digits as it needs, until there are no more.
class LiveOrbit {
 public:
  /// `flip` is the request of the map's flip times, and `verify` its check.
  LiveOrbit(const detail::Setup& setup, const detail::Integrator& integrator,
            const detail::Request& flip, const detail::Verify& verify);
  LiveOrbit(LiveOrbit&&) noexcept;
  LiveOrbit& operator=(LiveOrbit&&) noexcept;
  ~LiveOrbit();

  /// Goes on to `time`, or as far as `most_steps` lead. A failed orbit stays where it is.
  void advance_to(double time, int most_steps);

  struct Now {
    double time = 0;
    State state;         ///< Not wrapped.
    Point pivot;         ///< In m.
    State small_angles;  ///< The angles of the linear theory.
    double energy_error = 0;
    double flip_time = detail::not_a_number;
    int flip_digits = 10;  ///< Those that its error bound supports, if it has one.
    bool failed = false;
    bool is_typical = false;  ///< Whether the check has ended, so that it may be another orbit.
  };
  [[nodiscard]] const Now& now() const { return now_; }
  /// What the orbit so far says about the largest Lyapunov exponent.
  [[nodiscard]] detail::ExponentLimit exponent() const;
  [[nodiscard]] std::string exponent_text() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  Now now_;
};

}  // namespace dpchaos::viewer
