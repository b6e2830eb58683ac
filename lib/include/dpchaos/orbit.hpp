// One start, followed for as long as you like under any of the engine's integrators.
#pragma once

#include <memory>

#include "dpchaos/drive.hpp"

#pragma GCC visibility push(default)
namespace dpchaos {

/// `automatic` is what a config gets when it names no method: RK4 if `dt` is set, and otherwise the
/// fastest Taylor method that suits the pendulum.
enum class Method { automatic, rk4, odeint_rk4, taylor, taylor_cartesian };

/// The `integrator` section of a config. A member that is 0 gets the config's default.
struct OrbitOptions {
  Method method = Method::automatic;
  double dt = 0;               ///< s; for the RK4s.
  double tolerance = 0;        ///< For the Taylor methods.
  bool double_double = false;  ///< For the Taylor methods: arithmetic of about 32 digits.
  double max_steps = 0;        ///< For the Taylor methods.
  double max_energy_error = 0;
  bool quad_double = false;  ///< For the Taylor methods: arithmetic of about 62 digits.
  /// For the Taylor methods: whether to give only states that are right, with as many digits as
  /// that takes. Without it, a chaotic orbit soon gives states that are merely typical.
  bool verify = true;
};

/// Under a Taylor method each state is right within 0.01 rad. When chaos has used up the digits,
/// `at` computes the orbit again with more, up to about 60.
///
/// Until then the steps do not depend on the times that are asked for. So `at` gives the bits that
/// a run with the measure `trajectory` stores if it needs no more digits either, except in the last
/// step of an RK4, which a run shortens to end at its duration.
class Orbit {
 public:
  /// Throws InputError for what a config would refuse.
  Orbit(const Pendulum& pendulum, const State& start, const OrbitOptions& options = {});
  /// The same under a drive.
  Orbit(const Pendulum& pendulum, const State& start, const OrbitOptions& options,
        const Drive& drive);
  Orbit(Orbit&& other) noexcept;
  Orbit& operator=(Orbit&& other) noexcept;
  ~Orbit();

  /// The state at a time in s, from the start of the last step on. The angles count whole turns.
  ///
  /// Throws InputError for an earlier time, and std::runtime_error, with the time and the cause, if
  /// the integration fails or the time lies beyond the last at which the state is right.
  [[nodiscard]] State at(double time);

  /// The energy error at the end of the last step, relative to the starting energy and what a drive
  /// has put in. It allows for the work of friction and of the drive.
  [[nodiscard]] double energy_error() const;

 private:
  struct [[gnu::visibility("hidden")]] Steps;
  std::unique_ptr<Steps> steps_;
};

}  // namespace dpchaos
#pragma GCC visibility pop
